//! From a list in a tree to what an edit of its text needs.

use super::list::ListLayout;
use super::tree::{Node, Places};

impl Places {
    /// How a list under a key is laid out, unless anchors or aliases make it unsafe to edit.
    pub(crate) fn list_layout(&self, list: &Node) -> Option<ListLayout> {
        let unshared = |node: &Node| self.get(node.place).filter(|position| !position.shared);
        let position = unshared(list)?;
        let entries = list.items().iter().map(|entry| Some(unshared(entry)?.span)).collect::<Option<_>>()?;
        Some(ListLayout::list(position.key.as_ref()?.1, position.span, position.flow, entries))
    }
}
