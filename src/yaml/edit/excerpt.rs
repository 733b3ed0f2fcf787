//! The lines of one item, parsed apart from the rest of their text.

use serde::de::IgnoredAny;

use super::block::end_of_entry;
use crate::yaml::expand::Expander;
use crate::yaml::limits;
use crate::yaml::parser::Parser;
use crate::yaml::patch::Patch;
use crate::yaml::raw::Raw;
use crate::yaml::source::{Error, Span, line_start};
use crate::yaml::tree::{Node, Tree};

pub(super) struct Excerpt<'a> {
    pub source: &'a str,
    pub root: Raw,
    span: Span,
    /// Spaces take the place of what stands before the item on its first line.
    column: usize,
    /// Whether libyaml, on which the hosts' readers are built, reads the item.
    suits_hosts: bool,
}

pub(super) fn shared(offset: usize) -> Error {
    Error::new(offset, "an anchor or an alias is in the way; write the value out")
}

impl<'a> Excerpt<'a> {
    pub(super) fn of(source: &'a str, tree: &Tree) -> Result<Self, Error> {
        let content = tree.places.key_span(tree.root.place);
        let start = content.start();
        if tree.places.get(tree.root.place).is_none_or(|position| position.shared) {
            return Err(shared(start));
        }
        let (column, span) = if source.as_bytes().get(start) == Some(&b'{') {
            (0, content)
        } else {
            let column = start - line_start(source, start);
            (column, Span::new(start, end_of_entry(source, content.end(), column, true)))
        };
        let text = " ".repeat(column) + source.get(span.range()).unwrap_or_default();
        // The whole text has been parsed before, so what fails here is an alias that leads out of the item.
        let (root, _) = parse(&text).ok_or_else(|| shared(start))?;
        Ok(Self { source, root, span, column, suits_hosts: suits_hosts(&text) })
    }

    pub(super) fn start(&self) -> usize {
        self.span.start()
    }

    /// Where a node below [`Self::root`] is in the source.
    pub(super) fn span_of(&self, node: &Raw) -> Span {
        let shift = self.span.start() - self.column;
        Span::new(node.span.start() + shift, node.span.end() + shift)
    }

    /// What the item means after a patch. Nothing if we or the hosts could no longer read it.
    pub(super) fn edited(&self, patch: &Patch) -> Option<Node> {
        let mut text = " ".repeat(self.column);
        text.extend(patch.clone().finish(self.source).ok()?.pieces(self.source, self.span));
        let (root, parser) = parse(&text)?;
        let mut aliases = limits::ALIASES;
        let (tree, flaws) = Expander::new(&parser.anchors, &mut aliases).tree((&root).into()).ok()?;
        let is_sound = !flaws.iter().any(|flaw| flaw.is_duplicate_key) && (!self.suits_hosts || suits_hosts(&text));
        is_sound.then_some(tree.root)
    }
}

fn parse(text: &str) -> Option<(Raw, Parser<'_>)> {
    let mut parser = Parser::new(text);
    parser.next_document().ok()??;
    let root = parser.node().ok()?;
    parser.next_document().ok()?.is_none().then_some((root, parser))
}

/// A value that is ignored has its aliases passed over, so the cost is that of the text.
fn suits_hosts(text: &str) -> bool {
    serde_yaml::from_str::<IgnoredAny>(text).is_ok()
}
