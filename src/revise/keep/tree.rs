//! Paths in a Workload's tree, and changes along them.

use smol_str::{SmolStr, format_smolstr};

use crate::expand::FILES_SUFFIX;
use crate::kube::merge::DIRECTIVE;
use crate::package::{Built, annotation};
use crate::yaml::{Node, Place, Step, Tree, Value};

pub(super) fn path<const N: usize>(keys: [&str; N]) -> Vec<Step> {
    keys.map(|key| Step::Key(key.into())).into()
}

pub(super) fn find<'a>(root: &'a Node, steps: &[Step]) -> Option<&'a Node> {
    steps.iter().try_fold(root, |node, step| match step {
        Step::Key(key) => node.get(key),
        Step::Index(index) => node.items().get(*index),
    })
}

/// Adds the maps that are absent on the way.
pub(super) fn reach<'a>(root: &'a mut Node, steps: &[Step]) -> Option<&'a mut Node> {
    steps.iter().try_fold(root, |node, step| match step {
        Step::Key(key) => node.get_or_insert(key, Node::map(node.place, [])),
        Step::Index(index) => {
            let Value::List(items) = &mut node.value else { return None };
            items.get_mut(*index)
        }
    })
}

/// Sets the node at a path, or removes that key.
pub(super) fn assign(root: &mut Node, steps: &[Step], value: Option<&Node>) {
    match (value, steps.split_last()) {
        (Some(value), _) => {
            if let Some(node) = reach(root, steps) {
                *node = placed(value, node.place);
            }
        }
        (None, Some((Step::Key(key), above))) if find(root, steps).is_some() => {
            reach(root, above).and_then(|map| map.remove(key));
        }
        (None, _) => {}
    }
}

/// A copy for another tree, in which the node's own places would mean nothing.
pub(super) fn placed(node: &Node, place: Place) -> Node {
    let value = match &node.value {
        Value::List(items) => Value::List(items.iter().map(|item| placed(item, place)).collect()),
        Value::Map(entries) => {
            Value::Map(entries.iter().map(|(key, value)| (key.clone(), placed(value, place))).collect())
        }
        scalar => scalar.clone(),
    };
    Node::new(place, value)
}

/// `{$patch: WORD}`
pub(super) fn directive(word: &str, place: Place) -> Node {
    Node::map(place, [(DIRECTIVE, Some(Node::string(place, word)))])
}

/// The path of the map that holds a controller's own fields: its component, or else `spec`.
pub(super) fn home(workload: &Node, controller: &Built) -> Option<Vec<Step>> {
    home_by_name(workload, &controller.given_name)
}

/// The same for the ConfigMap that holds a controller's `files`.
pub(super) fn home_of_files(workload: &Node, config_map: &Built) -> Option<Vec<Step>> {
    home_by_name(workload, config_map.given_name.strip_suffix(FILES_SUFFIX)?)
}

fn home_by_name(workload: &Node, controller: &str) -> Option<Vec<Step>> {
    let Some(components) = workload.at(&["spec", "components"]) else { return Some(path(["spec"])) };
    let stem = workload.get("metadata")?.text("name")?;
    let gives_it = |(key, own): &&(SmolStr, Node)| {
        own.text("name").map_or_else(|| format_smolstr!("{stem}-{key}"), SmolStr::from) == controller
    };
    let (key, _) = components.entries().iter().find(gives_it)?;
    Some(path(["spec", "components", key]))
}

/// Whether `kpt pkg update` will merge it. That drops a null, and fails where a scalar has become a map.
pub(super) fn is_in_a_clone(workload: &Node) -> bool {
    workload.at(&["metadata", "annotations", annotation::UPSTREAM_IDENTIFIER]).is_some()
}

/// The field of `spec` or of a component that a place lies in.
pub(super) fn field_at(tree: &Tree, place: Place) -> Option<SmolStr> {
    match tree.places.steps(place).collect::<Vec<_>>().as_slice() {
        [_, Step::Key(components), _, Step::Key(field), ..] if components == "components" => Some(field.clone()),
        [_, Step::Key(field), ..] => Some(field.clone()),
        _ => None,
    }
}
