//! Our words with users' text in them, which each format must be able to tell apart.

use crate::finding::wording::{printable, shortened};

/// No text that [`theirs`] has had holds this character.
const MARK: char = '\u{1}';

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Sentence(pub(super) String);

/// A user's text, to be put into a sentence.
pub(super) fn theirs(text: &str) -> String {
    format!("{MARK}{}{MARK}", printable(&shortened(text)))
}

impl Sentence {
    pub(crate) fn plain(&self) -> String {
        self.0.replace(MARK, "")
    }

    pub(super) fn markdown(&self) -> String {
        let parts = self.0.split(MARK).zip([false, true].into_iter().cycle());
        parts.map(|(part, is_theirs)| if is_theirs { code(part) } else { part.to_owned() }).collect()
    }
}

/// In a code span, neither Markdown nor HTML nor a mention has any effect. A table still ends its cell at a `|`.
pub(super) fn code(text: &str) -> String {
    let (fence, text) = (fence(text, 1), printable(text).replace('|', "\u{2223}"));
    let gap = if text.is_empty() || text.starts_with('`') || text.ends_with('`') { " " } else { "" };
    format!("{fence}{gap}{text}{gap}{fence}")
}

/// More backticks than the text has in a row.
pub(super) fn fence(text: &str, fewest: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or_default().max(fewest - 1) + 1)
}
