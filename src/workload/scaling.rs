//! How many pods run, and how they are replaced: rollout, autoscaler and disruption budget.

use super::context::Context;
use super::plan::{self, Autoscaler, Budget, PodCount, RolloutType};
use super::spec::{Autoscaling, DisruptionBudget, Field, Rollout, Spec};
use crate::finding::Rule;
use crate::finding::wording::{quoted, suggestion};
use crate::kube::validate::pod::running_containers;
use crate::read::At;
use crate::yaml::{Node, Place};

/// Kubernetes' default.
const PROGRESS_DEADLINE_SECONDS: i32 = 600;

pub fn rollout(spec: &Rollout, cx: &mut Context<'_, '_>) -> plan::Rollout {
    if spec.r#type.is_some_and(|kind| kind.value == RolloutType::Recreate) {
        for count in [spec.max_surge, spec.max_unavailable].into_iter().flatten() {
            cx.report.add_at_key(
                Rule::CONFLICTING_FIELDS,
                count.place,
                "this applies only to `type: RollingUpdate`; remove it, or change the type",
            );
        }
    } else if let Some(unavailable) =
        spec.max_unavailable.filter(|count| count.is_zero() && spec.max_surge.is_some_and(|surge| surge.is_zero()))
    {
        cx.report.add(
            Rule::CONFLICTING_FIELDS,
            unavailable.place,
            "with `maxSurge` also 0, no pod could ever be replaced; raise one of them",
        );
    }
    at_most_all(&spec.max_unavailable, cx);
    let deadline = spec.progress_deadline_seconds.filter(|deadline| !cx.report.is_faulty(deadline.place));
    let seconds = deadline.map_or(PROGRESS_DEADLINE_SECONDS, |deadline| deadline.0);
    if let Some(ready) = spec.min_ready_seconds.filter(|ready| ready.0 >= seconds) {
        let message = format!(
            "`progressDeadlineSeconds` ({seconds}) must be greater than `minReadySeconds` ({}); raise it",
            ready.0
        );
        cx.report.add(Rule::CONFLICTING_FIELDS, deadline.map_or(ready.place, |deadline| deadline.place), message);
    }
    plan::Rollout {
        strategy: spec.r#type.map(|kind| kind.value),
        max_surge: spec.max_surge.map(|count| count.value),
        max_unavailable: spec.max_unavailable.map(|count| count.value),
        min_ready_seconds: spec.min_ready_seconds.map(|seconds| seconds.0),
        progress_deadline_seconds: deadline.map(|seconds| seconds.0),
        revision_history_limit: spec.revision_history_limit.map(|limit| limit.0),
    }
}

fn at_most_all(count: &Field<PodCount>, cx: &mut Context<'_, '_>) {
    if let Some(count) = count.filter(|count| matches!(count.value, PodCount::Percent(101..))) {
        cx.report.check(count.place, Err("this is more than all pods; write at most `100%`".to_owned()));
    }
}

pub fn budget(spec: &At<DisruptionBudget>, scaling: &Spec, cx: &mut Context<'_, '_>) -> Option<Budget> {
    cx.exclusive(("minAvailable", &spec.min_available), ("maxUnavailable", &spec.max_unavailable));
    at_most_all(&spec.min_available, cx);
    at_most_all(&spec.max_unavailable, cx);
    let fewest = scaling.autoscaling.as_ref().and_then(|autoscaling| autoscaling.min_replicas).map(|fewest| fewest.0);
    let pods = i64::from(scaling.replicas.map(|replicas| replicas.0).or(fewest).unwrap_or(1));
    let (budget, place, blocks) = match (spec.min_available, spec.max_unavailable) {
        (Some(count), _) => {
            // Kubernetes rounds a percentage up.
            let blocks = match count.value {
                PodCount::Pods(needed) => i64::from(needed) >= pods,
                PodCount::Percent(percent) => i64::from(percent) * pods > (pods - 1) * 100,
            };
            (Budget::MinAvailable(count.value), count.place, blocks)
        }
        (None, Some(count)) => (Budget::MaxUnavailable(count.value), count.place, count.is_zero()),
        (None, None) => {
            cx.report.add(
                Rule::MISSING_FIELD,
                spec.place,
                "a budget needs `minAvailable` or `maxUnavailable`; add one",
            );
            return None;
        }
    };
    if blocks && pods > 0 && !cx.report.is_faulty(spec.place) {
        let message = format!(
            "with {pods} as the number of pods, none may ever be evicted, which blocks every node drain; write `maxUnavailable: 1`, or run more pods"
        );
        cx.report.add(Rule::BLOCKING_BUDGET, place, message);
    }
    Some(budget)
}

pub fn autoscaler(spec: &At<Autoscaling>, template: &Node, cx: &mut Context<'_, '_>) -> Autoscaler {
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
    Autoscaler {
        min_replicas: spec.min_replicas.map(|fewest| fewest.0),
        max_replicas: most.map_or(1, |most| most.0),
        utilization: targets.into_iter().map(|(name, target)| (name, target.0)).collect(),
        behavior: cx.validated(spec.behavior.as_ref()),
        metrics,
    }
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
