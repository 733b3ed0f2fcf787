//! The comments of one node.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::yaml::Place;

/// In source order.
pub(crate) type Notes = BTreeMap<Place, Note>;

/// Each comment is one line, from its `#` on.
#[derive(Clone, Debug, Default)]
pub(crate) struct Note {
    pub above: Vec<String>,
    pub beside: Option<String>,
    /// The node and what lies below it. For a field of a list's entry, the rest of that entry too. Empty for a root.
    pub(super) neighbours: Range<Place>,
}

impl Note {
    /// What follows `# kpt-set:`.
    pub(crate) fn setter(&self) -> Option<&str> {
        Some(self.beside.as_ref()?.strip_prefix("# kpt-set:")?.trim())
    }

    pub(super) fn is_of_an_object(&self) -> bool {
        self.neighbours.is_empty()
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = &String> {
        self.above.iter().chain(&self.beside)
    }
}
