//! What becomes of a stored object that no Workload asks for.

use foldhash::HashMap;

use super::entry::{Action, Entry, Pruning, Reason};
use super::planner::Planner;
use super::seal::{Part, Seal, meaning};
use crate::kube::Kind;
use crate::package::{GENERATED_FOLDER, Item, Layout, Owner, Package, Predecessor, Role, annotation, directory};

/// What an object's seal says when there is no built object to compare it with.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Condition {
    Unsealed,
    Intact,
    /// It differs only where the functions before this one write.
    Unclear,
    Edited,
}

/// `paired` are the owner's stored objects that have a successor, by their key.
pub(super) fn plan<'a>(
    planner: &Planner<'a>,
    unwanted: &[&'a Predecessor<'a>],
    paired: &HashMap<(&'a str, &'a str), &'a Predecessor<'a>>,
) -> Vec<Entry<'a>> {
    let layout = &planner.package.layout;
    let mut copies: HashMap<_, usize> = HashMap::default();
    unwanted.iter().for_each(|old| *copies.entry(old.key()).or_default() += 1);
    let action_for = |old: &'a Predecessor<'a>| {
        let condition = condition(old.item, planner);
        let prune =
            |is_second_copy| Action::Prune(Pruning { is_second_copy, was_edited: condition == Condition::Edited });
        let has_twin = copies.get(&old.key()) > Some(&1);
        match paired.get(&old.key()) {
            // `kpt pkg update` can leave a second copy in the same file.
            Some(first) if layout.file_of(old.item) == layout.file_of(first.item) && !is_users_copy(old, first) => {
                prune(true)
            }
            Some(first) => Action::Retain(Reason::Duplicate(first.item)),
            None if old.item.kind().is_some_and(|kind| !kind.may_be_pruned()) => Action::Retain(Reason::Claim),
            None => match doubt(old, condition, has_twin, layout) {
                Some(because) => Action::Retain(Reason::UsersCopy {
                    because,
                    loses_seal: has_twin && condition == Condition::Intact,
                }),
                None => prune(false),
            },
        }
    };
    unwanted.iter().map(|old| Entry::new(Some(*old), None, action_for(old))).collect()
}

/// With a wrong `apiVersion` a Workload is somebody else's kind, and its objects would look abandoned.
pub(super) fn plan_for_mistyped_owner<'a>(
    package: &Package<'a>,
    owner: &Owner,
    orphans: &[&'a Predecessor<'a>],
) -> Option<Vec<Entry<'a>>> {
    let name = owner.name.rsplit('/').next()?;
    let is_it = |item: &&Item| matches!(item.role, Role::Foreign) && package.layout.package_of(item) == owner.package;
    let mistyped = package.named("Workload", name).find(is_it)?;
    Some(
        orphans
            .iter()
            .map(|old| Entry::new(Some(*old), None, Action::Retain(Reason::MistypedOwner(mistyped))))
            .collect(),
    )
}

fn condition(item: &Item, Planner { package, pipelines, .. }: &Planner<'_>) -> Condition {
    let Some(stored) = package.resource(item).map(|stored| &stored.tree.root) else {
        return if mentions_a_seal(item, package) { Condition::Edited } else { Condition::Unsealed };
    };
    let Some(seal) = Seal::on(stored) else { return Condition::Unsealed };
    let broken = Seal::final_on(stored).unwrap_or(seal).mismatches(&meaning(stored));
    let directory = package.layout.package_of(item);
    let is_written_earlier = |part: Part| part.writer().is_some_and(|it| pipelines.lists_earlier(&directory, it));
    match broken.iter().all(is_written_earlier) {
        // `set-namespace` would overwrite an edit there anyway.
        true if broken.iter().all(|part| part == Part::Namespace) => Condition::Intact,
        true => Condition::Unclear,
        false => Condition::Edited,
    }
}

/// For an item whose body can't be read. No run writes such a one, so it was edited.
pub(super) fn mentions_a_seal(item: &Item, package: &Package<'_>) -> bool {
    package.text(item).get(item.span.range()).is_some_and(|text| text.contains(annotation::SEAL))
}

/// Why the object may be the user's own. A copy keeps the annotations, so those alone prove nothing.
fn doubt(old: &Predecessor<'_>, condition: Condition, has_twin: bool, layout: &Layout<'_>) -> Option<&'static str> {
    match condition {
        _ if old.item.kind().is_none() => Some("is of a kind that no Workload gives"),
        Condition::Intact if !has_twin => None,
        _ if !lies_where_generated(old.item, layout) => Some("lies outside `generated/`"),
        Condition::Edited if is_renamed(old) => Some("was edited and has another name"),
        _ => None,
    }
}

fn is_renamed(Predecessor { item, ownership, .. }: &Predecessor<'_>) -> bool {
    let (name, Some(given)) = (item.subject.name.as_str(), &ownership.generated_name) else { return false };
    let without_hash = if item.kind() == Some(Kind::Job) { name.rsplit_once('-') } else { None };
    name != given && without_hash.is_none_or(|(stem, _)| stem != given)
}

/// Only folders inside the item's own package count: that package may itself lie in one of this name.
fn lies_where_generated(item: &Item, layout: &Layout<'_>) -> bool {
    let (file, package) = (layout.file_of(item), layout.package_of(item));
    // A new object goes to `generated/` or to `generated/NAMESPACE/`.
    let mut folders = directory(file.strip_prefix(&package).unwrap_or(&file)).rsplit('/').take(2);
    item.subject.path.is_empty() || folders.any(|folder| folder == GENERATED_FOLDER)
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
