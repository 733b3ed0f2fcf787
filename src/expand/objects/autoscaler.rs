//! The HorizontalPodAutoscaler.

use super::metadata::Metadata;
use crate::expand::context::Context;
use crate::expand::parts::map;
use crate::expand::unit::Unit;
use crate::finding::Rule;
use crate::finding::wording::{quoted, suggestion};
use crate::kube::Kind;
use crate::kube::validate::pod::running_containers;
use crate::package::Built;
use crate::yaml::{Node, Place};

pub(super) fn build(unit: &Unit<'_>, cx: &mut Context<'_, '_>) -> Option<Built> {
    let (spec, template) = (unit.component.scaling()?.autoscaling.as_ref()?, &unit.template);
    let most =
        cx.required(&spec.max_replicas, "maxReplicas", spec.place).filter(|most| !cx.report.is_faulty(most.place));
    if let Some((fewest, most)) = spec.min_replicas.zip(most).filter(|(fewest, most)| fewest.0 > most.0) {
        cx.report.add(
            Rule::CONFLICTING_FIELDS,
            fewest.place,
            format!("this is above `maxReplicas` ({}); lower it, or raise that", most.0),
        );
    }
    let metrics = cx.validated(spec.metrics.as_ref());
    let listed = metrics.as_ref().map_or(&[][..], Node::items);
    let targets: Vec<_> = [("cpu", spec.cpu), ("memory", spec.memory)]
        .into_iter()
        .filter_map(|(name, target)| Some((name, target?)))
        .collect();
    // Each metric looks at every container.
    if let Some(pod) =
        template.get("spec").filter(|pod| cx.affords(listed.len(), (running_containers(pod).count(), 0), spec.place))
    {
        for (resource, target) in &targets {
            require_requests(pod, resource, None, ("this target", target.place), cx);
        }
        if targets.is_empty() && listed.is_empty() && !cx.report.is_faulty(spec.place) {
            require_requests(pod, "cpu", None, ("the default target, 80% CPU,", spec.place), cx);
        }
        for source in listed.iter().filter_map(|metric| metric.get("resource").or(metric.get("containerResource"))) {
            check_resource_metric(source, pod, cx);
        }
    }
    let targets = targets.into_iter().map(|(resource, percent)| {
        let target = map!(percent.place; "type": "Utilization", "averageUtilization": percent);
        map!(percent.place; "type": "Resource", "resource": map!(percent.place; "name": resource, "target": target))
    });
    let kind = unit.component.kind;
    let body = map!(spec.place;
        "scaleTargetRef": map!(spec.place; "apiVersion": kind.api_version(cx.version), "kind": kind.name(), "name": &unit.name().value),
        "minReplicas": spec.min_replicas,
        "maxReplicas": most,
        "metrics": targets.chain(listed.iter().cloned()).collect::<Vec<_>>(),
        "behavior": cx.validated(spec.behavior.as_ref()),
    );
    let metadata = Metadata::of(unit, &spec.name, &spec.labels, &spec.annotations, cx);
    Some(metadata.with_spec(Kind::HorizontalPodAutoscaler, body, cx))
}

fn check_resource_metric(source: &Node, pod: &Node, cx: &mut Context<'_, '_>) {
    let names: Vec<_> = running_containers(pod).filter_map(|container| container.text("name")).collect();
    if let Some((node, name)) =
        source.get("container").zip(source.text("container")).filter(|(_, name)| !names.contains(name))
    {
        let message = format!("no container is named {}; {}", quoted(name), suggestion(name, names.iter().copied()));
        cx.report.add(Rule::UNKNOWN_REFERENCE, node.place, message);
    }
    if let Some((resource, target)) = source.text("name").zip(source.at(&["target", "averageUtilization"])) {
        require_requests(pod, resource, source.text("container"), ("this target", target.place), cx);
    }
}

/// Without a request in every container that counts, the autoscaler is accepted and never acts.
fn require_requests(
    pod: &Node,
    resource: &str,
    only: Option<&str>,
    (target, place): (&str, Place),
    cx: &mut Context<'_, '_>,
) {
    // Kubernetes takes a limit for the request where that is missing.
    let has_request =
        |holder: &Node| ["requests", "limits"].iter().any(|list| holder.at(&["resources", list, resource]).is_some());
    let is_unreadable =
        |container: &Node| container.get("resources").is_some_and(|resources| cx.report.is_faulty(resources.place));
    let mut counted = running_containers(pod).filter(|container| only.is_none() || container.text("name") == only);
    if let Some(lacking) = counted
        .find(|container| !has_request(container) && !is_unreadable(container))
        .filter(|_| only.is_some() || !has_request(pod))
    {
        let (container, resource) =
            (quoted(lacking.text("name").unwrap_or_default()), crate::finding::wording::shortened(resource));
        let message = format!(
            "{target} is a percentage of the request, and the container {container} has none; set `resources.requests.{resource}`"
        );
        cx.report.add(Rule::MISSING_FIELD, place, message);
    }
}
