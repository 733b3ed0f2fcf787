//! A pull parser that builds only the nodes that its caller asks for.

use smol_str::SmolStr;

use super::events::{Event, Events, Style, Token};
use super::raw::{Anchors, Kind, Raw};
use super::source::{Error, Span};
use super::{limits, scalar};

/// Shorter texts need no allocation, and longer ones seldom repeat.
const SHARED_LENGTHS: std::ops::Range<usize> = 24..128;
const RECENT_TEXTS: usize = 251;

pub(crate) struct Parser<'a> {
    source: &'a str,
    events: Events<'a>,
    peeked: Option<Token<'a>>,
    depth: usize,
    /// The end of the last text that belongs to a node.
    content_end: usize,
    ends_in_block_scalar: bool,
    document_start: usize,
    /// Texts seen lately, by a cheap hash.
    recent: Vec<SmolStr>,
    /// The entries of the collections that are being built, so that each is allocated once and to its size.
    items: Vec<Raw>,
    pairs: Vec<(Raw, Raw)>,
    /// How many more nodes may be built.
    room: usize,
    pub anchors: Anchors,
}

/// A collection whose entries the caller reads one by one.
#[derive(Clone, Copy)]
pub(crate) struct Opened {
    pub start: usize,
    pub flow: bool,
}

/// Entries of a list that a parser of their own has read.
pub(crate) struct ReadAhead {
    end: usize,
    tokens: usize,
}

impl<'a> Parser<'a> {
    pub(crate) fn new(source: &'a str) -> Self {
        Self::of_part(source, 0..source.len())
    }

    /// For one of [`super::parts`]. Offsets are still those of the whole text.
    pub(crate) fn of_part(source: &'a str, part: std::ops::Range<usize>) -> Self {
        let source = source.get(..part.end).unwrap_or_default();
        Self {
            source,
            events: Events::new(source, part.start),
            peeked: None,
            depth: 0,
            content_end: part.start,
            ends_in_block_scalar: false,
            document_start: 0,
            recent: vec![SmolStr::default(); RECENT_TEXTS],
            items: Vec::new(),
            pairs: Vec::new(),
            room: usize::MAX,
            anchors: Anchors::default(),
        }
    }

    /// Cuts the list under the root, which was just opened, into parts for [`Self::read_ahead`]. The last entry is in none.
    pub(crate) fn parts_of_list(&self, length: usize) -> Vec<std::ops::Range<usize>> {
        if self.peeked.is_none() && self.depth == 2 { self.events.parts_of_list(length) } else { Vec::new() }
    }

