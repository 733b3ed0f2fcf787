//! U+0085, U+2028 and U+2029: line breaks to the hosts, which speak YAML 1.1, and plain text to the parser.
//!
//! Hosts write the last two raw, in single quotes and in literal blocks, and indent what follows. Those
//! are read as the hosts mean them. In double quotes, as in JSON, they are text. Anywhere else the two
//! readings may differ in structure, even by a whole item, so the input is refused.

use granit_parser::ScalarStyle;

use crate::yaml::scan::indentation;
use crate::yaml::source::{Error, Span, line_start};

const NEXT_LINE: char = '\u{85}';
const SEPARATORS: [char; 2] = ['\u{2028}', '\u{2029}'];
const BLANKS: [char; 2] = [' ', '\t'];

/// Walks through the breaks of one text, in step with its scalars.
pub(super) struct OldBreaks<'a> {
    source: &'a str,
    /// The first one that no scalar has accounted for.
    next: Option<usize>,
}

impl<'a> OldBreaks<'a> {
    /// Looks from `start` on.
    pub(super) fn new(source: &'a str, start: usize) -> Self {
        let rest = source.get(start..).unwrap_or_default();
        // Searching for a string is far quicker than for one of several characters.
        let has_any = ["\u{85}", "\u{2028}", "\u{2029}"].iter().any(|text| rest.contains(text));
        Self { source, next: has_any.then(|| first(rest)).flatten().map(|offset| start + offset) }
    }

    /// Fails if one before `offset` is in no scalar that can hold it.
    pub(super) fn check_before(&self, offset: usize) -> Result<(), Error> {
        self.next.filter(|next| *next < offset).map_or(Ok(()), |next| Err(self.refusal(next)))
    }

    /// The value that a scalar has for the hosts, if that may differ from the parser's `value`.
    pub(super) fn reread(&mut self, style: ScalarStyle, span: Span, value: &str) -> Result<Option<String>, Error> {
        self.check_before(span.start())?;
        let Some(next) = self.next.filter(|next| *next < span.end()) else { return Ok(None) };
        self.next = self.source.get(span.end()..).and_then(first).map(|offset| span.end() + offset);
        let written = self.source.get(span.range()).unwrap_or_default();
        let meant = match style {
            ScalarStyle::DoubleQuoted { .. } => return Ok(None),
            _ if written.contains(NEXT_LINE) => None,
            ScalarStyle::SingleQuoted { .. } => single_quoted(written),
            ScalarStyle::Literal { .. } => {
                literal(self.source.get(line_start(self.source, next)..).unwrap_or_default(), value)
            }
            _ => None,
        };
        meant.map(Some).ok_or_else(|| self.refusal(next))
    }

    fn refusal(&self, offset: usize) -> Error {
        let code = self.source.get(offset..).and_then(|rest| rest.chars().next()).map_or(0, u32::from);
        let message = format!(
            "U+{code:04X} is a line break to some YAML readers and text to others; remove it, or write `\\u{code:04X}` in double quotes"
        );
        Error::new(offset, message)
    }
}

fn first(text: &str) -> Option<usize> {
    text.find(|c| c == NEXT_LINE || SEPARATORS.contains(&c))
}

/// Blanks around a break go. The first line feed of a run of breaks goes too, or is a space if it is alone.
fn single_quoted(written: &str) -> Option<String> {
    let is_break = |c: char| c == '\n' || SEPARATORS.contains(&c);
    let is_white = |c: char| is_break(c) || BLANKS.contains(&c);
    let text = written.strip_prefix('\'')?.strip_suffix('\'')?.replace("''", "'");
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (mut value, mut rest) = (String::new(), text.as_str());
    while let Some(end) = rest.find(is_break) {
        let (line, white) = rest.split_at_checked(end)?;
        rest = white.trim_start_matches(is_white);
        let breaks = white.strip_suffix(rest)?.replace(BLANKS, "");
        value.push_str(line.trim_end_matches(BLANKS));
        value.push_str(if breaks == "\n" { " " } else { breaks.strip_prefix('\n').unwrap_or(&breaks) });
    }
    Some(value + rest)
}

/// Takes the block's indentation off the text after each break. `line` starts the first line that has one.
fn literal(line: &str, value: &str) -> Option<String> {
    let start = value.get(..value.find(SEPARATORS)?)?.rfind('\n').map_or(0, |end| end + 1);
    let margin = " ".repeat(indentation(line, 0).checked_sub(indentation(value, start))?);
    // At the start the two readers may find another indentation, and at the end they chomp differently.
    let content = value.trim_ascii();
    if content.starts_with(SEPARATORS) || content.ends_with(SEPARATORS) {
        return None;
    }
    let mut pieces = value.split_inclusive(SEPARATORS);
    let first = pieces.next()?.to_owned();
    pieces.try_fold(first, |meant, piece| {
        let is_empty_line = piece.starts_with('\n') || piece.starts_with(SEPARATORS);
        Some(meant + if is_empty_line { piece } else { piece.strip_prefix(&margin)? })
    })
}
