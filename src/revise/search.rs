//! Finds out which of a Workload's empty maps are leftovers.

use super::empty_maps::{Choice, EmptyMap};
use super::evidence::{Evidence, Verdict};
use super::snapshot::Snapshots;
use super::trials::{Exhausted, Trials, Variant};

/// How one empty map is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reading {
    Meant,
    /// The stored objects neither confirm nor contradict it.
    Doubted,
    Leftover,
}

pub(super) struct Found<'m> {
    pub choice: Choice<'m>,
    /// For each map. That of a map inside one that goes is of no account.
    pub readings: Vec<Reading>,
    /// What the Workload gives after the choice.
    pub objects: Snapshots,
}

pub(super) struct Search<'m, 's, 't> {
    pub maps: &'m [EmptyMap],
    pub stored: &'s Snapshots,
    /// Whether the stored objects are those that an update has just merged.
    pub is_sure: bool,
    pub trials: &'s mut Trials<'t>,
}

impl<'m> Search<'m, '_, '_> {
    /// Nothing if the Workload has an error that no empty map causes.
    pub(super) fn run(&mut self) -> Result<Option<Found<'m>>, Exhausted> {
        let (all, none) = (Choice::all(self.maps), Choice::none(self.maps));
        let (as_written, bare) = (self.build(&all)?, self.build(&none)?);
        let (choice, objects) = match (as_written, &bare) {
            (Variant::Valid(objects), _) => (all, objects),
            (Variant::Invalid { .. }, Variant::Valid(_)) => self.put_back(none)?,
            (Variant::Invalid { errors }, Variant::Invalid { .. }) => match self.remove_errors(all, errors)? {
                Some(valid) => self.put_back(valid)?,
                None => return Ok(None),
            },
        };
        let evidence = match &bare {
            Variant::Valid(bare) => Evidence::new(self.stored, &objects, bare),
            Variant::Invalid { .. } => Evidence::new(self.stored, &objects, &Snapshots::default()),
        };
        let readings =
            (0..self.maps.len()).map(|index| if choice.keeps(index) { Reading::Meant } else { Reading::Leftover });
        let mut found = Found { readings: readings.collect(), choice, objects };
        let mut is_old: Vec<_> = self.maps.iter().map(|map| !found.choice.keeps_all_of(map)).collect();
        // One leftover can be all that another is needed for.
        while self.sweep(&mut found, &evidence, &mut is_old)? {}
        Ok(Some(found))
    }

    fn build(&mut self, choice: &Choice<'_>) -> Result<Variant, Exhausted> {
        let root = choice.apply(self.trials.root());
        self.trials.run(root)
    }

    /// Removes each map without which there are fewer errors, until there is none.
    fn remove_errors(&mut self, mut choice: Choice<'m>, mut errors: usize) -> Result<Option<Choice<'m>>, Exhausted> {
        for map in self.maps.iter().rev() {
            let without = choice.without(map);
            match self.build(&without)? {
                Variant::Valid(_) => return Ok(Some(without)),
                Variant::Invalid { errors: left } if left < errors => (choice, errors) = (without, left),
                Variant::Invalid { .. } => {}
            }
        }
        Ok(None)
    }

    /// Adds to a valid choice each map that leaves it valid, so that only the invalid ones are missing.
    fn put_back(&mut self, mut choice: Choice<'m>) -> Result<(Choice<'m>, Snapshots), Exhausted> {
        let Variant::Valid(mut objects) = self.build(&choice)? else { return Err(Exhausted) };
        loop {
            let mut has_grown = false;
            for index in 0..self.maps.len() {
                if choice.keeps(index) {
                    continue;
                }
                let with = choice.with(index);
                if let Variant::Valid(built) = self.build(&with)? {
                    (choice, objects, has_grown) = (with, built, true);
                }
            }
            if !has_grown {
                return Ok((choice, objects));
            }
        }
    }

    /// Judges each map that is left, the inner ones first. Returns whether any went.
    ///
    /// `is_old` marks the maps that held a leftover, and so were there before the update.
    fn sweep(
        &mut self,
        found: &mut Found<'m>,
        evidence: &Evidence<'_>,
        is_old: &mut [bool],
    ) -> Result<bool, Exhausted> {
        let mut has_shrunk = false;
        for (index, map) in self.maps.iter().enumerate().rev() {
            if !found.choice.keeps(index) || map.is_dormant {
                continue;
            }
            let choice = found.choice.without(map);
            let reading = match self.build(&choice)? {
                Variant::Valid(objects) => {
                    let verdict = evidence.weigh(&found.objects, &objects, is_old.get(index) == Some(&false));
                    let reading = self.reading(verdict, map, found);
                    if reading == Reading::Leftover {
                        // The objects that go with a component say nothing about its siblings.
                        if let Some(is_old) = map.parent.and_then(|parent| is_old.get_mut(parent)) {
                            *is_old |= objects.len() == found.objects.len();
                        }
                        (found.choice, found.objects, has_shrunk) = (choice, objects, true);
                    }
                    reading
                }
                // Something else needs it.
                Variant::Invalid { .. } if found.objects.keys().all(|key| self.stored.contains_key(key)) => {
                    Reading::Meant
                }
                Variant::Invalid { .. } => Reading::Doubted,
            };
            if let Some(slot) = found.readings.get_mut(index) {
                *slot = reading;
            }
        }
        Ok(has_shrunk)
    }

    fn reading(&self, verdict: Verdict, map: &EmptyMap, found: &Found<'_>) -> Reading {
        match verdict {
            Verdict::NoEffect | Verdict::Contradicted if self.is_sure => Reading::Leftover,
            Verdict::NoEffect if !found.choice.keeps_all_of(map) => Reading::Leftover,
            Verdict::NoEffect | Verdict::Confirmed => Reading::Meant,
            Verdict::Unproven | Verdict::Ambiguous | Verdict::Contradicted => Reading::Doubted,
        }
    }
}
