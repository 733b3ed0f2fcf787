//! Decides where in a Workload each comment stands.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::note::{Note, Notes};
use crate::yaml::{Node, Place};

/// A comment stays with its node. If the Workload has no use for that, the comment goes to the next node that is
/// about the same thing, or else to the root, as does what stands above a whole object. A setter never moves, since it
/// would then set another field.
pub(crate) fn place<'a>(workload: &Node, notes: impl Iterator<Item = (&'a Place, &'a Note)>) -> Notes {
    let mut written = BTreeSet::new();
    let mut notes = notes.peekable();
    if notes.peek().is_some() {
        gather(workload, &mut written);
    }
    let (kept, unplaced): (Vec<_>, Vec<_>) = notes
        .partition(|(place, note)| written.contains(*place) && (!note.is_of_an_object() || **place == workload.place));
    // Files of one project start with the same licence, and repeat the same label with the same remark.
    let mut seen: HashSet<Vec<&String>> = kept.iter().map(|(_, note)| note.lines().collect()).collect();
    let mut placed: Notes = kept.into_iter().map(|(place, note)| (*place, note.clone())).collect();
    for (_, note) in unplaced.into_iter().filter(|(_, note)| seen.insert(note.lines().collect())) {
        let neighbour = written.range(note.neighbours.clone()).next().copied();
        let target = placed.entry(neighbour.unwrap_or(workload.place)).or_default();
        let beside = note.beside.iter().filter(|_| note.setter().is_none()).cloned();
        if neighbour.is_some() && target.beside.is_none() {
            target.above.splice(..0, note.above.iter().cloned());
            target.beside = beside.into_iter().next();
        } else {
            target.above.extend(note.above.iter().cloned().chain(beside));
        }
    }
    placed
}

fn gather(node: &Node, places: &mut BTreeSet<Place>) {
    places.insert(node.place);
    node.items().iter().chain(node.entries().iter().map(|(_, value)| value)).for_each(|child| gather(child, places));
}
