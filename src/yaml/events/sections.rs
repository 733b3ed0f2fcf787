//! Cuts a text where kubectl does before it parses: at each `---` line, and between JSON objects.

use std::ops::Range;

use memchr::memmem;
use serde::de::IgnoredAny;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// Each can be parsed alone, and nearly always is one document.
pub(super) struct Sections<'a> {
    source: &'a str,
    next: usize,
    /// Whether nothing but JSON objects came before.
    may_be_json: bool,
}

impl<'a> Sections<'a> {
    pub(super) fn new(source: &'a str) -> Self {
        Self::starting_at(source, 0)
    }

    /// `start` is 0, or where a section ends.
    pub(super) fn starting_at(source: &'a str, start: usize) -> Self {
        let marks = source.len() - source.trim_start_matches(BYTE_ORDER_MARK).len();
        Self { source, next: start.max(marks), may_be_json: true }
    }
}

/// Cuts a text between its documents, into parts of at least `length` bytes and a rest.
pub(crate) fn parts(source: &str, length: usize) -> Vec<Range<usize>> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for section in Sections::new(source) {
        if section.end - start >= length {
            parts.push(std::mem::replace(&mut start, section.end)..section.end);
        }
    }
    parts.extend((start < source.len()).then_some(start..source.len()));
    parts
}

/// Cuts before lines that have a dash in `column`, and then a word: the span of an empty entry depends on the text
/// before it. What follows the last cut is no part.
pub(super) fn parts_of_list(source: &str, mut start: usize, column: usize, length: usize) -> Vec<Range<usize>> {
    let (bytes, dash) = (source.as_bytes(), format!("\n{}- ", " ".repeat(column)));
    let has_word = |line: &usize| bytes.get(line + column + 2).is_some_and(u8::is_ascii_alphabetic);
    let next_part = || {
        let from = Some(start).filter(has_word)? + length;
        let end = memmem::find_iter(bytes.get(from..)?, &dash).map(|found| from + found + 1).find(has_word)?;
        Some(std::mem::replace(&mut start, end)..end)
    };
    std::iter::from_fn(next_part).collect()
}

impl Iterator for Sections<'_> {
    type Item = Range<usize>;

    fn next(&mut self) -> Option<Range<usize>> {
        let mut rest = self.source.get(self.next..).filter(|rest| !rest.is_empty())?;
        // Files that were joined with `---` between them keep their marks.
        if let Some(file) = after_marker(rest).and_then(|next_line| next_line.strip_prefix(BYTE_ORDER_MARK)) {
            (rest, self.may_be_json) = (file, false);
        }
        let object = if self.may_be_json { before_next_object(rest) } else { None };
        self.may_be_json = object.is_some();
        let start = self.source.len() - rest.len();
        self.next = start + object.unwrap_or_else(|| before_next_marker(rest));
        Some(start..self.next)
    }
}

/// What follows a first line that is `---` alone, or with a comment.
fn after_marker(text: &str) -> Option<&str> {
    let (line, rest) = text.strip_prefix("---")?.split_once('\n')?;
    let is_comment = line.starts_with(' ') && line.trim_ascii_start().starts_with('#');
    let is_one_line = line.trim_ascii_end().chars().all(|c| c == '\t' || matches!(c, ' '..='~'));
    (is_one_line && (is_comment || line.trim_ascii().is_empty())).then_some(rest)
}

/// Where a second object starts, if the text starts with two.
fn before_next_object(text: &str) -> Option<usize> {
    if !text.trim_ascii_start().starts_with('{') {
        return None;
    }
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    values.next()?.ok()?;
    let rest = text.get(values.byte_offset()..)?.trim_start_matches([' ', '\t', '\r', '\n']);
    rest.starts_with('{').then_some(text.len() - rest.len())
}

fn before_next_marker(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_marker = |start: &usize| matches!(bytes.get(start + 3), None | Some(b' ' | b'\t' | b'\r' | b'\n'));
    let Some(marker) = memmem::find_iter(bytes, "\n---").map(|end| end + 1).find(is_marker) else { return text.len() };
    // A directive belongs to the document after the marker.
    let before = bytes.get(..marker).unwrap_or_default();
    let has_directive = memchr::memchr_iter(b'%', before)
        .any(|offset| matches!(before.get(offset.wrapping_sub(1)), None | Some(b'\n' | b'\r')));
    if has_directive { text.len() } else { marker }
}
