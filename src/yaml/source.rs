//! Source text: decoding, offsets and positions.

use std::ops::Range;

use super::limits;

/// A range of bytes in a source text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Span {
    start: u32,
    end: u32,
}

impl Span {
    pub(crate) fn new(start: usize, end: usize) -> Self {
        let narrow = |offset: usize| u32::try_from(offset).unwrap_or(u32::MAX);
        Self { start: narrow(start), end: narrow(end.max(start)) }
    }

    pub(crate) fn at(offset: usize) -> Self {
        Self::new(offset, offset)
    }

    pub(crate) fn start(self) -> usize {
        self.start as usize
    }

    pub(crate) fn end(self) -> usize {
        self.end as usize
    }

    pub(crate) fn range(self) -> Range<usize> {
        self.start()..self.end()
    }
}

/// Why a text can't be read or edited at all.
#[derive(Debug)]
pub(crate) struct Error {
    pub offset: usize,
    pub message: String,
}

impl Error {
    pub(crate) fn new(offset: usize, message: impl Into<String>) -> Self {
        Self { offset, message: message.into() }
    }

    pub(super) fn too_deep(offset: usize) -> Self {
        Self::new(offset, format!("nesting is deeper than the limit of {} levels; flatten it", limits::DEPTH))
    }
}

/// The bytes as text, if they are UTF-8 of a size that spans can address.
pub(crate) fn decode(bytes: &[u8]) -> Result<&str, Error> {
    if bytes.len() > limits::INPUT_BYTES {
        let limit = limits::INPUT_BYTES >> 20;
        return Err(Error::new(0, format!("the input is larger than the limit of {limit} MiB; split the package")));
    }
    if matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, _, ..] | [_, 0, ..]) {
        return Err(Error::new(0, "the text is UTF-16 or UTF-32; save it as UTF-8"));
    }
    let text = std::str::from_utf8(bytes)
        .map_err(|error| Error::new(error.valid_up_to(), "this byte is not valid UTF-8; save the text as UTF-8"))?;
    // The parser would take a NUL for the end of the input, and so miss the rest.
    match text.find('\0') {
        Some(offset) => Err(Error::new(offset, "YAML can't hold a NUL byte; remove it")),
        None => Ok(text),
    }
}

/// A position in a text. It only moves forward, so finding many costs one pass.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor {
    offset: usize,
    pub line_start: usize,
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
}

impl Cursor {
    pub(crate) fn at(source: &[u8], offset: usize) -> Self {
        let start = if source.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
        let mut cursor = Self { offset: start, line_start: start, line: 1, column: 1 };
        cursor.advance(source, offset);
        cursor
    }

    pub(crate) fn advance(&mut self, source: &[u8], offset: usize) {
        // Whole lines are passed at once, unless a carriage return may end one.
        let gap = source.get(self.offset..offset).unwrap_or_default();
        if let Some(last) = memchr::memrchr(b'\n', gap).filter(|_| memchr::memchr(b'\r', gap).is_none()) {
            self.offset += last + 1;
            (self.line_start, self.column) = (self.offset, 1);
            self.line += memchr::memchr_iter(b'\n', gap).count();
        }
        while let Some(byte) = source.get(self.offset).filter(|_| self.offset < offset) {
            self.offset += 1;
            match byte {
                b'\r' if source.get(self.offset) == Some(&b'\n') => {}
                b'\n' | b'\r' => (self.line_start, self.line, self.column) = (self.offset, self.line + 1, 1),
                // The later bytes of a character.
                0x80..=0xbf => {}
                _ => self.column += 1,
            }
        }
    }
}

/// Where the line that holds `offset` starts. A byte order mark is not part of the first line.
pub(crate) fn line_start(source: &str, offset: usize) -> usize {
    let before = source.get(..offset).unwrap_or_default();
    let first = before.len() - before.trim_start_matches('\u{feff}').len();
    before.rfind(['\n', '\r']).map_or(first, |end| end + 1)
}

/// Where the line after the one that holds `offset` starts, or the end of the text.
pub(super) fn next_line(source: &str, offset: usize) -> usize {
    let rest = source.get(offset..).unwrap_or_default();
    match rest.find(['\n', '\r']) {
        Some(end) if rest.get(end..end + 2) == Some("\r\n") => offset + end + 2,
        Some(end) => offset + end + 1,
        None => source.len(),
    }
}

/// The line ending of the first line, which new lines copy.
pub(super) fn newline_of(source: &str) -> &'static str {
    let first = source.get(..next_line(source, 0)).unwrap_or_default();
    ["\r\n", "\r"].into_iter().find(|ending| first.ends_with(ending)).unwrap_or("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_characters_and_every_line_ending() {
        let line_and_column = |source, offset| (Cursor::at(source, offset).line, Cursor::at(source, offset).column);
        let text = "\u{feff}aé\r\nb\rcé d\n";
        assert_eq!(line_and_column(text.as_bytes(), 3), (1, 1));
        assert_eq!(line_and_column(text.as_bytes(), text.find('b').unwrap()), (2, 1));
        assert_eq!(line_and_column(text.as_bytes(), text.find('d').unwrap()), (3, 4));
    }
}
