//! Checks a custom resource against the schema of its CustomResourceDefinition. CEL rules are not evaluated.

mod pattern;
mod schema;

pub(crate) use pattern::Patterns;

use crate::finding::wording::{one_of, quoted};
use crate::finding::{Report, Rule};
use crate::yaml::{Node, Scalar};

/// Whether the CRD defines this kind.
pub(crate) fn defines(definition: &Node, group: &str, kind: &str) -> bool {
    let text = |keys: &[&str]| definition.at(keys)?.as_str();
    text(&["spec", "group"]) == Some(group) && text(&["spec", "names", "kind"]) == Some(kind)
}

/// Returns whether the CRD has a schema for the object, or rules its version out.
pub(crate) fn check(
    root: &mut Node,
    version: &str,
    definition: &Node,
    patterns: &Patterns,
    report: &mut Report<'_>,
) -> bool {
    let versions = definition.get("spec").map_or(&[][..], |spec| spec.list("versions"));
    let served = versions.iter().filter(|version| schema::is_on(version, "served"));
    let place = root.get("apiVersion").unwrap_or(root).place;
    let Some(own) = served.clone().find(|it| it.text("name") == Some(version)) else {
        if !versions.is_empty() {
            let known = one_of(served.filter_map(|it| it.text("name")));
            report.add(
                Rule::API_NOT_SERVED,
                place,
                format!("the CRD does not serve the version {}; write {known}", quoted(version)),
            );
        }
        return !versions.is_empty();
    };
    if own.get("deprecated").and_then(Node::scalar) == Some(Scalar::Bool(true)) {
        report.add(Rule::DEPRECATED_API, place, "the CRD marks this version as deprecated; write a later one");
    }
    let Some(schema) = own.at(&["schema", "openAPIV3Schema"]) else { return false };
    // The server drops it from an apply.
    if own.at(&["subresources", "status"]).is_some() {
        root.remove("status");
    }
    schema::check(root, schema, patterns, report);
    true
}
