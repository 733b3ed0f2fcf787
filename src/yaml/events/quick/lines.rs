//! Lines, their indentation and their characters.

use std::ops::Range;

/// The bytes up to the end of a section. Offsets are those of the whole source.
#[derive(Clone, Copy, Default)]
pub(super) struct Text<'a>(pub &'a [u8]);

/// A line that has more than blanks and a comment.
#[derive(Clone, Copy, Default)]
pub(super) struct Line {
    /// The offset of the first byte after the indentation.
    pub first: usize,
    /// Absent at the end of the text, which so is left of every column.
    pub column: Option<usize>,
}

impl Line {
    pub(super) fn start(self) -> usize {
        self.first - self.column.unwrap_or(0)
    }
}

impl<'a> Text<'a> {
    pub(super) fn rest(self, offset: usize) -> &'a [u8] {
        self.0.get(offset..).unwrap_or_default()
    }

    /// The end of the text reads as the end of a line.
    pub(super) fn byte(self, offset: usize) -> u8 {
        self.0.get(offset).copied().unwrap_or(b'\n')
    }

    pub(super) fn is_break(self, offset: usize) -> bool {
        matches!(self.byte(offset), b'\n' | b'\r')
    }

    pub(super) fn is_blank(self, offset: usize) -> bool {
        matches!(self.byte(offset), b' ' | b'\n' | b'\r')
    }

    pub(super) fn is_dash(self, offset: usize) -> bool {
        self.byte(offset) == b'-' && self.is_blank(offset + 1)
    }

    pub(super) fn may_be_marker(self, offset: usize) -> bool {
        matches!(self.rest(offset), [b'-', b'-', b'-', ..] | [b'.', b'.', b'.', ..])
    }

    /// Eight at a time: a third of a real file is indentation.
    #[inline]
    pub(super) fn after_spaces(self, mut offset: usize) -> usize {
        while let Some(bytes) = self.rest(offset).first_chunk() {
            let others = u64::from_le_bytes(*bytes) ^ u64::from_le_bytes([b' '; 8]);
            if others != 0 {
                return offset + others.trailing_zeros() as usize / 8;
            }
            offset += 8;
        }
        offset + self.rest(offset).iter().take_while(|byte| **byte == b' ').count()
    }

    pub(super) fn next_line(self, offset: usize) -> usize {
        memchr::memchr(b'\n', self.rest(offset)).map_or(self.0.len(), |length| offset + length + 1)
    }

    /// The start of the next line, if at most a comment follows on this one.
    #[inline]
    pub(super) fn end_of_line(self, offset: usize) -> Option<usize> {
        if self.0.get(offset) == Some(&b'\n') {
            return Some(offset + 1);
        }
        let next = self.after_spaces(offset);
        (self.is_break(next) || (self.byte(next) == b'#' && next > offset)).then(|| self.next_line(next))
    }

    /// The first line from `start` on that is not empty. It may be a comment.
    #[inline]
    pub(super) fn filled_line(self, mut start: usize) -> Line {
        while start < self.0.len() {
            let first = self.after_spaces(start);
            if !self.is_break(first) {
                return Line { first, column: Some(first - start) };
            }
            start = self.next_line(first);
        }
        Line { first: self.0.len(), column: None }
    }

    #[inline]
    pub(super) fn content_line(self, start: usize) -> Line {
        self.past_comments(self.filled_line(start))
    }

    #[inline]
    pub(super) fn past_comments(self, mut line: Line) -> Line {
        while self.byte(line.first) == b'#' {
            line = self.filled_line(self.next_line(line.first));
        }
        line
    }

    /// Whether YAML allows every character, and its lines end only in LF or CRLF. All scanning assumes so.
    pub(super) fn is_printable(self, range: Range<usize>) -> bool {
        const CHUNK: usize = 128;
        let is_common = |byte: &u8| (b' '..=b'~').contains(byte) | (*byte == b'\n');
        let is_allowed = |offset| match self.rest(offset) {
            [b'\t', ..] | [b'\r', b'\n', ..] => true,
            // C1 controls; U+2028 and U+2029; U+FEFF, U+FFFE and U+FFFF.
            [0xc2, 0x80..=0x9f, ..] | [0xe2, 0x80, 0xa8 | 0xa9, ..] => false,
            [0xef, 0xbb, 0xbf, ..] | [0xef, 0xbf, 0xbe | 0xbf, ..] => false,
            rest => rest.first().is_some_and(|byte| is_common(byte) || !byte.is_ascii()),
        };
        let chunks = self.0.get(range.clone()).unwrap_or_default().chunks(CHUNK);
        chunks.zip(range.step_by(CHUNK)).all(|(chunk, start)| {
            // Without an early exit, this test is vectorised.
            chunk.iter().fold(true, |so_far, byte| so_far & is_common(byte))
                || (start..start + chunk.len()).all(is_allowed)
        })
    }
}
