//! Scans maps and lists into marks. `None` means that something is not what the scanner knows.

use super::lines::{Line, Text};
use super::mark::{Form, Mark};

/// Well within the limit on nesting, which so need not be checked for what is passed over.
const DEEPEST: usize = 64;
/// Bounds the memory for one piece.
const MOST_MARKS: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Scanner<'a> {
    pub text: Text<'a>,
    /// Where the next entry should start. After a dash it is the rest of the dash's line.
    pub line: Line,
    pub marks: Vec<Mark>,
    depth: usize,
}

impl Scanner<'_> {
    pub(super) fn push(&mut self, form: Form, offset: usize) {
        self.marks.push(Mark::new(form, offset, offset));
    }

    /// The entry whose dash starts the line.
    pub(super) fn list_entry(&mut self, column: usize) -> Option<()> {
        let dash = self.line.first;
        if let Some(next) = self.text.end_of_line(dash + 1) {
            return self.value_below(next, column, false);
        }
        let first = self.text.after_spaces(dash + 1);
        self.line = Line { first, column: Some(column + first - dash) };
        self.node(column)
    }

    #[inline]
    pub(super) fn map_entry(&mut self, column: usize, key: Mark) -> Option<()> {
        self.marks.push(key);
        let after_colon = key.span.end() + 1;
        match self.text.end_of_line(after_colon) {
            Some(next) => self.value_below(next, column, true),
            None => self.value(self.text.after_spaces(after_colon), column),
        }
    }

    /// What follows a key or a dash that ends its line.
    fn value_below(&mut self, start: usize, parent: usize, is_under_key: bool) -> Option<()> {
        self.line = self.text.content_line(start);
        // A list may stand in the column of its key.
        let is_own_list = is_under_key && self.line.column == Some(parent) && self.text.is_dash(self.line.first);
        if self.line.column > Some(parent) || is_own_list {
            return self.node(parent);
        }
        self.push(Form::Plain, 0);
        Some(())
    }

    /// Whatever starts the line.
    pub(super) fn node(&mut self, parent: usize) -> Option<()> {
        let (text, first, column) = (self.text, self.line.first, self.line.column?);
        if text.is_dash(first) {
            self.collection(false, first, |scanner| {
                while scanner.is_in(column)? && text.is_dash(scanner.line.first) {
                    scanner.list_entry(column)?;
                }
                Some(())
            })
        } else if let Some(mut key) = text.key(first) {
            self.collection(true, first, |scanner| {
                loop {
                    scanner.map_entry(column, key)?;
                    if !scanner.is_in(column)? {
                        return Some(());
                    }
                    key = text.key(scanner.line.first)?;
                }
            })
        } else {
            self.value(first, parent)
        }
    }

    /// Whether the line is in the column, and not left of it.
    fn is_in(&self, column: usize) -> Option<bool> {
        (self.line.column <= Some(column) && self.marks.len() < MOST_MARKS).then_some(self.line.column == Some(column))
    }

    fn collection(&mut self, is_map: bool, start: usize, entries: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        self.push(Form::Open { is_map, flow: false }, start);
        self.nested(entries)?;
        self.push(Form::Close, 0);
        Some(())
    }

    fn nested<T>(&mut self, scan: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let scanned = if self.depth <= DEEPEST { scan(self) } else { None };
        self.depth -= 1;
        scanned
    }

    /// A scalar or a pair of brackets, and what is left of its last line.
    #[inline]
    fn value(&mut self, start: usize, parent: usize) -> Option<()> {
        let text = self.text;
        let next_line = match text.byte(start) {
            b'[' | b'{' => text.end_of_line(self.flow_node(start)?)?,
            b'|' | b'>' => {
                let scalar = text.block_scalar(start, parent)?;
                self.marks.push(scalar);
                scalar.span.end()
            }
            _ => {
                let mut scalar = text.scalar(start, false)?;
                self.line = match scalar.form {
                    Form::Plain => text.plain_lines(&mut scalar, parent)?,
                    _ => text.content_line(text.end_of_line(scalar.span.end())?),
                };
                self.marks.push(scalar);
                return Some(());
            }
        };
        self.line = text.content_line(next_line);
        Some(())
    }

    /// A node in brackets, or the brackets themselves. Returns its end.
    fn flow_node(&mut self, start: usize) -> Option<usize> {
        match self.text.byte(start) {
            b'{' => self.nested(|scanner| scanner.brackets(start, true)),
            b'[' => self.nested(|scanner| scanner.brackets(start, false)),
            _ => {
                let scalar = self.text.scalar(start, true)?;
                self.marks.push(scalar);
                Some(scalar.span.end())
            }
        }
    }

    fn brackets(&mut self, start: usize, is_map: bool) -> Option<usize> {
        let (text, closer) = (self.text, if is_map { b'}' } else { b']' });
        self.push(Form::Open { is_map, flow: true }, start);
        let mut next = text.after_spaces(start + 1);
        while text.byte(next) != closer && self.marks.len() < MOST_MARKS {
            if is_map {
                let key = text.scalar(next, true).filter(|key| text.is_key(key))?;
                self.marks.push(key);
                next = text.after_spaces(key.span.end() + 1);
            }
            next = text.after_spaces(self.flow_node(next)?);
            match text.byte(next) {
                b',' => next = text.after_spaces(next + 1),
                byte if byte == closer => {}
                _ => return None,
            }
        }
        self.push(Form::Close, next);
        (text.byte(next) == closer).then_some(next + 1)
    }
}
