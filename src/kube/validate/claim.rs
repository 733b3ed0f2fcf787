//! PersistentVolumeClaims, as objects and as templates.

use super::check::Check::{self, Among, OptionalText};
use super::relations::{needs, set_field};
use super::resources::{positive_amount, size_without_unit};
use super::table::{Table, table};
use crate::finding::{Report, Rule};
use crate::kube::{format, quantity};
use crate::yaml::Node;

pub(super) const FIELDS: Table<Check> = table! {
    ("PersistentVolumeClaimSpec", "accessModes") => {
        Among(&["ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod"])
    },
    ("PersistentVolumeClaimSpec", "volumeMode") => Among(&["Filesystem", "Block"]),
    ("PersistentVolumeClaimSpec", "storageClassName" | "volumeAttributesClassName") => OptionalText(format::dns_subdomain),
    ("TypedLocalObjectReference" | "TypedObjectReference", "apiGroup") => OptionalText(format::dns_subdomain),
};

pub(super) fn spec(claim: &Node, report: &mut Report<'_>) {
    let (exclusive, others): (Vec<_>, Vec<_>) =
        claim.list("accessModes").iter().partition(|mode| mode.as_str() == Some("ReadWriteOncePod"));
    if let Some(mode) = exclusive.first().filter(|_| !others.is_empty()) {
        report.add(Rule::CONFLICTING_FIELDS, mode.place, "`ReadWriteOncePod` excludes the other modes; keep one kind");
    }
    let sources = ["dataSource", "dataSourceRef"].map(|field| claim.get(field));
    for source in sources.into_iter().flatten().filter(|source| source.text("kind") != Some("PersistentVolumeClaim")) {
        needs("apiGroup", "a source that is no `PersistentVolumeClaim`", source, report);
    }
    if let [Some(old), Some(new)] = sources
        && (["apiGroup", "kind", "name"].iter().any(|field| old.text(field) != new.text(field))
            || set_field(new, "namespace").is_some())
    {
        report.add_at_key(Rule::CONFLICTING_FIELDS, old.place, "this differs from `dataSourceRef`; keep one of them");
    }
}

pub(super) fn storage_request(resources: &Node, report: &mut Report<'_>) {
    let Some(requests) = resources.get("requests") else { return };
    needs("storage", "a claim", requests, report);
    if let Some((node, size)) = requests.get("storage").zip(requests.text("storage")) {
        report.check(node.place, positive_amount(size));
        size_without_unit(node, report);
    }
    // No other amount has a meaning, but the server must be able to read each.
    for (_, amount) in resources.entries().iter().flat_map(|(_, amounts)| amounts.entries()) {
        report.check(amount.place, amount.as_str().map_or(Ok(()), |text| quantity::parse(text).map(drop)));
    }
}

/// The template of an ephemeral volume.
pub(super) fn template(template: &Node, report: &mut Report<'_>) {
    for (key, value) in template.get("metadata").map_or(&[][..], Node::entries) {
        if key != "labels" && key != "annotations" && !value.is_null() {
            let message = "a claim's template takes only `labels` and `annotations`; remove this";
            report.add_at_key(Rule::INVALID_VALUE, value.place, message);
        }
    }
}
