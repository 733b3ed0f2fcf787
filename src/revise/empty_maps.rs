//! The maps of a Workload that may be leftovers.

use std::ops::Range;

use foldhash::HashSet;

use crate::yaml::{Node, Place, Scalar, Value};

/// A map that holds nothing, or nothing but such maps. An update takes a list whole, so none is in a list.
pub(super) struct EmptyMap {
    pub place: Place,
    /// The position of the empty map that holds it.
    pub parent: Option<usize>,
    /// Its own position, and those of the maps in it.
    pub subtree: Range<usize>,
    /// It is in something that is switched off, where no object shows whether it is meant.
    pub is_dormant: bool,
}

/// Each comes before those that it holds.
pub(super) fn find(root: &Node) -> Vec<EmptyMap> {
    let mut found = Vec::new();
    gather(root, None, false, &mut found);
    found
}

fn gather(map: &Node, parent: Option<usize>, is_dormant: bool, found: &mut Vec<EmptyMap>) {
    for (_, node) in map.entries() {
        let is_off = node.get("enabled").and_then(Node::scalar) == Some(Scalar::Bool(false));
        let is_dormant = is_dormant || is_off;
        if !is_empty(node) {
            gather(node, None, is_dormant, found);
            continue;
        }
        let index = found.len();
        found.push(EmptyMap { place: node.place, parent, subtree: index..index, is_dormant });
        gather(node, Some(index), is_dormant, found);
        let end = found.len();
        if let Some(map) = found.get_mut(index) {
            map.subtree.end = end;
        }
    }
}

fn is_empty(node: &Node) -> bool {
    matches!(&node.value, Value::Map(entries) if entries.iter().all(|(_, value)| is_empty(value)))
}

/// Which of a Workload's empty maps stay.
#[derive(Clone)]
pub(super) struct Choice<'m> {
    maps: &'m [EmptyMap],
    stays: Vec<bool>,
}

impl<'m> Choice<'m> {
    pub(super) fn all(maps: &'m [EmptyMap]) -> Self {
        Self { maps, stays: vec![true; maps.len()] }
    }

    pub(super) fn none(maps: &'m [EmptyMap]) -> Self {
        Self { maps, stays: vec![false; maps.len()] }
    }

    pub(super) fn keeps(&self, index: usize) -> bool {
        self.stays.get(index) == Some(&true)
    }

    pub(super) fn keeps_all_of(&self, map: &EmptyMap) -> bool {
        map.subtree.clone().all(|index| self.keeps(index))
    }

    /// Without a map, and so without those in it.
    pub(super) fn without(&self, map: &EmptyMap) -> Self {
        let mut choice = self.clone();
        choice.stays.get_mut(map.subtree.clone()).unwrap_or_default().fill(false);
        choice
    }

    /// With a map, and so with those around it.
    pub(super) fn with(&self, index: usize) -> Self {
        let mut choice = self.clone();
        for index in std::iter::successors(Some(index), |index| self.maps.get(*index)?.parent) {
            if let Some(stays) = choice.stays.get_mut(index) {
                *stays = true;
            }
        }
        choice
    }

    /// A copy of the Workload that lacks the maps that go.
    pub(super) fn apply(&self, root: &Node) -> Node {
        let gone = self.maps.iter().zip(&self.stays).filter(|(_, stays)| !**stays).map(|(map, _)| map.place).collect();
        let mut root = root.clone();
        strip(&mut root, &gone);
        root
    }
}

fn strip(node: &mut Node, gone: &HashSet<Place>) {
    if let Value::Map(entries) = &mut node.value {
        entries.retain(|(_, value)| !gone.contains(&value.place));
        entries.iter_mut().for_each(|(_, value)| strip(value, gone));
    }
}
