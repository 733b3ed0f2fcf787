//! A scanner for the everyday YAML that hosts send, many times quicker than the full parser.
//!
//! It knows documents of block maps and lists, with scalars of every style, brackets that end on their line
//! and comments. It reads one piece at a time: an entry of the root, or of a list right under the root, such as an
//! item of a ResourceList. It judges nothing: a piece with anything else, valid or not, is handed back as odd.
//! Its tokens must be exactly the full parser's; tests and a fuzz target compare them.

mod comparison;
mod lines;
mod mark;
mod nodes;
mod scalars;
mod single;
mod tree;

use std::ops::Range;

pub(crate) use self::comparison::Strings;
use self::lines::{Line, Text};
use self::mark::{Form, Mark};
use self::nodes::Scanner;
pub(crate) use self::single::ScannedMap;
use super::token::Token;

#[derive(Default)]
pub(super) struct Quick<'a> {
    /// The source up to the end of the section.
    source: &'a str,
    scanner: Scanner<'a>,
    stage: Stage,
    /// How many marks of this piece were taken, and how many the section's earlier pieces had.
    taken: usize,
    earlier: usize,
}

#[derive(Clone, Copy, Default)]
enum Stage {
    /// The section starts at this offset.
    Start(usize),
    /// The columns of the root map, and of the list under it if one is open. A list may also be the root.
    Entries { root: Option<usize>, list: Option<usize> },
    #[default]
    Done,
}

pub(super) enum Piece {
    /// Its tokens are ready.
    Read,
    /// Lines that should hold entries of a map or a list, the first of them at `first`. The scanner goes on after them.
    Odd {
        lines: Range<usize>,
        first: usize,
        is_map: bool,
    },
    /// The section has a shape that the scanner does not know.
    Lost,
    End,
}

/// What a parser must know of the tokens that it passed over.
#[derive(Default)]
pub(crate) struct Passed {
    /// The end of the last text, if there was any.
    pub content_end: Option<usize>,
    /// Whether the last scalar was a block, if there was any.
    pub ends_in_block_scalar: Option<bool>,
}

impl<'a> Quick<'a> {
    pub(super) fn start(&mut self, source: &'a str, section: Range<usize>) {
        self.source = source.get(..section.end).unwrap_or_default();
        self.scanner.text = Text(self.source.as_bytes());
        (self.stage, self.earlier) = (Stage::Start(section.start), 0);
    }

    /// Gives up on the section. Returns how many of its tokens were given.
    pub(super) fn stop(&mut self) -> usize {
        self.stage = Stage::Done;
        self.earlier
    }

    /// How many of the section's tokens were given.
    pub(super) fn given(&self) -> usize {
        self.earlier + self.taken
    }

    /// The offset and column of the next entry of an outermost list, if all tokens before it were taken.
    pub(super) fn next_entry(&self) -> Option<(usize, usize)> {
        let Stage::Entries { list: Some(column), .. } = self.stage else { return None };
        let line = self.scanner.line;
        (self.taken == self.scanner.marks.len() && self.is_list_entry(line, column)).then(|| (line.start(), column))
    }

    /// Goes on at a later entry of that list, as if the tokens before it had been given.
    pub(super) fn jump(&mut self, entry: usize, tokens: usize) {
        self.scanner.line = self.scanner.text.content_line(entry);
        self.earlier += tokens;
    }

