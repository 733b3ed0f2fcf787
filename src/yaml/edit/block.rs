//! Changes to maps and lists that are laid out by indentation.

use super::pairing::Gap;
use super::spelling::{Inline, Lines};
use crate::yaml::patch::Patch;
use crate::yaml::scan::{end_of_block, indentation, next_token};
use crate::yaml::source::{Error, Span, line_start, next_line};
use crate::yaml::tree::Node;

/// An entry of a block collection.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// The offset of its key or dash.
    start: usize,
    /// After its colon or dash.
    lead: usize,
    /// Its value's content.
    value: Span,
    /// After its last line. The comments below it that are indented further are its own.
    end: usize,
    is_keyed: bool,
}

/// The end of an entry's lines, with the blank ones after it. Under a key, a list may stand in the key's column.
pub(super) fn end_of_entry(source: &str, content_end: usize, column: usize, is_keyed: bool) -> usize {
    let mut end = end_of_block(source, content_end, column);
    loop {
        let token = next_token(source, end);
        if !is_keyed || !is_dash(source, token) || token - line_start(source, token) != column {
            return end;
        }
        end = end_of_block(source, token, column);
    }
}

fn is_dash(source: &str, offset: usize) -> bool {
    matches!(source.as_bytes().get(offset..), Some([b'-'] | [b'-', b' ' | b'\t' | b'\r' | b'\n', ..]))
}

/// Whether only its indentation stands before `offset`, and no dash.
fn starts_line(source: &str, offset: usize) -> bool {
    let line = line_start(source, offset);
    line + indentation(source, line) == offset
}

fn without_break(source: &str, line_end: usize) -> usize {
    source.get(..line_end).map_or(line_end, |text| text.trim_end_matches(['\r', '\n']).len())
}

impl Entry {
    pub(super) fn keyed(source: &str, key: Span, value: Span, lines: Lines) -> Self {
        Self::new(source, key.start(), next_token(source, key.end()) + 1, value, lines, true)
    }

    /// The entry whose dash is the first token from `offset` on.
    pub(super) fn dashed(source: &str, offset: usize, value: Span, lines: Lines) -> Self {
        let dash = next_token(source, offset);
        Self::new(source, dash, dash + 1, value, lines, false)
    }

    fn new(source: &str, start: usize, lead: usize, value: Span, lines: Lines, is_keyed: bool) -> Self {
        let mut end = end_of_entry(source, value.end().max(lead), lines.column, is_keyed);
        if !lines.avoids_block_scalars {
            end = next_line(source, source.get(..end).map_or(end, |text| text.trim_ascii_end().len()));
        }
        Self { start, lead, value, end, is_keyed }
    }

    pub(super) fn end(self) -> usize {
        self.end
    }

    pub(super) fn value_start(self, source: &str) -> usize {
        next_token(source, self.lead)
    }

    /// Gives the entry another value. A comment on its first line stays.
    pub(super) fn replace(
        self,
        source: &str,
        new: &Node,
        lines: Lines,
        is_block: bool,
        patch: &mut Patch,
    ) -> Result<(), Error> {
        let first = self.value_start(source);
        let second_line = next_line(source, self.lead);
        let (old_head, old_body) = if first >= self.end {
            (Span::at(self.lead), Span::at(second_line))
        } else if first >= second_line {
            (Span::at(self.lead), Span::new(line_start(source, first), self.end))
        } else if is_block && !self.is_keyed {
            (Span::new(first, without_break(source, second_line)), Span::new(second_line, self.end))
        } else if is_block
            || self.value.range().is_empty()
            || source.as_bytes().get(first).is_some_and(|b| b"|>".contains(b))
        {
            let header = source.get(first..).and_then(|rest| rest.split_ascii_whitespace().next()).unwrap_or_default();
            (Span::new(first, first + header.len()), Span::new(second_line, self.end))
        } else {
            (Span::new(first, self.value.end()), Span::at(next_line(source, self.value.end())))
        };

        let (head, body) = if lines.takes_lines(new) {
            lines.value(new, self.is_keyed)?
        } else {
            (Inline::Yaml.value_like(new, source.get(old_head.range()).unwrap_or_default())?, String::new())
        };
        if head.is_empty() {
            patch.remove(Span::new(self.lead, old_head.end()));
        } else {
            patch.replace(old_head, if old_head.start() == self.lead { format!(" {head}") } else { head });
        }
        patch.replace_lines(old_body, body);
        Ok(())
    }
}

/// Adds and removes entries. At least one must be there afterwards. The margin before an item is not part of it.
pub(super) fn apply(
    source: &str,
    entries: &[Entry],
    gap: Gap<'_>,
    lines: Lines,
    is_item: bool,
    patch: &mut Patch,
) -> Result<(), Error> {
    let added = gap.added.iter().map(|entry| lines.entry(*entry)).collect::<Result<String, _>>()?;
    let removed = entries.get(gap.removed.clone()).unwrap_or_default();
    let before = gap.removed.start.checked_sub(1).and_then(|index| entries.get(index));
    match (before, entries.first()) {
        (Some(before), _) => patch.replace_lines(Span::at(before.end), added),
        (None, Some(first)) if starts_line(source, first.start) && !is_item => {
            patch.replace_lines(Span::at(line_start(source, first.start)), added);
        }
        // The first entry stands on the line of an outer dash, and whatever comes first now must move up to it.
        (None, Some(first)) => {
            let mut end = removed.last().map_or(first.start, |last| last.end);
            let mut text = added;
            if gap.removed.end < entries.len() {
                end = source.len() - source.get(end..).unwrap_or_default().trim_ascii_start().len();
                text.push_str(&" ".repeat(lines.column));
            }
            patch.replace(Span::new(first.start, end), text.trim_start_matches(' '));
            return Ok(());
        }
        (None, None) => {}
    }
    removed.iter().for_each(|entry| patch.remove(Span::new(line_start(source, entry.start), entry.end)));
    Ok(())
}
