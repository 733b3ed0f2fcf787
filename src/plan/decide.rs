//! Pairs each built object with the stored one, and decides what happens to it.

use foldhash::{HashMap, HashSet};

use super::causes::Causes;
use super::entry::{Action, Cause, Difference, Entry, OwnerPlan, Plan, Seals};
use super::planner::Planner;
use super::seal::{UNCHANGED, seal_of};
use super::versions::Versions;
use super::{closing, effects, marks, pruning};
use crate::kube::compare::{self, Change, Pair};
use crate::package::{Built, Delivery, Expansion, Host, Owner, Predecessor, Resource, Source, annotation};
use crate::settings::{Edits, Mode};
use crate::threads;
use crate::yaml::{Node, Value, means_except};

/// With fewer Workloads, starting the threads takes longer than the work.
pub(crate) const WORKLOADS_WORTH_THREADS: usize = 16;

impl<'a> Planner<'a> {
    pub(crate) fn plan(&self, expansions: &'a [Expansion<'a>]) -> Plan<'a> {
        let mut owners = threads::map(expansions, WORKLOADS_WORTH_THREADS, |expansion| self.plan_workload(expansion));
        if self.settings.prune && !self.package.items.iter().any(|item| item.marks.selected) {
            let sources = expansions.iter().map(|expansion| &expansion.source);
            let present: HashSet<_> =
                sources.filter(|source| source.delivery != Delivery::Kustomized).map(|source| &source.owner).collect();
            let mut gone: Vec<_> = self.stored.owners().filter(|owner| !present.contains(owner)).collect();
            gone.sort_unstable_by_key(|owner| (&owner.package, &owner.name));
            owners.extend(gone.into_iter().filter_map(|owner| self.plan_orphans(owner)));
        }
        Plan { owners }
    }

    /// The objects that differ from their stored versions, and that no later mutator has changed.
    pub(crate) fn changed<'v>(&self, source: &Source<'_>, objects: &'v [Built]) -> Vec<Versions<'v>>
    where
        'a: 'v,
    {
        let changed = self.pair(source, objects).into_iter().filter_map(|pair| {
            let Pair::Both(old, built) = pair else { return None };
            let stored = self.package.resource(old.item).filter(|stored| !is_unchanged(*stored, built))?;
            let versions = Versions::read(built, stored, source, self.pipelines);
            let is_as_built = versions.final_seal.is_some() && !versions.was_mutated();
            (is_as_built || !self.pipelines.may_change_later(source, built)).then_some(versions)
        });
        changed.filter(|_| self.judges_edits(source)).collect()
    }

    fn pair<'b>(&self, source: &Source<'_>, objects: &'b [Built]) -> Vec<Pair<&'a Predecessor<'a>, &'b Built>> {
        let stored = self.stored_of(source).iter().map(|old| (old.key(), old));
        compare::pair(stored, objects.iter().map(|built| (built.key(), built)))
    }

    fn judges_edits(&self, source: &Source<'_>) -> bool {
        source.delivery != Delivery::Kustomized && self.host != Host::Render
    }

    /// Whether the other functions of the Kptfile run around this one, as they do not under `kpt fn eval`.
    fn runs_in_pipeline(&self, source: &Source<'_>) -> bool {
        self.host.is_function() && self.settings.mode == Mode::Expand && !source.item().package_path.is_empty()
    }

    fn plan_workload(&self, Expansion { source, objects }: &'a Expansion<'a>) -> OwnerPlan<'a> {
        let (owner, is_built) = (&source.owner, objects.is_some());
        let mut plan = OwnerPlan { owner, source: Some(source), is_built, entries: Vec::new(), effects: Vec::new() };
        let Some(objects) = objects else {
            plan.entries.extend(self.stored_of(source).iter().map(|old| Entry::new(Some(old), None, Action::Keep)));
            return plan;
        };
        let (causes, mut cluster) = (Causes::new(self, source), effects::Cluster::new(source, objects));
        let mut unwanted = Vec::new();
        for pair in self.pair(source, objects) {
            match pair {
                Pair::Added(new) if source.delivery == Delivery::InPlace => {
                    plan.entries.push(Entry::new(None, Some(new), Action::Create(seals_of(new))));
                }
                Pair::Added(new) => plan.entries.push(Entry::new(None, Some(new), Action::Print)),
                Pair::Both(old, new) => {
                    let mut entry = Entry::new(Some(old), Some(new), Action::Keep);
                    if !self.is_plainly_up_to_date(old, source, new) {
                        self.package.with_body(old.item, |stored| {
                            self.plan_successor(&mut entry, source, stored, &causes, &mut cluster);
                        });
                    }
                    plan.entries.push(entry);
                }
                Pair::Removed(old) => unwanted.push(old),
            }
        }
        if !unwanted.is_empty() {
            let paired = plan.entries.iter().filter_map(|entry| Some((entry.old?.key(), entry.old?))).collect();
            plan.entries.extend(pruning::plan(self, &unwanted, &paired));
        }
        if self.judges_edits(source) {
            plan.effects = cluster.finish(&plan.entries);
        }
        plan
    }

    /// True of most objects in most runs, which then need no tree.
    fn is_plainly_up_to_date(&self, old: &Predecessor<'_>, source: &Source<'_>, built: &Built) -> bool {
        const ANNOTATIONS: &[&str] = &["metadata", "annotations"];
        if source.delivery != Delivery::InPlace {
            return false;
        }
        means_except(self.package.text(old.item), old.item.span, &built.object, ANNOTATIONS).is_some_and(|stored| {
            let wanted = built.object.at(ANNOTATIONS).map_or(&[][..], Node::entries);
            let own = stored.iter().filter(|(key, _)| !annotation::is_reserved(key));
            let value = |key: &str| stored.iter().find(|(name, _)| name == key).map(|(_, value)| &**value);
            own.count() == wanted.len()
                && wanted.iter().all(|(key, node)| matches!(&node.value, Value::Text(text) if value(key) == Some(text)))
                && self.has_marks(&value, source, built, &seals_of(built))
        })
    }

    fn plan_successor(
        &self,
        entry: &mut Entry<'a>,
        source: &Source<'_>,
        stored: Option<Resource<'_>>,
        causes: &Causes<'_>,
        cluster: &mut effects::Cluster<'_>,
    ) {
        let (Some(old), Some(built)) = (entry.old, entry.new) else { return };
        let (is_judged, is_check) = (self.judges_edits(source), self.settings.mode == Mode::Check);
        let mut is_left_alone = false;
        let mut unconfirmed = None;
        let is_right = stored.is_some_and(|stored| is_unchanged(stored, built));
        match stored {
            _ if !is_judged => {}
            // No run writes an object that can't be read.
            None => {
                let cause =
                    if pruning::mentions_a_seal(old.item, self.package) { Cause::HandEdit } else { Cause::Input };
                let (old_place, new_place) = (Default::default(), built.object.place);
                entry.differences.push(Difference {
                    field: String::new(),
                    cause,
                    changes_shape: true,
                    old_place,
                    new_place,
                });
                entry.is_stale = true;
            }
            Some(stored) if is_right && !has_final_seal_of_its_own(stored) => {}
            Some(stored) => {
                let on_disk = self.pipelines.before_renaming(stored);
                let stored = Resource { tree: on_disk.as_ref().unwrap_or(stored.tree), ..stored };
                let versions = Versions::read(built, stored, source, self.pipelines);
                let mut changes =
                    if is_check || !versions.broken.is_empty() { causes.of(&versions) } else { Vec::new() };
                let has_later = self.pipelines.may_change_later(source, built);
                if has_later {
                    (is_left_alone, unconfirmed) = self.allow_for_mutators(source, &versions, &mut changes);
                }
                if !versions.was_mutated() && (!has_later || versions.seal.is_some() && versions.broken.is_empty()) {
                    cluster.update(&versions);
                }
                entry.is_stale = is_check
                    && (changes.iter().any(|(_, cause)| *cause != Cause::Mutator)
                        || has_later && (versions.has_new_inputs() || !is_left_alone && !versions.broken.is_empty()));
                entry.differences = changes.iter().map(|(change, cause)| difference(change, *cause, stored)).collect();
            }
        }
        if source.delivery != Delivery::InPlace {
            entry.action = Action::Print;
            return;
        }
        let seals = Seals { unconfirmed, ..seals_of(built) };
        let annotation = |key: &str| stored?.tree.root.at(&["metadata", "annotations", key])?.as_str();
        entry.action = match is_right {
            _ if is_left_alone => Action::Keep,
            true if self.has_marks(&annotation, source, built, &seals) => Action::Keep,
            true => Action::Reseal(seals),
            false => Action::Rewrite(seals),
        };
    }

    /// For an object that a later mutator may have changed. Returns whether it stays as it is, and what the closing entry
    /// must confirm if it does not.
    fn allow_for_mutators(
        &self,
        source: &Source<'_>,
        versions: &Versions<'_>,
        changes: &mut [(Change<'_>, Cause)],
    ) -> (bool, Option<String>) {
        let Self { pipelines, settings, .. } = self;
        let (is_sealed, is_recorded) = (versions.seal.is_some(), versions.final_seal.is_some());
        let is_intact = versions.broken.is_empty();
        let is_kept = settings.edits == Edits::Keep && is_recorded && !versions.was_mutated();
        if !is_intact && !is_kept && self.runs_in_pipeline(source) && pipelines.is_closed(source) {
            let unconfirmed = closing::request(self, source, versions, changes);
            changes.iter_mut().filter(|(_, cause)| *cause == Cause::HandEdit).for_each(|it| it.1 = Cause::Mutator);
            return (false, unconfirmed);
        }
        let may_be_mutators = |change: &Change<'_>, cause: Cause| {
            pipelines.may_change_field_later(source, versions.built, &change.path)
                && match cause {
                    Cause::HandEdit => !is_recorded || (versions.was_mutated() && settings.mode == Mode::Check),
                    _ => !is_sealed || !versions.outdated().has(super::causes::part_of(change, versions.built)),
                }
        };
        let is_at_risk = versions.has_new_inputs() && settings.edits != Edits::Undo && settings.mode != Mode::Check;
        for (_, cause) in changes.iter_mut().filter(|(change, cause)| may_be_mutators(change, *cause)) {
            *cause = if *cause == Cause::HandEdit && is_at_risk { Cause::Unknown } else { Cause::Mutator };
        }
        let is_theirs = match is_recorded {
            // The mutators will run again, and may do otherwise this time.
            true => is_intact && !self.runs_in_pipeline(source),
            false => !is_intact && (settings.edits != Edits::Undo || settings.mode == Mode::Check),
        };
        (is_theirs && !versions.has_new_inputs() && changes.iter().all(|(_, cause)| *cause == Cause::Mutator), None)
    }

    fn has_marks<'t>(
        &self,
        stored: &dyn Fn(&str) -> Option<&'t str>,
        source: &Source<'_>,
        built: &Built,
        seals: &Seals,
    ) -> bool {
        // A record that no closing entry renews would take the next mutator's work for an edit.
        let may_go_stale = || {
            self.runs_in_pipeline(source)
                && !self.pipelines.is_closed(source)
                && self.pipelines.may_change_later(source, built)
        };
        marks::of(source, built, seals).into_iter().all(|(key, wanted)| match stored(key) {
            Some(UNCHANGED) if key == annotation::FINAL_SEAL => !may_go_stale(),
            found => found == wanted,
        })
    }

    /// Nothing where the run can't know that the Workload is gone.
    fn plan_orphans(&self, owner: &'a Owner) -> Option<OwnerPlan<'a>> {
        let layout = &self.package.layout;
        let has_own_pipeline = self.host.is_function() && layout.earlier_pipelines(&owner.package).next().is_some();
        if !layout.is_visible(&owner.package) || has_own_pipeline {
            return None;
        }
        let orphans: Vec<_> = self.stored.of(owner).iter().filter(|old| !old.ownership.external).collect();
        let entries = pruning::plan_for_mistyped_owner(self.package, owner, &orphans)
            .unwrap_or_else(|| pruning::plan(self, &orphans, &HashMap::default()));
        Some(OwnerPlan { owner, source: None, is_built: false, entries, effects: Vec::new() })
    }
}

fn is_unchanged(stored: Resource<'_>, built: &Built) -> bool {
    compare::is_unchanged(&stored.tree.root, &built.object, annotation::is_reserved)
}

fn has_final_seal_of_its_own(stored: Resource<'_>) -> bool {
    let seal = stored.tree.root.at(&["metadata", "annotations", annotation::FINAL_SEAL]);
    seal.is_some_and(|seal| seal.as_str() != Some(UNCHANGED))
}

fn seals_of(built: &Built) -> Seals {
    Seals { seal: seal_of(&built.object), unconfirmed: None }
}

/// The comparison ran from the built object to the stored one, as an edit does.
fn difference(change: &Change<'_>, cause: Cause, stored: Resource<'_>) -> Difference {
    let old_place = change.written_place(&stored.tree.root);
    let shape = |node: &Node| (node.scalar().is_some(), matches!(node.value, Value::List(_)));
    let changes_shape = change.old.zip(change.new).is_some_and(|(old, new)| shape(old) != shape(new));
    Difference { field: change.field(), cause, changes_shape, old_place, new_place: change.old_place }
}
