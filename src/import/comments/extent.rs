//! The text that belongs to an object: its content, and the comments around it.

use crate::yaml::{Span, line_start};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layout {
    Document,
    /// An entry of a `List` or a ResourceList.
    Entry,
}

pub(crate) fn extent(text: &str, content: Span, layout: Layout) -> Span {
    let (before, after) =
        (text.get(..content.start()).unwrap_or_default(), text.get(content.end()..).unwrap_or_default());
    let (lead, tail) = match layout {
        Layout::Document => (lead_of_document(before), lines_while(after, |line| !is_marker(line))),
        // An entry in brackets shares its lines with others.
        Layout::Entry if text.get(content.start()..).is_some_and(|entry| entry.starts_with('{')) => (0, 0),
        Layout::Entry => {
            let column = content.start() - line_start(text, content.start());
            (lead_of_entry(before, column), lines_while(after, |line| is_blank(line) || indentation(line) >= column))
        }
    };
    Span::new(content.start() - lead, content.end() + tail)
}

fn lead_of_document(before: &str) -> usize {
    let mut length = 0;
    for line in lines(before).rev() {
        if is_marker(line.trim_start_matches('\u{feff}')) {
            return length + line.trim_start_matches('\u{feff}').len() - "---".len();
        }
        length += line.len();
    }
    length
}

/// Up to the dash, and then the comments that are not indented far enough to be the previous entry's.
fn lead_of_entry(before: &str, column: usize) -> usize {
    let mut is_above_dash = false;
    let belongs = |line: &&str| {
        let text = line.trim_ascii_start();
        if is_above_dash {
            return text.is_empty() || (text.starts_with('#') && indentation(line) < column);
        }
        is_above_dash = text.starts_with('-');
        true
    };
    lines(before).rev().take_while(belongs).map(str::len).sum()
}

/// The length of the rest of the first line, and of the lines after it that belong.
fn lines_while(text: &str, belongs: impl Fn(&str) -> bool) -> usize {
    lines(text).enumerate().take_while(|(index, line)| *index == 0 || belongs(line)).map(|(_, line)| line.len()).sum()
}

fn lines(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split_inclusive(['\n', '\r'])
}

fn is_marker(line: &str) -> bool {
    let rest = line.strip_prefix("---").or(line.strip_prefix("..."));
    rest.is_some_and(|rest| rest.chars().next().is_none_or(char::is_whitespace))
}

fn is_blank(line: &str) -> bool {
    line.trim_ascii().is_empty()
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_ascii_start().len()
}
