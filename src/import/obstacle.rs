//! Why an object stays as it is.

use super::original::Original;
use crate::yaml::{Node, Place};

#[derive(Clone)]
pub(super) struct Obstacle {
    /// A node of the object that is to blame.
    pub place: Place,
    /// Ends the sentence "left as it is, since ...".
    pub reason: String,
}

impl Obstacle {
    pub(super) fn new(place: Place, reason: impl Into<String>) -> Self {
        Self { place, reason: reason.into() }
    }

    /// Blames the node, or the whole object if that is none of its own.
    pub(super) fn within(original: &Original<'_>, node: Option<&Node>, reason: impl Into<String>) -> Self {
        let place = node.map(|node| node.place).filter(|place| original.places.contains(place));
        Self::new(place.unwrap_or(original.places.start), reason)
    }
}
