//! A disruption budget that allows no eviction.

use super::survey::{MOST_CANDIDATES, Pod, Survey, number};
use super::warnings::Warnings;
use crate::finding::{Rule, rules};
use crate::kube::Kind;
use crate::yaml::Node;

rules! {
    BLOCKING_BUDGET = "blocking-budget", Warning,
        when "a disruption budget allows no eviction, which blocks node drains",
        cure "allow one, or run more pods",
        example "{replicas: 1, disruptionBudget: {minAvailable: 1}}",
        source "https://kubernetes.io/docs/tasks/run-application/configure-pdb/";
}

pub(super) fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    for budget in survey.judged(Kind::PodDisruptionBudget) {
        let Some((spec, selector)) = budget.root.get("spec").zip(budget.root.at(&["spec", "selector"])) else {
            continue;
        };
        let selected = survey.pods_with(selector.get("matchLabels"), budget.namespace).take(MOST_CANDIDATES);
        let counts = selected
            .filter(|pod| !pod.kind.is_batch() && pod.labels.satisfy(selector))
            .map(|pod| fewest_pods(pod, survey));
        let Some(pods) = counts.sum::<Option<i64>>().filter(|pods| *pods > 0) else { continue };
        let blocking = match (spec.get("minAvailable"), spec.get("maxUnavailable")) {
            (Some(needed), _) => {
                Some(needed).filter(|needed| count_of(needed, pods).is_some_and(|needed| needed >= pods))
            }
            (None, allowed) => allowed.filter(|allowed| count_of(allowed, pods) == Some(0)),
        };
        if let Some(count) = blocking {
            let message = format!(
                "with {pods} as the number of pods, none may ever be evicted, which blocks every node drain; write `maxUnavailable: 1`, or run more pods"
            );
            warnings.add(Rule::BLOCKING_BUDGET, (budget, count), &message);
        }
    }
}

/// Nothing where the input does not say. A manifest without `replicas` may be scaled from elsewhere.
fn fewest_pods(pod: &Pod<'_>, survey: &Survey<'_>) -> Option<i64> {
    let controller = &pod.controller;
    let count = match survey.autoscalers().get(&(controller.name, controller.kind), controller.namespace).next() {
        _ if pod.kind == Kind::DaemonSet => return None,
        Some(scaler) => scaler.root.at(&["spec", "minReplicas"]).or(scaler.root.at(&["spec", "minReplicaCount"])),
        None if controller.is_generated => pod.controller_field(&["replicas"]),
        None => Some(pod.controller_field(&["replicas"])?),
    };
    count.map_or(Some(1), |count| number(Some(count))).map(|count| count.clamp(0, i32::MAX.into()))
}

/// Kubernetes rounds a percentage up.
fn count_of(count: &Node, pods: i64) -> Option<i64> {
    number(Some(count))
        .or_else(|| Some((i64::from(count.as_str()?.strip_suffix('%')?.parse::<u16>().ok()?) * pods + 99) / 100))
}
