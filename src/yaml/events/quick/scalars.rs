//! Finds where a scalar ends. `None` means that it is not one that the scanner knows.

#![expect(clippy::indexing_slicing, reason = "a byte indexes a table of 256")]

use super::lines::{Line, Text};
use super::mark::{Chomping, Form, Mark, escape};

/// YAML allows a key 1,024 characters.
const LONGEST_KEY: usize = 1000;

const fn set_of(mut bytes: &[u8]) -> [bool; 256] {
    let mut set = [false; 256];
    while let [byte, rest @ ..] = bytes {
        set[*byte as usize] = true;
        bytes = rest;
    }
    set
}

static STARTS_NO_PLAIN: [bool; 256] = set_of(b"?:,[]{}#&*!|>'\"%@` \t\r\n");
static MAY_END_PLAIN: [bool; 256] = set_of(b":#\t\r\n");
static MAY_END_PLAIN_IN_FLOW: [bool; 256] = set_of(b":#\t\r\n?,[]{}");

impl Text<'_> {
    /// A scalar on one line, with a colon right after it.
    #[inline]
    pub(super) fn key(self, start: usize) -> Option<Mark> {
        self.scalar(start, false).filter(|key| self.is_key(key))
    }

    #[inline]
    pub(super) fn is_key(self, scalar: &Mark) -> bool {
        let span = scalar.span;
        self.byte(span.end()) == b':'
            && self.is_blank(span.end() + 1)
            && span.range().len() < LONGEST_KEY
            && scalar.form != Form::QuotedLines
    }

    /// A quoted scalar, or the first line of a plain one.
    #[inline]
    pub(super) fn scalar(self, start: usize, in_flow: bool) -> Option<Mark> {
        match self.byte(start) {
            quote @ (b'\'' | b'"') => self.quoted(start, quote),
            b'-' if self.byte(start + 1) <= b' ' => None,
            first if STARTS_NO_PLAIN[usize::from(first)] => None,
            _ => Some(Mark::new(Form::Plain, start, self.end_of_plain(start, in_flow))),
        }
    }

    /// It also stops at a tab, after which no caller goes on.
    #[inline]
    fn end_of_plain(self, start: usize, in_flow: bool) -> usize {
        let may_end = if in_flow { &MAY_END_PLAIN_IN_FLOW } else { &MAY_END_PLAIN };
        let mut end = start;
        loop {
            if !in_flow {
                end = self.past_words(end);
            }
            end += self.rest(end).iter().take_while(|byte| !may_end[usize::from(**byte)]).count();
            match self.byte(end) {
                b':' if self.byte(end + 1) > b' ' => end += 1,
                b'#' if self.byte(end - 1) != b' ' => end += 1,
                _ => break,
            }
        }
        while end > start && self.byte(end - 1) == b' ' {
            end -= 1;
        }
        end
    }

    /// Passes text eight bytes at a time, up to a `:`, a `#`, a control character or the last few bytes.
    #[inline]
    fn past_words(self, mut offset: usize) -> usize {
        const ONES: u64 = u64::from_le_bytes([1; 8]);
        // Sets the top bit of the first byte that is below `bound`. Later bytes may be flagged wrongly.
        let below = |bytes: u64, bound: u8| bytes.wrapping_sub(ONES * u64::from(bound)) & !bytes & (ONES << 7);
        while let Some(bytes) = self.rest(offset).first_chunk().copied().map(u64::from_le_bytes) {
            let equal = |byte: u8| below(bytes ^ (ONES * u64::from(byte)), 1);
            let found = below(bytes, b' ') | equal(b':') | equal(b'#');
            if found != 0 {
                return offset + found.trailing_zeros() as usize / 8;
            }
            offset += 8;
        }
        offset
    }

    /// Adds to a plain scalar the lines that are indented by more than `parent`. Returns the line after them.
    #[inline]
    pub(super) fn plain_lines(self, scalar: &mut Mark, parent: usize) -> Option<Line> {
        loop {
            let end = scalar.span.end();
            let line = self.filled_line(self.end_of_line(end)?);
            if line.column <= Some(parent) || self.byte(line.first) == b'#' || !self.is_break(self.after_spaces(end)) {
                return Some(self.past_comments(line));
            }
            *scalar = Mark::new(Form::PlainLines, scalar.span.start(), self.end_of_plain(line.first, false));
        }
    }

    fn quoted(self, start: usize, quote: u8) -> Option<Mark> {
        let (mut form, mut offset) = (Form::Quoted, start + 1);
        loop {
            offset += self.rest(offset).iter().position(|byte| *byte == quote || matches!(byte, b'\\' | b'\n'))?;
            offset += match (quote, self.rest(offset)) {
                (_, [b'\n', ..]) if self.may_be_marker(offset + 1) => return None,
                (_, [b'\n', ..]) => {
                    form = Form::QuotedLines;
                    1
                }
                (b'\'', [b'\\', ..]) | (b'"', [b'\\', b'\r' | b'\n', ..]) => 1,
                (b'\'', [_, b'\'', ..]) | (b'"', [b'\\', ..]) => {
                    if form == Form::Quoted {
                        form = Form::Escaped;
                    }
                    if quote == b'"' { escape(self.rest(offset))?.1 } else { 2 }
                }
                _ => return Some(Mark::new(form, start, offset + 1)),
            };
        }
    }

    /// A `|` or `>` scalar that has some text, from its header on.
    pub(super) fn block_scalar(self, header: usize, parent: usize) -> Option<Mark> {
        let (digit, sign, length) = match self.rest(header + 1) {
            [digit @ b'1'..=b'9', sign @ (b'-' | b'+'), ..] | [sign @ (b'-' | b'+'), digit @ b'1'..=b'9', ..] => {
                (Some(digit), Some(sign), 3)
            }
            [digit @ b'1'..=b'9', ..] => (Some(digit), None, 2),
            [sign @ (b'-' | b'+'), ..] => (None, Some(sign), 2),
            _ => (None, None, 1),
        };
        let start = self.end_of_line(header + length)?;
        let mut line = self.filled_line(start);
        let indent = digit.map_or(line.column, |digit| Some(parent + usize::from(digit - b'0')))?;
        // Readers differ on spaces in the empty lines before the text, and on a tab at its start.
        let has_clean_start = !self.0.get(start..line.start())?.contains(&b' ') && self.byte(line.first) != b'\t';
        if indent <= parent || line.column < Some(indent) || !has_clean_start {
            return None;
        }
        while line.column >= Some(indent) {
            line = self.filled_line(self.next_line(line.first));
        }
        let chomping = match sign {
            Some(b'-') => Chomping::Strip,
            Some(_) => Chomping::Keep,
            None => Chomping::Clip,
        };
        let form = Form::Block { folds: self.byte(header) == b'>', chomping, indent: u8::try_from(indent).ok()? };
        (self.byte(line.start() - 1) == b'\n').then(|| Mark::new(form, start, line.start()))
    }
}
