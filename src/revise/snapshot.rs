//! Objects in the form in which an update's traces can be compared.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::history::History;
use crate::kube::compare::{self, Change, Normal, Shape};
use crate::package::{Built, Package, Predecessor, annotation};
use crate::plan::fits_its_seal;
use crate::yaml::Node;

/// A Workload's objects, by their kind and the name that they were given.
pub(super) type Snapshots = HashMap<(SmolStr, SmolStr), Snapshot>;

pub(super) const NAMESPACE: &str = "metadata.namespace";

pub(super) struct Snapshot {
    object: Normal,
    /// False for a stored object that a merge or a person has changed.
    pub is_as_rendered: bool,
    /// Whether upstream surely still asks for this stored object.
    pub is_upstreams: bool,
}

/// A scalar that two objects have different values for, or that only one of them has.
pub(super) struct Mismatch {
    pub field: String,
    pub ours: Option<String>,
    pub theirs: Option<String>,
}

pub(super) fn of_built(objects: &[Built]) -> Snapshots {
    objects.iter().map(|built| (owned(built.key()), Snapshot::of(&built.object, true))).collect()
}

/// Where both sides gave a Job another name, the update puts upstream's after the clone's. So the last copy counts.
pub(super) fn of_stored<'a>(stored: &[Predecessor<'a>], package: &Package<'a>, history: History) -> Snapshots {
    let snapshot = |old: &Predecessor<'a>| match package.object(old.item) {
        Some(object) => {
            let is_as_rendered = fits_its_seal(&object);
            // A clone without a note has rendered nothing, so an update would have deleted a sealed object with its map.
            // Where a wrong guess would open every host, even that is not enough.
            let is_upstreams = history == History::Unclear
                && is_as_rendered
                && object.at(&["metadata", "annotations", annotation::SEAL]).is_some()
                && !matches!(old.key().0, "Ingress" | "HTTPRoute");
            Snapshot { is_upstreams, ..Snapshot::of(&object, is_as_rendered) }
        }
        None => Snapshot::of(&Node::map(Default::default(), []), false),
    };
    stored.iter().map(|old| (owned(old.key()), snapshot(old))).collect()
}

fn owned((kind, name): (&str, &str)) -> (SmolStr, SmolStr) {
    (kind.into(), name.into())
}

impl Snapshot {
    fn of(object: &Node, is_as_rendered: bool) -> Self {
        Self { object: Normal::of(object, annotation::is_reserved), is_as_rendered, is_upstreams: false }
    }

    /// Empty maps and the order of entries have no part in it, since an update changes those. Nor have hashes, and
    /// the name, which later functions may change.
    pub(super) fn mismatches(&self, theirs: &Self) -> Vec<Mismatch> {
        let mut mismatches = Vec::new();
        for change in
            compare::aligned_changes(&self.object, &theirs.object).iter().filter(|it| it.shape != Shape::Order)
        {
            let field = change.named_field();
            if field != "metadata.name" && !field.contains("annotations[fn.kpt.dev/") {
                add_scalars(change, field, &mut mismatches);
            }
        }
        join_renumbered_ports(mismatches)
    }
}

/// Ports are paired by their number, so one with another number seems to be one that is gone and one that is new.
fn join_renumbered_ports(mismatches: Vec<Mismatch>) -> Vec<Mismatch> {
    let mut joined: Vec<Mismatch> = Vec::new();
    let list_of = |mismatch: &Mismatch| {
        let (list, entry) = mismatch.field.rsplit_once(".ports[")?;
        (entry.ends_with(']') && mismatch.ours.is_some() != mismatch.theirs.is_some()).then(|| format!("{list}.ports"))
    };
    for next in mismatches {
        match (joined.last_mut(), list_of(&next)) {
            (Some(last), Some(list))
                if list_of(last).as_ref() == Some(&list) && last.ours.is_some() != next.ours.is_some() =>
            {
                *last = Mismatch {
                    field: list,
                    ours: last.ours.take().or(next.ours),
                    theirs: last.theirs.take().or(next.theirs),
                };
            }
            _ => joined.push(next),
        }
    }
    joined
}

fn add_scalars(change: &Change<'_>, field: String, mismatches: &mut Vec<Mismatch>) {
    let [ours, theirs] = [change.old, change.new].map(|side| {
        let mut scalars = String::new();
        side?.visit(&mut |node| scalars.extend(node.scalar().map(|scalar| format!("{scalar:?}"))));
        (!scalars.is_empty()).then_some(scalars)
    });
    if ours != theirs {
        mismatches.push(Mismatch { field, ours, theirs });
    }
}
