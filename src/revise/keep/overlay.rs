//! Adds a change to a strategic merge patch that may already say something about that field.

use super::edit::Change;
use super::tree::{directive, placed};
use crate::kube::Kind;
use crate::kube::compare::{Shape, entry_name, keys_of, merge_key};
use crate::kube::merge::{DIRECTIVE, is_deletion};
use crate::yaml::{Node, Step, Value};

/// One pass takes a field out of the patch, or puts it in. Only the next one can see what that uncovers.
pub(super) const PASSES: usize = 4;

pub(super) struct Amendment<'a> {
    pub kind: Kind,
    pub change: &'a Change<'a>,
    /// Whether `{}` is tried for a removed map before a null.
    pub avoids_null: bool,
}

impl Amendment<'_> {
    /// `patch` is for the node that the change's first `depth` steps lead to, and `wanted` is that node.
    pub(super) fn apply(&self, patch: &mut Node, depth: usize, wanted: Option<&Node>) {
        let end = if let Shape::InWholeList(end) = self.change.shape { end } else { self.change.path.len() };
        match self.change.path.get(depth) {
            Some(Step::Key(key)) => {
                if is_deletion(patch) || !matches!(patch.value, Value::Map(_)) {
                    patch.value = Value::Map(Vec::new());
                }
                let wanted = wanted.and_then(|map| map.get(key));
                if depth + 1 == end {
                    return self.set_field(patch, key, end, wanted);
                }
                let Some(inner) = patch.get_or_insert(key, Node::map(patch.place, [])) else { return };
                self.apply(inner, depth + 1, wanted);
                if is_empty(inner) && !wanted.is_some_and(is_empty) {
                    patch.remove(key);
                }
            }
            Some(Step::Index(index)) => {
                self.amend_entry(patch, depth, wanted.and_then(|list| list.items().get(*index)))
            }
            None => {}
        }
    }

    fn merge_key(&self, depth: usize) -> Option<&'static str> {
        merge_key(self.kind, &keys_of(self.change.path.get(..depth)?))
    }

    fn set_field(&self, patch: &mut Node, key: &str, depth: usize, wanted: Option<&Node>) {
        let (place, is_field) = (patch.place, self.change.shape == Shape::Field);
        let is_map = matches!(self.change.old, Some(Node { value: Value::Map(_), .. }));
        // A map of defaults would merge into what is there, and leave it.
        let wanted = wanted.filter(|wanted| !is_field || self.change.new.is_some() || wanted.scalar().is_some());
        match wanted.map(|wanted| placed(wanted, place)) {
            Some(Node { value: Value::List(entries), .. }) if self.merge_key(depth).is_some() => {
                let entries = std::iter::once(directive("replace", place)).chain(entries);
                patch.set(key, Node::new(place, Value::List(entries.collect())));
            }
            Some(value) => patch.set(key, value),
            None if patch.get(key).is_some_and(|old| !is_deletion(old)) => drop(patch.remove(key)),
            // In a map's place the directive leaves `{}`, which need not mean the same.
            None if is_field && is_map && (!self.avoids_null || patch.get(key).is_some()) => {
                patch.set(key, Node::new(place, Value::Null));
            }
            None => patch.set(key, directive("delete", place)),
        }
    }

    fn amend_entry(&self, patch: &mut Node, depth: usize, wanted: Option<&Node>) {
        let (place, is_last) = (patch.place, depth + 1 == self.change.path.len());
        let is_removed = is_last && self.change.new.is_none();
        let Some((key, entry)) = self.merge_key(depth).zip(if is_removed { self.change.old } else { wanted }) else {
            return;
        };
        if !matches!(patch.value, Value::List(_)) {
            patch.value = Value::List(Vec::new());
        }
        let Value::List(entries) = &mut patch.value else { return };
        let mut named = Node::map(place, [(key, entry.get(key).map(|name| placed(name, place)))]);
        let position = entries
            .iter()
            .position(|old| entry_name(old, key) == entry_name(entry, key) && old.get(DIRECTIVE).is_none());
        match position {
            Some(position) if is_removed => drop(entries.remove(position)),
            None if is_removed => {
                named.set(DIRECTIVE, Node::string(place, "delete"));
                entries.push(named);
            }
            None if is_last => entries.push(placed(entry, place)),
            None => {
                self.apply(&mut named, depth + 1, wanted);
                entries.push(named);
            }
            Some(position) => {
                let Some(old) = entries.get_mut(position) else { return };
                self.apply(old, depth + 1, wanted);
                if old.entries().len() == 1 {
                    entries.remove(position);
                }
            }
        }
    }
}

pub(super) fn is_empty(node: &Node) -> bool {
    node.scalar().is_none() && node.items().is_empty() && node.entries().is_empty()
}
