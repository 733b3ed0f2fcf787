//! A token in short. Most are passed over, so a scalar's value is worked out only when it is asked for.

use std::borrow::Cow;

use crate::yaml::events::token::{Event, Style, Token};
use crate::yaml::source::Span;

#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub form: Form,
    /// As the token has it, except that a block scalar has all its lines.
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    DocumentStart,
    DocumentEnd,
    Open {
        is_map: bool,
        flow: bool,
    },
    Close,
    Plain,
    PlainLines,
    /// On one line, and without escapes.
    Quoted,
    Escaped,
    QuotedLines,
    Block {
        folds: bool,
        chomping: Chomping,
        indent: u8,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Chomping {
    Strip,
    Clip,
    Keep,
}

impl Mark {
    pub(super) fn new(form: Form, start: usize, end: usize) -> Self {
        Self { form, span: Span::new(start, end) }
    }

    #[inline]
    pub(super) fn token<'a>(&self, source: &'a str) -> Token<'a> {
        let mut span = self.span;
        let written = || source.get(self.span.range()).unwrap_or_default();
        let inside_quotes = || source.get(self.span.start() + 1..self.span.end() - 1).unwrap_or_default();
        let scalar = |text, style| Event::Scalar { text, style, is_block: false };
        let event = match self.form {
            Form::DocumentStart => Event::DocumentStart,
            Form::DocumentEnd => Event::DocumentEnd,
            Form::Open { is_map, flow } => Event::Open { is_map, flow },
            Form::Close => Event::Close,
            Form::Plain => scalar(Cow::Borrowed(written()), Style::Plain),
            Form::PlainLines => scalar(Cow::Owned(unfolded(written(), None)), Style::Plain),
            Form::Quoted => scalar(Cow::Borrowed(inside_quotes()), Style::Text),
            Form::Escaped | Form::QuotedLines => {
                scalar(Cow::Owned(unfolded(inside_quotes(), written().bytes().next())), Style::Text)
            }
            Form::Block { folds, chomping, indent } => {
                let empty_lines = written().len() - written().trim_start_matches(['\r', '\n']).len();
                let first = span.start() + empty_lines + usize::from(indent);
                span = Span::new(first, span.start() + written().trim_ascii_end().len());
                let text = Cow::Owned(block(written(), indent.into(), folds, chomping));
                Event::Scalar { text, style: Style::Text, is_block: true }
            }
        };
        Token { event, span, anchor: 0 }
    }

    /// The end of a scalar's text, or of a closing bracket.
    pub(super) fn content_end(&self, source: &str) -> Option<usize> {
        match self.form {
            _ if self.span == Span::default() => None,
            Form::Close => Some(self.span.end() + 1),
            Form::Block { .. } => Some(self.span.start() + source.get(self.span.range())?.trim_ascii_end().len()),
            _ => self.is_block_scalar().map(|_| self.span.end()),
        }
    }

    /// Nothing unless it is a scalar.
    pub(super) fn is_block_scalar(&self) -> Option<bool> {
        match self.form {
            Form::DocumentStart | Form::DocumentEnd | Form::Open { .. } | Form::Close => None,
            form => Some(matches!(form, Form::Block { .. })),
        }
    }
}

/// The character that an escape in double quotes stands for, and the escape's length.
pub(super) fn escape(text: &[u8]) -> Option<(char, usize)> {
    let digits = match text.get(1)? {
        b'n' => return Some(('\n', 2)),
        b'r' => return Some(('\r', 2)),
        b't' => return Some(('\t', 2)),
        literal @ (b'"' | b'\\' | b' ') => return Some((char::from(*literal), 2)),
        b'x' => 2,
        b'u' => 4,
        b'U' => 8,
        _ => return None,
    };
    let code =
        text.get(2..2 + digits)?.iter().try_fold(0, |code, digit| Some(code << 4 | char::from(*digit).to_digit(16)?));
    Some((char::from_u32(code?)?, 2 + digits))
}

/// The value of a plain or quoted scalar. One line break is a space; of several, the first goes.
fn unfolded(mut rest: &str, quote: Option<u8>) -> String {
    let is_special = |byte: u8| match quote {
        _ if byte == b'\n' => true,
        Some(b'"') => byte == b'\\',
        _ => Some(byte) == quote,
    };
    let mut value = String::with_capacity(rest.len());
    while let Some((run, special)) = rest.bytes().position(is_special).and_then(|end| rest.split_at_checked(end)) {
        if let [b'\n', ..] | [b'\\', b'\r' | b'\n', ..] = special.as_bytes() {
            let escaped = special.strip_prefix('\\');
            rest = escaped.unwrap_or(special).trim_ascii_start();
            let breaks = special.bytes().take(special.len() - rest.len()).filter(|byte| *byte == b'\n').count();
            value.push_str(if escaped.is_some() { run } else { run.trim_ascii_end() });
            value.extend(std::iter::repeat_n('\n', breaks.saturating_sub(1)));
            if breaks == 1 && escaped.is_none() {
                value.push(' ');
            }
        } else {
            let escaped = if quote == Some(b'"') { escape(special.as_bytes()) } else { None };
            let (meant, length) = escaped.unwrap_or(('\'', 2));
            value.push_str(run);
            value.push(meant);
            rest = special.get(length..).unwrap_or_default();
        }
    }
    value + rest
}

/// The value of a `|` or `>` scalar. The second folds as plain text does, except beside lines that are indented more.
fn block(lines: &str, indent: usize, folds: bool, chomping: Chomping) -> String {
    let mut value = String::with_capacity(lines.len());
    let (mut breaks, mut last_folds) = (0, false);
    for line in lines.lines().map(|line| line.get(indent..).unwrap_or_default()) {
        if !line.is_empty() {
            let line_folds = folds && !line.starts_with([' ', '\t']);
            match (last_folds && line_folds, breaks) {
                (true, 1) => value.push(' '),
                (is_folded, _) => value.extend(std::iter::repeat_n('\n', breaks - usize::from(is_folded))),
            }
            value.push_str(line);
            (breaks, last_folds) = (0, line_folds);
        }
        breaks += 1;
    }
    let kept = match chomping {
        Chomping::Strip => 0,
        Chomping::Clip => 1,
        Chomping::Keep => breaks,
    };
    value.extend(std::iter::repeat_n('\n', kept));
    value
}
