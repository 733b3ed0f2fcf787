//! Names, labels and annotations.

use super::check::Check;
use super::table::{Table, table};
use crate::finding::wording::quoted;
use crate::finding::{Report, Rule};
use crate::kube::format::{self, Outcome};
use crate::kube::kind::Kind;
use crate::yaml::{Node, Value};

/// Of the server's 256 KiB, two are kept for the annotations of this function and its host.
const ANNOTATION_BYTES: usize = 254 * 1024;
/// A StatefulSet's pods carry its name and 11 characters in a label, and a CronJob's do the same.
const LONGEST_STEM: usize = 52;

pub(super) const FIELDS: Table<Check> = table! {
    ("ObjectMeta", "labels") => Check::Node(labels),
    ("ObjectMeta", "annotations") => Check::Node(annotations),
    ("ObjectMeta", "finalizers") => Check::Text(format::qualified_name),
};

pub(super) fn each_entry(
    map: &Node,
    check_key: fn(&str) -> Outcome,
    check_value: fn(&str, &str) -> Outcome,
    report: &mut Report<'_>,
) {
    // A null removes its key, and `$patch` is a directive; both stand only in an overlay.
    for (key, node) in map.entries() {
        let Value::Text(value) = &node.value else { continue };
        if let Err(message) = check_key(key) {
            report.add_at_key(Rule::INVALID_VALUE, node.place, message);
        }
        report.check(node.place, check_value(key, value));
    }
}

pub(crate) fn labels(map: &Node, report: &mut Report<'_>) {
    each_entry(map, format::qualified_name, |_, value| format::label_value(value), report);
}

pub(crate) fn annotations(map: &Node, report: &mut Report<'_>) {
    each_entry(map, format::annotation_key, |_, _| Ok(()), report);
    if map.size().1 > ANNOTATION_BYTES {
        report
            .add(Rule::INVALID_VALUE, map.place, "annotations may hold 254 KiB in all; move the bulk into a ConfigMap")
            .tolerated(map.size().1 <= 256 * 1024);
    }
}

/// Checks what an object's own metadata must have beyond a template's.
pub(super) fn check(root: &Node, kind: Kind, report: &mut Report<'_>) {
    let Some(metadata) = root.get("metadata") else { return };
    if let Some((node, name)) = metadata.get("name").zip(metadata.text("name")) {
        report.check(node.place, object_name(name, kind));
    }
    if let Some(version) = metadata.get("resourceVersion").filter(|version| version.as_str() != Some("")) {
        report.add_at_key(Rule::INVALID_VALUE, version.place, "only the server sets this; remove it").tolerated(true);
    }
    if !kind.is_custom() && kind != Kind::PodDisruptionBudget {
        finalizers(metadata, report);
    }
    let named = |name| metadata.list("finalizers").iter().find(|finalizer| finalizer.as_str() == Some(name));
    if let Some((orphan, _)) = named("orphan").zip(named("foregroundDeletion")) {
        report.add(
            Rule::CONFLICTING_FIELDS,
            orphan.place,
            "this and `foregroundDeletion` exclude each other; keep one",
        );
    }
    let owners = metadata.list("ownerReferences").iter();
    for owner in owners.filter(|owner| owner.flag("controller") == Some(true)).skip(1) {
        report.add(Rule::CONFLICTING_FIELDS, owner.place, "only one owner can be the `controller`; keep one");
    }
}

pub(super) fn finalizers(metadata: &Node, report: &mut Report<'_>) {
    for finalizer in metadata.list("finalizers") {
        let Some(name) = finalizer.as_str() else { continue };
        let is_standard = matches!(name, "kubernetes" | "orphan" | "foregroundDeletion");
        if !is_standard && !name.contains('/') && !report.is_faulty(finalizer.place) {
            let message = format!("the finalizer {} has no domain; write it as `example.com/NAME`", quoted(name));
            report.add(Rule::INVALID_VALUE, finalizer.place, message);
        }
    }
}

fn object_name(name: &str, kind: Kind) -> Outcome {
    match kind {
        Kind::Role | Kind::RoleBinding | Kind::ClusterRole | Kind::ClusterRoleBinding | Kind::PodDisruptionBudget => {
            format::path_segment(name)
        }
        Kind::Service => format::service_name(name),
        Kind::StatefulSet => {
            format::at_most(LONGEST_STEM, name, "StatefulSet's name").and_then(|()| format::dns_label(name))
        }
        Kind::CronJob => {
            format::at_most(LONGEST_STEM, name, "CronJob's name").and_then(|()| format::dns_subdomain(name))
        }
        _ => format::dns_subdomain(name),
    }
}
