//! Objects that outlast their run. The place of each node is then a text's number, and an offset in that text.

use crate::package::{Expansion, Item, Package, Resource};
use crate::yaml::{Node, Place};

/// The text and the offset.
pub(crate) fn site_of(place: Place) -> (usize, usize) {
    (place.doc() as usize, place.index() as usize)
}

pub(super) fn at(offset: usize, text: u32) -> Place {
    Place::at(u32::try_from(offset).unwrap_or_default()).in_doc(text)
}

fn site(Resource { item, tree }: Resource<'_>, place: Place) -> Place {
    at(tree.places.span(place).start(), item.subject.source)
}

pub(super) fn of_generated(Expansion { source, objects }: &Expansion<'_>, items: &[Item]) -> Vec<Node> {
    let workload = source.workload();
    let locate = |place: Place| {
        let origin = workload.tree.places.origin(place);
        let layer = (origin.doc() as usize).checked_sub(1).and_then(|id| items.get(id)?.resource());
        layer.map_or_else(|| site(workload, place), |layer| site(layer, origin.in_doc(0)))
    };
    let mut nodes: Vec<_> = objects.iter().flatten().map(|built| Node::clone(&built.object)).collect();
    nodes.iter_mut().for_each(|node| node.map_places(&locate));
    nodes
}

/// Nothing if the item can't be read.
pub(super) fn of_item(item: &Item, package: &Package<'_>) -> Option<Node> {
    let mut parsed =
        if item.resource().is_none() { package.parse_with_flaws(item).map(|(tree, _)| tree) } else { None };
    let mut root = match &mut parsed {
        Some(tree) => std::mem::replace(&mut tree.root, Node::map(Place::ROOT, [])),
        None => item.resource()?.tree.root.clone(),
    };
    let tree = parsed.as_ref().or(item.resource().map(|it| it.tree))?;
    root.map_places(&|place| site(Resource { item, tree }, place));
    // The items of a typed list may leave their type to it.
    for (key, text) in [("apiVersion", &item.subject.api_version), ("kind", &item.subject.kind)] {
        root.get_or_insert(key, Node::string(root.place, text.clone()));
    }
    Some(root)
}

/// Turns the run's numbers for its texts into positions among the inputs.
pub(super) fn renumber(objects: &mut [Node], sources: &[u32]) {
    let input_of = |place: Place| place.in_doc(sources.get(place.doc() as usize).copied().unwrap_or_default());
    objects.iter_mut().for_each(|object| object.map_places(&input_of));
}
