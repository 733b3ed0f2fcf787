//! Edits to an object's maps of text. A changed node keeps its place, and a new one takes its parent's.

use foldhash::HashSet;

use super::config::Pairs;
use crate::yaml::{Node, Value};

/// Sets every pair in the map at `path`, which is made if it is absent.
pub(super) fn put(node: &mut Node, path: &[&str], pairs: &Pairs) {
    if let Some(map) = node.map_at(path) {
        extend(map, pairs);
    }
}

/// Sets every pair.
pub(super) fn extend(map: &mut Node, pairs: &Pairs) {
    overwrite(map, pairs);
    let Node { place, value: Value::Map(entries) } = map else { return };
    let present: HashSet<_> = entries.iter().map(|(key, _)| key).collect();
    let absent = pairs.iter().filter(|(key, _)| !present.contains(key));
    let added: Vec<_> = absent.map(|(key, value)| (key.clone(), Node::string(*place, value.clone()))).collect();
    entries.extend(added);
}

/// Sets only the keys that the map has.
pub(super) fn overwrite(map: &mut Node, pairs: &Pairs) {
    let Value::Map(entries) = &mut map.value else { return };
    for (key, node) in entries {
        if let Some(value) = pairs.get(key) {
            node.value = Value::Text(value.clone());
        }
    }
}

/// Visits the nodes at a path, going into each entry of a list on the way.
pub(super) fn each_at(node: &mut Node, path: &[&str], visit: &mut dyn FnMut(&mut Node)) {
    match (&mut node.value, path) {
        (_, []) => visit(node),
        (Value::List(items), _) => items.iter_mut().for_each(|item| each_at(item, path, visit)),
        (_, [key, rest @ ..]) => {
            if let Some(child) = node.get_mut(key) {
                each_at(child, rest, visit);
            }
        }
    }
}
