//! An object that goes to the cluster, generated or the user's own, and how to read its values.

use super::index::namespaces_meet;
use crate::package::{Built, Expansion, Item, Resource};
use crate::yaml::{Node, Scalar};

// The kinds of the core group that others refer to by name.
pub(crate) const ACCOUNT: &str = "ServiceAccount";
pub(crate) const CLAIM: &str = "PersistentVolumeClaim";
pub(crate) const CONFIG_MAP: &str = "ConfigMap";
pub(crate) const SECRET: &str = "Secret";
pub(crate) const SERVICE: &str = "Service";

#[derive(Clone, Copy)]
pub(crate) struct Member<'a> {
    pub root: &'a Node,
    pub kind: &'a str,
    pub name: &'a str,
    pub namespace: &'a str,
    /// What the places of its nodes belong to: its Workload, or the object itself.
    pub written: Resource<'a>,
    pub is_generated: bool,
    /// Whether the run reports its own faults, and does not only look at it.
    pub is_judged: bool,
}

impl<'a> Member<'a> {
    pub(crate) fn generated(built: &'a Built, expansion: &'a Expansion<'a>) -> Self {
        let (object, written) = (&built.object, expansion.source.workload());
        let (kind, name, namespace) = (built.kind.name(), object.name(), object.namespace());
        Self { root: object, kind, name, namespace, written, is_generated: true, is_judged: true }
    }

    pub(crate) fn own(written: Resource<'a>) -> Self {
        let subject = &written.item.subject;
        let (kind, name, namespace) = (&subject.kind, &subject.name, &subject.namespace);
        Self { root: &written.tree.root, kind, name, namespace, written, is_generated: false, is_judged: false }
    }

    /// Tells this object from all others of the run.
    pub(crate) fn key(&self) -> *const Node {
        self.root
    }

    /// Tells its Workload from all others of the run.
    pub(crate) fn workload_key(&self) -> *const Item {
        self.written.item
    }

    /// A generated object is meant for its own Workload's pods, and any other for those that it selects.
    pub(crate) fn may_be_for(&self, controller: &Member<'_>) -> bool {
        !self.is_generated || self.workload_key() == controller.workload_key()
    }

    /// Whether the two may be one object. Two copies of one either collide, which is reported as such, or never meet.
    pub(crate) fn may_be(&self, other: &Member<'_>) -> bool {
        self.name == other.name && self.kind == other.kind && namespaces_meet(self.namespace, other.namespace)
    }

    /// The node of its name, to point at the object as a whole.
    pub(crate) fn name_node(&self) -> &'a Node {
        self.root.at(&["metadata", "name"]).unwrap_or(self.root)
    }

    pub(crate) fn annotations(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        let entries = self.root.at(&["metadata", "annotations"]).map_or(&[][..], Node::entries);
        entries.iter().map(|(key, value)| (key.as_str(), value.as_str().unwrap_or_default()))
    }
}

/// A whole number, whether or not typed reading has seen it.
pub(crate) fn number(node: Option<&Node>) -> Option<i64> {
    match node?.scalar()? {
        Scalar::Int(number) => Some(number),
        _ => None,
    }
}

/// A boolean, whether or not typed reading has seen it.
pub(crate) fn flag(node: Option<&Node>) -> Option<bool> {
    match node?.scalar()? {
        Scalar::Bool(flag) => Some(flag),
        _ => None,
    }
}

pub(crate) fn text_at<'a>(node: &'a Node, keys: &[&str]) -> Option<&'a str> {
    node.at(keys)?.as_str()
}

pub(crate) fn list_at<'a>(node: &'a Node, keys: &[&str]) -> &'a [Node] {
    node.at(keys).map_or(&[], Node::items)
}
