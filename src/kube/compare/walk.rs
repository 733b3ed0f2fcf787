//! Finds the fields in which two normal forms differ.

use std::cmp::Ordering;

use smol_str::SmolStr;

use super::change::{Change, Shape, keys_of};
use super::equal::are_same;
use super::lists::{self, Entry, Pairs, entry_name, merge_key};
use super::normal::Normal;
use super::pair::Pair;
use crate::kube::Kind;
use crate::yaml::{Node, Place, Step, Value};

/// In the order of the keys. Lists pair by their merge keys, and a list's removed entries come before its others.
///
/// A list without a merge key is compared entry by entry if both sides have as many, and else is one change. A map
/// that only one side has is one change too, except `metadata` and its labels and annotations.
pub(crate) fn changes<'a>(old: &'a Normal, new: &'a Normal) -> Vec<Change<'a>> {
    walk(old, new, false)
}

/// The same differences in smaller pieces, for a reader: the entries of every list are paired, and a map that only one
/// side has gives a change for each field, unless it is a list's entry.
pub(crate) fn aligned_changes<'a>(old: &'a Normal, new: &'a Normal) -> Vec<Change<'a>> {
    walk(old, new, true)
}

fn walk<'a>(old: &'a Normal, new: &'a Normal, is_for_reader: bool) -> Vec<Change<'a>> {
    let kind = new.text("apiVersion").zip(new.text("kind")).and_then(|(version, kind)| Kind::of(version, kind));
    let mut walk = Walk { kind, is_for_reader, ..Walk::default() };
    walk.compare(Sides { old: Some(old), new: Some(new), places: (old.place, new.place), shape: Shape::Field });
    walk.found
}

#[derive(Clone, Copy)]
struct Sides<'a> {
    old: Option<&'a Node>,
    new: Option<&'a Node>,
    places: (Place, Place),
    shape: Shape,
}

#[derive(Default)]
struct Walk<'a> {
    kind: Option<Kind>,
    is_for_reader: bool,
    path: Vec<Step>,
    /// For each index of the path, the old side's index and the entry's name.
    entries: Vec<(usize, Option<SmolStr>)>,
    found: Vec<Change<'a>>,
}

impl<'a> Walk<'a> {
    fn note(&mut self, Sides { old, new, places: (old_place, new_place), shape }: Sides<'a>) {
        let mut old_path = self.path.clone();
        for (step, (index, _)) in old_path.iter_mut().filter(|step| matches!(step, Step::Index(_))).zip(&self.entries) {
            *step = Step::Index(*index);
        }
        let (path, entry_names) = (self.path.clone(), self.entries.iter().map(|(_, name)| name.clone()).collect());
        self.found.push(Change { path, old_path, old, new, shape, old_place, new_place, entry_names });
    }

    fn compare(&mut self, sides: Sides<'a>) {
        match (sides.old.map(|node| &node.value), sides.new.map(|node| &node.value)) {
            (Some(Value::Map(old)), Some(Value::Map(new))) => self.maps(old, new, sides),
            (Some(Value::Map(old)), None) if !old.is_empty() && self.splits_map() => self.maps(old, &[], sides),
            (None, Some(Value::Map(new))) if !new.is_empty() && self.splits_map() => self.maps(&[], new, sides),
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

    /// Whether the map here comes and goes with its entries.
    fn splits_map(&self) -> bool {
        if self.is_for_reader {
            return matches!(self.path.last(), Some(Step::Key(_)));
        }
        matches!(keys_of(&self.path).as_slice(), [.., "metadata"] | [.., "metadata", "labels" | "annotations"])
    }

    /// The keys of a normal form are sorted.
    fn maps(&mut self, old: &'a [(SmolStr, Node)], new: &'a [(SmolStr, Node)], sides: Sides<'a>) {
        let (mut old, mut new) = (old.iter().peekable(), new.iter().peekable());
        loop {
            let order = old.peek().zip(new.peek()).map_or(Ordering::Equal, |(old, new)| old.0.cmp(&new.0));
            let (old, new) = (old.next_if(|_| order.is_le()), new.next_if(|_| order.is_ge()));
            let Some((key, _)) = old.or(new) else { return };
            self.descend(|| Step::Key(key.clone()), old.map(|entry| &entry.1), new.map(|entry| &entry.1), sides);
        }
    }

    fn lists(&mut self, old: &'a [Node], new: &'a [Node], sides: Sides<'a>) {
        let key = self.kind.and_then(|kind| merge_key(kind, &keys_of(&self.path)));
        if let Some(pairs) = key.and_then(|key| lists::by_name(old, new, |entry| entry_name(entry, key))) {
            return self.entries(pairs, sides);
        }
        let shape = if sides.shape == Shape::Field { Shape::InWholeList(self.path.len()) } else { sides.shape };
        let whole = Sides { shape, ..sides };
        let are_plain_values = old.iter().chain(new).all(|entry| entry.scalar().is_some());
        if self.is_for_reader && !(are_plain_values && (old.is_empty() || new.is_empty())) {
            self.entries(lists::as_read(old, new), whole);
        } else if old.len() == new.len() {
            let entry = |index, node| Entry { index, name: None, node };
            let in_turn = old.iter().zip(new).enumerate();
            self.entries(
                in_turn.map(|(index, (old, new))| Pair::Both(entry(index, old), entry(index, new))).collect(),
                whole,
            );
        } else {
            self.note(whole);
        }
    }

    fn entries(&mut self, mut pairs: Pairs<'a>, list: Sides<'a>) {
        let kept = pairs.iter().filter_map(|pair| if let Pair::Both(old, _) = pair { Some(old.index) } else { None });
        if !kept.is_sorted() {
            self.note(Sides { shape: Shape::Order, ..list });
        }
        pairs.sort_by_key(|pair| !matches!(pair, Pair::Removed(_)));
        for (old, new) in pairs.into_iter().map(Pair::sides) {
            let Some(Entry { index, name, .. }) = new.clone().or_else(|| old.clone()) else { continue };
            self.entries.push((old.as_ref().map_or(index, |old| old.index), name));
            self.descend(|| Step::Index(index), old.map(|old| old.node), new.map(|new| new.node), list);
            self.entries.pop();
        }
    }
}
