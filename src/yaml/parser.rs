//! A pull parser that builds only the nodes that its caller asks for.

use granit_parser::{ErrorKind, Event, ScalarStyle, ScanError, StrInput, StructureStyle, Tag};

use super::raw::{Anchors, Kind, Raw, Style};
use super::{Error, Span};
use crate::limits;

type Token<'a> = (Event<'a>, Span);

pub struct Parser<'a> {
    source: &'a str,
    events: granit_parser::Parser<'a, StrInput<'a>>,
    peeked: Option<Token<'a>>,
    depth: usize,
    /// The end of the last text that belongs to a node. The parser's own spans run on past it.
    content_end: usize,
    ends_in_block_scalar: bool,
    document_start: usize,
    pub anchors: Anchors,
}

/// A collection whose entries the caller reads one by one.
#[derive(Clone, Copy)]
pub struct Opened {
    pub start: usize,
    pub flow: bool,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a str) -> Self {
        // Where readers disagree, read as the hosts' libyaml does.
        let options = granit_parser::options! { block_scalar_eof_without_line_feed: true };
        Self {
            source,
            events: granit_parser::Parser::new_from_str_with_options(source, options),
            peeked: None,
            depth: 0,
            content_end: 0,
            ends_in_block_scalar: false,
            document_start: 0,
            anchors: Anchors::default(),
        }
    }

    /// Moves to the next document that has content, and returns where that starts.
    pub fn next_document(&mut self) -> Result<Option<usize>, Error> {
        loop {
            match self.peek()? {
                (Event::StreamEnd { .. }, _) => return Ok(None),
                (Event::Scalar { value, style: ScalarStyle::Plain { .. }, .. }, _) if super::scalar::is_null(value) => {
                }
                (event, span) if event.is_node() => return Ok(Some(span.start())),
                &(Event::DocumentStart { explicit, .. }, marker) => {
                    self.document_start =
                        if explicit { marker.end() } else { super::line_start(self.source, marker.start()) };
                }
                _ => {}
            }
            self.peeked = None;
        }
    }

    /// The text between the markers of the document whose root was just read.
    pub fn document_span(&mut self) -> Result<Span, Error> {
        let end = self.peek()?.1.start();
        Ok(Span::new(self.document_start, end.max(self.content_end)))
    }

    /// Enters the next node if it is a map without an anchor.
    pub fn open_map(&mut self) -> Result<Option<Opened>, Error> {
        let is_map = matches!(self.peek()?, (Event::MappingStart { anchor_id: 0, .. }, _));
        is_map.then(|| self.next().and_then(|token| self.enter(&token))).transpose()
    }

    /// Enters the next node if it is a list without an anchor.
    pub fn open_list(&mut self) -> Result<Option<Opened>, Error> {
        let is_list = matches!(self.peek()?, (Event::SequenceStart { anchor_id: 0, .. }, _));
        is_list.then(|| self.next().and_then(|token| self.enter(&token))).transpose()
    }

    /// Leaves the collection if it has no more entries, and returns its span.
    pub fn close(&mut self, opened: Opened) -> Result<Option<Span>, Error> {
        let (Event::MappingEnd { .. } | Event::SequenceEnd { .. }, end) = *self.peek()? else {
            return Ok(None);
        };
        self.peeked = None;
        self.depth = self.depth.saturating_sub(1);
        // The map in `[a: b]` has no brackets of its own.
        let brackets = (self.source.as_bytes().get(opened.start), self.source.as_bytes().get(end.start()));
        if opened.flow && matches!(brackets, (Some(b'{'), Some(b'}')) | (Some(b'['), Some(b']'))) {
            self.content_end = end.start() + 1;
        }
        Ok(Some(Span::new(opened.start, self.content_end)))
    }

    pub fn node(&mut self) -> Result<Raw, Error> {
        let token = self.next()?;
        self.build(token)
    }

    /// Passes over the next node, keeping only what later aliases may need.
    pub fn skip(&mut self) -> Result<(), Error> {
        let token = self.next()?;
        match &token.0 {
            Event::Scalar { anchor_id: 0, value, style, .. } => {
                self.pass_scalar(value, *style, token.1);
            }
            Event::MappingStart { anchor_id: 0, .. } | Event::SequenceStart { anchor_id: 0, .. } => {
                let opened = self.enter(&token)?;
                while self.close(opened)?.is_none() {
                    self.skip()?;
                }
            }
            _ => drop(self.build(token)?),
        }
        Ok(())
    }

    /// The end of the last node read.
    pub fn content_end(&self) -> usize {
        self.content_end
    }

    /// Whether a line break after the last node read would become part of its value.
    pub fn ends_in_block_scalar(&self) -> bool {
        self.ends_in_block_scalar
    }

    fn build(&mut self, token: Token<'a>) -> Result<Raw, Error> {
        let node = match &token.0 {
            Event::Scalar { value, style, tag, .. } => Raw {
                span: self.pass_scalar(value, *style, token.1),
                kind: Kind::Scalar(value.as_ref().into(), style_of(*style, tag.as_deref())),
            },
            Event::Alias { anchor_id, .. } => {
                self.content_end = token.1.end();
                self.anchors.note_use(*anchor_id, token.1.start());
                Raw { span: token.1, kind: Kind::Alias(*anchor_id) }
            }
            Event::SequenceStart { .. } => {
                let opened = self.enter(&token)?;
                let (span, entries) = self.entries(opened, Self::node)?;
                Raw { span, kind: Kind::List { entries, flow: opened.flow } }
            }
            Event::MappingStart { .. } => {
                let opened = self.enter(&token)?;
                let (span, entries) = self.entries(opened, |parser| Ok((parser.node()?, parser.node()?)))?;
                Raw::map(span, entries)
            }
            _ => return Err(Error::new(token.1.start(), "a value is missing here")),
        };
        let Some(id) = token.0.anchor_id() else { return Ok(node) };
        let span = node.span;
        self.anchors.define(id, node);
        Ok(Raw { span, kind: Kind::Anchored(id) })
    }

    /// Reads each entry of an opened collection, and returns the collection's span with them.
    pub fn entries<T>(
        &mut self,
        opened: Opened,
        mut read: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Result<(Span, Vec<T>), Error> {
        let mut entries = Vec::new();
        loop {
            match self.close(opened)? {
                Some(span) => return Ok((span, entries)),
                None => entries.push(read(self)?),
            }
        }
    }

    fn enter(&mut self, (event, span): &Token<'a>) -> Result<Opened, Error> {
        self.depth += 1;
        if self.depth > limits::DEPTH {
            return Err(too_deep(span.start()));
        }
        let flow = matches!(
            event,
            Event::MappingStart { style: StructureStyle::Flow, .. }
                | Event::SequenceStart { style: StructureStyle::Flow, .. }
        );
        Ok(Opened { start: span.start(), flow })
    }

    /// Returns the span of the scalar's content.
    fn pass_scalar(&mut self, value: &str, style: ScalarStyle, span: Span) -> Span {
        self.ends_in_block_scalar = matches!(style, ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. });
        // The span of a scalar without text lies on some neighbouring token.
        let span = match style {
            ScalarStyle::Plain { .. } if value.is_empty() => return Span::at(self.content_end),
            ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. } => {
                let text = self.source.get(span.range()).unwrap_or_default().trim_ascii_end();
                if value.trim_ascii().is_empty() {
                    return Span::at(self.content_end);
                }
                Span::new(span.start(), span.start() + text.len())
            }
            _ => span,
        };
        self.content_end = span.end();
        span
    }

    fn peek(&mut self) -> Result<&Token<'a>, Error> {
        match self.peeked {
            Some(ref token) => Ok(token),
            None => {
                let token = self.next()?;
                Ok(self.peeked.insert(token))
            }
        }
    }

    fn next(&mut self) -> Result<Token<'a>, Error> {
        if let Some(token) = self.peeked.take() {
            return Ok(token);
        }
        match self.events.next() {
            Some(Ok((event, span))) => {
                let range = span.byte_range().unwrap_or_default();
                Ok((event, Span::new(range.start, range.end)))
            }
            Some(Err(error)) => Err(syntax_error(self.source, &error)),
            None => Err(Error::new(self.source.len(), "the text ends too early")),
        }
    }
}

