//! The objects that earlier runs generated, by their owner.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::contents::Package;
use super::item::{Item, ItemId, Ownership};
use super::source::{Built, Owner};

#[derive(Clone, Copy)]
pub(crate) struct Predecessor<'a> {
    pub id: ItemId,
    pub item: &'a Item,
    pub ownership: &'a Ownership,
}

/// One owner's objects, by their kind and the name that they were given. Each list is in input order.
pub(crate) type Family<'a> = HashMap<(SmolStr, SmolStr), Vec<Predecessor<'a>>>;

pub(crate) type Families<'a> = HashMap<Owner, Family<'a>>;

/// Under kustomize nothing is paired or pruned, so those items are left out.
pub(crate) fn families<'a>(package: &Package<'a>) -> Families<'a> {
    let mut families = Families::default();
    for (id, item) in package.items.iter().enumerate().filter(|(_, item)| !item.marks.from_kustomize) {
        let Some(ownership) = item.ownership() else { continue };
        let owner = Owner { package: package.layout.package_of(item), name: ownership.owner.clone() };
        let name = ownership.generated_name.as_ref().unwrap_or(&item.subject.name);
        let copies = families.entry(owner).or_default().entry((item.subject.kind.clone(), name.clone())).or_default();
        copies.push(Predecessor { id, item, ownership });
    }
    families
}

impl Built {
    /// Where its predecessors are in their [`Family`].
    pub(crate) fn family_key(&self) -> (SmolStr, SmolStr) {
        (SmolStr::new_static(self.kind.name()), self.given_name.clone())
    }
}
