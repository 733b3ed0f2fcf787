//! Reports the hand edits of a plan.

use super::entry::{Action, Cause, Difference, Entry, OwnerPlan, Plan};
use super::planner::Planner;
use crate::finding::wording::{all_of, quoted};
use crate::finding::{Finding, Rule, rules};
use crate::package::{FUNCTION_NAME, annotation};
use crate::settings::Edits;

rules! {
    EDIT_REFUSED = "edit-refused", Always,
        when "a render would overwrite or remove a generated object that was edited",
        cure "make the change in the Workload, or set `edits` to `keep` or `undo`",
        example "# generated/deployment_web.yaml, whose Workload says `replicas: 2`\nspec: {replicas: 12}",
        source "changes.md#editing-a-generated-object";
    EDIT_UNDONE = "edit-undone", Warning,
        when "under `edits: undo`, a render overwrites or removes a generated object that was edited",
        cure "make the change in the Workload",
        example "# generated/deployment_web.yaml, whose Workload says `replicas: 2`\nspec: {replicas: 12}",
        source "changes.md#editing-a-generated-object";
    EDIT_NOT_KEPT = "edit-not-kept", Error,
        when "under `edits: keep`, an edit can't move into the Workload without a guess",
        cure "make the change in the Workload, and delete the object's annotation `fn.kpt.dev/seal`",
        example "# generated/deployment_web.yaml\nmetadata: {name: renamed}",
        source "changes.md#keeping-an-edit";
    MERGE_CORRECTED = "merge-corrected", Info,
        when "after a package update, a generated object differs from what its Workload gives in a way that the merge can explain",
        cure "none needed",
        example "# the clone changes the path, and upstream the host\nexpose: {ingress: {host: shop.example.com, path: /api}}",
        source "changes.md#what-a-seal-can-not-tell";
}

pub(crate) const PARENTS_MUTATOR: &str =
    "if a mutator did this, list it after this function, and end that pipeline with `mode: seal`";

pub(super) fn rule(edits: Edits) -> Rule {
    match edits {
        Edits::Refuse => Rule::EDIT_REFUSED,
        Edits::Undo => Rule::EDIT_UNDONE,
        Edits::Keep => Rule::EDIT_NOT_KEPT,
    }
}

/// For an edit that does not move into its Workload.
pub(super) fn message(edits: Edits, fields: &str, workload: &str) -> String {
    let give_up = format!("take the edit back, or delete this object's annotation `{}`", annotation::SEAL);
    match edits {
        Edits::Refuse => format!(
            "this generated object was edited, and rendering would overwrite {fields}; make the same change in {workload}, or set `edits: keep` to move it there; to drop it, {give_up}"
        ),
        Edits::Undo => {
            format!("rendering undoes the edit of {fields}; to keep it, make it in {workload}, or set `edits: keep`")
        }
        Edits::Keep => format!(
            "{fields} can't move into {workload}, since a later mutator or a package update changes this object too; make the same change there, or {give_up}"
        ),
    }
}

/// `` `a`, `b` and 3 more ``
pub(crate) fn listed(fields: impl Iterator<Item = impl AsRef<str>>) -> String {
    let mut fields: Vec<_> = fields.map(|field| quoted(field.as_ref())).collect();
    // An entry with another name is one removed and one added.
    fields.dedup();
    all_of(fields.into_iter())
}

pub(super) fn report(plan: &Plan<'_>, planner: &Planner<'_>, findings: &mut Vec<Finding>) {
    for (OwnerPlan { source, .. }, entry) in plan.entries().filter(|(_, entry)| !entry.differences.is_empty()) {
        let (Some(source), Some(old), false) = (source, entry.old, matches!(entry.action, Action::Keep)) else {
            continue;
        };
        let (edits, workload) = (planner.settings.edits, source.item().subject.to_string());
        let Some(stored) = planner.package.resource(old.item) else {
            let message = "this object was edited and now has a duplicate key or an unknown tag, so it can't be compared; make the edit in its Workload, and delete this file";
            findings.extend(entry.caused_by(Cause::HandEdit).map(|_| old.item.finding(rule(edits), message)));
            continue;
        };
        let mut add = |cause, rule, message: &dyn Fn(&str) -> String| {
            if let Some(Difference { field, old_place, .. }) = entry.caused_by(cause).next() {
                let message = message(&fields(entry, cause));
                stored.report(findings).add(rule, *old_place, message).with(|it| it.path = field.clone());
            }
        };
        add(Cause::Merge, Rule::MERGE_CORRECTED, &|fields| {
            format!("a package update merged this object otherwise than its Workload, so rendering corrects {fields}")
        });
        add(Cause::Unknown, Rule::EDIT_REFUSED, &|fields| {
            format!(
                "this object must be rebuilt, and its {fields} may be a hand edit or a later mutator's work; end the pipeline with an entry of `{FUNCTION_NAME}` that has `mode: seal`, which tells the two apart from then on, and if nobody edited it, render once with `edits: undo`"
            )
        });
        // Under `edits: keep`, the stage before has moved the edit or said why not.
        if edits != Edits::Keep || !source.tried_to_keep {
            add(Cause::HandEdit, rule(edits), &|fields| {
                format!("{}; {PARENTS_MUTATOR}", message(edits, fields, &workload))
            });
        }
    }
}

fn fields(entry: &Entry<'_>, cause: Cause) -> String {
    listed(entry.caused_by(cause).map(|difference| &difference.field))
}
