//! Holds the objects of one Workload against their predecessors.

use super::edits::{Edit, mentions_a_seal};
use super::immutable::{self, Update};
use super::keep::Keeper;
use super::seal::meaning;
use super::versions::{Versions, is_unchanged, on_arrival};
use crate::finding::{Finding, Rule, rules};
use crate::package::{Built, Delivery, Expansion, Families, Family, Host, Package, Source, Trial};
use crate::pipeline::Pipelines;
use crate::revise;
use crate::settings::{Edits, Mode, Settings};
use crate::yaml::Node;

rules! {
    EDIT_NOT_KEPT = "edit-not-kept", Error,
        when "under `edits: keep`, an edit can't move into the Workload without a guess",
        cure "make the change in the Workload, and delete the object's annotation `fn.kpt.dev/seal`";
}

pub(crate) struct Reviewer<'a, 'r> {
    pub package: &'a Package<'a>,
    pub families: &'r Families<'a>,
    pub pipelines: &'r Pipelines<'a>,
    pub trial: Trial<'r>,
    pub settings: &'r Settings,
    pub host: Host,
}

impl<'a> Reviewer<'a, '_> {
    /// Builds the Workload's objects, and says what becomes of those that the package has.
    pub(crate) fn expand(
        &self,
        mut source: Source<'a>,
        build: Trial<'_>,
        findings: &mut Vec<Finding>,
    ) -> Expansion<'a> {
        let known = findings.len();
        let objects = build(&source, source.workload().tree, findings);
        // What a pipeline that is out of view did would pass for an edit.
        let is_stored = source.delivery != Delivery::Kustomized
            && self.host != Host::Render
            && !self.settings.files.pipeline_is_absent;
        let (Some(built), Some(family), true) = (&objects, self.families.get(&source.owner), is_stored) else {
            return Expansion { source, objects };
        };
        let of_build = known..findings.len();
        let changed = self.changed(&source, built, family, findings);
        let Some(revised) = self.settle_edits(&source, built, &changed, findings) else {
            let updated =
                changed.iter().filter(|it| immutable::may_concern(it.built, &it.stored.tree.root) && it.is_an_update());
            let updates = updated.map(|it| Update {
                old: &it.old,
                new: it.expected(),
                old_object: &it.stored.tree.root,
                built: it.built,
            });
            let report = &mut source.workload().report(findings);
            immutable::check(updates, built, report);
            immutable::check_kinds(built, family, report);
            return Expansion { source, objects };
        };

        // The cluster has what was built before the edit.
        findings.drain(of_build);
        source.revise(revised);
        let edited = build(&source, source.workload().tree, findings);
        let pairs = built.iter().zip(edited.iter().flatten());
        let meanings: Vec<_> = pairs.map(|(old, new)| (old, new, meaning(&old.object), meaning(&new.object))).collect();
        let updates =
            meanings.iter().map(|(before, built, old, new)| Update { old, new, old_object: &before.object, built });
        immutable::check(updates, built, &mut source.workload().report(findings));
        Expansion { source, objects: edited }
    }

    /// The objects that differ from their predecessors, unless a function that is not followed may be the cause.
    fn changed<'v>(
        &self,
        source: &Source<'_>,
        objects: &'v [Built],
        family: &Family<'a>,
        findings: &mut Vec<Finding>,
    ) -> Vec<Versions<'v>>
    where
        'a: 'v,
    {
        let mut changed = Vec::new();
        for built in objects {
            let Some(predecessor) = family.get(&built.family_key()).and_then(|copies| copies.first()) else { continue };
            let stored = self.package.resource(predecessor.item);
            if stored.is_some_and(|stored| is_unchanged(&built.object, &stored.tree.root))
                || self.pipelines.may_change_later(source, built)
            {
                continue;
            }
            match stored {
                Some(stored) if self.pipelines.may_change_earlier(&source.owner.package, &stored.tree.root) => {}
                Some(stored) => changed.push(Versions::read(built, stored, source, self.pipelines)),
                None if mentions_a_seal(predecessor.item, self.package) => {
                    let message = "this object was edited and now has a duplicate key or an unknown tag, so it can't be compared; make the edit in its Workload, and delete this file";
                    let rule = if self.settings.edits == Edits::Keep { Rule::EDIT_NOT_KEPT } else { Rule::EDIT_UNDONE };
                    findings.push(predecessor.item.finding(rule, message));
                }
                None => {}
            }
        }
        changed
    }

    /// Reports each edit. Returns the Workload's new content if they move into it.
    fn settle_edits(
        &self,
        source: &Source<'_>,
        objects: &[Built],
        changed: &[Versions<'_>],
        findings: &mut Vec<Finding>,
    ) -> Option<Node> {
        changed.first()?;
        let Self { package, pipelines, trial, settings, .. } = *self;
        let is_merged = revise::may_have_merged(source, package);
        let mut edits: Vec<_> =
            changed.iter().map(|versions| Edit::find(versions, source, pipelines, is_merged)).collect();
        edits.iter().for_each(|edit| edit.report_merged(findings));
        edits.retain(|edit| !edit.by_hand.is_empty());
        if edits.is_empty() || settings.edits == Edits::Undo {
            edits.iter().for_each(|edit| edit.report_undone(source, findings));
            return None;
        }
        let has_new_inputs = source.revised.is_some()
            || changed.iter().any(Versions::has_new_inputs)
            || edits.iter().any(|edit| !edit.by_merge.is_empty());
        let on_arrival = &|built: &Built| on_arrival(built, source, pipelines);
        let keeper = Keeper { texts: package.texts, on_arrival, trial, source, objects, has_new_inputs };
        let revised = keeper.keep(&edits, findings);
        // A check must see that the package is not as a render leaves it.
        if settings.mode == Mode::Check { None } else { revised }
    }
}
