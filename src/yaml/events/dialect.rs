//! Makes the full parser, which speaks YAML 1.2, read as kubectl and the hosts do.
//!
//! The parser has no options for this, but it asks its input what comes next. Each answer that is altered
//! here removes one difference. They rely on the pinned version's order of questions; `tests/offline/reading` checks them.

use granit_parser::input::{SkipTabs, WhitespaceResult};
use granit_parser::{BorrowedInput, Input};

pub(super) struct Dialect<'a> {
    text: &'a str,
    offset: usize,
    open_brackets: usize,
}

impl<'a> Dialect<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, offset: 0, open_brackets: 0 }
    }

    fn rest(&self) -> &'a str {
        self.text.get(self.offset..).unwrap_or_default()
    }

    fn before(&self) -> &'a [u8] {
        self.text.as_bytes().get(..self.offset).unwrap_or_default()
    }

    fn take_while(&mut self, is_taken: impl Fn(u8) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = rest.get(..rest.bytes().take_while(|byte| is_taken(*byte)).count()).unwrap_or_default();
        self.offset += taken.len();
        taken
    }

    fn follows_alias(&self) -> bool {
        let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
        self.before().iter().rev().find(|byte| !is_in_name(byte)) == Some(&b'*')
    }
}

/// The same scalar in double quotes without `\'`, which the parser has been told is `\"`.
pub(super) fn without_escaped_apostrophes(written: &str) -> Option<String> {
    if !written.contains(r"\'") {
        return None;
    }
    let pieces: Vec<_> = written.split(r"\\").map(|piece| piece.replace(r"\'", "'")).collect();
    Some(pieces.join(r"\\"))
}

fn is_white(next: char) -> bool {
    matches!(next, ' ' | '\t' | '\r' | '\n' | '\0')
}

impl Input for Dialect<'_> {
    #[inline]
    fn peek_nth(&self, n: usize) -> char {
        let mut chars = self.rest().chars();
        if n != 1 {
            return chars.nth(n).unwrap_or_default();
        }
        match (chars.next().unwrap_or_default(), chars.next().unwrap_or_default()) {
            // `[-f, -]` ends in a string.
            ('-', ',' | '[' | ']' | '{' | '}') => '_',
            // `"it\'s"` has an escape.
            ('\\', '\'') => '"',
            // `[?a]` holds a map with the key `a`.
            ('?', _) if self.open_brackets > 0 => ' ',
            (_, next) => next,
        }
    }

    #[inline]
    fn look_ch(&mut self) -> char {
        match self.peek() {
            // In `*name: value` the colon is no part of the name.
            ':' if is_white(self.peek_nth(1)) && self.follows_alias() => ',',
            // Inside brackets a tab may indent.
            '\t' if self.open_brackets > 0 => ' ',
            next => next,
        }
    }

    /// `[Usage:]` holds a string: only a colon before a blank ends one.
    #[inline]
    fn next_can_be_plain_scalar(&self, in_flow: bool) -> bool {
        match self.peek() {
            ':' => !is_white(self.peek_nth(1)),
            ',' | '[' | ']' | '{' | '}' => !in_flow,
            _ => true,
        }
    }

    /// `"text"#comment` needs no space. This is asked after each bracket that is syntax, and after no other.
    fn skip_ws_to_eol_blanks(&mut self, skip_tabs: SkipTabs) -> (usize, WhitespaceResult) {
        match self.before().last() {
            Some(b'[' | b'{') => self.open_brackets += 1,
            Some(b']' | b'}') => self.open_brackets = self.open_brackets.saturating_sub(1),
            _ => {}
        }
        let blanks = self.take_while(|byte| byte == b' ' || (byte == b'\t' && skip_tabs == SkipTabs::Yes));
        (blanks.len(), WhitespaceResult::new(blanks.bytes().any(|byte| byte == b'\t'), true))
    }

    #[inline]
    fn peek(&self) -> char {
        match self.text.as_bytes().get(self.offset) {
            Some(byte) if byte.is_ascii() => char::from(*byte),
            _ => self.rest().chars().next().unwrap_or_default(),
        }
    }

    #[inline]
    fn skip(&mut self) {
        self.offset = self.text.len().min(self.offset + self.peek().len_utf8());
    }

    fn skip_n(&mut self, count: usize) {
        (0..count).for_each(|_| self.skip());
    }

    fn raw_read_ch(&mut self) -> char {
        let next = self.peek();
        self.skip();
        next
    }

    fn raw_read_non_breakz_ch(&mut self) -> Option<char> {
        (!self.next_is_breakz()).then(|| self.raw_read_ch())
    }

    fn take_quoted_scalar_ascii_chunk(&mut self, _single: bool) -> &str {
        self.take_while(|byte| byte.is_ascii_graphic() && !matches!(byte, b'\'' | b'"' | b'\\'))
    }

    // The whole text is in memory, so there is no buffer to fill.
    fn lookahead(&mut self, _count: usize) {}

    fn buflen(&self) -> usize {
        self.bufmaxlen()
    }

    fn bufmaxlen(&self) -> usize {
        128
    }

    fn byte_offset(&self) -> Option<usize> {
        Some(self.offset)
    }

    fn slice_bytes(&self, start: usize, end: usize) -> Option<&str> {
        self.text.get(start..end)
    }
}

impl<'a> BorrowedInput<'a> for Dialect<'a> {
    fn slice_borrowed(&self, start: usize, end: usize) -> Option<&'a str> {
        self.text.get(start..end)
    }
}
