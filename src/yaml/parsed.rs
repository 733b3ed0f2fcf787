//! A resource as parsed, before it is known whether a tree of it is needed.

use smol_str::SmolStr;

use super::expand::Reached;
use super::limits;
use super::parser::{Opened, Parser};
use super::raw::{Kind, Raw};
use super::source::{Error, Span};

/// A node as it is written. Its aliases cost nothing until an `Expander` follows them.
pub(crate) struct Parsed {
    root: Raw,
    /// Keys and values.
    nodes: usize,
}

impl Parsed {
    pub(crate) fn read(parser: &mut Parser<'_>) -> Result<Self, Error> {
        let (root, nodes) =
            parser.node_within(limits::RESOURCE_NODES)?.ok_or_else(|| too_large(parser.content_end()))?;
        Ok(Self { root, nodes })
    }

    /// A map whose entries have yet to be added.
    pub(crate) fn map(opened: Opened) -> Self {
        Self { root: Raw { span: Span::at(opened.start), kind: Kind::Map(Vec::with_capacity(4)) }, nodes: 1 }
    }

    /// Reads the map's next entry, and returns its key. `too_many` is the error past `most_nodes` in the map.
    pub(crate) fn add_entry(
        &mut self,
        parser: &mut Parser<'_>,
        (most_nodes, too_many): (usize, fn(usize) -> Error),
    ) -> Result<Option<&SmolStr>, Error> {
        let mut next = || {
            let within = parser.node_within(most_nodes.saturating_sub(self.nodes))?;
            let (node, nodes) = within.ok_or_else(|| too_many(self.root.span.start()))?;
            self.nodes += nodes;
            Ok(node)
        };
        let entry = (next()?, next()?);
        let Kind::Map(entries) = &mut self.root.kind else { return Ok(None) };
        Ok(entries.push_mut(entry).0.text())
    }

    pub(crate) fn close(&mut self, span: Span) {
        self.root.span = span;
    }

    pub(crate) fn root(&self) -> Reached<'_> {
        Reached::from(&self.root)
    }

    pub(crate) fn nodes(&self) -> usize {
        self.nodes
    }
}

/// The error for a resource of any kind that passes [`limits::RESOURCE_NODES`].
pub(crate) fn too_large(offset: usize) -> Error {
    let limit = limits::RESOURCE_NODES;
    Error::new(offset, format!("this resource has more than the limit of {limit} keys and values; split it"))
}
