//! `matchLabelKeys`: the server adds the pod's own value of each such key to the term's selector.

use std::collections::HashSet;

use super::relations::lacks;
use crate::finding::wording::quoted;
use crate::finding::{Report, Rule};
use crate::kube::version::KubeVersion;
use crate::yaml::Node;

/// What holds for a term, whichever pod has it.
pub(super) fn term(term: &Node, report: &mut Report<'_>) {
    let [matched, mismatched] = ["matchLabelKeys", "mismatchLabelKeys"].map(|field| term.list(field));
    if term.get("labelSelector").is_none() && !(matched.is_empty() && mismatched.is_empty()) {
        let field = if matched.is_empty() { "mismatchLabelKeys" } else { "matchLabelKeys" };
        return lacks("a `labelSelector`", field, term, report);
    }
    for (key, text) in matched_among(term, mismatched.iter().filter_map(Node::as_str)) {
        let message = format!("`mismatchLabelKeys` has {} too; remove the key here or there", quoted(text));
        report.add(Rule::CONFLICTING_FIELDS, key.place, message);
    }
}

/// A key that the selector has already is refused in a pod with that label, and means nothing in any other.
pub(crate) fn repeated_label_keys(template: &Node, version: KubeVersion, report: &mut Report<'_>) {
    let Some(spec) = template.get("spec") else { return };
    let labels = template.get("metadata").and_then(|metadata| metadata.get("labels"));
    // Before 1.34 the server refuses the repeat in any spread constraint.
    let spreads = spec.list("topologySpreadConstraints").iter().map(|spread| (spread, !version.is_at_least(34)));
    for (term, is_always_refused) in spreads.chain(affinity_terms(spec).map(|term| (term, false))) {
        for (key, text) in matched_among(term, selected_keys(term)) {
            if is_always_refused || labels.is_some_and(|labels| labels.get(text).is_some()) {
                let message = format!("this term selects by {} already; remove the key here or there", quoted(text));
                report.add(Rule::CONFLICTING_FIELDS, key.place, message);
            } else {
                let message = format!("the pod has no label {}, so this key is ignored; remove it", quoted(text));
                report.add(Rule::IGNORED_FIELD, key.place, message);
            }
        }
    }
}

fn affinity_terms(spec: &Node) -> impl Iterator<Item = &Node> {
    let sides = ["podAffinity", "podAntiAffinity"].into_iter().filter_map(|side| spec.get("affinity")?.get(side));
    sides.flat_map(|side| {
        let preferred = side.list("preferredDuringSchedulingIgnoredDuringExecution");
        let preferred = preferred.iter().filter_map(|weighted| weighted.get("podAffinityTerm"));
        side.list("requiredDuringSchedulingIgnoredDuringExecution").iter().chain(preferred)
    })
}

fn selected_keys(term: &Node) -> impl Iterator<Item = &str> {
    term.get("labelSelector").into_iter().flat_map(|selector| {
        let equal = selector.get("matchLabels").map_or(&[][..], Node::entries).iter().map(|(key, _)| key.as_str());
        equal.chain(selector.list("matchExpressions").iter().filter_map(|requirement| requirement.text("key")))
    })
}

fn matched_among<'a>(term: &'a Node, keys: impl Iterator<Item = &'a str>) -> impl Iterator<Item = (&'a Node, &'a str)> {
    let keys: HashSet<_> = keys.collect();
    let matched = term.list("matchLabelKeys").iter().filter_map(|key| Some((key, key.as_str()?)));
    matched.filter(move |(_, text)| keys.contains(text))
}
