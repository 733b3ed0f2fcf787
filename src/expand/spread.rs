//! The topology spread constraints that `spread` stands for.

use super::components::Component;
use super::context::Context;
use super::labels::Labels;
use super::parts::{extend, map};
use super::spec::{Domain, SpreadEntry};
use crate::yaml::Node;

pub(super) fn constraints(component: &Component<'_>, labels: &Labels, cx: &mut Context<'_, '_>) -> Vec<Node> {
    let Some(entries) = component.get(|spec| &spec.spread) else { return Vec::new() };
    let selector_bytes = labels.of_pods.iter().map(|(key, value)| key.len() + value.len()).sum();
    if !cx.affords(entries.len().saturating_sub(1), (labels.of_pods.len(), selector_bytes), entries.place) {
        return Vec::new();
    }
    let constraints = entries.iter().filter_map(|entry| {
        let (key, written) = match &entry.value {
            SpreadEntry::Across(Domain::Zone) => (Some("topology.kubernetes.io/zone"), None),
            SpreadEntry::Across(Domain::Node) => (Some("kubernetes.io/hostname"), None),
            SpreadEntry::Full(written) => (None, cx.tidy_copy(Some(written))),
            SpreadEntry::Unreadable => return None,
        };
        let mut constraint = map!(entry.place; "maxSkew": 1, "topologyKey": key, "whenUnsatisfiable": "ScheduleAnyway");
        extend(&mut constraint, written);
        if constraint.get("labelSelector").is_none() {
            constraint
                .set("labelSelector", map!(entry.place; "matchLabels": labels.pod_selector(entry.place, cx.report)));
        }
        Some(constraint)
    });
    constraints.collect()
}
