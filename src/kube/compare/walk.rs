//! Finds the fields in which two normal forms differ.

use foldhash::HashSet;
use smol_str::{SmolStr, ToSmolStr};

use super::change::{Change, Shape, keys_of};
use super::equal::are_same;
use super::normal::Normal;
use super::pair::{Pair, pair};
use crate::kube::{Kind, merge};
use crate::yaml::{Node, Place, Scalar, Step, Value};

/// In the order of the keys. Lists pair by their merge keys, and a list's removed entries come before its others.
///
/// A list without a merge key is compared entry by entry if both sides have as many, and else is one change. A map
/// that only one side has is one change too, except `metadata` and its labels and annotations.
pub(crate) fn changes<'a>(old: &'a Normal, new: &'a Normal) -> Vec<Change<'a>> {
    let kind = new.text("apiVersion").zip(new.text("kind")).and_then(|(version, kind)| Kind::of(version, kind));
    let mut walk = Walk { kind, path: Vec::new(), entry_names: Vec::new(), found: Vec::new() };
    walk.compare(Sides { old: Some(old), new: Some(new), places: (old.place, new.place), shape: Shape::Field });
    walk.found
}

/// The merge key of the list that `keys` lead to.
pub(crate) fn merge_key(kind: Kind, keys: &[&str]) -> Option<&'static str> {
    let (field, above) = keys.split_last()?;
    merge::merge_key(kind, above.last().copied().unwrap_or_default(), field)
}

/// What an entry of a list with that merge key is known by.
pub(crate) fn entry_name(entry: &Node, key: &str) -> Option<SmolStr> {
    let node = entry.get(key)?;
    match node.scalar()? {
        Scalar::Int(number) => Some(number.to_smolstr()),
        _ => node.as_str().map(SmolStr::from),
    }
}

#[derive(Clone, Copy)]
struct Sides<'a> {
    old: Option<&'a Node>,
    new: Option<&'a Node>,
    places: (Place, Place),
    shape: Shape,
}

struct Walk<'a> {
    kind: Option<Kind>,
    path: Vec<Step>,
    entry_names: Vec<Option<SmolStr>>,
    found: Vec<Change<'a>>,
}

impl<'a> Walk<'a> {
    fn note(&mut self, Sides { old, new, places: (old_place, new_place), shape }: Sides<'a>) {
        let (path, entry_names) = (self.path.clone(), self.entry_names.clone());
        self.found.push(Change { path, old, new, shape, old_place, new_place, entry_names });
    }

    fn compare(&mut self, sides: Sides<'a>) {
        match (sides.old.map(|node| &node.value), sides.new.map(|node| &node.value)) {
            (Some(Value::Map(old)), Some(Value::Map(new))) => self.maps(old, new, sides),
            (Some(Value::Map(old)), None) if !old.is_empty() && self.is_metadata() => self.maps(old, &[], sides),
            (None, Some(Value::Map(new))) if !new.is_empty() && self.is_metadata() => self.maps(&[], new, sides),
            (Some(Value::List(old)), Some(Value::List(new))) => self.lists(old, new, sides),
            (Some(Value::List(old)), None) if !old.is_empty() => self.lists(old, &[], sides),
            (None, Some(Value::List(new))) if !new.is_empty() => self.lists(&[], new, sides),
            _ => self.note(sides),
        }
    }

    fn descend(&mut self, step: impl FnOnce() -> Step, old: Option<&'a Node>, new: Option<&'a Node>, above: Sides<'a>) {
        if old.zip(new).is_some_and(|(old, new)| are_same(old, new)) {
            return;
        }
        let places = (old.map_or(above.places.0, |old| old.place), new.map_or(above.places.1, |new| new.place));
        self.path.push(step());
        self.compare(Sides { old, new, places, ..above });
        self.path.pop();
    }

    fn entry(&mut self, index: usize, name: Option<SmolStr>, entries: Pair<&'a Node, &'a Node>, list: Sides<'a>) {
        let (old, new) = entries.sides();
        self.entry_names.push(name);
        self.descend(|| Step::Index(index), old, new, list);
        self.entry_names.pop();
    }

    /// Such a map comes and goes with its entries.
    fn is_metadata(&self) -> bool {
        matches!(keys_of(&self.path).as_slice(), [.., "metadata"] | [.., "metadata", "labels" | "annotations"])
    }

    /// The keys of a normal form are sorted.
    fn maps(&mut self, old: &'a [(SmolStr, Node)], new: &'a [(SmolStr, Node)], sides: Sides<'a>) {
        let (mut old, mut new) = (old.iter().peekable(), new.iter().peekable());
        loop {
            let order = old.peek().zip(new.peek()).map_or(std::cmp::Ordering::Equal, |(old, new)| old.0.cmp(&new.0));
            let (old, new) = (old.next_if(|_| order.is_le()), new.next_if(|_| order.is_ge()));
            let Some((key, _)) = old.or(new) else { return };
            self.descend(|| Step::Key(key.clone()), old.map(|entry| &entry.1), new.map(|entry| &entry.1), sides);
        }
    }

    fn lists(&mut self, old: &'a [Node], new: &'a [Node], sides: Sides<'a>) {
        let key = self.kind.and_then(|kind| merge_key(kind, &keys_of(&self.path)));
        if let Some((old_names, new_names)) = key.and_then(|key| names(old, key).zip(names(new, key))) {
            return self.named_entries(old_names.into_iter().zip(old), new_names.into_iter().zip(new), sides);
        }
        let shape = if sides.shape == Shape::Field { Shape::InWholeList(self.path.len()) } else { sides.shape };
        let whole = Sides { shape, ..sides };
        if old.len() != new.len() {
            return self.note(whole);
        }
        for (index, (old, new)) in old.iter().zip(new).enumerate() {
            self.entry(index, None, Pair::Both(old, new), whole);
        }
    }

    fn named_entries<I: Iterator<Item = (SmolStr, &'a Node)>>(&mut self, old: I, new: I, list: Sides<'a>) {
        let keyed = |(index, (name, entry)): (usize, (SmolStr, &'a Node))| (name.clone(), (index, name, entry));
        let mut pairs = pair(old.enumerate().map(keyed), new.enumerate().map(keyed));
        let old_positions = pairs.iter().filter_map(|it| if let Pair::Both(old, _) = it { Some(old.0) } else { None });
        if !old_positions.is_sorted() {
            self.note(Sides { shape: Shape::Order, ..list });
        }
        pairs.sort_by_key(|pair| !matches!(pair, Pair::Removed(_)));
        for pair in pairs {
            let (index, name, entries) = match pair {
                Pair::Added((index, name, new)) => (index, name, Pair::Added(new)),
                Pair::Both((.., old), (index, name, new)) => (index, name, Pair::Both(old, new)),
                Pair::Removed((index, name, old)) => (index, name, Pair::Removed(old)),
            };
            self.entry(index, Some(name), entries, list);
        }
    }
}

/// Nothing if the key does not tell the entries apart.
fn names(entries: &[Node], key: &str) -> Option<Vec<SmolStr>> {
    let names: Vec<_> = entries.iter().map(|entry| entry_name(entry, key)).collect::<Option<_>>()?;
    (names.iter().collect::<HashSet<_>>().len() == names.len()).then_some(names)
}
