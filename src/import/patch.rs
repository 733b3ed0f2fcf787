//! The strategic merge patch that turns one object into another.

use foldhash::HashMap;

use crate::kube::compare::{Normal, are_same};
use crate::kube::merge::DIRECTIVE;
use crate::kube::{Kind, merge};
use crate::yaml::{Node, Place, Value};

/// Nothing if the two mean the same. `written` is what `wanted` was made from, and gives spelling and key order.
pub(super) fn between(kind: Kind, built: &Normal, wanted: &Normal, written: &Node) -> Option<Node> {
    Differ { kind }.node(&mut Vec::new(), Some(built), wanted, written)
}

/// Whether the patch takes something away, with a `null` or a `$patch`.
pub(super) fn removes(patch: &Node) -> bool {
    patch.is_null()
        || patch.items().iter().any(removes)
        || patch.entries().iter().any(|(key, value)| key == DIRECTIVE || removes(value))
}

struct Differ {
    kind: Kind,
}

impl Differ {
    fn merge_key(&self, path: &[&str]) -> Option<&'static str> {
        let (field, above) = path.split_last()?;
        merge::merge_key(self.kind, above.last().copied().unwrap_or_default(), field)
    }

    fn node<'a>(
        &self,
        path: &mut Vec<&'a str>,
        built: Option<&Node>,
        wanted: &Node,
        written: &'a Node,
    ) -> Option<Node> {
        let Some(built) = built else { return Some(written.clone()) };
        let value = match (&built.value, &wanted.value) {
            _ if are_same(built, wanted) => return None,
            (Value::Map(_), Value::Map(_)) => self.map(path, built, wanted, written),
            (Value::List(_), Value::List(_)) if let Some(key) = self.merge_key(path) => {
                Value::List(self.list(path, key, built.items(), wanted.items(), written.items()))
            }
            _ => return Some(written.clone()),
        };
        Some(Node::new(written.place, value))
    }

    fn map<'a>(&self, path: &mut Vec<&'a str>, built: &Node, wanted: &Node, written: &'a Node) -> Value {
        let [old, new] =
            [built, wanted].map(|map| map.entries().iter().map(|(key, value)| (key, value)).collect::<HashMap<_, _>>());
        let mut entries = Vec::new();
        for (key, value) in written.entries() {
            let Some(wanted) = new.get(key) else { continue };
            path.push(key);
            entries.extend(self.node(path, old.get(key).copied(), wanted, value).map(|change| (key.clone(), change)));
            path.pop();
        }
        let removed = built.entries().iter().filter(|(key, _)| !new.contains_key(key));
        entries.extend(removed.map(|(key, _)| (key.clone(), Node::new(Place::default(), Value::Null))));
        Value::Map(entries)
    }

    /// A merge keeps the old entries in their order and appends the new ones. Any other change replaces the list.
    fn list<'a>(
        &self,
        path: &mut Vec<&'a str>,
        key: &'static str,
        built: &[Node],
        wanted: &[Node],
        written: &'a [Node],
    ) -> Vec<Node> {
        let is_paired =
            |(old, new): (&Node, &Node)| old.get(key).zip(new.get(key)).is_some_and(|(old, new)| are_same(old, new));
        if built.len() > wanted.len() || !built.iter().zip(wanted).all(is_paired) {
            let replace = Node::map(Place::default(), [(DIRECTIVE, Some(Node::string(Place::default(), "replace")))]);
            return std::iter::once(replace).chain(written.iter().cloned()).collect();
        }
        let changes = wanted.iter().zip(written).enumerate().filter_map(|(index, (wanted, written))| {
            let mut change = self.node(path, built.get(index), wanted, written)?;
            if let (None, Some(identity)) = (change.get(key), written.get(key))
                && let Value::Map(entries) = &mut change.value
            {
                entries.insert(0, (key.into(), identity.clone()));
            }
            Some(change)
        });
        changes.collect()
    }
}