    /// The next token of the piece that was scanned last.
    #[inline]
    pub(super) fn next(&mut self) -> Option<Token<'a>> {
        let mark = self.scanner.marks.get(self.taken)?;
        self.taken += 1;
        Some(mark.token(self.source))
    }

    /// Moves to the token that closes the innermost open collection, if this piece has it.
    pub(super) fn pass_collection(&mut self) -> Option<Passed> {
        let rest = self.scanner.marks.get(self.taken..)?;
        let mut depth = 1_usize;
        let length = rest.iter().position(|mark| {
            depth = depth + usize::from(matches!(mark.form, Form::Open { .. })) - usize::from(mark.form == Form::Close);
            depth == 0
        })?;
        self.taken += length;
        let backwards = || rest.iter().take(length).rev();
        Some(Passed {
            content_end: backwards().find_map(|mark| mark.content_end(self.source)),
            ends_in_block_scalar: backwards().find_map(Mark::is_block_scalar),
        })
    }

    /// Scans the next piece. All tokens of the last one must have been taken.
    pub(super) fn scan(&mut self) -> Piece {
        self.earlier += std::mem::take(&mut self.taken);
        self.scanner.marks.clear();
        let line = self.scanner.line;
        let piece = match self.stage {
            Stage::Done => Piece::End,
            Stage::Start(offset) => self.open_root(offset).unwrap_or(Piece::Lost),
            Stage::Entries { list: Some(column), .. } if self.is_list_entry(line, column) => {
                let is_read = self.scanner.list_entry(column).is_some();
                self.conclude(line, is_read, false)
            }
            Stage::Entries { root: root @ Some(_), list: Some(_) } => {
                self.scanner.push(Form::Close, 0);
                self.stage = Stage::Entries { root, list: None };
                Piece::Read
            }
            Stage::Entries { .. } if line.column.is_none() => {
                self.scanner.push(Form::Close, 0);
                self.scanner.push(Form::DocumentEnd, self.source.len());
                self.stage = Stage::Done;
                Piece::Read
            }
            Stage::Entries { root, .. } => root.map_or(Piece::Lost, |root| self.root_entry(root)),
        };
        if !matches!(piece, Piece::Read) {
            self.scanner.marks.clear();
        }
        piece
    }

    fn open_root(&mut self, start: usize) -> Option<Piece> {
        let text = self.scanner.text;
        let has_marker = text.rest(start).starts_with(b"---");
        let line = text.content_line(if has_marker { text.end_of_line(start + 3)? } else { start });
        let is_map = self.is_key(line);
        if !(is_map || text.is_dash(line.first)) || !text.is_printable(start..line.first + 1) {
            return None;
        }
        self.scanner.push(Form::DocumentStart, if has_marker { start + 3 } else { line.start() });
        self.scanner.push(Form::Open { is_map, flow: false }, line.first);
        let (root, list) = if is_map { (line.column, None) } else { (None, line.column) };
        (self.scanner.line, self.stage) = (line, Stage::Entries { root, list });
        Some(Piece::Read)
    }

    fn root_entry(&mut self, root: usize) -> Piece {
        let (text, line) = (self.scanner.text, self.scanner.line);
        let Some(key) = text.key(line.first) else { return Piece::Lost };
        if let Some(next) = text.end_of_line(key.span.end() + 1).map(|offset| text.content_line(offset))
            && next.column >= Some(root)
            && text.is_dash(next.first)
            && text.is_printable(line.start()..next.start())
        {
            self.scanner.marks.push(key);
            self.scanner.push(Form::Open { is_map: false, flow: false }, next.first);
            (self.scanner.line, self.stage) = (next, Stage::Entries { root: Some(root), list: next.column });
            return Piece::Read;
        }
        let is_read = self.scanner.map_entry(root, key).is_some();
        self.conclude(line, is_read, true)
    }

    /// A piece is certain only once the next is seen to start, since any other line might go on with it.
    fn conclude(&mut self, first: Line, is_read: bool, is_map: bool) -> Piece {
        let (text, mut next) = (self.scanner.text, self.scanner.line);
        if is_read && self.starts_piece(next) && text.is_printable(first.start()..next.start()) {
            return Piece::Read;
        }
        next = text.content_line(text.next_line(first.first));
        while !self.starts_piece(next) {
            next = text.content_line(text.next_line(next.first));
        }
        self.scanner.line = next;
        Piece::Odd { lines: first.start()..next.start(), first: first.first, is_map }
    }

    fn starts_piece(&self, line: Line) -> bool {
        let (Some(column), Stage::Entries { root, list }) = (line.column, self.stage) else { return true };
        list.is_some_and(|list| self.is_list_entry(line, list)) || (Some(column) == root && self.is_key(line))
    }

    fn is_list_entry(&self, line: Line, column: usize) -> bool {
        line.column == Some(column) && self.scanner.text.is_dash(line.first)
    }

    fn is_key(&self, line: Line) -> bool {
        let text = self.scanner.text;
        !text.may_be_marker(line.first) && text.key(line.first).is_some()
    }
}
