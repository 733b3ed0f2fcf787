//! Scans one map of a text that an earlier pass went over.

use std::ops::Range;

use super::comparison::{Comparison, Strings};
use super::lines::{Line, Text};
use super::mark::Mark;
use super::nodes::Scanner;
use crate::yaml::tree::{Node, Tree};

/// About what real manifests have.
const BYTES_FOR_A_MARK: usize = 8;

pub(crate) struct ScannedMap<'a> {
    source: &'a str,
    start: usize,
    marks: Vec<Mark>,
}

impl<'a> ScannedMap<'a> {
    /// The block map that starts in `column` at the start of `lines`, and fills them.
    pub(crate) fn new(source: &'a str, lines: Range<usize>, column: usize) -> Option<Self> {
        let text = Text(source.as_bytes().get(..lines.end)?);
        text.key(lines.start).filter(|_| text.is_printable(lines.clone()))?;
        let mut scanner = Scanner::default();
        (scanner.text, scanner.line) = (text, Line { first: lines.start, column: Some(column) });
        scanner.marks.reserve((lines.len() / BYTES_FOR_A_MARK).min(1 << 12));
        scanner.node(column).filter(|()| scanner.line.column.is_none())?;
        Some(Self { source, start: lines.start, marks: scanner.marks })
    }

    pub(crate) fn tree(&self) -> Option<Tree> {
        super::tree::build(self.source, self.start, &self.marks)
    }

    pub(crate) fn means_except(&self, node: &Node, except: &[&str]) -> Option<Strings<'a>> {
        let mut comparison = Comparison { source: self.source, marks: self.marks.iter(), excepted: Vec::new() };
        comparison.node(node, except).map(|()| comparison.excepted)
    }
}
