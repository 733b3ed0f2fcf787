//! Label selectors and node selectors.

use std::collections::HashMap;

use super::check::Check::{self, Among, Text};
use super::metadata::labels;
use super::relations::set_field;
use super::table::{Table, table};
use crate::finding::{Report, Rule};
use crate::kube::format;
use crate::yaml::Node;

pub(super) const FIELDS: Table<Check> = table! {
    ("LabelSelector", "matchLabels") => Check::Node(labels),
    ("LabelSelectorRequirement" | "NodeSelectorRequirement", "key") => Text(format::qualified_name),
    ("LabelSelectorRequirement", "values") => Text(format::label_value),
    ("LabelSelectorRequirement", "operator") => Among(&["In", "NotIn", "Exists", "DoesNotExist"]),
    ("NodeSelectorRequirement", "operator") => Among(&["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"]),
};

pub(super) fn requirement(node: &Node, report: &mut Report<'_>) {
    let cure = match (node.text("operator"), node.list("values").len()) {
        (Some("In" | "NotIn"), 0) => "add at least one entry to `values`",
        (Some("Exists" | "DoesNotExist"), 1..) => "remove `values`",
        (Some("Gt" | "Lt"), 0 | 2..) => "give `values` exactly one number",
        _ => return,
    };
    report.add(
        Rule::CONFLICTING_FIELDS,
        node.get("values").unwrap_or(node).place,
        format!("`values` does not fit the operator; {cure}"),
    );
}

/// A controller's selector must match the labels of its own pods.
pub(super) fn selects_template(spec: &Node, report: &mut Report<'_>) {
    let Some((selector, template)) = spec.get("selector").zip(spec.get("template")) else { return };
    let written = template.at(&["metadata", "labels"]);
    let labels: HashMap<_, _> =
        written.map_or(&[][..], Node::entries).iter().map(|(key, value)| (key.as_str(), value)).collect();
    let wanted = selector.get("matchLabels").map_or(&[][..], Node::entries);
    if wanted.is_empty() && set_field(selector, "matchExpressions").is_none() {
        report.add(Rule::MISSING_FIELD, selector.place, "an empty selector takes every pod; give it a label");
    }
    let label = |key: &str| labels.get(key).and_then(|value| value.as_str());
    let unequal = wanted.iter().filter(|(key, value)| label(key) != value.as_str()).map(|(key, _)| key.as_str());
    let unmet = selector.list("matchExpressions").iter().filter_map(|requirement| {
        let key = requirement.text("key")?;
        let is_listed = requirement.list("values").iter().any(|value| value.as_str() == label(key));
        let holds = match requirement.text("operator")? {
            "In" => is_listed,
            "NotIn" => !is_listed,
            "Exists" => label(key).is_some(),
            _ => label(key).is_none(),
        };
        (!holds).then_some(key)
    });
    if let Some(key) = unequal.chain(unmet).next() {
        let place = labels.get(key).copied().or(written).unwrap_or(template).place;
        if !report.is_faulty(place) {
            let key = crate::finding::wording::quoted(key);
            let message = format!("the selector would not match the pods' label {key}; make the two agree");
            report.add(Rule::CONFLICTING_FIELDS, place, message);
        }
    }
}
