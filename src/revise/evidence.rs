//! Compares what a map of the Workload decides with the stored objects.

use foldhash::{HashMap, HashSet};

use super::snapshot::{Mismatch, NAMESPACE, Snapshot, Snapshots};

/// In rising order of weight: the verdict on a map is the weightiest of those on its objects.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    /// The objects are the same without it.
    NoEffect,
    /// The stored objects allow either reading.
    Unproven,
    Confirmed,
    /// They may be a deleted map's, or a new one's that lack the clone's changes.
    Ambiguous,
    Contradicted,
}

pub(super) struct Evidence<'a> {
    stored: &'a Snapshots,
    /// Fields in which stored objects differ whatever the maps are: the work of a setter or a later function.
    noise: HashSet<String>,
}

impl<'a> Evidence<'a> {
    /// `most` and `fewest` are built with as many and as few of the maps in question as can be.
    pub(super) fn new(stored: &'a Snapshots, most: &Snapshots, fewest: &Snapshots) -> Self {
        let mut noise = HashSet::default();
        for (key, found) in stored {
            if let (Some(most), Some(fewest)) = (most.get(key), fewest.get(key)) {
                let unexplained: HashSet<_> = fewest.mismatches(found).into_iter().map(|it| it.field).collect();
                noise.extend(
                    most.mismatches(found).into_iter().map(|it| it.field).filter(|it| unexplained.contains(it)),
                );
            }
        }
        Self { stored, noise }
    }

    /// `may_be_new` is false for a map that is known to be older than the update.
    pub(super) fn weigh(&self, with: &Snapshots, without: &Snapshots, may_be_new: bool) -> Verdict {
        let changed =
            with.iter().filter_map(|(key, with)| Some(on_fields(with, without.get(key)?, self.stored.get(key))));
        let added: Vec<_> = with.iter().filter(|(key, _)| !without.contains_key(*key)).collect();
        let pairs = added.iter().map(|(key, built)| Some((*built, self.stored.get(*key)?)));
        let added = match pairs.collect::<Option<Vec<_>>>() {
            _ if added.is_empty() => Verdict::NoEffect,
            Some(pairs) => self.on_objects(&pairs, may_be_new),
            None => Verdict::Contradicted,
        };
        // An update spares a deleted object that was changed locally, so one that is stored proves nothing.
        let removed = without.keys().filter(|key| !with.contains_key(*key));
        let removed =
            removed.map(|key| if self.stored.contains_key(key) { Verdict::Unproven } else { Verdict::Confirmed });
        changed.chain(removed).fold(added, Verdict::max)
    }

    /// Whether the stored object has a field that the built one lacks, and that no function explains.
    pub(super) fn has_more(&self, built: &Snapshot, found: &Snapshot) -> bool {
        self.mismatches(built, found).any(|mismatch| mismatch.ours.is_none() && mismatch.field != NAMESPACE)
    }

    fn mismatches(&self, built: &Snapshot, found: &Snapshot) -> impl Iterator<Item = Mismatch> {
        built.mismatches(found).into_iter().filter(|mismatch| !self.noise.contains(&mismatch.field))
    }

    /// The verdict from the objects that exist only with the map: are those found its own, or a deleted map's?
    fn on_objects(&self, pairs: &[(&Snapshot, &Snapshot)], may_be_new: bool) -> Verdict {
        let mismatches: Vec<_> = pairs.iter().flat_map(|(built, found)| self.mismatches(built, found)).collect();
        if mismatches.is_empty() || pairs.iter().all(|(_, found)| found.is_upstreams) {
            Verdict::Confirmed
        } else if !may_be_new || pairs.iter().any(|(built, found)| self.has_more(built, found)) {
            Verdict::Contradicted
        } else if mismatches.iter().any(|mismatch| mismatch.theirs.is_none() || mismatch.field == NAMESPACE) {
            // Objects that upstream has just added lack the clone's own changes.
            Verdict::Confirmed
        } else if mismatches.iter().all(|it| it.field.ends_with(".port"))
            && pairs.iter().any(|(_, found)| !found.is_as_rendered)
        {
            // The update has put upstream's name for a port into the clone's object, so upstream still has that object.
            Verdict::Confirmed
        } else {
            Verdict::Ambiguous
        }
    }
}

/// The verdict from an object that exists with the map and without it.
fn on_fields(with: &Snapshot, without: &Snapshot, found: Option<&Snapshot>) -> Verdict {
    let decided = with.mismatches(without);
    let Some(found) = found else { return if decided.is_empty() { Verdict::NoEffect } else { Verdict::Unproven } };
    let missed: HashMap<_, _> = with.mismatches(found).into_iter().map(|it| (it.field, it.theirs)).collect();
    let verdicts = decided.iter().map(|Mismatch { field, ours, theirs }| match missed.get(field) {
        None => Verdict::Confirmed,
        // The map decides that the field is there. Its value may follow a port that the clone has changed.
        Some(Some(_)) if ours.is_some() && theirs.is_none() => Verdict::Confirmed,
        Some(_) => Verdict::Contradicted,
    });
    verdicts.max().unwrap_or(Verdict::NoEffect)
}
