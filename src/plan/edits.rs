//! Tells a hand edit from the work of a function or a merge.

use super::change::{self, Change, Shape, listed};
use super::seal::{Part, Seal, meaning};
use super::versions::Versions;
use crate::finding::{Finding, Rule, rules};
use crate::package::{Item, Package, Source};
use crate::pipeline::Pipelines;
use crate::yaml::{Node, Step};

rules! {
    EDIT_UNDONE = "edit-undone", Warning,
        when "a generated object was edited, and rendering undoes that or removes the object",
        cure "make the change in the Workload, or set `edits: keep`";
    MERGE_CORRECTED = "merge-corrected", Info,
        when "after a package update, a generated object differs from what its Workload gives in a way that the merge can explain",
        cure "none needed, unless that was your edit";
}

pub(crate) const PARENTS_MUTATOR: &str =
    "if a parent package's mutator did this, list it in this package's pipeline too";

/// What a stored object has that neither its seal nor its Workload accounts for.
pub(super) struct Edit<'a> {
    pub versions: &'a Versions<'a>,
    pub by_hand: Vec<Change<'a>>,
    /// What a package update can have caused as well.
    pub by_merge: Vec<Change<'a>>,
}

impl<'a> Edit<'a> {
    pub(super) fn find(
        versions: &'a Versions<'a>,
        source: &Source<'_>,
        pipelines: &Pipelines<'_>,
        is_merged: bool,
    ) -> Self {
        let mut edit = Self { versions, by_hand: Vec::new(), by_merge: Vec::new() };
        let Versions { built, stored, old, .. } = versions;
        if !versions.misses_its_seal() || old == versions.latest() {
            return edit;
        }
        let changes = change::between(built.kind, versions.expected(), old, &stored.tree.root);
        // A merge pairs containers by name, so after a rename on one side it keeps the other side's beside it.
        let has_renamed_container =
            changes.iter().any(|it| it.built.is_none() && it.keys().last() == Some(&"containers"));
        for change in changes {
            let part = change.part(built.kind);
            let is_outdated = versions.is_outdated(part);
            let has_writer =
                part.writer().is_some_and(|function| pipelines.lists_earlier(&source.owner.package, function));
            // Each side of a Git merge has its own hashes, and its own order of new entries.
            let is_side_effect = change.is_derived(built) || change.shape == Shape::Order;
            if !versions.is_broken(part) || (is_outdated && (has_writer || is_side_effect)) {
                continue;
            }
            let follows_a_rename =
                change.is_reference() || (has_renamed_container && change.keys().contains(&"containers"));
            let may_be_merged = change.is_hollow()
                || change.shape == Shape::Order
                || (is_outdated && may_be_overruled(&change, source))
                || (follows_a_rename && versions.has_new_inputs());
            if is_merged && may_be_merged { &mut edit.by_merge } else { &mut edit.by_hand }.push(change);
        }
        edit
    }

    /// Reports on the stored object, at the first edited field.
    pub(super) fn report(&self, rule: Rule, message: String, findings: &mut Vec<Finding>) {
        self.report_at(self.by_hand.first(), rule, message, findings);
    }

    fn report_at(&self, change: Option<&Change<'_>>, rule: Rule, message: String, findings: &mut Vec<Finding>) {
        if let Some(change) = change {
            self.versions.stored.report(findings).add(rule, change.place, message).with(|it| it.path = change.path());
        }
    }

    pub(super) fn report_undone(&self, source: &Source<'_>, findings: &mut Vec<Finding>) {
        let (fields, workload) = (listed(&self.by_hand), &source.item().subject);
        let message = if self.versions.has_new_inputs() {
            format!(
                "this object was edited, and what {workload} gives has changed too, so rendering overwrites {fields}; to keep an edit, make it in the Workload, or render it by itself under `edits: keep`; {PARENTS_MUTATOR}"
            )
        } else {
            format!(
                "rendering undoes the edit of {fields}; to keep it, make it in {workload}, or set `edits: keep`; {PARENTS_MUTATOR}"
            )
        };
        self.report(Rule::EDIT_UNDONE, message, findings);
    }

    pub(super) fn report_merged(&self, findings: &mut Vec<Finding>) {
        let message = format!(
            "after a package update this object differs from what its Workload gives, so rendering overwrites {}; if that was an edit, make it in the Workload",
            listed(&self.by_merge)
        );
        self.report_at(
            self.by_merge.iter().find(|change| !change.is_hollow()),
            Rule::MERGE_CORRECTED,
            message,
            findings,
        );
    }
}

/// Whether two changes to different fields of the Workload can meet here. The merged object then has one side's
/// value, or lacks what neither side alone gave.
fn may_be_overruled(change: &Change<'_>, source: &Source<'_>) -> bool {
    let tree = source.workload().tree;
    let overrides_a_field = |built: &Node| {
        let steps = tree.places.steps(built.place).skip(1).take(3);
        let keys: Vec<_> = steps.filter_map(|step| if let Step::Key(key) = step { Some(key) } else { None }).collect();
        match keys.iter().map(|key| key.as_str()).collect::<Vec<_>>().as_slice() {
            ["podTemplate" | "patches", ..] | ["components", _, "podTemplate"] => true,
            ["components", _, field] => tree.root.at(&["spec", field]).is_some(),
            _ => false,
        }
    };
    matches!(change.shape, Shape::InWholeList(_))
        || change.written.is_none()
        || change.built.is_some_and(overrides_a_field)
}

/// What the seal of an object says when no Workload gives that object any more.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Condition {
    Unsealed,
    Intact,
    /// It differs only where the pipeline's functions write.
    Unclear,
    Edited,
}

impl Condition {
    pub(crate) fn of<'a>(item: &'a Item, package: &Package<'a>, pipelines: &Pipelines<'_>) -> Self {
        let Some(object) = package.object(item) else {
            return if mentions_a_seal(item, package) { Self::Edited } else { Self::Unsealed };
        };
        let Some(carried) = Seal::on(&object) else { return Self::Unsealed };
        let (actual, directory) = (Seal::of(&meaning(&object)), package.layout.package_of(item));
        let is_listed = |part: &Part| part.writer().is_some_and(|function| pipelines.lists(&directory, function));
        let broken: Vec<_> = Part::ALL.into_iter().filter(|part| !carried.agrees(&actual, *part)).collect();
        match broken.as_slice() {
            [] => Self::Intact,
            // `set-namespace` would overwrite an edit there anyway.
            [part @ Part::Namespace] if is_listed(part) => Self::Intact,
            _ if broken.iter().all(is_listed) || pipelines.may_change_earlier(&directory, &object) => Self::Unclear,
            _ => Self::Edited,
        }
    }
}

/// For an item whose body can't be read. No run writes such a one, so it was edited.
pub(super) fn mentions_a_seal(item: &Item, package: &Package<'_>) -> bool {
    package.text(item).get(item.span.range()).is_some_and(|text| text.contains(crate::package::annotation::SEAL))
}
