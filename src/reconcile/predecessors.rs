//! The objects that earlier runs generated, by their owner.

use std::collections::HashMap;

use smol_str::SmolStr;

use super::packages::Packages;
use super::sources::Owner;
use crate::krm::{Generated, Item, ItemId};

#[derive(Clone, Copy)]
pub struct Predecessor<'a> {
    pub id: ItemId,
    pub item: &'a Item,
    pub generated: &'a Generated,
}

/// One owner's objects, by their kind and the name that they were given. Each list is in input order.
pub type Family<'a> = HashMap<(SmolStr, SmolStr), Vec<Predecessor<'a>>>;

/// Under kustomize nothing is paired or pruned, so those items are left out.
pub fn by_owner<'a>(items: &'a [Item], packages: &Packages<'_>) -> HashMap<Owner, Family<'a>> {
    let mut families: HashMap<Owner, Family<'a>> = HashMap::new();
    for (id, item) in items.iter().enumerate().filter(|(_, item)| !item.marks.from_kustomize) {
        let Some(generated) = item.generated() else { continue };
        let owner = Owner { package: packages.package_of(item), name: generated.ownership.owner.clone() };
        let name = generated.ownership.generated_name.as_ref().unwrap_or(&item.subject.name);
        let rivals = families.entry(owner).or_default().entry((item.subject.kind.clone(), name.clone())).or_default();
        rivals.push(Predecessor { id, item, generated });
    }
    families
}
