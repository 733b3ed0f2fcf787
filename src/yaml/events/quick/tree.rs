//! Makes a tree straight from the scanner's marks, in half the time that tokens and raw nodes take.
//!
//! It must be the tree that the parser and the expander give. `None` leaves the map to those.

use smol_str::SmolStr;

use super::mark::{Form, Mark};
use crate::yaml::events::token::{Event, Style, Token};
use crate::yaml::scalar::is_null;
use crate::yaml::source::Span;
use crate::yaml::tree::{Node, Place, Places, Position, Tree, Value};

/// Up to here it is cheap to compare each key with all before it.
const MOST_KEYS: usize = 64;

/// `start` is where the text of the marks starts.
pub(super) fn build(source: &str, start: usize, marks: &[Mark]) -> Option<Tree> {
    let mut builder = Builder {
        source,
        marks: marks.iter(),
        content_end: start,
        places: Places::with_capacity(marks.len() / 2),
        entries: Vec::with_capacity(32),
    };
    let root = builder.node(None, None, 0)?;
    Some(Tree { root, places: builder.places })
}

struct Builder<'a> {
    source: &'a str,
    marks: std::slice::Iter<'a, Mark>,
    content_end: usize,
    places: Places,
    /// Those of the collections that are being built, so that each is allocated once. A list's have no key.
    entries: Vec<(SmolStr, Node)>,
}

impl Builder<'_> {
    fn node(&mut self, parent: Option<Place>, key: Option<(SmolStr, Span)>, slot: usize) -> Option<Node> {
        let mark = self.marks.next()?;
        let slot = u32::try_from(slot).ok()?;
        let position = Position { parent, key, slot, span: mark.span, collection: false, flow: false, shared: false };
        let Form::Open { is_map, flow } = mark.form else {
            let (value, span) = self.scalar(mark)?;
            return Some(Node { place: self.places.add(Position { span, ..position }), value });
        };
        let place = self.places.add(Position { collection: true, flow: flow && !is_map, ..position });
        let first = self.entries.len();
        while self.marks.as_slice().first()?.form != Form::Close {
            let key = if is_map { Some(self.key(first)?) } else { None };
            let name = key.as_ref().map(|(name, _)| name.clone()).unwrap_or_default();
            let node = self.node(Some(place), key, self.entries.len() - first)?;
            self.entries.push((name, node));
        }
        self.content_end = self.marks.next()?.content_end(self.source).unwrap_or(self.content_end);
        self.places.set_span(place, Span::new(mark.span.start(), self.content_end));
        let entries = self.entries.drain(first..);
        let value = if is_map { Value::Map(entries.collect()) } else { Value::List(entries.map(|it| it.1).collect()) };
        Some(Node { place, value })
    }

    /// A key that merges nothing, and differs from those since `first`.
    fn key(&mut self, first: usize) -> Option<(SmolStr, Span)> {
        let mark = self.marks.next()?;
        let (Value::Plain(name) | Value::Text(name), span) = self.scalar(mark)? else { return None };
        let earlier = self.entries.get(first..).filter(|earlier| earlier.len() < MOST_KEYS)?;
        (name != "<<" && earlier.iter().all(|(other, _)| other.as_str() != name.as_str())).then_some((name, span))
    }

    #[inline]
    fn scalar(&mut self, mark: &Mark) -> Option<(Value, Span)> {
        let Token { event: Event::Scalar { text, style, .. }, span, .. } = mark.token(self.source) else { return None };
        let value = match style {
            Style::Plain if is_null(&text) => Value::Null,
            Style::Plain => Value::Plain(SmolStr::new(text)),
            _ => Value::Text(SmolStr::new(text)),
        };
        if span.range().is_empty() {
            return Some((value, Span::at(self.content_end)));
        }
        self.content_end = span.end();
        Some((value, span))
    }
}
