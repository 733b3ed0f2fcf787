//! Changes an item's value, editing as few of its bytes as possible.

mod block;
mod excerpt;
mod flow;
mod pairing;
mod spelling;
#[cfg(test)]
mod tests;
mod walk;

use excerpt::Excerpt;
use pairing::same;
use walk::Editor;

use super::patch::Patch;
use super::source::Error;
use super::tree::{Node, Tree};

/// The patch to `source` after which the item that was read as `tree` means `intended`.
///
/// Keys keep their order, and a new one follows the key that it follows in `intended`. The edited item is parsed again
/// before the patch is returned, so the result is either right or an error.
pub(crate) fn edit(source: &str, tree: &Tree, intended: &Node) -> Result<Patch, Error> {
    if same(&tree.root, intended) {
        return Ok(Patch::default());
    }
    let excerpt = Excerpt::of(source, tree)?;
    // New lines can become part of a block scalar next to them. The second try rules that out.
    for avoids_block_scalars in [false, true] {
        let patch = Editor::new(&excerpt, avoids_block_scalars).item(&tree.root, intended)?;
        if excerpt.edited(&patch).is_some_and(|root| same(&root, intended)) {
            return Ok(patch);
        }
    }
    Err(Error::new(excerpt.start(), "the item's layout is too unusual; write it with no `<<`, tag or `?`"))
}
