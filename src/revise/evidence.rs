//! Holds what an empty map decides against the objects at hand.

use foldhash::HashSet;

use super::snapshot::{NAMESPACE, Snapshot, Snapshots};

/// In rising order of weight: the verdict on a map is the weightiest of those on its objects.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    /// The objects are the same without it.
    Idle,
    /// The objects at hand allow either reading.
    Unproven,
    BorneOut,
    Contradicted,
}

pub(super) struct Evidence<'a> {
    at_hand: &'a Snapshots,
    /// Fields in which objects at hand differ whatever the empty maps are: the work of a setter or a later function.
    noise: HashSet<String>,
    /// Paths and values in which those objects are as they are built.
    confirmed: HashSet<(&'a str, &'a str)>,
}

impl<'a> Evidence<'a> {
    /// `most` and `fewest` are built with as many and as few empty maps as can be.
    pub(super) fn new(at_hand: &'a Snapshots, most: &Snapshots, fewest: &Snapshots) -> Self {
        let (mut noise, mut confirmed) = (HashSet::default(), HashSet::default());
        for (key, found) in at_hand {
            if let (Some(most), Some(fewest)) = (most.get(key), fewest.get(key)) {
                let is_unexplained = |path: &&String| found.fields.get(*path) != fewest.fields.get(*path);
                noise.extend(differences(most, found).filter(is_unexplained).cloned());
                let agreed = found.fields.iter().filter(|(path, value)| most.fields.get(*path) == Some(*value));
                confirmed.extend(agreed.map(|(path, value)| (path.as_str(), value.as_str())));
            }
        }
        Self { at_hand, noise, confirmed }
    }

    /// `may_be_new` is false for a map that is known to be older than the update.
    pub(super) fn weigh(&self, with: &Snapshots, without: &Snapshots, may_be_new: bool) -> Verdict {
        let changed =
            with.iter().filter_map(|(key, with)| Some(on_fields(with, without.get(key)?, self.at_hand.get(key))));
        let added: Vec<_> = with.iter().filter(|(key, _)| !without.contains_key(*key)).collect();
        let pairs = added.iter().map(|(key, built)| Some((*built, self.at_hand.get(*key)?)));
        let added = match pairs.collect::<Option<Vec<_>>>() {
            _ if added.is_empty() => Verdict::Idle,
            Some(pairs) => self.on_objects(&pairs, may_be_new),
            None => Verdict::Contradicted,
        };
        // An update spares a deleted object that was changed locally, so one that is at hand proves nothing.
        let removed = without.keys().filter(|key| !with.contains_key(*key));
        let removed =
            removed.map(|key| if self.at_hand.contains_key(key) { Verdict::Unproven } else { Verdict::BorneOut });
        changed.chain(removed).fold(added, Verdict::max)
    }

    /// The verdict from the objects that exist only with the map: are those found its own, or a deleted map's?
    fn on_objects(&self, pairs: &[(&Snapshot, &Snapshot)], may_be_new: bool) -> Verdict {
        let (mut differ, mut lack_something, mut override_a_default) = (false, false, false);
        for (built, found) in pairs {
            for path in differences(built, found).filter(|path| !self.noise.contains(*path)) {
                differ = true;
                match (built.fields.get(path), found.fields.get(path)) {
                    _ if path == NAMESPACE => lack_something = true,
                    (None, _) => return Verdict::Contradicted,
                    (_, None) => lack_something = true,
                    (Some(value), _) => override_a_default |= self.confirmed.contains(&(path.as_str(), value.as_str())),
                }
            }
        }
        match differ {
            false => Verdict::BorneOut,
            true if !may_be_new => Verdict::Contradicted,
            // Objects that upstream has just added lack the clone's own changes.
            true if lack_something => Verdict::BorneOut,
            true if override_a_default => Verdict::Contradicted,
            // A setter may have changed a default that no other object has.
            true => Verdict::Unproven,
        }
    }
}

/// The verdict from an object that exists with the map and without it.
fn on_fields(with: &Snapshot, without: &Snapshot, found: Option<&Snapshot>) -> Verdict {
    let verdicts = differences(with, without).map(|path| {
        let Some(found) = found else { return Verdict::Unproven };
        match (with.fields.get(path), without.fields.get(path), found.fields.get(path)) {
            // The map decides that the field is there. Its value may follow a port that the clone has changed.
            (Some(_), None, Some(_)) => Verdict::BorneOut,
            (with, _, found) if with == found => Verdict::BorneOut,
            _ => Verdict::Contradicted,
        }
    });
    verdicts.max().unwrap_or(Verdict::Idle)
}

/// The paths of the fields that differ, or that only one of the two has.
fn differences<'s>(ours: &'s Snapshot, theirs: &'s Snapshot) -> impl Iterator<Item = &'s String> {
    let changed = ours.fields.iter().filter(|(path, value)| theirs.fields.get(*path) != Some(*value));
    changed.map(|(path, _)| path).chain(theirs.fields.keys().filter(|path| !ours.fields.contains_key(*path)))
}
