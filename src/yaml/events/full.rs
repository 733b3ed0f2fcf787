//! The full parser, run on a part of a text.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use granit_parser::{ErrorKind, Event as Found, ScalarStyle, ScanError, StructureStyle, Tag};

use super::breaks::OldBreaks;
use super::dialect::{Dialect, without_escaped_apostrophes};
use super::token::{Event, Style, Token};
use crate::yaml::source::{Error, Span, line_start, next_line};
use crate::yaml::typos;

/// The anchors so far, which outlive the parser of one part.
#[derive(Default)]
pub(super) struct AnchorIds<'a> {
    /// Those of the current document.
    by_name: HashMap<Cow<'a, str>, usize>,
    pub last: usize,
}

impl AnchorIds<'_> {
    /// Forgets the names, and goes on counting after `last`.
    pub(super) fn restart(&mut self, last: usize) {
        *self = Self { last, ..Self::default() };
    }
}

pub(super) struct Full<'a> {
    source: &'a str,
    part: Range<usize>,
    parser: granit_parser::Parser<'a, Dialect<'a>>,
    breaks: OldBreaks<'a>,
    /// Whether each open collection is a map.
    open: Vec<bool>,
}

impl<'a> Full<'a> {
    pub(super) fn new(source: &'a str, part: Range<usize>, anchors: &AnchorIds<'_>) -> Self {
        let options = granit_parser::options! {
            block_scalar_eof_without_line_feed: true,
            emit_anchor_events: true,
            emit_unresolved_aliases: true,
        };
        let text = source.get(part.clone()).unwrap_or_default();
        let mut parser = granit_parser::Parser::with_options(Dialect::new(text), options);
        parser.set_anchor_offset(anchors.last + 1);
        let breaks = OldBreaks::new(source.get(..part.end).unwrap_or_default(), part.start);
        Self { source, part, parser, breaks, open: Vec::new() }
    }

