//! Lists: merged by name, added to, replaced, or edited with `$append` and its like.

use foldhash::{HashMap, HashSet};

use super::directive::{
    APPEND, LIST_EDITS, PATCH, REMOVE, REPLACE, SET, edits_list, fingerprint, is_deletion, is_list, is_map, is_scalar,
    starts_afresh,
};
use super::fault::Fault;
use super::merge::{Merger, place_of_both};
use super::shape::Shape;
use super::short_forms::{SERVING_PORT, long_form};
use crate::finding::Rule;
use crate::finding::wording::{nearest, quoted};
use crate::yaml::{Node, Value};

impl Merger<'_> {
    pub(super) fn list(&mut self, shape: Shape, lower: Option<Node>, higher: &Node) -> Option<Node> {
        if edits_list(higher) {
            return self.edit(shape, lower, higher);
        }
        let (restart, changes): (Vec<_>, Vec<_>) = higher.items().iter().partition(|entry| restarts_list(entry));
        let is_named = |entry: &Node| entry.text("name").is_some();
        let are_named = !changes.is_empty() && changes.iter().all(|entry| is_named(entry));
        let merges = |lower: &Node| match shape {
            Shape::Set => true,
            Shape::OtherPorts => are_named,
            _ => shape.is_named_list() || (are_named && lower.items().iter().all(is_named)),
        };
        match lower {
            Some(lower) if is_list(&lower) && restart.is_empty() && merges(&lower) => {
                if changes.is_empty() && !lower.items().is_empty() {
                    self.faults.push(Fault::empty_list(higher.place));
                }
                let place = place_of_both(lower.place, higher.place);
                Some(Node::new(place, Value::List(self.join(shape, into_items(lower), &changes))))
            }
            lower => {
                lower.inspect(|lower| self.overwrite(lower, higher));
                let entries = self.fresh(shape, changes.iter().copied());
                (!entries.is_empty() || changes.is_empty()).then(|| Node::new(higher.place, Value::List(entries)))
            }
        }
    }

    /// Entries with nothing below them.
    fn fresh<'n>(&mut self, shape: Shape, entries: impl IntoIterator<Item = &'n Node>) -> Vec<Node> {
        entries.into_iter().filter_map(|entry| self.value(shape.entry(), None, entry)).collect()
    }

    /// Merges each change into the entry that it names, or appends it.
    fn join(&mut self, shape: Shape, lower: Vec<Node>, changes: &[&Node]) -> Vec<Node> {
        let is_bare = self.is_bare;
        let spelt_out = |entry: Node| long_form(shape.entry(), &entry, is_bare).unwrap_or(entry);
        let lower: Vec<_> = lower.into_iter().map(spelt_out).collect();
        let mut positions: HashMap<String, usize> = lower.iter().map(|entry| key(shape, entry)).zip(0..).collect();
        let serving = if lower.len() == 1 { Some(0) } else { lower.iter().position(is_serving) };
        let mut slots: Vec<_> = lower.into_iter().map(Some).collect();
        for &change in changes {
            let is_unnamed = change.get("name").is_none();
            // An entry is taken once, so that a name written twice is still reported.
            let position = match shape {
                Shape::Ports if is_unnamed && changes.len() == 1 => serving,
                Shape::Set if !is_deletion(change) => positions.get(&key(shape, change)).copied(),
                Shape::Ports | Shape::OtherPorts => {
                    positions.remove(&key(shape, change)).or_else(|| positions.remove(&port_number(change)?))
                }
                _ => positions.remove(&key(shape, change)),
            };
            match position.and_then(|position| slots.get_mut(position)) {
                Some(_) if shape == Shape::Set && !is_deletion(change) => {}
                Some(slot) => *slot = self.value(shape.entry(), slot.take(), change),
                None if is_deletion(change) => {
                    let names = slots.iter().flatten().filter_map(name);
                    self.nothing_to_delete(change.place, name(change).and_then(|name| nearest(name, names)));
                }
                None => slots.push(self.value(shape.entry(), None, change).map(spelt_out)),
            }
        }
        slots.into_iter().flatten().collect()
    }

    /// Applies `$set`, `$remove`, `$replace` and `$append`, in that order.
    pub(super) fn edit(&mut self, shape: Shape, lower: Option<Node>, edits: &Node) -> Option<Node> {
        if !self.check_edits(lower.as_ref(), edits) {
            return lower;
        }
        let is_there = lower.is_some() || edits.get(SET).or(edits.get(APPEND)).is_some();
        let mut place = lower.as_ref().map_or(edits.place, |lower| place_of_both(lower.place, edits.place));
        let mut entries = match edits.get(SET) {
            Some(set) => {
                lower.inspect(|lower| self.overwrite(lower, set));
                place = edits.place;
                self.fresh(shape, set.items())
            }
            None => lower.map(into_items).unwrap_or_default(),
        };
        self.remove_entries(shape, &mut entries, edits.list(REMOVE));
        if let Some(replacements) = edits.get(REPLACE) {
            entries = self.replace_entries(shape, entries, replacements);
        }
        let appended = edits.list(APPEND);
        if shape == Shape::Set || shape.is_named_list() {
            entries = self.join(shape, entries, &appended.iter().collect::<Vec<_>>());
        } else {
            entries.extend(self.fresh(shape, appended));
        }
        is_there.then(|| Node::new(place, Value::List(entries)))
    }

    fn check_edits(&mut self, lower: Option<&Node>, edits: &Node) -> bool {
        let known = self.faults.len();
        self.refuse_near_directives(edits, true);
        for (key, value) in edits.entries() {
            let message = match key.as_str() {
                _ if lower.is_some_and(|lower| !is_list(lower)) => {
                    format!("{} edits a list, and the value below it is none; write the value itself", quoted(key))
                }
                REPLACE if !is_map(value) => "`$replace` takes a map; write `{OLD: NEW}`".to_owned(),
                SET | REMOVE | APPEND if !is_list(value) => format!("`{key}` takes a list; write its entries in `[]`"),
                _ if LIST_EDITS.contains(&key.as_str()) || (key.starts_with('$') && key != PATCH) => continue,
                _ => format!("{} can't stand beside an edit of a list; move it into an entry", quoted(key)),
            };
            self.faults.push(Fault::Directive(Rule::WRONG_TYPE, value.place, message));
        }
        self.faults.len() == known
    }

    fn remove_entries(&mut self, shape: Shape, entries: &mut Vec<Node>, unwanted: &[Node]) {
        if unwanted.is_empty() {
            return;
        }
        let by_key: HashMap<_, _> = unwanted.iter().map(|entry| (key(shape, entry), entry.place)).collect();
        let mut matched = HashSet::default();
        entries.retain(|entry| {
            let found = keys(shape, entry).find_map(|key| by_key.get_key_value(&key));
            found.inspect(|(_, by)| self.discard(entry, **by));
            matched.extend(found.map(|(key, _)| key));
            found.is_none()
        });
        for entry in unwanted.iter().filter(|entry| !matched.contains(&key(shape, entry))) {
            self.no_such_entry(entry, name(entry), entries);
        }
    }

    fn replace_entries(&mut self, shape: Shape, entries: Vec<Node>, replacements: &Node) -> Vec<Node> {
        let key_of = |old: &str, new: &Node| fingerprint(&Node::string(new.place, old));
        let by_key: HashMap<_, _> = replacements.entries().iter().map(|(old, new)| (key_of(old, new), new)).collect();
        let (mut matched, mut replaced) = (HashSet::default(), Vec::with_capacity(entries.len()));
        for entry in entries {
            let Some((key, new)) = keys(shape, &entry).find_map(|key| by_key.get_key_value(&key)) else {
                replaced.push(entry);
                continue;
            };
            self.overwrite(&entry, new);
            matched.insert(key);
            replaced.extend(self.fresh(shape, new.one_or_items()));
        }
        for (old, new) in replacements.entries() {
            let key = key_of(old, new);
            if matched.contains(&key) {
                self.replacements.insert(key, new.clone());
                continue;
            }
            self.no_such_entry(new, Some(old), &replaced);
            // Another layer may have been there first.
            self.replacements.get(&key).cloned().inspect(|earlier| self.overwrite(earlier, new));
        }
        replaced
    }

    fn no_such_entry(&mut self, written: &Node, wanted: Option<&str>, entries: &[Node]) {
        let cure = match wanted.and_then(|wanted| nearest(wanted, entries.iter().filter_map(name))) {
            Some(meant) => format!("did you mean {}?", quoted(meant)),
            None => "write an entry exactly as the list has it, or remove this".to_owned(),
        };
        self.faults.push(Fault::Unmatched(written.place, format!("the list has no such entry; {cure}")));
    }
}

