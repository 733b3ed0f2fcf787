//! Ownership, placement, collisions and pruning. This is the only module that adds or drops items.

mod identities;
mod packages;
mod placement;
mod predecessors;
mod setup;
mod sources;

use std::collections::{HashMap, HashSet};

pub use sources::{Delivery, Source};

use crate::finding::Finding;
use crate::finding::Rule;
use crate::finding::wording::quoted;
use crate::krm::{Item, ItemId, annotation};
use crate::settings::{Mode, Settings};
use crate::workload::objects::Object;
use crate::yaml::{EntryStyle, Error, ListEdit, QuotedAt};
use identities::Identities;
use packages::Packages;
use placement::Files;
use predecessors::{Family, Predecessor};
use sources::Owner;

/// How the run was started.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Host {
    Function,
    LegacyPlugin,
    /// `render` or `check`. Only the latter asks what kpt would make of the packages.
    Files {
        check_packages: bool,
    },
}

pub struct Reconciler<'a> {
    items: &'a [Item],
    settings: &'a Settings,
    host: Host,
    style: EntryStyle,
    packages: Packages<'a>,
    files: Files,
    /// What is left in here at the end has no Workload in this run.
    families: HashMap<Owner, Family<'a>>,
    identities: Identities<'a>,
    /// Items that a generated object succeeds, or that go.
    settled: HashSet<ItemId>,
    edit: ListEdit,
}

impl<'a> Reconciler<'a> {
    pub fn new(items: &'a [Item], settings: &'a Settings, host: Host, style: EntryStyle) -> Self {
        let packages = Packages::new(items);
        Self {
            items,
            settings,
            host,
            style,
            files: Files::new(items, &packages),
            families: if host == Host::LegacyPlugin {
                HashMap::new()
            } else {
                predecessors::by_owner(items, &packages)
            },
            packages,
            identities: Identities::default(),
            settled: HashSet::new(),
            edit: ListEdit::default(),
        }
    }

    /// The Workloads to expand. Each must then go to [`Self::place`] or [`Self::give_up`].
    pub fn sources(&self, config: Option<&'a Item>, findings: &mut Vec<Finding>) -> Vec<Source<'a>> {
        let sources = sources::find(self.items, config, &self.packages, self.host, findings);
        let check_packages = self.host == Host::Files { check_packages: true };
        let is_kpts = |source: &&Source<'_>| {
            source.delivery == Delivery::InPlace || (check_packages && self.packages.is_visible(&source.owner.package))
        };
        let in_place: Vec<_> = sources.iter().filter(is_kpts).collect();
        let running =
            in_place.iter().map(|source| if check_packages { source.owner.package.as_str() } else { "" }).collect();
        setup::check(&in_place, &running, self.items, &self.packages, findings);
        if self.settings.mode == Mode::Expand && self.selector_is_active() {
            let message = "a selector may hide this Workload's earlier output, which would then be written again; remove `selectors`, `exclude` and `--match-*` from this function";
            findings.extend(in_place.iter().map(|source| source.workload.item.finding(Rule::SELECTOR_ACTIVE, message)));
        }
        sources
    }

    fn selector_is_active(&self) -> bool {
        self.items.iter().any(|item| item.marks.selected)
    }

    fn take_family(&mut self, source: &Source<'_>) -> Family<'a> {
        let family = (source.delivery != Delivery::Kustomized)
            .then(|| self.families.remove(&source.owner))
            .flatten()
            .unwrap_or_default();
        self.settled.extend(family.values().flatten().map(|predecessor| predecessor.id));
        family
    }

    /// For a Workload with errors. Its objects must not be taken for orphans or for rivals.
    pub fn give_up(&mut self, source: &Source<'_>) {
        self.take_family(source);
    }

    pub fn place<'p>(
        &mut self,
        source: &Source<'a>,
        objects: impl Iterator<Item = Object<'p>>,
        findings: &mut Vec<Finding>,
    ) -> Result<(), Error> {
        let workload = source.workload.item;
        let mut family = self.take_family(source);
        let eldest = family.values().flatten().min_by_key(|predecessor| predecessor.id).copied();
        let mut plain = Vec::new();
        for object in objects {
            let rivals = family.remove(&(object.types.kind.as_str().into(), object.name.clone())).unwrap_or_default();
            let predecessor = self.choose(&rivals, findings);
            self.identities.add(&object, workload, &self.packages, findings);
            if source.delivery == Delivery::InPlace {
                // Later functions will do to the object what they did to its predecessor, or to its siblings.
                if let Some(relative) = predecessor.or(eldest) {
                    let name = predecessor.map_or(object.name, |predecessor| &predecessor.item.subject.name);
                    self.identities.expect_as(&object, &relative.item.subject.namespace, name);
                }
                self.keep_in_package(source, object, predecessor, findings)?;
            } else {
                plain.push(self.style.write(&object.into_value(&workload.subject.namespace, &[]))?);
                if let Some(predecessor) = predecessor {
                    self.edit.remove(predecessor.id);
                }
            }
        }
        for unwanted in family.into_values().flatten() {
            self.prune(unwanted, &format!("{} no longer asks for it", workload.subject), findings);
        }
        match source.id.filter(|_| source.delivery != Delivery::InPlace) {
            Some(id) => drop(self.edit.replaced.insert(id, plain)),
            None => self.edit.appended.extend(plain),
        }
        Ok(())
    }

