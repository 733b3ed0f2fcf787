//! Names, labels and annotations: what the objects share is written once.

use super::nodes::{Comparer, Entries, NEW, fields, map};
use crate::import::original::Original;
use crate::package::annotation;
use crate::yaml::Node;

pub(super) struct Shared<'a> {
    pub compare: Comparer<'a>,
    /// The controller's, which related objects get unless they have their own.
    pub name: &'a Node,
    /// What every object has.
    pub labels: Entries,
}

pub(super) fn labels_of(object: &Node) -> &[(smol_str::SmolStr, Node)] {
    object.at(&["metadata", "labels"]).map_or(&[], Node::entries)
}

pub(super) fn name_of(object: &Node) -> Option<&Node> {
    object.at(&["metadata", "name"])
}

/// Without those by which a host finds the object's file.
pub(super) fn annotations_of(object: &Node) -> Option<Node> {
    let annotations = object.at(&["metadata", "annotations"])?;
    map(
        annotations.place,
        annotations.entries().iter().filter(|(key, _)| !annotation::is_placement(key)).cloned().collect(),
    )
}

/// The labels that all of the objects have, in the order of the first.
pub(super) fn common_labels<'o>(objects: impl IntoIterator<Item = &'o Original<'o>>, compare: Comparer<'_>) -> Entries {
    let mut all = objects.into_iter().map(|original| labels_of(&original.object));
    let first = all.next().unwrap_or_default().to_vec();
    all.fold(first, |common, labels| compare.split(&common, labels).0)
}

impl Shared<'_> {
    /// The labels that not every object has.
    pub(super) fn further(&self, labels: &[(smol_str::SmolStr, Node)]) -> Option<Node> {
        map(NEW, self.compare.split(labels, &self.labels).1)
    }

    /// A related object's `name`, `labels` and `annotations`.
    pub(super) fn of(&self, object: &Node) -> Option<Node> {
        fields([
            ("name", self.compare.unless(name_of(object), self.name)),
            ("labels", self.further(labels_of(object))),
            ("annotations", annotations_of(object)),
        ])
    }
}
