//! An autoscaler that never acts: it misses its target, or asks for a share of a request that is not there.

use std::cell::LazyCell;

use super::survey::names::NearNames;
use super::survey::{Index, Member, Pod, Survey, list_at, text_at};
use super::warnings::Warnings;
use crate::finding::wording::quoted;
use crate::finding::{Rule, rules};
use crate::kube::Kind;
use crate::kube::validate::pod::running_containers;
use crate::yaml::Node;

rules! {
    IDLE_AUTOSCALER = "idle-autoscaler", Warning,
        when "an autoscaler or ScaledObject nearly names its target, names another kind, or needs a request that a container lacks",
        cure "correct the target, or set the request",
        example "scaleTargetRef: {kind: Deployment, name: db}  # db is a StatefulSet",
        source "https://kubernetes.io/docs/concepts/workloads/autoscaling/horizontal-pod-autoscale/";
}

pub(super) fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    let scalable = || survey.pods.iter().filter(|pod| !pod.kind.is_batch() && pod.controller.kind != "Pod");
    let by_name = LazyCell::new(|| {
        scalable().map(|pod| (pod.controller.name, pod.namespace(), pod)).collect::<Index<'_, _, _>>()
    });
    let is_unscaled =
        |pod: &&Pod<'_>| survey.autoscalers().count(&(pod.controller.name, pod.controller.kind), pod.namespace()) == 0;
    let unscaled = LazyCell::new(|| {
        NearNames::new(scalable().filter(is_unscaled).map(|pod| (pod.controller.name, pod.namespace(), pod)))
    });
    let scalers = survey
        .own_of("autoscaling", Kind::HorizontalPodAutoscaler.name())
        .chain(survey.own_of("keda.sh", "ScaledObject"));
    for scaler in scalers {
        let Some(target) = scaler.root.at(&["spec", "scaleTargetRef"]) else { continue };
        let (kind, name) = (target.text("kind").unwrap_or("Deployment"), target.text("name").unwrap_or_default());
        if let Some(pod) = by_name.get(&name, scaler.namespace).find(|pod| pod.controller.kind == kind) {
            check_requests(&scaler, pod, survey, warnings);
        } else if matches!(kind, "Deployment" | "StatefulSet")
            && !survey.has_controller(kind, name)
            && let Some((_, pod)) = unscaled.find(name, scaler.namespace)
        {
            let meant = &pod.controller;
            let message = format!(
                "there is no {kind} {}, so nothing is scaled; did you mean the {} {}?",
                quoted(name),
                meant.kind,
                quoted(meant.name)
            );
            warnings.add_pair(
                Rule::IDLE_AUTOSCALER,
                (&scaler, target),
                &message,
                (meant, meant.name_node()),
                "has no autoscaler",
            );
        }
    }
}

/// Each resource that is measured against its request, with the only container that counts and where that is written.
fn shares<'a>(scaler: &Member<'a>) -> Vec<(&'a str, Option<&'a str>, &'a Node)> {
    let metrics = list_at(scaler.root, &["spec", "metrics"]);
    if scaler.kind != "ScaledObject" && metrics.is_empty() {
        return vec![(
            "cpu",
            None,
            scaler.root.at(&["spec", "targetCPUUtilizationPercentage"]).unwrap_or(scaler.name_node()),
        )];
    }
    let of_metrics = metrics.iter().filter_map(|metric| {
        let source = metric.get("resource").or(metric.get("containerResource"))?;
        Some((source.text("name")?, source.text("container"), source.at(&["target", "averageUtilization"])?))
    });
    let of_triggers = list_at(scaler.root, &["spec", "triggers"]).iter().filter_map(|trigger| {
        let is_share = trigger.text("metricType").or(text_at(trigger, &["metadata", "type"])) == Some("Utilization");
        let resource = trigger.text("type").filter(|name| is_share && matches!(*name, "cpu" | "memory"))?;
        Some((resource, text_at(trigger, &["metadata", "containerName"]), trigger))
    });
    of_metrics.chain(of_triggers).collect()
}

fn check_requests(scaler: &Member<'_>, pod: &Pod<'_>, survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    // A LimitRange gives a default.
    for (resource, only, node) in shares(scaler).into_iter().filter(|_| survey.own_items("", "LimitRange").is_empty()) {
        // Kubernetes takes a limit for the request where that is missing.
        let has_request = |holder: &Node| {
            ["requests", "limits"].iter().any(|list| holder.at(&["resources", list, resource]).is_some())
        };
        let mut counted =
            running_containers(pod.spec).filter(|container| only.is_none() || container.text("name") == only);
        if let Some(container) =
            counted.find(|container| !has_request(container)).filter(|_| only.is_some() || !has_request(pod.spec))
        {
            let message = format!(
                "this is a share of the request for {}, and the container {} of {} has none, so it never acts; set that request",
                quoted(resource),
                quoted(container.text("name").unwrap_or_default()),
                survey.describe(&pod.controller)
            );
            warnings.add_pair(
                Rule::IDLE_AUTOSCALER,
                (scaler, node),
                &message,
                (&pod.controller, container),
                "has no request",
            );
        }
    }
}
