//! Pairs each object with its predecessor, and decides what takes whose place.

use foldhash::HashSet;

use super::collisions::Makers;
use super::placement::{self, Files};
use super::pruning::Unwanted;
use crate::finding::wording::quoted;
use crate::finding::{Finding, Rule, rules};
use crate::package::{
    Built, Delivery, Expansion, Families, Family, Host, Identity, ItemId, Package, Predecessor, Source, annotation,
};
use crate::pipeline::Pipelines;
use crate::plan::{self, Condition};
use crate::settings::Settings;
use crate::yaml::{self, EntryStyle, Error, ListEdit, Node, Patch, Value};

rules! {
    DUPLICATE_GENERATED = "duplicate-generated", Guard,
        when "one generated object is in two files",
        cure "delete one";
}

/// What stays the same while a run reconciles.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a, 's> {
    pub package: &'a Package<'a>,
    pub pipelines: &'s Pipelines<'a>,
    pub settings: &'s Settings,
    pub host: Host,
    pub style: EntryStyle,
}

/// The changes to the items that bring them in line with the expansions.
pub(crate) fn run<'a>(
    scene: Scene<'a, '_>,
    expansions: Vec<Expansion<'a>>,
    mut families: Families<'a>,
    patches: &mut [Patch],
    findings: &mut Vec<Finding>,
) -> Result<ListEdit, Error> {
    let Scene { package, pipelines, settings, host, style } = scene;
    if host == Host::LegacyPlugin {
        families.clear();
    }
    let mut reconciler = Reconciler {
        package,
        pipelines,
        settings,
        style,
        files: Files::new(package),
        makers: Makers::default(),
        settled: HashSet::default(),
        edit: ListEdit::default(),
        patches,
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
    pipelines: &'f Pipelines<'a>,
    settings: &'f Settings,
    style: EntryStyle,
    files: Files,
    makers: Makers<'a>,
    /// Items that a generated object succeeds, or that go.
    settled: HashSet<ItemId>,
    edit: ListEdit,
    patches: &'f mut [Patch],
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
                plain.push(self.style.write_object(&built.object, &[])?);
                if let Some(predecessor) = predecessor {
                    self.edit.remove(predecessor.id);
                }
            }
            self.makers.add(identity, workload, &self.package.layout, self.findings);
        }
        for copies in family.into_values() {
            self.prune(&copies, &format!("{} no longer asks for it", workload.subject));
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
        let is_final = !self.pipelines.may_change_later(source, &built);
        placement::mark(source, &mut built);
        if is_final {
            plan::seal(&mut built.object);
        }
        let Some(predecessor) = predecessor else {
            if let Err(message) = self.files.place(source, &mut built, &self.package.layout) {
                self.findings.push(source.item().finding(Rule::INVALID_VALUE, &message));
            }
            self.edit.appended.push(self.style.write_object(&built.object, &[])?);
            return Ok(());
        };
        built.object.annotate_all(predecessor.ownership.placement.iter().cloned());
        // An object that is already right keeps its bytes, and so its comments.
        let old = self.package.object(predecessor.item);
        let is_right = old.is_some_and(|old| {
            old.means(&built.object)
                || (plan::is_unchanged(&built.object, &old) && self.reseal(predecessor, Some(&built.object)))
        });
        if !is_right {
            self.edit
                .replaced
                .insert(predecessor.id, vec![self.style.write_object(&built.object, annotation::QUOTED_BY_KPT)?]);
        }
        Ok(())
    }

    /// Gives a stored object its successor's seal or none, and leaves its other bytes. Returns whether that was possible,
    /// and was all that it lacked.
    fn reseal(&mut self, Predecessor { item, .. }: Predecessor<'a>, successor: Option<&Node>) -> bool {
        const ANNOTATIONS: &[&str] = &["metadata", "annotations"];
        let Some(stored) = self.package.resource(item) else { return false };
        let mut root = stored.tree.root.clone();
        let Some(Node { value: Value::Map(annotations), .. }) = root.at_mut(ANNOTATIONS) else { return false };
        let position = |key| annotations.iter().position(|(name, _)| name == key);
        let after_marks =
            [annotation::GENERATED_NAME, annotation::EXTERNAL_OWNER].map(position).into_iter().max().flatten();
        let index = position(annotation::SEAL).or(after_marks.map(|index| index + 1)).unwrap_or_default();
        annotations.retain(|(key, _)| key != annotation::SEAL);
        if let Some(seal) = successor.and_then(|successor| successor.at(ANNOTATIONS)?.get(annotation::SEAL)) {
            annotations.insert(index, (annotation::SEAL.into(), seal.clone()));
        }
        if successor.is_none_or(|successor| root.means(successor))
            && let Ok(edit) = yaml::edit(self.package.text(item), stored.tree, &root)
            && let Some(patch) = self.patches.get_mut(item.subject.source as usize)
        {
            patch.extend(edit);
            return true;
        }
        false
    }

    /// The first predecessor. `kpt pkg update` can leave a second one in the same file.
    fn choose(&mut self, copies: &[Predecessor<'a>]) -> Option<Predecessor<'a>> {
        let (first, others) = copies.split_first()?;
        let layout = &self.package.layout;
        for other in others {
            if layout.file_of(other.item) == layout.file_of(first.item) && !is_users_copy(other, first) {
                self.edit.remove(other.id);
                self.findings.push(if Condition::of(other.item, self.package, self.pipelines) == Condition::Edited {
                    let message = "this second copy in the same file was edited, and rendering removes it; make the edit in its Workload";
                    other.item.finding(Rule::EDIT_UNDONE, message)
                } else {
                    other.item.finding(Rule::PRUNED, "removed, since it is a second copy in the same file")
                });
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

    fn prune(&mut self, copies: &[Predecessor<'a>], reason: &str) {
        for &predecessor in copies {
            let condition = Condition::of(predecessor.item, self.package, self.pipelines);
            let unwanted = Unwanted { predecessor, condition, has_twin: copies.len() > 1, reason };
            if unwanted.prune(self.settings.edits, &self.package.layout, self.findings) {
                self.settled.insert(predecessor.id);
                self.edit.remove(predecessor.id);
                continue;
            }
            self.settled.remove(&predecessor.id);
            // With a good seal and its twin gone, a user's copy would pass for a moved file in the next run.
            if unwanted.has_twin && condition == Condition::Intact {
                self.reseal(predecessor, None);
            }
        }
    }

    /// `families` have no Workload in this run.
    fn prune_orphans(&mut self, families: Families<'a>, host: Host) {
        let layout = &self.package.layout;
        for (owner, family) in families {
            let is_left_alone = host.is_function() && layout.earlier_pipelines(&owner.package).next().is_some();
            if layout.is_visible(&owner.package) && !is_left_alone {
                for mut copies in family.into_values() {
                    copies.retain(|orphan| !orphan.ownership.external);
                    self.prune(&copies, &format!("its Workload {} is gone", quoted(&owner.name)));
                }
            }
        }
    }
}

/// A copy under another name is somebody's work, unless an update brought it from where no function renamed it.
fn is_users_copy(copy: &Predecessor<'_>, first: &Predecessor<'_>) -> bool {
    let name = &copy.item.subject.name;
    let [origin, firsts_origin] =
        [copy, first].map(|it| it.ownership.placement.iter().find(|(key, _)| key == annotation::UPSTREAM_IDENTIFIER));
    *name != first.item.subject.name
        && copy.ownership.generated_name.as_ref() != Some(name)
        && (origin.is_none() || origin == firsts_origin)
}
