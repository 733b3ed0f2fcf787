//! Where a pod may run: tolerations, affinities and spread constraints.

use std::collections::HashSet;

use super::check::Check::{self, Among, Between, OptionalText, Text};
use super::check::MAX;
use super::label_keys;
use super::metadata::labels;
use super::relations::{narrow, only_with, set_field, unique};
use super::table::{Table, table};
use crate::finding::{Report, Rule};
use crate::kube::format;
use crate::yaml::Node;

pub(super) const FIELDS: Table<Check> = table! {
    ("PodSpec", "nodeSelector") => Check::Node(labels),
    ("PodSpec", "preemptionPolicy") => Among(&["PreemptLowerPriority", "Never"]),
    ("Toleration", "key") => OptionalText(format::qualified_name),
    ("Toleration", "value") => Text(format::label_value),
    ("Toleration", "operator") => Among(&["Equal", "Exists", ""]),
    ("Toleration", "effect") => Among(&["NoSchedule", "PreferNoSchedule", "NoExecute", ""]),
    ("PodAffinityTerm", "topologyKey" | "matchLabelKeys" | "mismatchLabelKeys")
    | ("TopologySpreadConstraint", "matchLabelKeys")
    | ("PodSchedulingGate", "name") => Text(format::qualified_name),
    ("PodAffinityTerm", "namespaces") => Text(format::dns_label),
    ("PreferredSchedulingTerm" | "WeightedPodAffinityTerm", "weight") => Between(1, 100),
    ("TopologySpreadConstraint", "maxSkew" | "minDomains") => Between(1, MAX),
    ("TopologySpreadConstraint", "whenUnsatisfiable") => Among(&["DoNotSchedule", "ScheduleAnyway"]),
    ("TopologySpreadConstraint", "nodeAffinityPolicy" | "nodeTaintsPolicy") => Among(&["Honor", "Ignore"]),
};

pub(super) fn check(spec: &Node, report: &mut Report<'_>) {
    let mut spreads = HashSet::new();
    for spread in spec.list("topologySpreadConstraints") {
        if !spreads.insert((spread.text("topologyKey"), spread.text("whenUnsatisfiable"))) {
            let message = "an earlier constraint has this `topologyKey` and `whenUnsatisfiable`; merge the two";
            report.add(Rule::DUPLICATE_ENTRY, spread.place, message);
        }
    }
    unique(spec.list("schedulingGates"), "name", report);
    if let Some(node) = set_field(spec, "nodeName").filter(|_| set_field(spec, "schedulingGates").is_some()) {
        report.add_at_key(
            Rule::CONFLICTING_FIELDS,
            node.place,
            "this and `schedulingGates` exclude each other; keep one",
        );
    }
}

pub(super) fn toleration(node: &Node, report: &mut Report<'_>) {
    let exists = node.text("operator") == Some("Exists");
    if !exists && set_field(node, "key").is_none() {
        let message = "a toleration needs a `key`, or `operator: Exists` to tolerate every taint";
        report.add(Rule::MISSING_FIELD, node.place, message);
    }
    if exists && let Some(value) = set_field(node, "value") {
        let message = "`operator: Exists` takes no value; remove it, or write `operator: Equal`";
        report.add(Rule::CONFLICTING_FIELDS, value.place, message);
    }
    only_with("tolerationSeconds", "effect", "NoExecute", node, report);
}

pub(super) fn spread(node: &Node, report: &mut Report<'_>) {
    only_with("minDomains", "whenUnsatisfiable", "DoNotSchedule", node, report);
    label_keys::term(node, report);
}

/// A node is selected by one field only, its name.
pub(super) fn node_fields(term: &Node, report: &mut Report<'_>) {
    for requirement in term.list("matchFields") {
        narrow(&["metadata.name"], requirement.get("key"), report);
        narrow(&["In", "NotIn"], requirement.get("operator"), report);
        match requirement.list("values") {
            [] => {}
            [name] => report.check(name.place, name.as_str().map_or(Ok(()), format::dns_subdomain)),
            [_, second, ..] => report.check(second.place, Err("`matchFields` takes one name; remove this".to_owned())),
        }
    }
}

/// The server demands the form of a label only where the term is required.
pub(super) fn required_nodes(selector: &Node, report: &mut Report<'_>) {
    let requirements = selector.list("nodeSelectorTerms").iter().flat_map(|term| term.list("matchExpressions"));
    for value in requirements.flat_map(|requirement| requirement.list("values")) {
        report.check(value.place, value.as_str().map_or(Ok(()), format::label_value));
    }
}
