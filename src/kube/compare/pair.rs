//! Pairs two versions of a collection by a key: the objects of a package, or the entries of a list.

use std::hash::Hash;

use foldhash::{HashMap, HashMapExt};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pair<O, N> {
    Added(N),
    Both(O, N),
    Removed(O),
}

impl<O, N> Pair<O, N> {
    pub(crate) fn sides(self) -> (Option<O>, Option<N>) {
        match self {
            Self::Added(new) => (None, Some(new)),
            Self::Both(old, new) => (Some(old), Some(new)),
            Self::Removed(old) => (Some(old), None),
        }
    }
}

/// The new entries in their order, then the removed ones in theirs. Entries that share a key pair in turn.
pub(crate) fn pair<K: Hash + Eq, O, N>(
    old: impl IntoIterator<Item = (K, O)>,
    new: impl IntoIterator<Item = (K, N)>,
) -> Vec<Pair<O, N>> {
    let old: Vec<_> = old.into_iter().collect();
    // Filled from the back, so that each key leads to its first entry, and each entry to the next of that key.
    let mut first = HashMap::with_capacity(old.len());
    let mut unpaired = Vec::with_capacity(old.len());
    for (key, entry) in old.into_iter().rev() {
        let next = first.insert(key, Some(unpaired.len())).flatten();
        unpaired.push(Some((entry, next)));
    }
    let mut take = |key: &K| {
        let position = first.get_mut(key)?;
        let (entry, next) = unpaired.get_mut((*position)?)?.take()?;
        *position = next;
        Some(entry)
    };
    let paired = new.into_iter().map(|(key, new)| match take(&key) {
        Some(old) => Pair::Both(old, new),
        None => Pair::Added(new),
    });
    let mut pairs: Vec<_> = paired.collect();
    pairs.extend(unpaired.into_iter().rev().flatten().map(|(old, _)| Pair::Removed(old)));
    pairs
}
