//! Nodes as the source spells them, with aliases unexpanded and duplicate keys kept.

use smol_str::SmolStr;

use super::events::Style;
use super::scalar;
use super::source::Span;

#[derive(Debug)]
pub(super) struct Raw {
    /// The node's content, without its anchor, its tag and the blanks after it.
    pub span: Span,
    pub(super) kind: Kind,
}

// The tag and a small first field share one word, so that no move is an unaligned copy.
#[derive(Debug)]
#[repr(u32)]
pub(super) enum Kind {
    Scalar(Style, SmolStr),
    List {
        flow: bool,
        entries: Vec<Raw>,
    },
    Map(Vec<(Raw, Raw)>),
    /// A node that has an anchor. Its content is in [`Anchors`], where aliases can reach it.
    Anchored(usize),
    Alias(usize),
}

/// The anchored nodes of a text, and where aliases use them.
#[derive(Debug, Default)]
pub(crate) struct Anchors {
    /// By the parser's id. A node is absent until it is complete.
    nodes: Vec<Option<Raw>>,
    /// The offsets of an anchored node and of an alias to it.
    uses: Vec<(usize, usize)>,
}

impl Anchors {
    pub(super) fn define(&mut self, id: usize, node: Raw) {
        if self.nodes.len() <= id {
            self.nodes.resize_with(id + 1, || None);
        }
        if let Some(slot) = self.nodes.get_mut(id) {
            *slot = Some(node);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    pub(super) fn note_use(&mut self, id: usize, alias: usize) {
        if let Some(node) = self.get(id) {
            self.uses.push((node.span.start(), alias));
        }
    }

    pub(super) fn get(&self, id: usize) -> Option<&Raw> {
        self.nodes.get(id)?.as_ref()
    }

    /// The offsets of each anchored node and of each alias to it.
    pub(crate) fn into_uses(self) -> Vec<(usize, usize)> {
        self.uses
    }

    /// The content behind an anchor or an alias; any other node is its own content.
    pub(super) fn content<'a>(&'a self, node: &'a Raw) -> &'a Raw {
        match node.kind {
            Kind::Anchored(id) | Kind::Alias(id) => self.get(id).unwrap_or(node),
            _ => node,
        }
    }
}

impl Raw {
    pub(super) fn get(&self, name: &str) -> Option<&Self> {
        let Kind::Map(entries) = &self.kind else { return None };
        entries.iter().find(|(key, _)| key.text().is_some_and(|key| key == name)).map(|(_, value)| value)
    }

    pub(super) fn is_null(&self) -> bool {
        matches!(&self.kind, Kind::Scalar(Style::Plain, text) if scalar::is_null(text))
    }

    pub(super) fn is_merge_key(&self) -> bool {
        matches!(&self.kind, Kind::Scalar(Style::Plain, text) if text == "<<")
    }

    /// The text of any scalar but null.
    pub(super) fn text(&self) -> Option<&SmolStr> {
        match &self.kind {
            Kind::Scalar(_, text) if !self.is_null() => Some(text),
            _ => None,
        }
    }

    pub(super) fn has_text_of(&self, other: &Self) -> bool {
        matches!((&self.kind, &other.kind), (Kind::Scalar(_, ours), Kind::Scalar(_, theirs)) if ours == theirs)
    }

    /// How many nodes that are no keys it has, with itself and without following an anchor or an alias.
    pub(super) fn values(&self) -> usize {
        1 + match &self.kind {
            Kind::List { entries, .. } => entries.iter().map(Self::values).sum(),
            Kind::Map(entries) => entries.iter().map(|(_, value)| value.values()).sum(),
            _ => 0,
        }
    }

    pub(super) fn is_map(&self) -> bool {
        matches!(self.kind, Kind::Map(_))
    }

    pub(super) fn is_list(&self) -> bool {
        matches!(self.kind, Kind::List { .. })
    }

    /// The entries of a list; none for any other node.
    pub(super) fn items(&self) -> &[Self] {
        match &self.kind {
            Kind::List { entries, .. } => entries,
            _ => &[],
        }
    }
}