    /// Puts an object where its predecessor was, or into a new file.
    fn keep_in_package(
        &mut self,
        source: &Source<'a>,
        object: Object<'_>,
        predecessor: Option<Predecessor<'a>>,
        findings: &mut Vec<Finding>,
    ) -> Result<(), Error> {
        let workload = source.workload.item;
        let mut annotations = placement::ownership(source, &object);
        match predecessor {
            Some(predecessor) => annotations.extend_from_slice(&predecessor.generated.ownership.placement),
            None => match self.files.place(source, &object, &self.packages) {
                Ok(place) => annotations.extend(place),
                Err(message) => findings.push(workload.finding(Rule::INVALID_VALUE, &message)),
            },
        }
        let value = object.into_value(&workload.subject.namespace, &annotations);
        match predecessor {
            None => self.edit.appended.push(self.style.write(&value)?),
            // An object that is already right keeps its bytes, and so its comments.
            Some(predecessor) if predecessor.generated.content.means(&value) => {}
            Some(predecessor) => {
                let spelt = QuotedAt(&value, &["metadata", "annotations", annotation::UPSTREAM_IDENTIFIER]);
                self.edit.replaced.insert(predecessor.id, vec![self.style.write(&spelt)?]);
            }
        }
        Ok(())
    }

    /// The first predecessor. `kpt pkg update` can leave a second one in the same file.
    fn choose(&mut self, rivals: &[Predecessor<'a>], findings: &mut Vec<Finding>) -> Option<Predecessor<'a>> {
        let (first, others) = rivals.split_first()?;
        for other in others {
            if self.packages.file_of(other.item) == self.packages.file_of(first.item) {
                self.prune(*other, "it is a second copy in the same file", findings);
            } else {
                let message = format!(
                    "this is a second copy of the generated {}; delete one, or delete this one's `fn.kpt.dev/` annotations to make it your own",
                    self.packages.located(first.item)
                );
                findings.push(other.item.finding(Rule::DUPLICATE_GENERATED, &message));
            }
        }
        Some(*first)
    }

    fn prune(&mut self, predecessor: Predecessor<'_>, reason: &str, findings: &mut Vec<Finding>) {
        self.settled.insert(predecessor.id);
        self.edit.remove(predecessor.id);
        findings.push(predecessor.item.finding(Rule::PRUNED, &format!("removed, since {reason}")));
    }

    /// Prunes the orphans, looks for collisions, and gives the changes to the items.
    pub fn finish(mut self, findings: &mut Vec<Finding>) -> ListEdit {
        let may_prune = self.settings.prune && !self.selector_is_active();
        for (owner, family) in std::mem::take(&mut self.families) {
            let is_left_alone =
                self.host == Host::Function && self.packages.earlier_pipelines(&owner.package).next().is_some();
            if may_prune && self.packages.is_visible(&owner.package) && !is_left_alone {
                for orphan in family.into_values().flatten().filter(|orphan| !orphan.generated.ownership.external) {
                    self.prune(orphan, &format!("its Workload {} is gone", quoted(&owner.name)), findings);
                }
            }
        }
        let others = self.items.iter().enumerate().filter(|(id, _)| !self.settled.contains(id));
        self.identities.check(others.map(|(_, item)| item), &self.packages, findings);
        self.edit
    }
}
