//! An object as it is built now, beside the version that the package stores.

use super::seal::{Part, Seal, meaning};
use crate::krm::{Built, Resource, Source, annotation};
use crate::kube::compare::Normal;
use crate::pipeline::Pipelines;
use crate::yaml::Node;

pub struct Versions<'a> {
    pub built: &'a Built,
    pub stored: Resource<'a>,
    /// The meaning of `built`.
    pub new: Normal,
    /// The meaning of `stored`.
    pub old: Normal,
    /// What `old` would be if nothing had changed: the functions before this one have had the stored object.
    pub expected: Normal,
    pub seals: Option<Seals>,
}

pub struct Seals {
    carried: Seal,
    of_old: Seal,
    of_new: Seal,
}

impl<'a> Versions<'a> {
    pub fn new(built: &'a Built, stored: Resource<'a>, source: &Source<'_>, pipelines: &Pipelines<'_>) -> Self {
        let (new, old) = (meaning(&built.object), meaning(&stored.tree.root));
        let seals = Seal::on(&stored.tree.root).map(|carried| Seals {
            carried,
            of_old: Seal::of(&old),
            of_new: Seal::of(&new),
        });
        Self { built, stored, new, old, expected: on_arrival(built, source, pipelines), seals }
    }

    /// Whether the Workload, or something else that the object is built from, has changed since it was sealed.
    pub fn has_new_inputs(&self) -> bool {
        self.seals.as_ref().is_none_or(|seals| seals.carried != seals.of_new)
    }

    /// Whether a cluster that has the last output would get a new version of one of its objects.
    pub fn is_an_update(&self) -> bool {
        // A `set-namespace` before this function has already moved the predecessor of what is a new object.
        let has_moved = |seals: &Seals| seals.is_outdated(Part::Namespace) && seals.is_broken(Part::Namespace);
        self.has_new_inputs() && !self.seals.as_ref().is_some_and(has_moved)
    }
}

impl Seals {
    /// Whether the stored object has changed there since it was sealed.
    pub fn is_broken(&self, part: Part) -> bool {
        !self.carried.agrees(&self.of_old, part)
    }

    /// Whether the object is now built otherwise there than it was sealed.
    pub fn is_outdated(&self, part: Part) -> bool {
        !self.carried.agrees(&self.of_new, part)
    }
}

/// What the object will mean when the next run gets it.
pub fn on_arrival(built: &Built, source: &Source<'_>, pipelines: &Pipelines<'_>) -> Normal {
    let mut built = built.clone();
    pipelines.follow_earlier(source, &mut built);
    meaning(&built.object)
}

/// Whether the stored object says just what was built. It copies and hashes nothing, since most renders end here.
pub fn is_unchanged(built: &Node, stored: &Node) -> bool {
    fn own_annotations(metadata: &Node) -> impl Iterator<Item = &(smol_str::SmolStr, Node)> {
        metadata.get("annotations").into_iter().flat_map(Node::entries).filter(|(key, _)| !annotation::is_reserved(key))
    }
    // Both maps have only a few keys if they have equally many.
    let agree_but_for = |built: &Node, stored: &Node, skipped: &str| {
        let count = |map: &Node| map.entries().iter().filter(|(key, _)| key != skipped).count();
        let mut fields = built.entries().iter().filter(|(key, _)| key != skipped);
        count(built) == count(stored) && fields.all(|(key, value)| stored.get(key).is_some_and(|old| old.means(value)))
    };
    let Some((new, old)) = built.get("metadata").zip(stored.get("metadata")) else { return false };
    agree_but_for(built, stored, "metadata")
        && agree_but_for(new, old, "annotations")
        && own_annotations(new).count() == own_annotations(old).count()
        && own_annotations(new).zip(own_annotations(old)).all(|(new, old)| new.0 == old.0 && new.1.means(&old.1))
}
