//! An object as it is built now, beside the version that the package stores.

use std::cell::OnceCell;

use super::seal::{Part, Seal, meaning};
use crate::kube::compare::Normal;
use crate::package::{Built, Resource, Source, annotation};
use crate::pipeline::Pipelines;
use crate::yaml::Node;

pub(super) struct Versions<'a> {
    pub built: &'a Built,
    pub stored: Resource<'a>,
    /// The meaning of `stored`.
    pub old: Normal,
    /// The seal that `stored` carries, and the one that would fit it.
    seals: Option<(Seal, Seal)>,
    /// What the functions before this one make of `built`, if there are any.
    arrived: Option<Normal>,
    /// Most stored objects have a good seal, and then nobody asks for these.
    new: OnceCell<Normal>,
    new_seal: OnceCell<Seal>,
}

impl<'a> Versions<'a> {
    pub(super) fn read(built: &'a Built, stored: Resource<'a>, source: &Source<'_>, pipelines: &Pipelines<'_>) -> Self {
        let old = meaning(&stored.tree.root);
        let seals = Seal::on(&stored.tree.root).map(|carried| (carried, Seal::of(&old)));
        let arrived = pipelines.after_earlier(source, built).map(|arrived| meaning(&arrived.object));
        Self { built, stored, old, seals, arrived, new: OnceCell::new(), new_seal: OnceCell::new() }
    }

    /// The meaning of `built`.
    pub(super) fn latest(&self) -> &Normal {
        self.new.get_or_init(|| meaning(&self.built.object))
    }

    /// What `old` would be if nothing had changed: the functions before this one have had the stored object.
    pub(super) fn expected(&self) -> &Normal {
        self.arrived.as_ref().unwrap_or_else(|| self.latest())
    }

    /// Whether the stored object has changed there since it was sealed.
    pub(super) fn is_broken(&self, part: Part) -> bool {
        self.seals.as_ref().is_some_and(|(carried, fitting)| !carried.agrees(fitting, part))
    }

    pub(super) fn misses_its_seal(&self) -> bool {
        Part::ALL.into_iter().any(|part| self.is_broken(part))
    }

    /// Whether the object is now built otherwise there than it was sealed.
    pub(super) fn is_outdated(&self, part: Part) -> bool {
        let new_seal = || self.new_seal.get_or_init(|| Seal::of(self.latest()));
        self.seals.as_ref().is_some_and(|(carried, _)| !carried.agrees(new_seal(), part))
    }

    /// Whether the Workload, or something else that the object is built from, has changed since it was sealed.
    pub(super) fn has_new_inputs(&self) -> bool {
        Part::ALL.into_iter().any(|part| self.is_outdated(part))
    }

    /// Whether a cluster that has the last output would get a new version of one of its objects.
    pub(super) fn is_an_update(&self) -> bool {
        // A `set-namespace` before this function has already moved the predecessor of what is a new object.
        let has_moved = || self.is_broken(Part::Namespace) && self.is_outdated(Part::Namespace);
        !self.misses_its_seal() || (self.has_new_inputs() && !has_moved())
    }
}

/// What the object will mean when the next run gets it.
pub(super) fn on_arrival(built: &Built, source: &Source<'_>, pipelines: &Pipelines<'_>) -> Normal {
    meaning(&pipelines.after_earlier(source, built).as_ref().unwrap_or(built).object)
}

/// Whether the stored object says just what was built. It copies and hashes nothing, since most renders end here.
pub(crate) fn is_unchanged(built: &Node, stored: &Node) -> bool {
    fn own_annotations(metadata: &Node) -> impl Iterator<Item = &(smol_str::SmolStr, Node)> {
        metadata.get("annotations").into_iter().flat_map(Node::entries).filter(|(key, _)| !annotation::is_reserved(key))
    }
    // Both maps have only a few keys if they have equally many.
    let agree_but_for = |built: &Node, stored: &Node, skipped: &str| {
        let count = |map: &Node| map.entries().iter().filter(|(key, _)| key != skipped).count();
        let mut fields = built.entries().iter().filter(|(key, _)| key != skipped);
        count(built) == count(stored) && fields.all(|(key, value)| stored.get(key).is_some_and(|old| old.means(value)))
    };
    let Some((new, old)) = built.get("metadata").zip(stored.get("metadata")) else { return false };
    agree_but_for(built, stored, "metadata")
        && agree_but_for(new, old, "annotations")
        && own_annotations(new).count() == own_annotations(old).count()
        && own_annotations(new).zip(own_annotations(old)).all(|(new, old)| new.0 == old.0 && new.1.means(&old.1))
}
