//! The stream of parser events, from the quick scanner for as long as it lasts and then from the full parser.

use std::borrow::Cow;

use granit_parser::{ErrorKind, Event as Full, ScalarStyle, ScanError, StrInput, StructureStyle, Tag};

use super::breaks::OldBreaks;
use super::limits;
use super::quick::Quick;
use super::raw::Style;
use super::source::next_line;
use super::{Error, Span, line_start};

#[derive(Debug, PartialEq)]
pub struct Token<'a> {
    pub event: Event<'a>,
    /// Empty at 0 for a token that has no text of its own.
    pub span: Span,
    /// The id of the anchor that the node defines, or 0.
    pub anchor: usize,
}

#[derive(Debug, PartialEq)]
pub enum Event<'a> {
    DocumentStart,
    DocumentEnd,
    StreamEnd,
    Scalar { text: Cow<'a, str>, style: Style, is_block: bool },
    Alias(usize),
    Open { is_map: bool, flow: bool },
    Close,
}

pub struct Events<'a> {
    source: &'a str,
    quick: Option<Quick<'a>>,
    /// How many tokens the quick scanner gave that the full parser has yet to pass.
    lead: usize,
    full: granit_parser::Parser<'a, StrInput<'a>>,
    breaks: OldBreaks<'a>,
}

impl<'a> Events<'a> {
    pub fn new(source: &'a str) -> Self {
        // Where readers disagree, read as the hosts' libyaml does.
        let options = granit_parser::options! { block_scalar_eof_without_line_feed: true };
        let full = granit_parser::Parser::new_from_str_with_options(source, options);
        let breaks = OldBreaks::new(source);
        Self { source, quick: (!breaks.remain()).then(|| Quick::new(source)), lead: 0, full, breaks }
    }

    pub fn next(&mut self) -> Result<Token<'a>, Error> {
        if let Some(token) = self.quick.as_mut().and_then(Quick::next) {
            self.lead += 1;
            return Ok(token);
        }
        self.quick = None;
        for _ in 0..std::mem::take(&mut self.lead) {
            self.next_in_full()?;
        }
        self.next_in_full()
    }

    fn next_in_full(&mut self) -> Result<Token<'a>, Error> {
        loop {
            match self.full.next() {
                Some(Ok((mut event, span))) => {
                    let range = span.byte_range().unwrap_or_default();
                    let span = Span::new(range.start, range.end);
                    match &mut event {
                        Full::Scalar { value, style, .. } => {
                            if let Some(meant) = self.breaks.reread(*style, span, value)? {
                                *value = meant.into();
                            }
                        }
                        Full::StreamEnd { .. } => self.breaks.check_before(self.source.len())?,
                        _ => {}
                    }
                    if let Some(token) = token(self.source, event, span) {
                        return Ok(token);
                    }
                }
                Some(Err(error)) => {
                    let error = syntax_error(self.source, &error);
                    self.breaks.check_before(next_line(self.source, error.offset))?;
                    return Err(error);
                }
                None => return Err(Error::new(self.source.len(), "the text ends too early")),
            }
        }
    }
}

/// Keeps of each span only what is exact: the parser's own run on into their neighbours.
fn token<'a>(source: &str, event: Full<'a>, span: Span) -> Option<Token<'a>> {
    let anchor = event.anchor_id().unwrap_or_default();
    let start = Span::at(span.start());
    let (event, span) = match event {
        Full::DocumentStart { explicit: true, .. } => (Event::DocumentStart, Span::at(span.end())),
        Full::DocumentStart { .. } => (Event::DocumentStart, Span::at(line_start(source, span.start()))),
        Full::DocumentEnd { .. } => (Event::DocumentEnd, start),
        Full::StreamEnd { .. } => (Event::StreamEnd, Span::default()),
        Full::Alias { anchor_id, .. } => (Event::Alias(anchor_id), span),
        Full::MappingStart { style, .. } => (Event::Open { is_map: true, flow: style == StructureStyle::Flow }, start),
        Full::SequenceStart { style: StructureStyle::Flow, .. } => (Event::Open { is_map: false, flow: true }, start),
        Full::SequenceStart { .. } => {
            (Event::Open { is_map: false, flow: false }, Span::at(dash_at_or_before(source, span.start())))
        }
        Full::MappingEnd { .. } | Full::SequenceEnd { .. } => {
            let is_bracket = matches!(source.as_bytes().get(span.start()), Some(b'}' | b']'));
            (Event::Close, if is_bracket { start } else { Span::default() })
        }
        Full::Scalar { value, style, tag, .. } => {
            // The parser spells a missing value `~`.
            let value =
                if matches!(style, ScalarStyle::Plain { implicit: true, .. }) { Cow::Borrowed("") } else { value };
            let is_plain = matches!(style, ScalarStyle::Plain { .. });
            let is_block = matches!(style, ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. });
            let span = match source.get(span.range()) {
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

/// A list that is not indented under its key is reported as starting somewhere after its first dash.
fn dash_at_or_before(source: &str, offset: usize) -> usize {
    let line = source.get(line_start(source, offset)..offset).unwrap_or_default();
    let text = line.trim_start_matches(' ');
    let is_at_dash = matches!(source.as_bytes().get(offset..), Some([b'-'] | [b'-', b' ' | b'\t' | b'\r' | b'\n', ..]));
    if text.starts_with('-') && !is_at_dash { offset - text.len() } else { offset }
}

fn style_of(is_plain: bool, tag: Option<&Tag>) -> Style {
    match tag.map(|tag| tag.suffix_in_namespace("tag:yaml.org,2002:")).as_ref().map(Option::as_deref) {
        None if is_plain => Style::Plain,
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

/// Panics if the quick scanner gives a token that the full parser would not. Returns whether it read all.
#[cfg(any(test, fuzzing))]
pub fn compare_scanners(source: &str) -> bool {
    let mut full = Events::new(source);
    let Some(mut quick) = full.quick.take() else { return false };
    while let Some(token) = quick.next() {
        // The full parser looks ahead, and may meet a later fault first. The scanner must stop at that.
        let Ok(expected) = full.next_in_full() else {
            assert!(
                std::iter::from_fn(|| quick.next()).chain([token]).all(|token| token.event != Event::DocumentEnd),
                "{source:?}"
            );
            return false;
        };
        assert_eq!(token, expected, "{source:?}");
        if token.event == Event::StreamEnd {
            return true;
        }
    }
    false
}
