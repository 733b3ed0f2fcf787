//! The part of `defaults` or `all` that applies to one Workload. Shared values switch nothing on.

use super::directive::{PATCH, boolean, edits_list, is_deletion, is_map, switch};
use super::fields::{WORKLOADS_OWN, merges_in_components};
use super::outline::{Outline, Step, Unit, Writer};
use crate::kube::Kind;
use crate::yaml::{Node, Value};

/// The fields that belong to an object or a probe, and so go to whichever component has that.
const OF_AN_OBJECT: [&str; 7] =
    ["expose", "enableIngress", "probes", "metrics", "autoscaling", "disruptionBudget", "storage"];

/// What the step's top level says to the unit.
pub(super) fn from_top(step: Step<'_>, unit: Unit<'_>, outline: &Outline<'_>) -> Node {
    let is_for_unit = |field: &str| match unit {
        None => field != "components",
        Some(_) => goes_into_component(field, step.writer, unit, outline),
    };
    let fields = step.spec.entries().iter().filter(|(field, _)| is_for_unit(field));
    applicable(Node::new(step.spec.place, Value::Map(fields.cloned().collect())), unit, outline)
}

/// A component inherits most fields from the top level. Those that it replaces whole need their defaults again.
fn goes_into_component(field: &str, writer: Writer, unit: Unit<'_>, outline: &Outline<'_>) -> bool {
    match field {
        "networkPolicy" => !outline.has(None, &[field]),
        "port" => writer == Writer::Defaults && !outline.has_service(None),
        _ if OF_AN_OBJECT.contains(&field) => true,
        _ if merges_in_components(field) || WORKLOADS_OWN.contains(&field) || field == "podTemplate" => false,
        _ => {
            writer == Writer::Defaults
                && outline.written(unit, field).is_some_and(|own| !edits_list(own) && !is_deletion(own))
        }
    }
}

/// Takes out what the unit has no object for, and what its kind can't use.
pub(super) fn applicable(mut spec: Node, unit: Unit<'_>, outline: &Outline<'_>) -> Node {
    spec.retain(|field, value| match field {
        _ if is_deletion(value) => unit.is_none() || outline.written(unit, field).is_some(),
        _ if !outline.can_use(unit, field) => false,
        "replicas" => outline.is_bare || !outline.has(unit, &["autoscaling"]),
        "port" => outline.has_service(unit),
        "enableIngress" if boolean(value) == Some(true) => outline.may_switch_on(unit, &["expose", "ingress"]),
        "enableIngress" => outline.has_ingress(unit),
        "metrics" | "autoscaling" | "disruptionBudget" | "networkPolicy" => applies(value, unit, &[field], outline),
        "serviceAccount" => !is_map(value) || outline.creates_account() || switch(value).is_some(),
        "expose" => narrow(value, |key, part| part_of_expose(key, part, unit, outline)),
        "storage" => narrow(value, |name, claim| applies(claim, unit, &[field, name], outline)),
        "probes" => probes(value, unit, outline),
        "rollout" if unit.is_some() || outline.components.is_empty() => rollout(value, outline.kind(unit)),
        "patches" => narrow(value, |_, patch| {
            patch.remove("enabled");
            true
        }),
        _ => true,
    });
    spec
}

/// A map that switches something off applies wherever the Workload itself writes that thing.
fn applies(map: &Node, unit: Unit<'_>, keys: &[&str], outline: &Outline<'_>) -> bool {
    let is_written =
        || outline.steps.iter().any(|step| !step.is_shared() && step.part(unit).and_then(|it| it.at(keys)).is_some());
    outline.has(unit, keys) || ((is_deletion(map) || switch(map) == Some(false)) && is_written())
}

/// Keeps the entries that `stays` takes. Returns whether the map still says something.
fn narrow(map: &mut Node, stays: impl FnMut(&str, &mut Node) -> bool) -> bool {
    map.retain(stays);
    !is_map(map) || map.entries().iter().any(|(key, _)| key != PATCH)
}

fn part_of_expose(key: &str, part: &mut Node, unit: Unit<'_>, outline: &Outline<'_>) -> bool {
    match key {
        "enabled" | PATCH => {
            outline.has_service(unit)
                || applies(part, unit, &["expose"], outline)
                || outline.written(unit, "expose").is_some()
        }
        "service" => {
            outline.has_service(unit)
                || (switch(part) == Some(false) && outline.has(unit, &["port"]))
                || applies(part, unit, &["expose", key], outline)
        }
        "ingress" => outline.has_ingress(unit) || applies(part, unit, &["expose", key], outline),
        "extraServices" => {
            let written = outline.steps.iter().filter(|step| !step.is_shared());
            let written: Vec<_> =
                written.filter_map(|step| step.part(unit)?.at(&["expose", key])).flat_map(Node::items).collect();
            let Value::List(services) = &mut part.value else { return !written.is_empty() };
            services.retain(|service| {
                written.iter().any(|own| own.text("name") == service.text("name"))
                    || (switch(service) == Some(true) && outline.may_switch_on(unit, &["expose", key]))
            });
            !services.is_empty()
        }
        _ => applies(part, unit, &["expose", key], outline),
    }
}

fn probes(probes: &mut Node, unit: Unit<'_>, outline: &Outline<'_>) -> bool {
    let has_default = outline.has_default_probe(unit);
    let says_something = narrow(probes, |name, probe| match name {
        "enabled" => unit.is_none() || outline.written(unit, "probes").is_some(),
        _ => (name == "readiness" && has_default) || applies(probe, unit, &["probes", name], outline),
    });
    // Any written probe would take the default one away.
    if says_something && has_default {
        probes.get_or_insert("readiness", Node::map(probes.place, []));
    }
    says_something
}

fn rollout(rollout: &mut Node, kind: Kind) -> bool {
    let is_zero = |key| rollout.text(key).map(|count| matches!(count, "0" | "0%"));
    // A DaemonSet either surges or makes pods unavailable, and by default the latter.
    let counts_fit = kind == Kind::Deployment
        || (kind == Kind::DaemonSet
            && (is_zero("maxSurge") == Some(false)) == (is_zero("maxUnavailable") == Some(true)));
    narrow(rollout, |key, value| match key {
        "type" => value.as_str() != Some(if kind == Kind::Deployment { "OnDelete" } else { "Recreate" }),
        "maxSurge" | "maxUnavailable" => counts_fit,
        "partition" => kind == Kind::StatefulSet,
        "progressDeadlineSeconds" => kind == Kind::Deployment,
        _ => true,
    })
}
