//! The objects that earlier runs generated, by their owner.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::contents::Package;
use super::item::{Item, ItemId, Owner, Ownership};

pub(crate) struct Predecessor<'a> {
    pub id: ItemId,
    pub item: &'a Item,
    pub ownership: &'a Ownership,
    given_name: SmolStr,
}

impl Predecessor<'_> {
    /// Its kind and the name that it was given, which pair it with [`super::Built::key`].
    pub(crate) fn key(&self) -> (&str, &str) {
        (&self.item.subject.kind, &self.given_name)
    }
}

/// Each owner's objects are in input order.
#[derive(Default)]
pub(crate) struct Stored<'a>(HashMap<Owner, Vec<Predecessor<'a>>>);

impl<'a> Stored<'a> {
    /// `renamed` gives the present owner and given name of an object whose Workload an earlier mutator has renamed.
    /// Under kustomize nothing is paired or pruned, so those items are left out.
    pub(crate) fn read(package: &Package<'a>, renamed: impl Fn(&Owner, &str) -> Option<(SmolStr, SmolStr)>) -> Self {
        let mut stored = Self::default();
        for (id, item) in package.items.iter().enumerate().filter(|(_, item)| !item.marks.from_kustomize) {
            let Some(ownership) = item.ownership() else { continue };
            let mut owner = Owner { package: package.layout.package_of(item), name: ownership.owner.clone() };
            let mut given_name = ownership.generated_name.as_ref().unwrap_or(&item.subject.name).clone();
            if let Some(names) = renamed(&owner, &given_name) {
                (owner.name, given_name) = names;
            }
            stored.0.entry(owner).or_default().push(Predecessor { id, item, ownership, given_name });
        }
        stored
    }

    pub(crate) fn of(&self, owner: &Owner) -> &[Predecessor<'a>] {
        self.0.get(owner).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn owners(&self) -> impl Iterator<Item = &Owner> {
        self.0.keys()
    }
}
