//! A Workload that a run expands, and the objects that it gives.

use smol_str::SmolStr;

use super::item::{Item, ItemId, Resource};
use super::object::Object;
use crate::finding::Finding;
use crate::kube::Kind;
use crate::yaml::{Node, Tree};

pub(crate) struct Source<'a> {
    /// The Workload as it came.
    pub written: Resource<'a>,
    /// The Workload as this run leaves it, if that differs.
    pub revised: Option<Tree>,
    /// Absent if it is only the functionConfig.
    pub id: Option<ItemId>,
    pub delivery: Delivery,
    pub owner: Owner,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Delivery {
    /// The Workload stays, and its objects get an owner and a file.
    InPlace,
    /// Plain objects replace the Workload and what it generated earlier.
    Printed,
    /// Plain objects replace the Workload, and nothing else is touched.
    Kustomized,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Owner {
    /// The directory of its kpt package.
    pub package: String,
    /// `[NAMESPACE/]NAME`
    pub name: SmolStr,
}

impl<'a> Source<'a> {
    pub(crate) fn item(&self) -> &'a Item {
        self.written.item
    }

    /// The Workload to expand.
    pub(crate) fn workload(&self) -> Resource<'_> {
        Resource { item: self.written.item, tree: self.revised.as_ref().unwrap_or(self.written.tree) }
    }

    /// Has the run write a changed copy of [`Self::workload`] back.
    pub(crate) fn revise(&mut self, root: Node) {
        self.revised = Some(self.workload().tree.with_root(root));
    }
}

/// An object that a Workload gives.
#[derive(Clone, Debug)]
pub(crate) struct Built {
    pub kind: Kind,
    /// The name by which runs pair it with its predecessor. A Job's has no hash.
    pub given_name: SmolStr,
    pub object: Object<'static>,
}

/// A Workload with its objects, in the form that its pipeline leaves them in.
pub(crate) struct Expansion<'a> {
    pub source: Source<'a>,
    /// Absent if the Workload has an error.
    pub objects: Option<Vec<Built>>,
}

/// Builds what a Workload would give with another content, as the run would. Nothing if that has an error.
pub(crate) type Trial<'t> = &'t dyn Fn(&Source<'_>, &Tree, &mut Vec<Finding>) -> Option<Vec<Built>>;
