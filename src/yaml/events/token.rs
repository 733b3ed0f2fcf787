//! What both the quick scanner and the full parser give.

use std::borrow::Cow;

use crate::yaml::source::Span;

#[derive(Debug, PartialEq)]
pub(crate) struct Token<'a> {
    pub event: Event<'a>,
    /// Empty at 0 for a token that has no text of its own.
    pub span: Span,
    /// The id of the anchor that the node defines, or 0.
    pub anchor: usize,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Event<'a> {
    DocumentStart,
    DocumentEnd,
    StreamEnd,
    Scalar { text: Cow<'a, str>, style: Style, is_block: bool },
    Alias(usize),
    Open { is_map: bool, flow: bool },
    Close,
}

// It fills the rest of the first word of a raw node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub(crate) enum Style {
    /// Its type depends on what the reader expects.
    Plain,
    Text,
    UnknownTag,
}
