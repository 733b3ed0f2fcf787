//! What becomes of a generated object that is no longer asked for.

use crate::finding::{Finding, Rule};
use crate::krm::{GENERATED_FOLDER, Item, Layout, annotation, directory};

/// Says whether the object may be removed, and reports either outcome. A copy that a user has made their own keeps
/// the annotations, so those alone prove nothing.
pub fn prune(item: &Item, reason: &str, layout: &Layout<'_>, findings: &mut Vec<Finding>) -> bool {
    let (rule, message) = match item.kind() {
        Some(kind) if !kind.may_be_pruned() => (
            Rule::CLAIM_REMOVED,
            format!(
                "this claim stays although {reason}, since it may hold data; once you are sure, delete its file, and the claim in the cluster"
            ),
        ),
        Some(_) if lies_where_generated(item, layout) => (Rule::PRUNED, format!("removed, since {reason}")),
        kind => {
            let doubt =
                if kind.is_some() { "lies outside `generated/`" } else { "is of a kind that no Workload gives" };
            let cure = format!("delete it, or delete its annotation `{}` to make it your own", annotation::OWNER);
            (Rule::NOT_PRUNED, format!("this object stays although {reason}, since it {doubt}; {cure}"))
        }
    };
    findings.push(item.finding(rule, &message));
    rule == Rule::PRUNED
}

/// Only folders inside the item's own package count: that package may itself lie in one of this name.
fn lies_where_generated(item: &Item, layout: &Layout<'_>) -> bool {
    let (file, package) = (layout.file_of(item), layout.package_of(item));
    // A new object goes to `generated/` or to `generated/NAMESPACE/`.
    let mut folders = directory(file.strip_prefix(&package).unwrap_or(&file)).rsplit('/').take(2);
    item.subject.path.is_empty() || folders.any(|folder| folder == GENERATED_FOLDER)
}
