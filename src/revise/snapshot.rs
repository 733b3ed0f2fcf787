//! Objects in the form in which an update's traces can be compared.

use foldhash::HashMap;
use smol_str::SmolStr;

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
pub(super) fn of_stored<'a>(stored: &[Predecessor<'a>], package: &Package<'a>) -> Snapshots {
    let snapshot = |old: &Predecessor<'a>| match package.object(old.item) {
        Some(object) => Snapshot::of(&object, fits_its_seal(&object)),
        None => Snapshot::of(&Node::map(Default::default(), []), false),
    };
    stored.iter().map(|old| (owned(old.key()), snapshot(old))).collect()
}

fn owned((kind, name): (&str, &str)) -> (SmolStr, SmolStr) {
    (kind.into(), name.into())
}

impl Snapshot {
    fn of(object: &Node, is_as_rendered: bool) -> Self {
        Self { object: Normal::of(object, annotation::is_reserved), is_as_rendered }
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
        mismatches
    }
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
