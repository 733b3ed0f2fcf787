//! What becomes of a generated object that is no longer asked for.

use crate::finding::{Finding, Rule, rules};
use crate::kube::Kind;
use crate::package::{GENERATED_FOLDER, Item, Layout, Predecessor, annotation, directory};
use crate::plan::{Condition, PARENTS_MUTATOR};
use crate::settings::Edits;

rules! {
    NOT_PRUNED = "not-pruned", Warning,
        when "an object names a Workload that does not ask for it, but it may be your own copy, so it stays",
        cure "delete it, or its annotation `fn.kpt.dev/workload`";
    CLAIM_REMOVED = "claim-removed", Warning,
        when "a generated claim is no longer asked for; it stays, since it may hold data",
        cure "delete its file, and the claim in the cluster";
    PRUNED = "pruned", Info,
        when "a generated object was removed",
        cure "none needed";
}

pub(super) struct Unwanted<'a> {
    pub predecessor: Predecessor<'a>,
    pub condition: Condition,
    /// Whether another item stands for the same object.
    pub has_twin: bool,
    /// Why it is not asked for.
    pub reason: &'a str,
}

impl Unwanted<'_> {
    /// Says whether the object may be removed, and reports either outcome. A copy that a user has made their own keeps
    /// the annotations, so those alone prove nothing.
    pub(super) fn prune(&self, edits: Edits, layout: &Layout<'_>, findings: &mut Vec<Finding>) -> bool {
        let (item, reason) = (self.predecessor.item, self.reason);
        let own_it = format!("delete its annotation `{}` to make it your own", annotation::OWNER);
        let (rule, message) = match (item.kind(), self.doubt(layout)) {
            (Some(kind), _) if !kind.may_be_pruned() => (
                Rule::CLAIM_REMOVED,
                format!(
                    "this claim stays although {reason}, since it may hold data; once you are sure, delete its file, and the claim in the cluster"
                ),
            ),
            (_, Some(doubt)) => (
                Rule::NOT_PRUNED,
                format!("this object stays although {reason}, since it {doubt}; delete it, or {own_it}"),
            ),
            _ if self.condition != Condition::Edited => (Rule::PRUNED, format!("removed, since {reason}")),
            _ if edits == Edits::Keep => (
                Rule::EDIT_NOT_KEPT,
                format!("this object was edited, but {reason}; delete it, or {own_it}; {PARENTS_MUTATOR}"),
            ),
            _ => (
                Rule::EDIT_UNDONE,
                format!(
                    "this object was edited, and rendering removes it, since {reason}; to keep it, move it out of `{GENERATED_FOLDER}/` and {own_it}; {PARENTS_MUTATOR}"
                ),
            ),
        };
        findings.push(item.finding(rule, &message));
        rule == Rule::PRUNED || rule == Rule::EDIT_UNDONE
    }

    /// Why it may be the user's own.
    fn doubt(&self, layout: &Layout<'_>) -> Option<&'static str> {
        let item = self.predecessor.item;
        match self.condition {
            _ if item.kind().is_none() => Some("is of a kind that no Workload gives"),
            Condition::Intact if !self.has_twin => None,
            _ if !lies_where_generated(item, layout) => Some("lies outside `generated/`"),
            Condition::Edited if self.is_renamed() => Some("was edited and has another name"),
            _ => None,
        }
    }

    fn is_renamed(&self) -> bool {
        let Predecessor { item, ownership, .. } = self.predecessor;
        let (name, Some(given)) = (item.subject.name.as_str(), &ownership.generated_name) else { return false };
        let without_hash = if item.kind() == Some(Kind::Job) { name.rsplit_once('-') } else { None };
        name != given && without_hash.is_none_or(|(stem, _)| stem != given)
    }
}

/// Only folders inside the item's own package count: that package may itself lie in one of this name.
fn lies_where_generated(item: &Item, layout: &Layout<'_>) -> bool {
    let (file, package) = (layout.file_of(item), layout.package_of(item));
    // A new object goes to `generated/` or to `generated/NAMESPACE/`.
    let mut folders = directory(file.strip_prefix(&package).unwrap_or(&file)).rsplit('/').take(2);
    item.subject.path.is_empty() || folders.any(|folder| folder == GENERATED_FOLDER)
}
