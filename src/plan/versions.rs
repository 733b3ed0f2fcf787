//! An object as it is built now, beside the version that the package stores.

use std::cell::OnceCell;

use super::seal::{Part, Parts, Seal, meaning};
use crate::kube::compare::Normal;
use crate::package::{Built, Resource, Source};
use crate::pipeline::Pipelines;

pub(crate) struct Versions<'a> {
    pub built: &'a Built,
    pub stored: Resource<'a>,
    /// The meaning of `stored`.
    pub old: Normal,
    /// Of the object as it was built last time.
    pub(super) seal: Option<Seal>,
    /// Of the object as the pipeline left it, if a closing entry has recorded that.
    pub(super) final_seal: Option<Seal>,
    /// Where the stored object has changed since it was last sealed.
    pub(super) broken: Parts,
    /// What the functions before this one make of `built`, if there are any.
    arrived: Option<Normal>,
    /// Most stored objects have a good seal, and then nobody asks for these.
    new: OnceCell<Normal>,
    outdated: OnceCell<Parts>,
}

impl<'a> Versions<'a> {
    pub(super) fn read(built: &'a Built, stored: Resource<'a>, source: &Source<'_>, pipelines: &Pipelines<'_>) -> Self {
        let old = meaning(&stored.tree.root);
        let seal = Seal::on(&stored.tree.root);
        let final_seal = seal.as_ref().and_then(|_| Seal::final_on(&stored.tree.root));
        let broken = final_seal.as_ref().or(seal.as_ref()).map(|seal| seal.mismatches(&old)).unwrap_or_default();
        let arrived = pipelines.after_earlier(source, built).map(|arrived| meaning(&arrived.object));
        Self { built, stored, old, seal, final_seal, broken, arrived, new: OnceCell::new(), outdated: OnceCell::new() }
    }

    /// The meaning of `built`.
    pub(crate) fn latest(&self) -> &Normal {
        self.new.get_or_init(|| meaning(&self.built.object))
    }

    /// What `old` would be if nothing had changed: the functions before this one have had the stored object.
    pub(crate) fn expected(&self) -> &Normal {
        self.arrived.as_ref().unwrap_or_else(|| self.latest())
    }

    /// Where the object is now built otherwise than it was sealed.
    pub(super) fn outdated(&self) -> Parts {
        *self.outdated.get_or_init(|| self.seal.as_ref().map(|seal| seal.mismatches(self.latest())).unwrap_or_default())
    }

    /// Whether the Workload, or something else that the object is built from, has changed since it was sealed.
    pub(crate) fn has_new_inputs(&self) -> bool {
        !self.outdated().is_empty()
    }

    /// Whether a closing entry has recorded that later mutators changed the object.
    pub(crate) fn was_mutated(&self) -> bool {
        self.final_seal.is_some() && self.final_seal != self.seal
    }

    /// Whether a cluster that has the last output would get a new version of one of its objects.
    pub(super) fn is_an_update(&self) -> bool {
        // A `set-namespace` before this function has already moved the predecessor of what is a new object.
        let has_moved = || self.broken.has(Part::Namespace) && self.outdated().has(Part::Namespace);
        self.broken.is_empty() || (self.has_new_inputs() && !has_moved())
    }
}

/// What the object will mean when the next run gets it.
pub(crate) fn on_arrival(built: &Built, source: &Source<'_>, pipelines: &Pipelines<'_>) -> Normal {
    meaning(&pipelines.after_earlier(source, built).as_ref().unwrap_or(built).object)
}
