//! Finds the punctuation that the parser reports no span for: dashes, colons, commas and tags.
//!
//! Every search starts after a node's content, where no quote or scalar text can mislead it.

use super::patch::cannot_edit;
use super::source::next_line;
use super::{Error, Span};

pub(super) fn after_colon(source: &str, key: Span) -> Result<usize, Error> {
    let colon = next_token(source, key.end());
    let own_line = source.get(key.end()..colon).is_some_and(|gap| !gap.contains(['\n', '\r']));
    (own_line && source.as_bytes().get(colon) == Some(&b':'))
        .then_some(colon + 1)
        .ok_or_else(|| cannot_edit(key.start()))
}

/// Whether the next token is an anchor or a tag.
pub(super) fn has_property(source: &str, offset: usize) -> bool {
    matches!(source.as_bytes().get(next_token(source, offset)), Some(b'&' | b'!'))
}

pub(super) fn indentation(source: &str, line: usize) -> usize {
    source.get(line..).unwrap_or_default().bytes().take_while(|byte| *byte == b' ').count()
}

/// The start of each line after the one that holds `offset`, with its text after the indentation.
fn lines_after(source: &str, offset: usize) -> impl Iterator<Item = (usize, &str)> {
    let mut start = next_line(source, offset);
    std::iter::from_fn(move || {
        let line = start..next_line(source, start);
        start = line.end;
        Some((line.start, source.get(line).filter(|text| !text.is_empty())?.trim_ascii_start()))
    })
}

/// The first later line that starts with a dash.
pub(super) fn dash_line(source: &str, after: usize) -> Option<usize> {
    lines_after(source, after).find(|(_, text)| text.starts_with('-')).map(|(start, _)| start)
}

/// The first later line that has text at or left of `column`. Blank lines before it may be
/// part of a block scalar, so they count as part of the block.
pub(super) fn end_of_block(source: &str, content_end: usize, column: usize) -> usize {
    let mut first_comment = None;
    for (start, text) in lines_after(source, content_end).filter(|(_, text)| !text.is_empty()) {
        match (indentation(source, start) <= column, text.starts_with('#')) {
            (true, false) => return first_comment.unwrap_or(start),
            (true, true) => first_comment = first_comment.or(Some(start)),
            // The block goes on after the comment, with something that has no content: a lone `-` or a tag.
            (false, false) => first_comment = None,
            (false, true) => {}
        }
    }
    first_comment.unwrap_or(source.len())
}

/// The first byte at or after `offset` that is neither blank nor in a comment.
pub(super) fn next_token(source: &str, mut offset: usize) -> usize {
    loop {
        match source.as_bytes().get(offset) {
            Some(b'#') => offset = next_line(source, offset),
            Some(byte) if byte.is_ascii_whitespace() => offset += 1,
            _ => return offset,
        }
    }
}

/// An empty value leaves its `:`, anchor or tag after the entry's content.
pub(super) fn end_of_flow_entry(source: &str, mut end: usize) -> usize {
    loop {
        let token = next_token(source, end);
        let rest = source.get(token..).unwrap_or_default();
        let length = match rest.as_bytes() {
            [] | [b',' | b']' | b'}', ..] => return end,
            [b':', ..] => Some(1),
            [b'!', b'<', ..] => rest.find('>').map(|close| close + 1),
            _ => rest.find([' ', '\t', '\r', '\n', ',', ']', '}']),
        };
        end = token + length.unwrap_or(rest.len());
    }
}

/// The end of the lines of a value whose key is in `column`. A list may stand in that column too,
/// and its last entries may have no content.
pub(super) fn end_of_value(source: &str, content_end: usize, column: usize) -> usize {
    let mut end = end_of_block(source, content_end, column);
    loop {
        let token = next_token(source, end);
        if !matches!(source.as_bytes().get(token..), Some([b'-'] | [b'-', b' ' | b'\t' | b'\r' | b'\n', ..])) {
            return end;
        }
        end = end_of_block(source, token, column);
    }
}
