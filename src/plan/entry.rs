//! A plan: what will happen to each generated object.

use smol_str::SmolStr;

use crate::finding::Finding;
use crate::package::{Built, Item, Owner, Predecessor, Source};
use crate::yaml::Place;

pub(crate) struct Plan<'a> {
    /// The Workloads in input order, and then the owners that are gone.
    pub owners: Vec<OwnerPlan<'a>>,
}

/// The objects of one Workload.
pub(crate) struct OwnerPlan<'a> {
    pub owner: &'a Owner,
    /// Absent if the Workload is gone.
    pub source: Option<&'a Source<'a>>,
    /// Whether the Workload gave its objects. If it has an error, the stored ones wait as they are.
    pub is_built: bool,
    /// The built objects in their order, and then the stored ones that have no successor.
    pub entries: Vec<Entry<'a>>,
    /// What a cluster that has the stored objects will make of the new ones.
    pub effects: Vec<Finding>,
}

pub(crate) struct Entry<'a> {
    pub old: Option<&'a Predecessor<'a>>,
    pub new: Option<&'a Built>,
    pub action: Action<'a>,
    /// Left empty where a good seal shows that the input caused them all, unless the run is a check.
    pub differences: Vec<Difference>,
    /// Whether a render would change the stored object's meaning. Only a check asks.
    pub is_stale: bool,
}

pub(crate) enum Action<'a> {
    /// The object gets a file of its own.
    Create(Seals),
    /// The object takes its Workload's place, with no marks, and a stored version goes.
    Print,
    /// The stored object keeps its bytes.
    Keep,
    /// The stored object is right, but the marks on it are not.
    Reseal(Seals),
    Rewrite(Seals),
    Prune(Pruning),
    /// The stored object is not asked for, and stays.
    Retain(Reason<'a>),
}

#[derive(Default)]
pub(crate) struct Seals {
    pub seal: SmolStr,
    /// What the closing entry must confirm.
    pub unconfirmed: Option<String>,
}

#[derive(Clone, Copy)]
pub(crate) struct Pruning {
    pub is_second_copy: bool,
    pub was_edited: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Reason<'a> {
    /// It is a claim, and may hold data.
    Claim,
    /// It may be the user's own, for the reason given. With a good seal and its twin gone, it would pass for a moved
    /// file in the next run, so it may have to lose its seal.
    UsersCopy { because: &'static str, loses_seal: bool },
    /// It is a second copy of this item.
    Duplicate(&'a Item),
    /// This item has its owner's kind and name, in another API group.
    MistypedOwner(&'a Item),
}

/// A field in which the stored object and the built one differ. It holds no value, which may be a secret.
pub(crate) struct Difference {
    /// `spec.ports[1].name`. Empty if the stored object can't be read.
    pub field: String,
    pub cause: Cause,
    /// Whether one side has a scalar, a list or a map where the other has another of those.
    pub changes_shape: bool,
    /// In the stored object.
    pub old_place: Place,
    /// In the Workload.
    pub new_place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// The Workload, its layers, its pipeline or its settings changed.
    Input,
    HandEdit,
    /// A package update merged two versions of the object otherwise than those of its Workload.
    Merge,
    /// A later mutator, which will do it again or is left to have its way.
    Mutator,
    /// A later mutator or a hand edit, in an object that must be rewritten.
    Unknown,
}

impl<'a> Entry<'a> {
    pub(super) fn new(old: Option<&'a Predecessor<'a>>, new: Option<&'a Built>, action: Action<'a>) -> Self {
        Self { old, new, action, differences: Vec::new(), is_stale: false }
    }

    pub(super) fn caused_by(&self, cause: Cause) -> impl Iterator<Item = &Difference> + Clone {
        self.differences.iter().filter(move |difference| difference.cause == cause)
    }
}

impl<'a> Plan<'a> {
    pub(crate) fn entries(&self) -> impl Iterator<Item = (&OwnerPlan<'a>, &Entry<'a>)> {
        self.owners.iter().flat_map(|owner| owner.entries.iter().map(move |entry| (owner, entry)))
    }
}
