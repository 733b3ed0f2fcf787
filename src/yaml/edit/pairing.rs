//! Works out which entries of a collection are kept, removed and added.

use foldhash::HashMap;
use smol_str::SmolStr;

use crate::yaml::tree::{Node, Value};

/// Lists that differ in more pairs of entries than this are paired by position.
const MOST_COMPARISONS: usize = 4096;

/// An entry that is to be written. It has a key if it belongs to a map.
#[derive(Clone, Copy)]
pub(super) struct NewEntry<'a> {
    pub key: Option<&'a str>,
    pub value: &'a Node,
}

/// What stands between two entries that stay, or between one of them and an end of the collection.
pub(super) struct Gap<'a> {
    /// The positions of the entries that go. If there are none, it starts at the next entry that stays.
    pub removed: std::ops::Range<usize>,
    pub added: Vec<NewEntry<'a>>,
}

/// Whether kubectl reads the two as one value. An unreadable node equals only another unreadable one.
pub(super) fn same(ours: &Node, theirs: &Node) -> bool {
    match (&ours.value, &theirs.value) {
        (Value::List(ours), Value::List(theirs)) => {
            ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(ours, theirs)| same(ours, theirs))
        }
        (Value::Map(ours), Value::Map(others)) if ours.len() == others.len() => {
            if ours.iter().zip(others).all(|(ours, theirs)| ours.0 == theirs.0) {
                return ours.iter().zip(others).all(|(ours, theirs)| same(&ours.1, &theirs.1));
            }
            let theirs = by_key(theirs);
            ours.iter().all(|(key, ours)| theirs.get(key).is_some_and(|theirs| same(ours, theirs)))
        }
        (Value::Broken, Value::Broken) => true,
        _ => ours.scalar().is_some_and(|ours| Some(ours) == theirs.scalar()),
    }
}

pub(super) fn by_key(map: &Node) -> HashMap<&SmolStr, &Node> {
    map.entries().iter().map(|(key, value)| (key, value)).collect()
}

/// The gaps that change something. `added` holds what follows the start, and then what follows each old entry.
pub(super) fn gaps<'a>(stays: &[bool], added: Vec<Vec<NewEntry<'a>>>) -> Vec<Gap<'a>> {
    let mut gaps = Vec::new();
    let mut open = Gap { removed: 0..0, added: Vec::new() };
    for (index, added) in added.into_iter().enumerate() {
        open.added.extend(added);
        if stays.get(index) == Some(&false) {
            open.removed.end = index + 1;
        } else {
            gaps.push(std::mem::replace(&mut open, Gap { removed: index + 1..index + 1, added: Vec::new() }));
        }
    }
    gaps.retain(|gap| !gap.removed.is_empty() || !gap.added.is_empty());
    gaps
}

/// The positions of each old entry that stays, and of the new entry that it becomes. Both rise.
pub(super) fn pair(old: &[Node], new: &[Node]) -> Vec<(usize, usize)> {
    let head = old.iter().zip(new).take_while(|(old, new)| same(old, new)).count();
    let (old_rest, new_rest) = (old.iter().skip(head).rev(), new.iter().skip(head).rev());
    let tail = old_rest.zip(new_rest).take_while(|(old, new)| same(old, new)).count();
    let (old_end, new_end) = (old.len() - tail, new.len() - tail);
    let (old, new) = (old.get(head..old_end).unwrap_or_default(), new.get(head..new_end).unwrap_or_default());
    let middle = if old.len().saturating_mul(new.len()) <= MOST_COMPARISONS {
        likeliest_pairs(old, new)
    } else {
        (0..old.len()).zip(0..new.len()).collect()
    };
    let middle = middle.into_iter().map(|(old, new)| (head + old, head + new));
    (0..head).zip(0..).chain(middle).chain((old_end..).zip(new_end..).take(tail)).collect()
}

/// The common subsequence with the greatest sum of [`similarity`].
fn likeliest_pairs(old: &[Node], new: &[Node]) -> Vec<(usize, usize)> {
    let mut best: HashMap<(usize, usize), usize> = HashMap::default();
    let sum = |best: &HashMap<_, _>, from: (usize, usize)| best.get(&from).copied().unwrap_or(0);
    for (i, old) in old.iter().enumerate().rev() {
        for (j, new) in new.iter().enumerate().rev() {
            let paired = similarity(old, new) + sum(&best, (i + 1, j + 1));
            best.insert((i, j), paired.max(sum(&best, (i + 1, j))).max(sum(&best, (i, j + 1))));
        }
    }
    let (mut pairs, mut i, mut j) = (Vec::new(), 0, 0);
    while let (Some(old), Some(new)) = (old.get(i), new.get(j)) {
        let similarity = similarity(old, new);
        if similarity > 0 && sum(&best, (i, j)) == similarity + sum(&best, (i + 1, j + 1)) {
            pairs.push((i, j));
            (i, j) = (i + 1, j + 1);
        } else if sum(&best, (i, j)) == sum(&best, (i + 1, j)) {
            i += 1;
        } else {
            j += 1;
        }
    }
    pairs
}

/// Entries with different names are never paired, so that neither gets the other's comments.
fn similarity(old: &Node, new: &Node) -> usize {
    match (old.text("name"), new.text("name")) {
        _ if same(old, new) => 10_000,
        (Some(old), Some(new)) if old == new => 100,
        (Some(_), Some(_)) => 0,
        _ => 1,
    }
}
