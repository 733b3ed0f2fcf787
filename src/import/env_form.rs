//! The two short forms of `env`. kustomize sorts a map, which would restart the pods, so any other order needs the list.

use crate::kustomize::are_sorted;
use crate::layers::entry_name;
use crate::yaml::{Node, Place, Value};

fn each_env(spec: &mut Node, change: &dyn Fn(&mut Node)) {
    spec.get_mut("env").into_iter().for_each(change);
    for list in ["sidecars", "initContainers"] {
        spec.list_mut(list).iter_mut().filter_map(|container| container.get_mut("env")).for_each(change);
    }
}

pub(super) fn as_lists(spec: &mut Node) {
    each_env(spec, &|env| {
        if let Value::Map(variables) = &mut env.value {
            env.value = Value::List(
                variables.drain(..).map(|variable| Node::new(Place::ROOT, Value::Map(vec![variable]))).collect(),
            );
        }
    });
}

/// A map wherever that keeps its order under every host.
pub(super) fn as_maps_where_sorted(spec: &mut Node) {
    each_env(spec, &|env| {
        let is_short = |entry: &Node| entry.entries().len() == 1 && entry.get("name").is_none();
        let names = env.items().iter().filter_map(|entry| entry_name(entry, true));
        if !env.items().is_empty() && env.items().iter().all(is_short) && are_sorted(names) {
            env.value = Value::Map(env.items().iter().flat_map(Node::entries).cloned().collect());
        }
    });
}
