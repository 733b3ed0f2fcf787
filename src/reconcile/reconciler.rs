//! Pairs each object with its predecessor, and decides what takes whose place.

use foldhash::HashSet;

use super::collisions::Makers;
use super::placement::{self, Files};
use super::pruning::prune;
use crate::finding::wording::quoted;
use crate::finding::{Finding, Rule};
use crate::krm::{
    Built, Delivery, Expansion, Families, Family, Host, Identity, ItemId, Package, Predecessor, Source, annotation,
};
use crate::settings::Settings;
use crate::yaml::{EntryStyle, Error, ListEdit, QuotedAt};

/// The changes to the items that bring them in line with the expansions.
pub fn run<'a>(
    package: &'a Package<'a>,
    expansions: Vec<Expansion<'a>>,
    mut families: Families<'a>,
    host: Host,
    settings: &Settings,
    style: EntryStyle,
    findings: &mut Vec<Finding>,
) -> Result<ListEdit, Error> {
    if host == Host::LegacyPlugin {
        families.clear();
    }
    let mut reconciler = Reconciler {
        package,
        style,
        files: Files::new(package),
        makers: Makers::default(),
        settled: HashSet::default(),
        edit: ListEdit::default(),
        findings,
    };
    for Expansion { source, objects } in expansions {
        let family = if source.delivery == Delivery::Kustomized { None } else { families.remove(&source.owner) };
        let family = family.unwrap_or_default();
        // Also for a Workload with errors, whose objects must not be taken for orphans or for the user's.
        reconciler.settled.extend(family.values().flatten().map(|predecessor| predecessor.id));
        if let Some(objects) = objects {
            reconciler.place(&source, objects, family)?;
        }
    }
    if settings.prune && !package.items.iter().any(|item| item.marks.selected) {
        reconciler.prune_orphans(families, host);
    }

    let Reconciler { makers, settled, edit, findings, .. } = reconciler;
    let others = package.items.iter().enumerate().filter(|(id, _)| !settled.contains(id));
    makers.check(others.flat_map(|(_, item)| item.with_listed()), &package.layout, findings);
    Ok(edit)
}

struct Reconciler<'a, 'f> {
    package: &'a Package<'a>,
    style: EntryStyle,
    files: Files,
    makers: Makers<'a>,
    /// Items that a generated object succeeds, or that go.
    settled: HashSet<ItemId>,
    edit: ListEdit,
    findings: &'f mut Vec<Finding>,
}

impl<'a> Reconciler<'a, '_> {
    fn place(&mut self, source: &Source<'a>, objects: Vec<Built>, mut family: Family<'a>) -> Result<(), Error> {
        let workload = source.item();
        let first_sibling = family.values().flatten().min_by_key(|predecessor| predecessor.id).copied();
        let mut plain = Vec::new();
        for built in objects {
            let predecessor = self.choose(&family.remove(&built.family_key()).unwrap_or_default());
            let identity = built.object.identity();
            if source.delivery == Delivery::InPlace {
                // Later functions will do to the object what they did to its predecessor, or to its siblings.
                let later = match (predecessor, first_sibling) {
                    (Some(predecessor), _) => Some(Identity::of(&predecessor.item.subject)),
                    (None, Some(sibling)) => {
                        Some(Identity { namespace: sibling.item.subject.namespace.clone(), ..identity.clone() })
                    }
                    (None, None) => None,
                };
                if let Some(later) = later.filter(|later| *later != identity) {
                    self.makers.expect_later(later, workload);
                }
                // A `set-namespace` after us has yet to move the user's own objects.
                if identity.namespace != workload.subject.namespace && built.kind.is_namespaced() {
                    let own = Identity { namespace: workload.subject.namespace.clone(), ..identity.clone() };
                    self.makers.expect_later(own, workload);
                }
                self.keep_in_package(source, built, predecessor)?;
            } else {
                plain.push(self.style.write(&*built.object)?);
                if let Some(predecessor) = predecessor {
                    self.edit.remove(predecessor.id);
                }
            }
            self.makers.add(identity, workload, &self.package.layout, self.findings);
        }
        for unwanted in family.into_values().flatten() {
            self.prune(unwanted, &format!("{} no longer asks for it", workload.subject));
        }
        match source.id {
            Some(id) if source.delivery != Delivery::InPlace => drop(self.edit.replaced.insert(id, plain)),
            _ => self.edit.appended.extend(plain),
        }
        Ok(())
    }

    /// Puts an object where its predecessor was, or into a new file.
    fn keep_in_package(
        &mut self,
        source: &Source<'a>,
        mut built: Built,
        predecessor: Option<Predecessor<'a>>,
    ) -> Result<(), Error> {
        placement::mark(source, &mut built);
        let Some(predecessor) = predecessor else {
            if let Err(message) = self.files.place(source, &mut built, &self.package.layout) {
                self.findings.push(source.item().finding(Rule::INVALID_VALUE, &message));
            }
            self.edit.appended.push(self.style.write(&*built.object)?);
            return Ok(());
        };
        for (key, value) in &predecessor.ownership.placement {
            built.object.annotate(key, value.clone());
        }
        // An object that is already right keeps its bytes, and so its comments.
        if !self.package.object(predecessor.item).is_some_and(|old| old.means(&built.object)) {
            let spelt = QuotedAt(&built.object, &["metadata", "annotations", annotation::UPSTREAM_IDENTIFIER]);
            self.edit.replaced.insert(predecessor.id, vec![self.style.write(&spelt)?]);
        }
        Ok(())
    }

    /// The first predecessor. `kpt pkg update` can leave a second one in the same file.
    fn choose(&mut self, copies: &[Predecessor<'a>]) -> Option<Predecessor<'a>> {
        let (first, others) = copies.split_first()?;
        let layout = &self.package.layout;
        for other in others {
            // A copy under another name is somebody's work.
            if layout.file_of(other.item) == layout.file_of(first.item)
                && other.item.subject.name == first.item.subject.name
            {
                self.edit.remove(other.id);
                self.findings
                    .push(other.item.finding(Rule::PRUNED, "removed, since it is a second copy in the same file"));
            } else {
                let message = format!(
                    "this is a second copy of the generated {}; delete one, or delete this one's `fn.kpt.dev/` annotations to make it your own",
                    layout.located(first.item)
                );
                self.findings.push(other.item.finding(Rule::DUPLICATE_GENERATED, &message));
            }
        }
        Some(*first)
    }

    fn prune(&mut self, predecessor: Predecessor<'_>, reason: &str) {
        if prune(predecessor.item, reason, &self.package.layout, self.findings) {
            self.settled.insert(predecessor.id);
            self.edit.remove(predecessor.id);
        } else {
            self.settled.remove(&predecessor.id);
        }
    }

    /// `families` have no Workload in this run.
    fn prune_orphans(&mut self, families: Families<'a>, host: Host) {
        let layout = &self.package.layout;
        for (owner, family) in families {
            let is_left_alone = host.is_function() && layout.earlier_pipelines(&owner.package).next().is_some();
            if layout.is_visible(&owner.package) && !is_left_alone {
                for orphan in family.into_values().flatten().filter(|orphan| !orphan.ownership.external) {
                    self.prune(orphan, &format!("its Workload {} is gone", quoted(&owner.name)));
                }
            }
        }
    }
}
