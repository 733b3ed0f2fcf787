//! Changes to maps and lists in brackets, as in JSON.

use super::pairing::Gap;
use super::spelling::Inline;
use crate::yaml::patch::Patch;
use crate::yaml::scan::{end_of_flow_entry, next_token};
use crate::yaml::source::{Error, Span};
use crate::yaml::tree::Node;

/// An entry of a flow collection.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// After the bracket or the comma before it.
    lead: usize,
    span: Span,
    key: Option<Span>,
    comma: Option<usize>,
    /// Right after a `:` or a tag, some readers take a comma or a bracket for more of the same.
    ends_open: bool,
}

/// The entries of the collection that starts at `bracket`, from the content of each key and value.
pub(super) fn entries(
    source: &str,
    bracket: usize,
    contents: impl Iterator<Item = (Option<Span>, Span)>,
) -> Vec<Entry> {
    let entries = contents.scan(bracket + 1, |lead, (key, value)| {
        let start = next_token(source, *lead);
        let end = end_of_flow_entry(source, value.end().max(start));
        let token = next_token(source, end);
        let comma = (source.as_bytes().get(token) == Some(&b',')).then_some(token);
        let lead = std::mem::replace(lead, token + 1);
        Some(Entry { lead, span: Span::new(start, end), key, comma, ends_open: value.end() < end })
    });
    entries.collect()
}

impl Entry {
    pub(super) fn replace(self, source: &str, new: &Node, inline: Inline, patch: &mut Patch) -> Result<(), Error> {
        let (mut start, mut lead) = (self.span.start(), "");
        if let Some(key) = self.key {
            start = next_token(source, next_token(source, key.end()) + 1);
            if start >= self.span.end() {
                (start, lead) = (key.end(), ": ");
            } else if inline == Inline::Yaml && source.get(..start).is_some_and(|before| before.ends_with(':')) {
                lead = " ";
            }
        }
        let old = Span::new(start, self.span.end());
        let text = inline.value_like(new, source.get(old.range()).unwrap_or_default())?;
        patch.replace(old, format!("{lead}{text}"));
        Ok(())
    }

    fn text_before(self, source: &str) -> &str {
        source.get(self.lead..self.span.start()).unwrap_or_default()
    }

    /// The line break and indentation before the entry, if it starts a line.
    fn margin(self, source: &str) -> Option<&str> {
        let before = self.text_before(source);
        before.get(before.rfind("\r\n").or_else(|| before.rfind(['\n', '\r']))?..)
    }
}

/// Adds and removes entries. At least one must stay.
pub(super) fn apply(
    source: &str,
    entries: &[Entry],
    gap: Gap<'_>,
    inline: Inline,
    patch: &mut Patch,
) -> Result<(), Error> {
    let added = gap.added.iter().map(|entry| inline.entry(*entry)).collect::<Result<Vec<_>, _>>()?;
    let removed = entries.get(gap.removed.clone()).unwrap_or_default();
    if let Some(next) = entries.get(gap.removed.end) {
        for entry in removed {
            let after = source.get(entry.comma.map_or(entry.span.end(), |comma| comma + 1)..).unwrap_or_default();
            patch.remove(Span::new(entry.span.start(), source.len() - after.trim_ascii_start().len()));
        }
        let space = next.margin(source).unwrap_or(" ");
        patch.insert(next.span.start(), added.iter().flat_map(|text| [text, ",", space]).collect::<String>());
    } else if let Some(last) = gap.removed.start.checked_sub(1).and_then(|index| entries.get(index)) {
        change_end(source, *last, removed, &added, patch);
    }
    Ok(())
}

/// Removes and adds what follows the last entry that stays. A comma before the bracket stays, or stays away.
fn change_end(source: &str, last: Entry, removed: &[Entry], added: &[String], patch: &mut Patch) {
    let has_final_comma = removed.last().unwrap_or(&last).comma.is_some();
    let margin = last.margin(source);
    let mut text = added.iter().flat_map(|text| [margin.unwrap_or(" "), text, ","]).collect::<String>();
    if !has_final_comma {
        text.pop();
    }
    let pad = if last.ends_open { " " } else { "" };
    let mut end = last.comma.map_or(last.span.end(), |comma| comma + 1);
    match (last.comma, has_final_comma || !added.is_empty()) {
        (None, true) => patch.insert(end, format!("{pad},")),
        (Some(comma), false) => patch.replace(Span::new(comma, end), pad),
        _ => {}
    }
    // A comment after the entry stays on its line.
    let following = source.get(end..next_token(source, end)).unwrap_or_default();
    if margin.is_some() && following.contains('#') {
        end += following.trim_ascii_end().len();
    }
    patch.insert(end, text);
    for entry in removed {
        let follows_comment = entry.text_before(source).contains('#');
        let start = if follows_comment { entry.span.start() } else { entry.lead };
        patch.remove(Span::new(start, entry.comma.map_or(entry.span.end(), |comma| comma + 1)));
    }
}