fn style_of(style: ScalarStyle, tag: Option<&Tag>) -> Style {
    match tag.map(|tag| tag.suffix_in_namespace("tag:yaml.org,2002:")).as_ref().map(Option::as_deref) {
        None if matches!(style, ScalarStyle::Plain { .. }) => Style::Plain,
        None | Some(Some("str" | "timestamp")) => Style::Text,
        Some(Some("int" | "float" | "bool" | "null" | "merge")) => Style::Plain,
        Some(_) => Style::UnknownTag,
    }
}

pub(super) fn too_deep(offset: usize) -> Error {
    Error::new(offset, format!("nesting is deeper than the limit of {} levels; flatten it", limits::DEPTH))
}

fn syntax_error(source: &str, error: &ScanError) -> Error {
    let offset = error.marker().byte_offset().unwrap_or(source.len());
    let (offset, cure) = match error.kind() {
        ErrorKind::RecursionLimitExceeded => return too_deep(offset),
        ErrorKind::UnknownAnchor => {
            (offset, "define the anchor before its alias, or quote a value that starts with `*`")
        }
        _ => super::slips::near(source, offset)
            .unwrap_or((offset, "check the indentation, quotes and brackets here and on the lines above")),
    };
    Error::new(offset, format!("not valid YAML: {}; {cure}", error.info()))
}
