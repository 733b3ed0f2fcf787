//! A scanner for the everyday YAML that hosts send, several times quicker than the full parser.
//!
//! It knows one document of block maps and lists, scalars and brackets that end on their line, `|`
//! scalars and comments. At anything else, valid or not, it stops and the full parser takes over, so
//! it judges nothing. Its tokens must be exactly the full parser's; tests and a fuzz target compare them.
//! Throughout, `None` means "stop".

use std::borrow::Cow;
use std::collections::VecDeque;

use super::Span;
use super::events::{Event, Token};
use super::raw::Style;

/// YAML allows a key 1,024 characters.
const LONGEST_KEY: usize = 1000;
/// Bounds the tokens that one line can queue, and the recursion over brackets.
const LONGEST_LINE: usize = 1 << 16;
const DEEPEST: usize = 32;

pub struct Quick<'a> {
    source: &'a str,
    next_line: usize,
    /// The column of each open block collection, and whether it is a map.
    open: Vec<(usize, bool)>,
    /// Whether the last key or dash still lacks its value.
    awaits_value: bool,
    queue: VecDeque<Token<'a>>,
    /// How many queued tokens are certain. A scalar is not until the next line proves not to continue it.
    certain: usize,
    has_ended: bool,
}

/// The rest of a line.
#[derive(Clone, Copy)]
struct Rest<'a> {
    text: &'a str,
    offset: usize,
}

impl<'a> Rest<'a> {
    fn after(self, length: usize) -> Option<Self> {
        Some(Self { text: self.text.get(length..)?, offset: self.offset + length })
    }

    fn trimmed(self) -> Self {
        self.after(self.text.bytes().take_while(|byte| *byte == b' ').count()).unwrap_or(self)
    }

    fn first(self) -> Option<u8> {
        self.text.bytes().next()
    }

    /// Whether it starts with the indicator, followed by a space or the end of the line.
    fn starts_with(self, indicator: u8) -> bool {
        matches!(self.text.as_bytes(), [first] | [first, b' ', ..] if *first == indicator)
    }

    /// Whether at most a comment follows a token.
    fn is_spent(self) -> bool {
        let rest = self.trimmed();
        rest.text.is_empty() || (rest.first() == Some(b'#') && rest.offset > self.offset)
    }

    fn scalar(self, length: usize, text: Cow<'a, str>, style: Style) -> Option<(Token<'a>, Self)> {
        let span = Span::new(self.offset, self.offset + length);
        Some((Token { event: Event::Scalar { text, style, is_block: false }, span, anchor: 0 }, self.after(length)?))
    }

    fn plain(self, in_flow: bool) -> Option<(Token<'a>, Self)> {
        let bytes = self.text.as_bytes();
        match bytes {
            [b'-', second, ..] if second.is_ascii_alphanumeric() || *second == b'-' => {}
            [first, ..]
                if first.is_ascii_alphanumeric()
                    || matches!(first, b'/' | b'.' | b'_' | b'$' | b'(' | b'~' | b'+' | b'^' | b'<' | 0x80..) => {}
            _ => return None,
        }
        let ends_at = |(index, byte): (usize, &u8)| match byte {
            b':' => bytes.get(index + 1).is_none_or(|next| *next == b' ' || (in_flow && b",[]{}".contains(next))),
            b'#' => bytes.get(index.wrapping_sub(1)) == Some(&b' '),
            b',' | b'[' | b']' | b'{' | b'}' | b'?' => in_flow,
            _ => false,
        };
        let text = self.text.get(..bytes.iter().enumerate().position(ends_at).unwrap_or(bytes.len()))?.trim_ascii_end();
        // Inside brackets the full parser refuses a scalar that ends in a lone dash.
        if in_flow && text.ends_with('-') {
            return None;
        }
        self.scalar(text.len(), Cow::Borrowed(text), Style::Plain)
    }

