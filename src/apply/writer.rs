//! Turns the entries of a plan into text.

use smol_str::SmolStr;

use super::collisions;
use super::placement::Files;
use crate::finding::{Finding, Rule};
use crate::package::{Built, Delivery, Item, ItemId, Package, Source, annotation};
use crate::plan::{self, Action, Entry, Plan, Reason, Seals};
use crate::threads;
use crate::yaml::{self, EntryStyle, Error, ListEdit, Node, Patch, Value};

const OBJECTS_WORTH_THREADS: usize = 128;

pub(crate) struct Writer<'a, 'w> {
    pub package: &'a Package<'a>,
    pub style: EntryStyle,
    /// False if the run only asks what would be replaced.
    pub writes_text: bool,
    pub patches: &'w mut [Patch],
    pub findings: &'w mut Vec<Finding>,
}

/// The new form of one object.
enum Written {
    Item(String),
    /// Bytes inside the stored item.
    InPlace(Patch),
    Nothing,
}

struct Task<'p, 'a> {
    source: Option<&'a Source<'a>>,
    entry: &'p Entry<'a>,
    /// The annotations that give a new object its file.
    file: Vec<(SmolStr, SmolStr)>,
}

impl<'a> Writer<'a, '_> {
    /// The changes to the items that bring them in line with the plan.
    pub(crate) fn apply(mut self, plan: &Plan<'a>) -> Result<ListEdit, Error> {
        collisions::check(plan, self.package, self.findings);
        let tasks = self.tasks(plan);
        let (package, style, writes_text) = (self.package, self.style, self.writes_text);
        let written = threads::map(&tasks, OBJECTS_WORTH_THREADS, |task| match task.entry.action {
            Action::Rewrite(_) if !writes_text => Ok(Written::Item(String::new())),
            _ if !writes_text => Ok(Written::Nothing),
            _ => write(task, package, style),
        });

        let mut edit = ListEdit::default();
        let printed = plan.owners.iter().filter(|owner| owner.is_built).filter_map(|owner| owner.source);
        printed
            .filter(|source| source.delivery != Delivery::InPlace)
            .filter_map(|it| it.id)
            .for_each(|id| edit.remove(id));
        for (Task { source, entry, .. }, written) in tasks.iter().zip(written) {
            if let (Some(old), Action::Print | Action::Prune(_)) = (entry.old, &entry.action) {
                edit.remove(old.id);
            }
            match (written?, &entry.action, entry.old) {
                (Written::Item(text), Action::Print, _) if let Some(id) = source.and_then(|source| source.id) => {
                    edit.replaced.entry(id).or_default().push(text);
                }
                (Written::Item(text), Action::Print | Action::Create(_), _) => edit.appended.push(text),
                (written, _, Some(old)) => self.replace(old.id, old.item, written, &mut edit),
                _ => {}
            }
        }
        Ok(edit)
    }

    fn tasks<'p>(&mut self, plan: &'p Plan<'a>) -> Vec<Task<'p, 'a>> {
        let mut files = None;
        let mut tasks = Vec::new();
        for (owner, entry) in plan.entries().filter(|(_, entry)| !matches!(entry.action, Action::Keep)) {
            let mut file = Vec::new();
            if let (Action::Create(_), Some(source), Some(built)) = (&entry.action, owner.source, entry.new) {
                match files.get_or_insert_with(|| Files::new(self.package)).place(source, built, &self.package.layout) {
                    Ok(annotations) => file = annotations,
                    Err(message) => self.findings.push(source.item().finding(Rule::INVALID_VALUE, &message)),
                }
            }
            tasks.push(Task { source: owner.source, entry, file });
        }
        tasks
    }

    fn replace(&mut self, id: ItemId, item: &Item, written: Written, edit: &mut ListEdit) {
        match (written, self.patches.get_mut(item.subject.source as usize)) {
            (Written::Item(text), _) => drop(edit.replaced.insert(id, vec![text])),
            (Written::InPlace(change), Some(patch)) => patch.extend(change),
            _ => {}
        }
    }
}