    /// Nothing at the end of the part.
    pub(super) fn next(&mut self, anchors: &mut AnchorIds<'a>) -> Result<Option<Token<'a>>, Error> {
        loop {
            let (mut event, span) = match self.parser.next() {
                Some(Ok(found)) => found,
                Some(Err(error)) => return Err(self.syntax_error(&error)),
                None => return Ok(None),
            };
            let range = span.byte_range().unwrap_or_default();
            let span = Span::new(self.part.start + range.start, self.part.start + range.end);
            match &mut event {
                Found::Scalar { value, style, .. } => self.correct(value, *style, span)?,
                Found::Anchor { anchor_id, name, .. } => {
                    anchors.by_name.insert(std::mem::take(name), *anchor_id);
                    anchors.last = *anchor_id;
                }
                Found::UnresolvedAlias { name, .. } => {
                    let id = anchors.by_name.get(name).ok_or_else(|| self.unknown_anchor(span.start()))?;
                    return Ok(Some(Token { event: Event::Alias(*id), span, anchor: 0 }));
                }
                // Another document follows.
                Found::DocumentEnd { .. } if span.start() < self.part.end => anchors.restart(anchors.last),
                Found::StreamEnd { .. } => self.breaks.check_before(self.part.end)?,
                _ => {}
            }
            let Some(token) = self.token(event, span) else { continue };
            match token.event {
                Event::Open { is_map, .. } => self.open.push(is_map),
                Event::Close => drop(self.open.pop()),
                _ => {}
            }
            return Ok(Some(token));
        }
    }

    /// Gives a scalar the value that it has for the hosts.
    fn correct(&mut self, value: &mut Cow<'a, str>, style: ScalarStyle, span: Span) -> Result<(), Error> {
        if let Some(meant) = self.breaks.reread(style, span, value)? {
            *value = meant.into();
        }
        if matches!((style, &value), (ScalarStyle::DoubleQuoted { .. }, Cow::Owned(_)))
            && let Some(respelt) = self.source.get(span.range()).and_then(without_escaped_apostrophes)
            && let Some(meant) = granit_parser::Parser::new(Dialect::new(&respelt))
                .find_map(|found| Some(found.ok()?.0.scalar()?.0.to_owned()))
        {
            *value = meant.into();
        }
        Ok(())
    }

    /// Keeps of each span only what is exact: the parser's own run on into their neighbours.
    fn token(&self, event: Found<'a>, span: Span) -> Option<Token<'a>> {
        let anchor = event.anchor_id().unwrap_or_default();
        let start = Span::at(span.start());
        let (event, span) = match event {
            Found::DocumentStart { explicit: true, .. } => (Event::DocumentStart, Span::at(span.end())),
            Found::DocumentStart { .. } => (Event::DocumentStart, Span::at(self.line_start(span.start()))),
            Found::DocumentEnd { .. } => (Event::DocumentEnd, start),
            Found::Alias { anchor_id, .. } => (Event::Alias(anchor_id), span),
            Found::MappingStart { style, .. } => {
                (Event::Open { is_map: true, flow: style == StructureStyle::Flow }, start)
            }
            Found::SequenceStart { style: StructureStyle::Flow, .. } => {
                (Event::Open { is_map: false, flow: true }, start)
            }
            Found::SequenceStart { .. } => {
                (Event::Open { is_map: false, flow: false }, Span::at(self.dash_at_or_before(span.start())))
            }
            Found::MappingEnd { .. } | Found::SequenceEnd { .. } => {
                let is_bracket = matches!(self.source.as_bytes().get(span.start()), Some(b'}' | b']'));
                (Event::Close, if is_bracket { start } else { Span::default() })
            }
            Found::Scalar { value, style, tag, .. } => {
                // The parser spells a missing value `~`.
                let value =
                    if matches!(style, ScalarStyle::Plain { implicit: true, .. }) { Cow::Borrowed("") } else { value };
                let is_plain = matches!(style, ScalarStyle::Plain { .. });
                let is_block = matches!(style, ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. });
                let span = match self.source.get(span.range()) {
                    _ if (is_plain || is_block) && value.trim_ascii().is_empty() => Span::default(),
                    Some(lines) if is_block => Span::new(span.start(), span.start() + lines.trim_ascii_end().len()),
                    _ => span,
                };
                (Event::Scalar { text: value, style: style_of(is_plain, tag.as_deref()), is_block }, span)
            }
            _ => return None,
        };
        Some(Token { event, span, anchor })
    }

    fn line_start(&self, offset: usize) -> usize {
        let part = self.source.get(self.part.clone()).unwrap_or_default();
        self.part.start + line_start(part, offset - self.part.start)
    }

    /// A list that is not indented under its key is reported as starting after its first dash, and any comment there.
    fn dash_at_or_before(&self, offset: usize) -> usize {
        if self.open.last() != Some(&true) {
            return offset;
        }
        let text = self.source.get(self.line_start(offset)..offset).unwrap_or_default().trim_start_matches(' ');
        let after_dash = text.strip_prefix('-').map(str::trim_ascii_start);
        if after_dash.is_some_and(|rest| rest.is_empty() || rest.starts_with('#')) {
            offset - text.len()
        } else {
            offset
        }
    }

    fn syntax_error(&self, error: &ScanError) -> Error {
        let offset = error.marker().byte_offset().map_or(self.part.end, |offset| self.part.start + offset);
        if matches!(error.kind(), ErrorKind::RecursionLimitExceeded) {
            return Error::too_deep(offset);
        }
        let (offset, cure) = typos::near(self.source, offset)
            .unwrap_or((offset, "check the indentation, quotes and brackets here and on the lines above"));
        self.invalid(offset, &error.info(), cure)
    }

    fn unknown_anchor(&self, offset: usize) -> Error {
        let cure = "define the anchor before its alias, or quote a value that starts with `*`";
        self.invalid(offset, &ErrorKind::UnknownAnchor.to_string(), cure)
    }

    /// A line break that only the hosts know is the likelier cause.
    fn invalid(&self, offset: usize, symptom: &str, cure: &str) -> Error {
        let old_break = self.breaks.check_before(next_line(self.source, offset)).err();
        old_break.unwrap_or_else(|| Error::new(offset, format!("not valid YAML: {symptom}; {cure}")))
    }
}

fn style_of(is_plain: bool, tag: Option<&Tag>) -> Style {
    match tag.map(|tag| tag.suffix_in_namespace("tag:yaml.org,2002:")).as_ref().map(Option::as_deref) {
        None if is_plain => Style::Plain,
        None | Some(Some("str" | "timestamp")) => Style::Text,
        Some(Some("int" | "float" | "bool" | "null" | "merge")) => Style::Plain,
        Some(_) => Style::UnknownTag,
    }
}
