//! A CustomResourceDefinition as an object of its own. `kube/definition` judges other objects by it.

use crate::finding::wording::quoted;
use crate::finding::{Report, Rule};
use crate::yaml::Node;

const APPROVAL: &str = "api-approved.kubernetes.io";
const TYPES: [&str; 6] = ["object", "array", "string", "integer", "number", "boolean"];

pub(super) fn check(root: &Node, spec: &Node, report: &mut Report<'_>) {
    let plural = spec.get("names").and_then(|names| names.text("plural"));
    if let Some(((plural, group), name)) = plural.zip(spec.text("group")).zip(root.at(&["metadata", "name"]))
        && name.as_str() != Some(&format!("{plural}.{group}"))
    {
        let message =
            format!("a CRD is named after its plural and its group; write {}", quoted(&format!("{plural}.{group}")));
        report.add(Rule::CONFLICTING_FIELDS, name.place, message);
    }
    let is_kubernetes_own =
        |group: &str| [".k8s.io", ".kubernetes.io"].iter().any(|end| format!(".{group}").ends_with(end));
    if let Some(group) = spec.get("group").filter(|group| group.as_str().is_some_and(is_kubernetes_own))
        && root.at(&["metadata", "annotations", APPROVAL]).is_none()
    {
        let message = format!("this group is Kubernetes' own; use another, or add the annotation `{APPROVAL}`");
        report.add(Rule::MISSING_FIELD, group.place, message);
    }
    let versions = spec.list("versions");
    if let Some(list) = spec.get("versions").filter(|list| !report.is_faulty(list.place))
        && versions.iter().filter(|version| version.flag("storage") == Some(true)).count() != 1
    {
        report.add_at_key(Rule::CONFLICTING_FIELDS, list.place, "give exactly one version `storage: true`");
    }
    for schema in versions.iter().filter_map(|version| version.at(&["schema", "openAPIV3Schema"])) {
        check_types(schema, report);
    }
}

/// The server takes only a structural schema, in which each field has a type.
fn check_types(schema: &Node, report: &mut Report<'_>) {
    let is_open = ["x-kubernetes-int-or-string", "x-kubernetes-preserve-unknown-fields"]
        .iter()
        .any(|key| schema.flag(key) == Some(true));
    match schema.get("type").zip(schema.text("type").filter(|name| !name.is_empty())) {
        _ if schema.scalar().is_some() => {}
        Some((node, name)) if !TYPES.contains(&name) => {
            let message = format!("{} is no type; write one of `{}`", quoted(name), TYPES.join("`, `"));
            report.add(Rule::INVALID_VALUE, node.place, message);
        }
        Some((node, "array")) if schema.get("items").is_none() => {
            report.add(Rule::MISSING_FIELD, node.place, "an array needs `items`; add it");
        }
        None if !is_open && !report.is_faulty(schema.place) => {
            report.add_at_key(Rule::MISSING_FIELD, schema.place, "each field of a CRD needs a `type`; add it");
        }
        _ => {}
    }
    let fields = schema.get("properties").into_iter().flat_map(Node::entries).map(|(_, field)| field);
    for inner in fields.chain(["items", "additionalProperties"].into_iter().filter_map(|key| schema.get(key))) {
        check_types(inner, report);
    }
}