    fn quoted(self, quote: u8) -> Option<(Token<'a>, Self)> {
        let mut unescaped = String::new();
        let mut rest = self.text.get(1..)?;
        loop {
            let (run, end) = rest
                .split_at_checked(rest.bytes().position(|byte| byte == quote || (byte == b'\\' && quote == b'"'))?)?;
            let escaped = match end.as_bytes() {
                [b'\'', b'\'', ..] => '\'',
                [b'\\', b'n', ..] => '\n',
                [b'\\', b't', ..] => '\t',
                [b'\\', literal @ (b'"' | b'\\'), ..] => char::from(*literal),
                [b'\\', ..] => return None,
                _ => {
                    let text = if unescaped.is_empty() { Cow::Borrowed(run) } else { Cow::Owned(unescaped + run) };
                    return self.scalar(self.text.len() - end.len() + 1, text, Style::Text);
                }
            };
            unescaped.push_str(run);
            unescaped.push(escaped);
            rest = end.get(2..)?;
        }
    }

    fn any_scalar(self, in_flow: bool) -> Option<(Token<'a>, Self)> {
        match self.first()? {
            quote @ (b'\'' | b'"') => self.quoted(quote),
            _ => self.plain(in_flow),
        }
    }
}

impl<'a> Quick<'a> {
    pub fn new(source: &'a str) -> Self {
        Self {
            source,
            next_line: 0,
            open: Vec::new(),
            awaits_value: false,
            queue: VecDeque::new(),
            certain: 0,
            has_ended: false,
        }
    }

