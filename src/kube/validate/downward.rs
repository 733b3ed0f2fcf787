//! The fields of a pod that its containers can be told.

use super::relations::among;
use crate::finding::Report;
use crate::kube::format;
use crate::yaml::Node;

const EVERYWHERE: [&str; 5] =
    ["metadata.name", "metadata.namespace", "metadata.uid", "metadata.labels['KEY']", "metadata.annotations['KEY']"];

/// Checks the `fieldRef` of a variable or of a file, each of which has `further` paths of its own.
pub(super) fn field_path(further: &[&str], node: &Node, report: &mut Report<'_>) {
    let Some(path) = node.at(&["fieldRef", "fieldPath"]) else { return };
    let Some(text) = path.as_str() else { return };
    match text.strip_suffix("']").and_then(|text| text.split_once("['")) {
        Some(("metadata.labels", key)) => report.check(path.place, format::qualified_name(key)),
        Some(("metadata.annotations", key)) => report.check(path.place, format::annotation_key(key)),
        _ => among(&[&EVERYWHERE, further].concat(), text, path, report),
    }
}
