//! The PodDisruptionBudget.

use super::metadata::Metadata;
use super::rollout::at_most_all;
use crate::expand::context::Context;
use crate::expand::labels::custom_selector;
use crate::expand::parts::{Part, map};
use crate::expand::spec::{DisruptionBudget, PodCount, Spec};
use crate::expand::unit::Unit;
use crate::finding::{Rule, rules};
use crate::kube::Kind;
use crate::package::Built;

rules! {
    BLOCKING_BUDGET = "blocking-budget", Warning,
        when "a disruption budget allows no eviction, which blocks node drains",
        cure "allow one, or run more pods",
        example "{replicas: 1, disruptionBudget: {minAvailable: 1}}",
        source "https://kubernetes.io/docs/tasks/run-application/configure-pdb/";
}

pub(super) fn build(unit: &Unit<'_>, cx: &mut Context<'_, '_>) -> Option<Built> {
    let spec = unit.component.get(|spec| &spec.disruption_budget)?;
    cx.exclusive(("minAvailable", &spec.min_available), ("maxUnavailable", &spec.max_unavailable));
    at_most_all(&spec.min_available, cx);
    at_most_all(&spec.max_unavailable, cx);
    let Some(count) = spec.min_available.or(spec.max_unavailable) else {
        cx.report.add(Rule::MISSING_FIELD, spec.place, "a budget needs `minAvailable` or `maxUnavailable`; add one");
        return None;
    };
    if let Some(pods) = unit.component.scaling().map(fewest_pods)
        && blocks_eviction(spec, pods)
        && !cx.report.is_faulty(spec.place)
    {
        let message = format!(
            "with {pods} as the number of pods, none may ever be evicted, which blocks every node drain; write `maxUnavailable: 1`, or run more pods"
        );
        cx.report.add(Rule::BLOCKING_BUDGET, count.place, message);
    }
    let labels = match &spec.selector {
        Some(custom) => custom_selector(custom, cx).as_slice().node(custom.place),
        None => unit.labels.pod_selector(spec.place, cx.report),
    };
    let selector = map!(spec.place; "matchLabels": labels);
    let body = map!(spec.place; "minAvailable": spec.min_available, "maxUnavailable": spec.max_unavailable, "selector": selector);
    let metadata = Metadata::of(unit, &spec.name, &spec.labels, &spec.annotations, cx);
    Some(metadata.with_spec(Kind::PodDisruptionBudget, body, cx))
}

fn fewest_pods(scaling: &Spec) -> i64 {
    let fewest = scaling.autoscaling.as_ref().and_then(|autoscaling| autoscaling.min_replicas).map(|fewest| fewest.0);
    scaling.replicas.map(|replicas| replicas.0).or(fewest).unwrap_or(1).into()
}

fn blocks_eviction(budget: &DisruptionBudget, pods: i64) -> bool {
    let blocks = match budget.min_available.map(|count| count.value) {
        Some(PodCount::Pods(needed)) => i64::from(needed) >= pods,
        // Kubernetes rounds a percentage up.
        Some(PodCount::Percent(percent)) => i64::from(percent) * pods > (pods - 1) * 100,
        None => budget.max_unavailable.is_some_and(|count| count.is_zero()),
    };
    blocks && pods > 0
}