    pub fn next(&mut self) -> Option<Token<'a>> {
        while self.certain == 0 {
            if self.has_ended {
                return None;
            }
            let before = self.queue.len();
            if self.next_line == self.source.len() {
                self.has_ended = true;
                self.finish()?;
                self.certain = self.queue.len();
            } else if self.line().is_none() {
                self.has_ended = true;
            } else if self.queue.len() > before {
                self.certain = before;
            }
        }
        self.certain -= 1;
        self.queue.pop_front()
    }

    fn push(&mut self, event: Event<'a>, offset: usize) {
        self.queue.push_back(Token { event, span: Span::at(offset), anchor: 0 });
    }

    fn settle_empty_value(&mut self) {
        if std::mem::take(&mut self.awaits_value) {
            self.push(Event::Scalar { text: Cow::Borrowed(""), style: Style::Plain, is_block: false }, 0);
        }
    }

    fn finish(&mut self) -> Option<()> {
        self.open.first()?;
        self.settle_empty_value();
        while self.open.pop().is_some() {
            self.push(Event::Close, 0);
        }
        self.push(Event::DocumentEnd, self.source.len());
        self.push(Event::StreamEnd, 0);
        Some(())
    }

    /// The next line, if it has only printable characters.
    fn take_line(&mut self) -> Option<Rest<'a>> {
        let offset = self.next_line;
        let rest = self.source.get(offset..)?;
        let text = rest.get(..rest.find('\n').unwrap_or(rest.len()))?;
        self.next_line = self.source.len().min(offset + text.len() + 1);
        // Without an early exit, this test is vectorised.
        let is_ascii = text.bytes().fold(true, |so_far, byte| so_far & matches!(byte, b' '..=b'~'));
        let is_printable =
            |c: char| !c.is_control() && !matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}');
        (is_ascii || text.chars().all(is_printable)).then_some(Rest { text, offset })
    }

    fn line(&mut self) -> Option<()> {
        let line = self.take_line()?;
        let mut rest = line.trimmed();
        if matches!(rest.first(), None | Some(b'#')) {
            return Some(());
        }
        if line.text.starts_with("---") || line.text.starts_with("...") {
            return None;
        }
        let column = |rest: Rest<'_>| rest.offset - line.offset;
        if self.open.is_empty() {
            self.push(Event::DocumentStart, line.offset);
        }
        let is_entry = rest.starts_with(b'-');
        let mut opens = self.indent(column(rest), is_entry)?;
        if is_entry {
            self.begin(opens, column(rest), false, rest)?;
            rest = rest.after(1)?;
            if rest.is_spent() {
                self.awaits_value = true;
                return Some(());
            }
            (rest, opens) = (rest.trimmed(), true);
        }
        match rest
            .any_scalar(false)
            .filter(|(_, after)| after.starts_with(b':') && after.offset - rest.offset < LONGEST_KEY)
        {
            Some((key, colon)) => {
                self.begin(opens, column(rest), true, rest)?;
                self.queue.push_back(key);
                rest = colon.after(1)?;
                self.awaits_value = rest.is_spent();
                if self.awaits_value { Some(()) } else { self.value(rest.trimmed()) }
            }
            None if is_entry => self.value(rest),
            None => None,
        }
    }

    /// Closes what ends before a line that starts in `column`. Returns whether the line opens a collection.
    fn indent(&mut self, column: usize, is_entry: bool) -> Option<bool> {
        let Some(&(parent, parent_is_map)) = self.open.last() else { return Some(true) };
        // A list may stand in the column of its key.
        if self.awaits_value && (column > parent || (column == parent && parent_is_map && is_entry)) {
            self.awaits_value = false;
            return Some(true);
        }
        self.settle_empty_value();
        while self.open.pop_if(|(open, is_map)| *open > column || (*open == column && !*is_map && !is_entry)).is_some()
        {
            self.push(Event::Close, 0);
        }
        (*self.open.last()? == (column, !is_entry)).then_some(false)
    }

    fn begin(&mut self, opens: bool, column: usize, is_map: bool, at: Rest<'a>) -> Option<()> {
        if opens {
            self.open.push((column, is_map));
            self.push(Event::Open { is_map, flow: false }, at.offset);
        }
        (self.open.len() <= DEEPEST).then_some(())
    }

    fn value(&mut self, rest: Rest<'a>) -> Option<()> {
        match rest.text {
            "|" => self.literal(true),
            "|-" => self.literal(false),
            _ => self.inline(rest, 0)?.is_spent().then_some(()),
        }
    }

    /// A scalar or a pair of brackets, at that depth of brackets.
    fn inline(&mut self, rest: Rest<'a>, depth: usize) -> Option<Rest<'a>> {
        let (is_map, closer) = match rest.first()? {
            b'{' => (true, b'}'),
            b'[' => (false, b']'),
            _ => {
                let (scalar, after) = rest.any_scalar(depth > 0)?;
                self.queue.push_back(scalar);
                return Some(after);
            }
        };
        if depth > DEEPEST || rest.text.len() > LONGEST_LINE {
            return None;
        }
        self.push(Event::Open { is_map, flow: true }, rest.offset);
        let mut rest = rest.after(1)?.trimmed();
        while rest.first()? != closer {
            if is_map {
                let (key, colon) = rest
                    .any_scalar(true)
                    .filter(|(_, after)| after.starts_with(b':') && after.offset - rest.offset < LONGEST_KEY)?;
                self.queue.push_back(key);
                rest = colon.after(1)?.trimmed();
            }
            rest = self.inline(rest, depth + 1)?.trimmed();
            if rest.first()? != closer {
                rest = rest.after(1).filter(|_| rest.first() == Some(b','))?.trimmed();
            }
        }
        self.push(Event::Close, rest.offset);
        rest.after(1)
    }

    /// The lines of a `|` scalar.
    fn literal(&mut self, keeps_line_break: bool) -> Option<()> {
        let mut line = self.take_line()?;
        let content = line.trimmed();
        let indent = content.offset - line.offset;
        if content.text.is_empty() || indent <= self.open.last()?.0 {
            return None;
        }
        let (mut text, mut end) = (String::new(), content.offset);
        loop {
            let rest = line.trimmed();
            if !rest.text.is_empty() && rest.offset - line.offset < indent {
                self.next_line = line.offset;
                break;
            }
            if !rest.text.is_empty() {
                end = rest.offset + rest.text.trim_ascii_end().len();
            }
            text.extend([line.text.get(indent..).unwrap_or_default(), "\n"]);
            if self.next_line == self.source.len() {
                self.source.ends_with('\n').then_some(())?;
                break;
            }
            line = self.take_line()?;
        }
        text.truncate(text.trim_end_matches('\n').len() + usize::from(keeps_line_break));
        let event = Event::Scalar { text: Cow::Owned(text), style: Style::Text, is_block: true };
        self.queue.push_back(Token { event, span: Span::new(content.offset, end), anchor: 0 });
        Some(())
    }
}

#[cfg(test)]
mod tests;