/// `mode: seal`: gives each generated object its final seal.
pub(crate) fn close(mut writer: Writer<'_, '_>) -> Result<ListEdit, Error> {
    let (package, style) = (writer.package, writer.style);
    let generated =
        package.items.iter().enumerate().filter(|(_, it)| it.ownership().is_some() && !it.marks.from_kustomize);
    let generated: Vec<_> = generated.collect();
    let recorded = threads::map(&generated, OBJECTS_WORTH_THREADS, |(_, item)| {
        let Some((seal, findings)) = plan::record(item, package) else { return Ok((Written::Nothing, Vec::new())) };
        let marks = [(annotation::FINAL_SEAL, Some(seal.as_str())), (annotation::UNCONFIRMED, None)];
        Ok((with_marks(item, &marks, package, style)?, findings))
    });
    let mut edit = ListEdit::default();
    for ((id, item), recorded) in generated.into_iter().zip(recorded) {
        let (written, findings) = recorded?;
        writer.findings.extend(findings);
        writer.replace(id, item, written, &mut edit);
    }
    Ok(edit)
}

fn write(
    Task { source, entry, file }: &Task<'_, '_>,
    package: &Package<'_>,
    style: EntryStyle,
) -> Result<Written, Error> {
    Ok(match (&entry.action, source.zip(entry.new), entry.old) {
        (Action::Print, Some((_, built)), _) => Written::Item(style.write_object(&built.object, &[])?),
        (Action::Create(seals), Some((source, built)), _) => {
            Written::Item(style.write_object(&marked(source, built, seals, file.iter().cloned()), &[])?)
        }
        (Action::Rewrite(seals), Some((source, built)), Some(old)) => {
            // By these annotations kpt copies comments back, which fails where a scalar has become a map.
            let is_reshaped = entry.differences.iter().any(|difference| difference.changes_shape);
            let placement = old.ownership.placement.iter().filter(|(key, _)| !(is_reshaped && annotation::is_id(key)));
            let object = marked(source, built, seals, placement.cloned());
            Written::Item(style.write_object(&object, annotation::QUOTED_BY_KPT)?)
        }
        (Action::Reseal(seals), Some((source, built)), Some(old)) => {
            with_marks(old.item, &plan::marks(source, built, seals), package, style)?
        }
        (Action::Retain(Reason::UsersCopy { loses_seal: true, .. }), _, Some(old)) => {
            with_marks(old.item, &[(annotation::SEAL, None), (annotation::FINAL_SEAL, None)], package, style)?
        }
        _ => Written::Nothing,
    })
}

fn marked(source: &Source<'_>, built: &Built, seals: &Seals, file: impl Iterator<Item = (SmolStr, SmolStr)>) -> Node {
    let marks = plan::marks(source, built, seals).into_iter();
    let mut object = built.object.clone();
    object.annotate_all(marks.filter_map(|(key, value)| Some((SmolStr::new_static(key), value?.into()))).chain(file));
    object.into_root()
}

/// Sets or removes annotations of a stored object. Its other bytes stay, and so its comments, where they can.
fn with_marks(
    item: &Item,
    marks: &[(&str, Option<&str>)],
    package: &Package<'_>,
    style: EntryStyle,
) -> Result<Written, Error> {
    package.with_body(item, |stored| {
        let Some(stored) = stored else { return Ok(Written::Nothing) };
        let mut root = stored.tree.root.clone();
        let Some(Node { value: Value::Map(annotations), place }) = root.at_mut(&["metadata", "annotations"]) else {
            return Ok(Written::Nothing);
        };
        for &(key, value) in marks {
            let position = annotations.iter().position(|(name, _)| name == key);
            let after_marks = annotations.iter().rposition(|(name, _)| annotation::MARKS.contains(&name.as_str()));
            annotations.retain(|(name, _)| name != key);
            let index = position.or(after_marks.map(|index| index + 1)).unwrap_or_default();
            annotations.splice(index..index, value.map(|value| (key.into(), Node::string(*place, value))));
        }
        if root.means(&stored.tree.root) {
            return Ok(Written::Nothing);
        }
        match yaml::edit(package.text(item), stored.tree, &root) {
            Ok(change) => Ok(Written::InPlace(change)),
            Err(_) => style.write_object(&root, annotation::QUOTED_BY_KPT).map(Written::Item),
        }
    })
}