    /// Reads each entry of such a part. Nothing unless that gives what reading the whole text would.
    pub(crate) fn read_ahead<T>(
        source: &'a str,
        part: std::ops::Range<usize>,
        read: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Option<(Vec<T>, ReadAhead)> {
        /// Those that start and end the document and the list.
        const OWN_TOKENS: usize = 4;
        let mut parser = Self { depth: 1, ..Self::of_part(source, part.clone()) };
        parser.next_document().ok()??;
        let opened = parser.open_list().ok()??;
        let (_, entries) = parser.entries(opened, read).ok()?;
        let is_alone = parser.document_span().ok()?.end() == part.end && parser.anchors.is_empty();
        let tokens = parser.events.given()?.checked_sub(OWN_TOKENS)?;
        is_alone.then_some((entries, ReadAhead { end: part.end, tokens }))
    }

    /// Passes over the next part of the list.
    pub(crate) fn catch_up(&mut self, part: &ReadAhead) {
        self.events.jump(part.end, part.tokens);
    }

    /// Moves to the next document that has content, and returns where that starts.
    pub(crate) fn next_document(&mut self) -> Result<Option<usize>, Error> {
        loop {
            let Token { event, span, .. } = self.peek()?;
            match event {
                Event::StreamEnd => return Ok(None),
                Event::DocumentStart => self.document_start = span.start(),
                Event::DocumentEnd => {}
                Event::Scalar { text, style: Style::Plain, .. } if scalar::is_null(text) => {}
                _ => return Ok(Some(span.start())),
            }
            self.peeked = None;
        }
    }

    /// The text between the markers of the document whose root was just read.
    pub(crate) fn document_span(&mut self) -> Result<Span, Error> {
        let end = self.peek()?.span.start();
        Ok(Span::new(self.document_start, end.max(self.content_end)))
    }

    /// Enters the next node if it is a map without an anchor.
    pub(crate) fn open_map(&mut self) -> Result<Option<Opened>, Error> {
        self.open(true)
    }

    /// Enters the next node if it is a list without an anchor.
    pub(crate) fn open_list(&mut self) -> Result<Option<Opened>, Error> {
        self.open(false)
    }

    fn open(&mut self, wants_map: bool) -> Result<Option<Opened>, Error> {
        match *self.peek()? {
            Token { event: Event::Open { is_map, flow }, span, anchor: 0 } if is_map == wants_map => {
                self.peeked = None;
                self.enter(span, flow).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// Leaves the collection if it has no more entries, and returns its span.
    pub(crate) fn close(&mut self, opened: Opened) -> Result<Option<Span>, Error> {
        let Token { event: Event::Close, span: end, .. } = *self.peek()? else {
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

    pub(super) fn node(&mut self) -> Result<Raw, Error> {
        let token = self.next()?;
        self.build(token)
    }

    /// The next node, and how many keys and values it has. Nothing past `most` of them, and then parsing can't go on.
    pub(super) fn node_within(&mut self, most: usize) -> Result<Option<(Raw, usize)>, Error> {
        self.room = most + 1;
        let node = self.node();
        match std::mem::replace(&mut self.room, usize::MAX) {
            0 => Ok(None),
            room => Ok(Some((node?, most + 1 - room))),
        }
    }

    /// Passes over the next node, keeping only what later aliases may need.
    pub(crate) fn skip(&mut self) -> Result<(), Error> {
        match self.next()? {
            Token { event: Event::Scalar { is_block, .. }, span, anchor: 0 } => {
                self.pass_scalar(span, is_block);
            }
            Token { event: Event::Open { flow, .. }, span, anchor: 0 } => {
                let opened = self.enter(span, flow)?;
                self.skip_entries(opened)?;
            }
            token => drop(self.build(token)?),
        }
        Ok(())
    }

    /// Passes over what is left of an opened collection, and returns the collection's span.
    pub(crate) fn skip_entries(&mut self, opened: Opened) -> Result<Span, Error> {
        if self.peeked.is_none()
            && let Some(passed) = self.events.pass_collection()
        {
            self.content_end = passed.content_end.unwrap_or(self.content_end);
            self.ends_in_block_scalar = passed.ends_in_block_scalar.unwrap_or(self.ends_in_block_scalar);
        }
        Ok(self.entries(opened, Self::skip)?.0)
    }

    /// The end of the last node read.
    pub(crate) fn content_end(&self) -> usize {
        self.content_end
    }

    /// Whether a line break after the last node read would become part of its value.
    pub(crate) fn ends_in_block_scalar(&self) -> bool {
        self.ends_in_block_scalar
    }

    fn build(&mut self, Token { event, span, anchor }: Token<'a>) -> Result<Raw, Error> {
        self.room = self.room.checked_sub(1).ok_or_else(|| Error::new(span.start(), "too many nodes"))?;
        let node = match event {
            Event::Scalar { text, style, is_block } => {
                Raw { span: self.pass_scalar(span, is_block), kind: Kind::Scalar(style, self.shared(&text)) }
            }
            Event::Alias(id) => {
                self.content_end = span.end();
                self.anchors.note_use(id, span.start());
                Raw { span, kind: Kind::Alias(id) }
            }
            Event::Open { is_map: false, flow } => {
                let (opened, first) = (self.enter(span, flow)?, self.items.len());
                let (span, _) = self.entries(opened, |parser| parser.node().map(|item| parser.items.push(item)))?;
                Raw { span, kind: Kind::List { entries: self.items.drain(first..).collect(), flow } }
            }
            Event::Open { is_map: true, flow } => {
                let (opened, first) = (self.enter(span, flow)?, self.pairs.len());
                let (span, _) = self.entries(opened, |parser| {
                    let pair = (parser.node()?, parser.node()?);
                    parser.pairs.push(pair);
                    Ok(())
                })?;
                Raw { span, kind: Kind::Map(self.pairs.drain(first..).collect()) }
            }
            _ => return Err(Error::new(self.content_end, "a value is missing here")),
        };
        if anchor == 0 {
            return Ok(node);
        }
        let span = node.span;
        self.anchors.define(anchor, node);
        Ok(Raw { span, kind: Kind::Anchored(anchor) })
    }

    /// Every item repeats the same long label and annotation keys, so one copy serves them all.
    fn shared(&mut self, text: &str) -> SmolStr {
        let tail = text.as_bytes().last_chunk().filter(|_| SHARED_LENGTHS.contains(&text.len()));
        let slot = tail.map(|tail| usize::from_le_bytes(*tail).wrapping_add(text.len()) % RECENT_TEXTS);
        let Some(recent) = slot.and_then(|slot| self.recent.get_mut(slot)) else { return text.into() };
        if recent != text {
            *recent = text.into();
        }
        recent.clone()
    }

    /// Reads each entry of an opened collection, and returns the collection's span with them.
    pub(crate) fn entries<T>(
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

    fn enter(&mut self, span: Span, flow: bool) -> Result<Opened, Error> {
        self.depth += 1;
        if self.depth > limits::DEPTH {
            Err(Error::too_deep(span.start()))
        } else {
            Ok(Opened { start: span.start(), flow })
        }
    }

    /// Returns the scalar's span. One without text stands right after the last text.
    fn pass_scalar(&mut self, span: Span, is_block: bool) -> Span {
        self.ends_in_block_scalar = is_block;
        if span.range().is_empty() {
            return Span::at(self.content_end);
        }
        self.content_end = span.end();
        span
    }

    fn peek(&mut self) -> Result<&Token<'a>, Error> {
        match self.peeked {
            Some(ref token) => Ok(token),
            None => Ok(self.peeked.insert(self.events.next()?)),
        }
    }

    fn next(&mut self) -> Result<Token<'a>, Error> {
        self.peeked.take().map_or_else(|| self.events.next(), Ok)
    }
}
