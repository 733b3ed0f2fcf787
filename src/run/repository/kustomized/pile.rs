//! The resources that kustomize has gathered so far.

use crate::expand::NEEDS_HASH_SUFFIX;
use crate::kustomize::{read_as_kustomize, set_namespace};
use crate::package::{Item, Package, Role};
use crate::read::is_date;
use crate::run::for_cluster::is_local;
use crate::run::sites;
use crate::yaml::{Node, Value};

#[derive(Default)]
pub(super) struct Pile {
    /// Each has its body, as kustomize has edited it.
    pub items: Vec<Item>,
    /// What this function has generated, with sites for places.
    pub objects: Vec<Node>,
    /// For `render --workloads`, in place of those.
    pub workloads: Vec<String>,
    /// Whether an item has come since the last run.
    pub has_new_items: bool,
}

impl Pile {
    /// kustomize takes the items out of a list.
    pub(super) fn add(&mut self, mut item: Item, texts: &[&str]) {
        if let Role::List(listed) = &mut item.role {
            return std::mem::take(listed).into_iter().for_each(|item| self.add(item, texts));
        }
        Package::new(texts, &[]).resource(&item);
        item.marks.from_kustomize = true;
        if let Some(tree) = item.body.get_mut().and_then(Option::as_mut) {
            read_as_kustomize(&mut tree.root);
            **tree = tree.with_root(tree.root.clone());
        }
        self.items.push(item);
        self.has_new_items = true;
    }

    pub(super) fn append(&mut self, mut other: Self) {
        self.items.append(&mut other.items);
        self.objects.append(&mut other.objects);
        self.workloads.append(&mut other.workloads);
        self.has_new_items |= other.has_new_items;
    }

    pub(super) fn set_namespace(&mut self, namespace: &str) {
        let written = self.items.iter_mut().filter_map(|item| Some(&mut item.body.get_mut()?.as_mut()?.root));
        set_namespace(&mut written.chain(&mut self.objects).collect::<Vec<_>>(), namespace);
        for item in &mut self.items {
            let Some(tree) = item.body.get_mut().and_then(Option::as_mut) else { continue };
            **tree = tree.with_root(tree.root.clone());
            let text = |key| tree.root.at(&["metadata", key]).and_then(Node::as_str).unwrap_or_default().into();
            (item.subject.name, item.subject.namespace) = (text("name"), text("namespace"));
        }
    }

    /// What kustomize would print, with Namespaces and CRDs first.
    pub(super) fn into_objects(self, texts: &[&str]) -> Vec<Node> {
        let package = Package::new(texts, &self.items);
        let is_applied = |item: &&Item| {
            matches!(item.role, Role::Foreign | Role::Generated(_) | Role::FunctionConfig) && !is_local(item)
        };
        let mut objects: Vec<_> =
            self.items.iter().filter(is_applied).filter_map(|item| sites::of_item(item, &package)).collect();
        objects.iter_mut().for_each(add_midnight);
        objects.extend(self.objects);
        for metadata in objects.iter_mut().filter_map(|object| object.get_mut("metadata")) {
            metadata.retain(|key, value| {
                value.retain(|inner, _| key != "annotations" || inner != NEEDS_HASH_SUFFIX);
                key != "annotations" || !value.entries().is_empty()
            });
        }
        objects.sort_by_key(|object| !matches!(object.text("kind"), Some("Namespace" | "CustomResourceDefinition")));
        objects
    }
}

/// kustomize writes an unquoted date as a time.
fn add_midnight(node: &mut Node) {
    match &mut node.value {
        Value::Plain(text) if is_date(text) => node.value = Value::Text(format!("{text}T00:00:00Z").into()),
        Value::List(items) => items.iter_mut().for_each(add_midnight),
        Value::Map(entries) => entries.iter_mut().for_each(|(_, value)| add_midnight(value)),
        _ => {}
    }
}
