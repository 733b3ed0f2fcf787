//! Wording that messages share: quoting users' text safely, lists and suggestions.

use std::borrow::Cow;
use std::fmt::Write;

/// Longer than any valid Kubernetes key, so only faulty text is ever cut.
const LONGEST_QUOTE: usize = 320;
/// No file system has longer paths. The bound keeps copies of a path, and walks up it, short.
pub(crate) const LONGEST_PATH: usize = 4096;
const LONGEST_LIST: usize = 12;
/// Keeps the cost of a suggestion constant when the candidates are the user's own.
const MOST_CANDIDATES: usize = 100;

/// Whether a terminal would act on the character, or reorder the line around it.
pub(crate) fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

/// The text on one line, with every unprintable character escaped.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if is_unprintable(c) {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    Cow::Owned(escaped)
}

/// The text, cut to a length that fits a message.
pub(crate) fn shortened(text: &str) -> Cow<'_, str> {
    match text.char_indices().nth(LONGEST_QUOTE).and_then(|(end, _)| text.get(..end)) {
        Some(start) => Cow::Owned(format!("{start}...")),
        None => Cow::Borrowed(text),
    }
}

/// A user's text as messages show it: `` `text` ``.
pub(crate) fn quoted(text: &str) -> String {
    if text.is_empty() { "`\"\"`".to_owned() } else { format!("`{}`", shortened(text)) }
}

/// `` `a`, `b` or `c` ``; a long list ends in "...".
pub(crate) fn one_of<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    let names: Vec<T> = names.into_iter().take(LONGEST_LIST + 1).collect();
    let mut list = String::new();
    for (index, name) in names.iter().enumerate() {
        let separator = match index {
            0 => "",
            LONGEST_LIST => return list + ", ...",
            _ if index + 1 == names.len() => " or ",
            _ => ", ",
        };
        let _ = write!(list, "{separator}{}", quoted(name.as_ref()));
    }
    list
}

/// `1 error`, `2 errors`
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `a, b and 3 more`
pub(crate) fn all_of(names: impl ExactSizeIterator<Item = String>) -> String {
    let more = names.len().saturating_sub(LONGEST_LIST);
    let mut names: Vec<_> = names.take(LONGEST_LIST).chain((more > 0).then(|| format!("{more} more"))).collect();
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}

/// The candidate that `typo` most likely stands for, if any is close.
pub(crate) fn nearest<'a>(typo: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if typo.len() > LONGEST_QUOTE {
        return None;
    }
    let typo = typo.to_lowercase();
    let tolerance = (typo.len() / 3).clamp(1, 3);
    candidates
        .into_iter()
        .take(MOST_CANDIDATES)
        .filter(|candidate| candidate.len().abs_diff(typo.len()) <= tolerance)
        .map(|candidate| (strsim::osa_distance(&typo, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= tolerance)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// The cure for a wrong name: the nearest candidate, else the list of them.
pub(crate) fn suggestion<'a>(typo: &str, candidates: impl IntoIterator<Item = &'a str> + Clone) -> String {
    match nearest(typo, candidates.clone()) {
        Some(name) => format!("did you mean {}?", quoted(name)),
        None => format!("write {}", one_of(candidates)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_what_a_terminal_would_obey() {
        assert_eq!(printable("a\u{1b}[2J\n\u{9b}\u{202e}é"), "a\\u{1b}[2J\\n\\u{9b}\\u{202e}é");
    }

    #[test]
    fn suggests_only_what_is_close() {
        let fields = ["replicas", "port", "LoadBalancer"];
        assert_eq!(nearest("replica", fields), Some("replicas"));
        assert_eq!(nearest("prot", fields), Some("port"));
        assert_eq!(nearest("loadbalancer", fields), Some("LoadBalancer"));
        assert_eq!(suggestion("host", fields), "write `replicas`, `port` or `LoadBalancer`");
    }

    #[test]
    fn cuts_long_lists() {
        assert!(one_of((0..100).map(|n| n.to_string())).ends_with("`10`, `11`, ..."));
    }
}