/// Kubernetes' way to replace a list: an entry that is only `$patch: replace`.
pub(super) fn restarts_list(entry: &Node) -> bool {
    entry.entries().len() == 1 && starts_afresh(entry)
}

pub(super) fn into_items(node: Node) -> Vec<Node> {
    if let Value::List(items) = node.value { items } else { vec![node] }
}

fn is_serving(port: &Node) -> bool {
    port.text("name") == Some(SERVING_PORT)
}

fn name(entry: &Node) -> Option<&str> {
    entry.get("name").unwrap_or(entry).as_str()
}

/// What tells an entry from the others: its name, else a port's number, else all of it.
fn key(shape: Shape, entry: &Node) -> String {
    match (entry.get("name"), entry.entries()) {
        (Some(name), _) => fingerprint(name),
        (None, [(name, _)]) if shape == Shape::Env => fingerprint(&Node::string(entry.place, name.clone())),
        _ if matches!(shape, Shape::Ports | Shape::OtherPorts) => port_number(entry).unwrap_or_default(),
        _ => fingerprint(entry),
    }
}

/// Every way in which an edit may name the entry.
fn keys(shape: Shape, entry: &Node) -> impl Iterator<Item = String> {
    let number = matches!(shape, Shape::Ports | Shape::OtherPorts).then(|| port_number(entry)).flatten();
    [Some(key(shape, entry)), number, entry.get("path").map(fingerprint)].into_iter().flatten()
}

fn port_number(port: &Node) -> Option<String> {
    let number = if is_scalar(port) { port } else { port.get("containerPort").or(port.get("port"))? };
    Some(fingerprint(number) + port.text("protocol").filter(|protocol| *protocol != "TCP").unwrap_or_default())
}
