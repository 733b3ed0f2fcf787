//! A topology spread constraint that counts none of the pods that it is meant to spread.

use super::survey::{Pod, required_labels};
use super::warnings::Warnings;
use crate::finding::{Rule, rules};
use crate::yaml::Node;

rules! {
    INEFFECTIVE_SPREAD = "ineffective-spread", Warning,
        when "a topology spread constraint counts none of the pod's own replicas",
        cure "select the pod's labels",
        example "labelSelector: {matchLabels: {app: other}}",
        source "https://kubernetes.io/docs/concepts/scheduling-eviction/topology-spread-constraints/";
}

pub(super) fn check(pod: &Pod<'_>, warnings: &mut Warnings<'_>) {
    for constraint in pod.spec.list("topologySpreadConstraints") {
        let (node, message) = match constraint.get("labelSelector") {
            None => (
                constraint,
                "with no `labelSelector` this counts no pod, and so spreads nothing; add one with the pod's own labels",
            ),
            Some(selector) if pod.labels.satisfy(selector) || asks_for_a_controllers_label(selector) => continue,
            Some(selector) => (
                selector,
                "the pod's own labels don't match this, so its replicas are not spread; select labels that it has",
            ),
        };
        warnings.add(Rule::INEFFECTIVE_SPREAD, (&pod.controller, node), message);
    }
}

/// Controllers add labels of their own, which no template shows.
fn asks_for_a_controllers_label(selector: &Node) -> bool {
    const NAMES: [&str; 5] =
        ["pod-template-hash", "pod-template-generation", "controller-revision-hash", "controller-uid", "job-name"];
    const PREFIXES: [&str; 3] = ["apps.kubernetes.io/", "batch.kubernetes.io/", "statefulset.kubernetes.io/"];
    let expressions = selector.list("matchExpressions").iter().filter_map(|expression| expression.text("key"));
    let mut keys = required_labels(selector.get("matchLabels")).map(|(_, key)| key).chain(expressions);
    keys.any(|key| NAMES.contains(&key) || PREFIXES.iter().any(|prefix| key.starts_with(prefix)))
}
