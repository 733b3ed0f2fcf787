//! `enabled` in a map that switches something on. `false` makes the map count as absent.

use crate::finding::{Report, Rule};
use crate::kube::Kind;
use crate::yaml::{Node, Value, scalar};

/// Stands in a path for each entry of a map or a list.
pub(super) const EACH: &str = "*";

/// Where such maps stand in a spec, and the kinds that they give. A map comes before the one that holds it.
const MAPS: [(&[&str], &[Kind]); 14] = [
    (&["expose", "ingress"], &[Kind::Ingress]),
    (&["expose", "route"], &[Kind::HttpRoute]),
    (&["expose", "extraServices", EACH], &[Kind::Service]),
    (&["expose"], &[Kind::Service, Kind::Ingress, Kind::HttpRoute]),
    (&["metrics"], &[Kind::ServiceMonitor]),
    (&["autoscaling"], &[Kind::HorizontalPodAutoscaler]),
    (&["disruptionBudget"], &[Kind::PodDisruptionBudget]),
    (&["networkPolicy"], &[Kind::NetworkPolicy]),
    (&["storage", EACH], &[Kind::PersistentVolumeClaim]),
    (&["probes", EACH], &[]),
    (&["sidecars", EACH, "probes", EACH], &[]),
    (&["initContainers", EACH, "probes", EACH], &[]),
    (&["sidecars", EACH], &[]),
    (&["initContainers", EACH], &[]),
];

/// Nothing unless the key holds a boolean. Typed reading reports anything else.
pub(super) fn flag(map: &Node, key: &str) -> Option<bool> {
    map.flag(key).or_else(|| scalar::boolean(map.text(key)?))
}

/// Takes the switches out of the top level and each component, with the maps that are off. Returns the kinds
/// that those would have given, if any was off.
pub(super) fn apply(spec: &mut Node, report: &mut Report<'_>) -> Option<Vec<Kind>> {
    let mut switched_off = None;
    let mut switch = |spec: &mut Node| {
        refuse_contradiction(spec, report);
        for (path, kinds) in MAPS {
            if remove_at(spec, path) {
                switched_off.get_or_insert_with(Vec::new).extend(kinds);
            }
        }
    };
    switch(spec);
    spec.get_mut("components").into_iter().flat_map(Node::entries_mut).for_each(|(_, component)| switch(component));
    switched_off
}

/// `enableIngress: true` alone would give an Ingress for every host.
fn refuse_contradiction(spec: &Node, report: &mut Report<'_>) {
    let Some(enable) = spec.get("enableIngress").filter(|_| flag(spec, "enableIngress") == Some(true)) else { return };
    let maps = [spec.get("expose"), spec.at(&["expose", "ingress"])];
    if maps.into_iter().flatten().any(|map| flag(map, "enabled") == Some(false)) {
        let message = "`enabled: false` under `expose` says the opposite; keep one of them";
        report.add_at_key(Rule::CONFLICTING_FIELDS, enable.place, message);
        report.mark_unreadable(enable.place);
    }
}

/// Returns whether a map was off. A field becomes null, by which a component also drops its default.
fn remove_at(node: &mut Node, path: &[&str]) -> bool {
    let mut was_off = false;
    match path {
        [] => {
            let Some(is_on) = flag(node, "enabled") else { return false };
            node.remove("enabled");
            if !is_on {
                (node.value, was_off) = (Value::Null, true);
            }
        }
        [EACH, rest @ ..] => {
            let mut stays = |entry: &mut Node| {
                let is_off = remove_at(entry, rest);
                was_off |= is_off;
                !(is_off && rest.is_empty())
            };
            match &mut node.value {
                Value::List(items) => items.retain_mut(stays),
                Value::Map(entries) => entries.retain_mut(|(_, entry)| stays(entry)),
                _ => {}
            }
        }
        [key, rest @ ..] => was_off = node.get_mut(key).is_some_and(|inner| remove_at(inner, rest)),
    }
    was_off
}
