//! A Workload that a run expands, and the objects that it gives.

use smol_str::SmolStr;

use super::item::{Item, ItemId, Owner, Resource};
use super::layout::directory;
use super::names::GENERATED_FOLDER;
use super::object::Object;
use crate::finding::Finding;
use crate::kube::Kind;
use crate::yaml::limits::Allowance;
use crate::yaml::{Node, Place, Tree};

pub(crate) struct Source<'a> {
    /// The Workload as it came.
    pub written: Resource<'a>,
    /// The Workload as this run leaves it, if that differs.
    pub revised: Option<Tree>,
    /// The Workload with its layers, if it has any.
    pub merged: Option<Tree>,
    /// Whether a package update may have merged its stored objects since they were rendered.
    pub follows_update: bool,
    /// Whether `edits: keep` has moved its hand edits, or has said why it can't.
    pub tried_to_keep: bool,
    /// What it gave before hand edits moved into it, which is what a cluster has.
    pub before_edits: Option<Vec<Built>>,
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

impl<'a> Source<'a> {
    pub(crate) fn new(written: Resource<'a>, id: Option<ItemId>, delivery: Delivery, owner: Owner) -> Self {
        let (revised, merged, before_edits) = (None, None, None);
        Self {
            written,
            revised,
            merged,
            follows_update: false,
            tried_to_keep: false,
            before_edits,
            id,
            delivery,
            owner,
        }
    }

    pub(crate) fn item(&self) -> &'a Item {
        self.written.item
    }

    /// The Workload without its layers.
    pub(crate) fn own_tree(&self) -> &Tree {
        self.revised.as_ref().unwrap_or(self.written.tree)
    }

    /// The Workload to expand.
    pub(crate) fn workload(&self) -> Resource<'_> {
        Resource { item: self.written.item, tree: self.merged.as_ref().unwrap_or_else(|| self.own_tree()) }
    }

    /// Has the run write a changed copy of [`Self::own_tree`] back.
    pub(crate) fn revise(&mut self, root: Node) {
        self.revised = Some(self.own_tree().with_root(root));
    }

    pub(crate) fn name_place(&self) -> Place {
        let root = &self.workload().tree.root;
        root.at(&["metadata", "name"]).unwrap_or(root).place
    }

    /// The path annotation of an object that has no predecessor.
    pub(crate) fn file_for(&self, built: &Built) -> SmolStr {
        let workload = &self.item().subject;
        // The names of roles and bindings may hold what no file name can.
        let is_portable = |c: char| c.is_ascii_alphanumeric() || "-._".contains(c);
        let home = if self.id.is_some() { directory(&workload.path) } else { "" };
        let mut path = String::with_capacity(128);
        for folder in [home, GENERATED_FOLDER, &workload.namespace] {
            if !matches!(folder, "" | ".") {
                path.extend([folder, "/"]);
            }
        }
        path.extend(built.kind.name().chars().map(|c| c.to_ascii_lowercase()).chain(['_']));
        path.extend(built.given_name.chars().map(|c| if is_portable(c) { c } else { '_' }));
        (path + ".yaml").into()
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

impl Built {
    /// What pairs it with its predecessor.
    pub(crate) fn key(&self) -> (&str, &str) {
        (self.kind.name(), &self.given_name)
    }
}

/// The result of expanding one Workload.
pub(crate) struct Expanded {
    /// Absent if a rule that can't be turned off was broken.
    pub objects: Option<Vec<Built>>,
    pub findings: Vec<Finding>,
    /// What it wrote more than once. Absent if its allowance was too small for that.
    pub repeated: Option<Allowance>,
}

/// A Workload with its objects, in the form that its pipeline leaves them in.
pub(crate) struct Expansion<'a> {
    pub source: Source<'a>,
    /// Absent if the Workload has an error.
    pub objects: Option<Vec<Built>>,
}

/// Builds what a Workload would give with another content. The objects' places are those of that content or of a layer.
pub(crate) type Trial<'t> = &'t (dyn Fn(&Source<'_>, &Tree) -> Expanded + Sync);
