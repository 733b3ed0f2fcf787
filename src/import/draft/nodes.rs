//! Small pieces of a Workload, and the test of whether one field can stand for two.

use foldhash::HashMap;
use smol_str::SmolStr;

use crate::import::comments::{Note, Notes};
use crate::yaml::{Node, Place, Value};

/// The place of a node that no original has.
pub(super) const NEW: Place = Place::ROOT;

/// A map of the entries that have a value. Nothing if none has.
pub(super) fn fields<const N: usize>(entries: [(&'static str, Option<Node>); N]) -> Option<Node> {
    non_empty(Node::map(NEW, entries))
}

pub(super) fn non_empty(map: Node) -> Option<Node> {
    (!map.entries().is_empty()).then_some(map)
}

/// Nothing if there are no items.
pub(super) fn list(place: Place, items: Vec<Node>) -> Option<Node> {
    (!items.is_empty()).then(|| Node::new(place, Value::List(items)))
}

/// Nothing if there are no entries.
pub(super) fn map(place: Place, entries: Vec<(SmolStr, Node)>) -> Option<Node> {
    non_empty(Node::new(place, Value::Map(entries)))
}

pub(super) fn text(text: impl Into<SmolStr>) -> Node {
    Node::string(NEW, text)
}

pub(super) fn has_only(map: &Node, keys: &[&str]) -> bool {
    map.entries().iter().all(|(key, _)| keys.contains(&key.as_str()))
}

/// The entries of `first`, and then those of `second`.
pub(super) fn joined(first: Option<Node>, second: Option<Node>) -> Option<Node> {
    let entries = [first, second].into_iter().flatten().flat_map(|node| match node.value {
        Value::Map(entries) => entries,
        _ => Vec::new(),
    });
    map(NEW, entries.collect())
}

/// `host` for one item, and `hosts` for several.
pub(super) fn one_or_many(one: &'static str, many: &'static str, items: Vec<Node>) -> Option<Node> {
    match <[Node; 1]>::try_from(items) {
        Ok([only]) => fields([(one, Some(only))]),
        Err(items) => fields([(many, list(NEW, items))]),
    }
}

/// Takes two values for the same if they are equal and will stay so, since one setter sets both or none does.
#[derive(Clone, Copy)]
pub(super) struct Comparer<'a>(pub &'a Notes);

impl Comparer<'_> {
    pub(super) fn setter(&self, node: &Node) -> Option<&str> {
        self.0.get(&node.place).and_then(Note::setter)
    }

    pub(super) fn has_comment(self, node: &Node) -> bool {
        self.0.contains_key(&node.place)
    }

    pub(super) fn same(self, left: &Node, right: &Node) -> bool {
        self.setter(left) == self.setter(right)
            && match (&left.value, &right.value) {
                (Value::List(left), Value::List(right)) => {
                    left.len() == right.len() && left.iter().zip(right).all(|(left, right)| self.same(left, right))
                }
                (Value::Map(ours), Value::Map(theirs)) => {
                    ours.len() == theirs.len() && self.shared(ours, Some(right)).len() == ours.len()
                }
                _ => left.scalar().is_some() && left.scalar() == right.scalar(),
            }
    }

    /// Both are absent, or they are alike.
    pub(super) fn agree(self, left: Option<&Node>, right: Option<&Node>) -> bool {
        left.zip(right).map_or(left.is_none() && right.is_none(), |(left, right)| self.same(left, right))
    }

    /// The value, unless the Workload gives it anyway.
    pub(super) fn unless(self, value: Option<&Node>, implied: &Node) -> Option<Node> {
        value.filter(|value| !self.same(value, implied)).cloned()
    }

    /// The entries that the map has too.
    pub(super) fn shared(self, entries: &[(SmolStr, Node)], map: Option<&Node>) -> Vec<(SmolStr, Node)> {
        self.split(entries, map.map_or(&[], Node::entries)).0
    }

    /// The entries that are among the `others`, and those that are not.
    pub(super) fn split(self, entries: &[(SmolStr, Node)], others: &[(SmolStr, Node)]) -> (Entries, Entries) {
        let others: HashMap<_, _> = others.iter().map(|(key, value)| (key, value)).collect();
        entries.iter().cloned().partition(|(key, value)| others.get(key).is_some_and(|other| self.same(value, other)))
    }
}

pub(super) type Entries = Vec<(SmolStr, Node)>;
