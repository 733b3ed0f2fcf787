//! Edits the first entry of a text's `items`, or its root if it has none.

use crate::yaml::edit::edit;
use crate::yaml::expand::Expander;
use crate::yaml::limits;
use crate::yaml::parser::Parser;
use crate::yaml::source::Span;
use crate::yaml::tree::{Node, Tree};

#[track_caller]
pub(super) fn read(text: &str) -> Tree {
    let mut parser = Parser::new(text);
    parser.next_document().unwrap_or_else(|error| panic!("{error:?} in\n{text}"));
    let root = parser.node().unwrap_or_else(|error| panic!("{error:?} in\n{text}"));
    let item = root.get("items").and_then(|items| items.items().first()).unwrap_or(&root);
    Expander::new(&parser.anchors, &mut limits::ALIASES.clone()).tree(item.into()).unwrap().0
}

pub(super) fn edited(text: &str, intended: &Node) -> Result<String, String> {
    let patch = edit(text, &read(text), intended).map_err(|error| error.message)?;
    Ok(patch.finish(text).unwrap().pieces(text, Span::new(0, text.len())).collect())
}
