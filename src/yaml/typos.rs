//! The usual causes of text that can't be read, for which the parser has only a vague message.

use super::source::{line_start, next_line};

/// The place and the cure of a typo on the line at `offset`, or on one next to it: a plain scalar
/// may run on over lines, so the parser can stop a line early or late.
pub(crate) fn near(source: &str, offset: usize) -> Option<(usize, &'static str)> {
    let own = line_start(source, offset);
    let previous = line_start(source, source.get(..own)?.trim_ascii_end().len());
    // A comment above JSON starts a plain scalar, which runs on to the first colon.
    [own, next_line(source, offset), previous]
        .into_iter()
        .chain(source.starts_with('/').then_some(0))
        .find_map(|start| {
            let (column, cure) = in_line(source.get(start..next_line(source, start))?)?;
            Some((start + column, cure))
        })
        // JSON may be indented with tabs.
        .filter(|(at, _)| !(source.trim_start().starts_with('{') && source.as_bytes().get(*at) == Some(&b'\t')))
}

fn in_line(line: &str) -> Option<(usize, &'static str)> {
    if let Some(column) = line.find(|c: char| c.is_control() && !matches!(c, '\t' | '\n' | '\r' | '\u{85}')) {
        return Some((column, "write this control character as a `\\u` escape, in double quotes"));
    }
    let text = line.trim_start_matches(' ');
    let is_odd_space = |c: char| c.is_whitespace() && !c.is_ascii();
    let cure = match text.split_once(':') {
        _ if text.starts_with('\t') => "indent with spaces, not tabs",
        _ if text.starts_with(is_odd_space) => "indent with plain spaces, not no-break or other Unicode spaces",
        _ if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|mark| line.starts_with(mark)) => {
            "resolve the merge conflict"
        }
        _ if line.starts_with('\u{feff}') => "remove the byte order mark that joining files left here",
        _ if line.starts_with("```") => "remove the Markdown code fence",
        _ if text.starts_with("//") => "remove the `//` comment",
        _ if text.starts_with("/*") && text.contains("*/") => "remove the `/* */` comment",
        Some((_, value)) if value.starts_with(is_odd_space) => {
            return Some((
                line.len() - value.len(),
                "write a plain space after the colon, not a no-break or other Unicode space",
            ));
        }
        _ => return None,
    };
    Some((line.len() - text.len(), cure))
}
