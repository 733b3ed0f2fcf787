//! Puts what a run has changed in a Workload into its text.

use crate::finding::{Finding, Rule, rules};
use crate::package::{Delivery, Package, Source, annotation};
use crate::yaml::{self, Patch, Span};

rules! {
    CANNOT_EDIT = "cannot-edit", Always,
        when "a run must change a Workload or a Kptfile, and an anchor, an alias or an unusual layout is in the way",
        cure "write the value out, or make the change by hand",
        example "# under `edits: keep`, with an edit of a variable\nenv: *shared",
        source "changes.md#keeping-an-edit";
}

/// Edits the text of a Workload that the run has revised, and that stays in the package.
pub(super) fn write_back(
    source: &Source<'_>,
    package: &Package<'_>,
    patches: &mut [Patch],
    findings: &mut Vec<Finding>,
) {
    let item = source.item();
    let revised = source.revised.as_ref().filter(|_| source.delivery == Delivery::InPlace && source.id.is_some());
    let (Some(revised), Some(patch)) = (revised, patches.get_mut(item.subject.source as usize)) else { return };
    let mut root = revised.root.clone();
    // kpt would move a list's comments to other entries, and fail where a scalar has become a map.
    if let Some(annotations) = root.at_mut(&["metadata", "annotations"]) {
        annotations.retain(|key, _| !annotation::is_id(key));
    }
    match yaml::edit(package.text(item), source.written.tree, &root) {
        Ok(edit) => patch.extend(edit),
        Err(error) => {
            let message = format!("this Workload must change, but {}, or make the change by hand", error.message);
            findings.push(Finding::new(Rule::CANNOT_EDIT, &item.subject, "spec", Span::at(error.offset), &message));
        }
    }
}
