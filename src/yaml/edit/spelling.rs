//! Writes new values in the style of those around them.

use super::pairing::NewEntry;
use crate::yaml::meaning::Scalar;
use crate::yaml::scalar::{boolean, is_number, is_surely_string};
use crate::yaml::source::Error;
use crate::yaml::tree::{Node, Value};
use crate::yaml::write::EntryStyle;

/// How a value is written on one line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Inline {
    Json,
    Yaml,
}

impl Inline {
    pub(super) fn entry(self, entry: NewEntry<'_>) -> Result<String, Error> {
        let value = self.value(entry.value)?;
        entry.key.map_or(Ok(String::new()), |key| Ok(self.text(key)? + ": ")).map(|key| key + &value)
    }

    pub(super) fn value(self, node: &Node) -> Result<String, Error> {
        let joined = |entries: &mut dyn Iterator<Item = NewEntry<'_>>| {
            entries.map(|entry| self.entry(entry)).collect::<Result<Vec<_>, _>>().map(|texts| texts.join(", "))
        };
        match (&node.value, node.scalar()) {
            (Value::List(items), _) => {
                Ok(format!("[{}]", joined(&mut items.iter().map(|value| NewEntry { key: None, value }))?))
            }
            (Value::Map(entries), _) => {
                let mut entries = entries.iter().map(|(key, value)| NewEntry { key: Some(key), value });
                Ok(format!("{{{}}}", joined(&mut entries)?))
            }
            // `0644` says more to its reader than `420`.
            (Value::Plain(text), _) if self == Self::Yaml && (is_number(text) || boolean(text).is_some()) => {
                Ok(text.to_string())
            }
            (_, Some(Scalar::Text(text))) => self.text(text),
            _ => EntryStyle::Flow.write(node),
        }
    }

    /// A value that takes the place of `old`, in the same quotes.
    pub(super) fn value_like(self, node: &Node, old: &str) -> Result<String, Error> {
        let Some(Scalar::Text(text)) = node.scalar() else { return self.value(node) };
        if old.starts_with('\'') && text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            return Ok(format!("'{}'", text.replace('\'', "''")));
        }
        if old.starts_with('"') { Self::Json } else { self }.text(text)
    }

    fn text(self, text: &str) -> Result<String, Error> {
        let needs_no_quotes = text.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '/')
            && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:@=+".contains(c))
            && !text.ends_with(':')
            && is_surely_string(text);
        if self == Self::Yaml && needs_no_quotes { Ok(text.to_owned()) } else { EntryStyle::Flow.write(&text) }
    }
}

/// How entries of a block collection are written.
#[derive(Clone, Copy)]
pub(super) struct Lines {
    /// Of the keys or dashes.
    pub column: usize,
    pub newline: &'static str,
    /// Writes no block scalar, and leaves no blank line where one could take it in.
    pub avoids_block_scalars: bool,
}

impl Lines {
    /// Whole lines.
    pub(super) fn entry(self, entry: NewEntry<'_>) -> Result<String, Error> {
        let lead = entry.key.map_or(Ok("-".to_owned()), |key| Inline::Yaml.text(key).map(|key| key + ":"))?;
        let (head, body) = self.value(entry.value, entry.key.is_some())?;
        let gap = if head.is_empty() { "" } else { " " };
        Ok([&" ".repeat(self.column), lead.as_str(), gap, &head, self.newline, &body].concat())
    }

    /// What stands on the line of the key or dash, and the whole lines below it.
    pub(super) fn value(self, node: &Node, is_under_key: bool) -> Result<(String, String), Error> {
        if !self.takes_lines(node) {
            return Ok((Inline::Yaml.value(node)?, String::new()));
        }
        let (text, lead) = if is_under_key {
            (EntryStyle::Document.write(&std::collections::BTreeMap::from([("key", node)]))?, "key:")
        } else {
            (EntryStyle::Document.write(&[node].as_slice())?, "-")
        };
        let mut lines = text.strip_prefix(lead).unwrap_or(&text).split_terminator('\n');
        let head = lines.next().unwrap_or_default().trim_start_matches(' ');
        let margin = " ".repeat(self.column);
        let body = lines.flat_map(|line| [if line.is_empty() { "" } else { &margin }, line, self.newline]);
        Ok((head.to_owned(), body.collect()))
    }

    pub(super) fn takes_lines(self, node: &Node) -> bool {
        if has_line_break(node) {
            !self.avoids_block_scalars
        } else {
            !node.items().is_empty() || !node.entries().is_empty()
        }
    }
}

fn has_line_break(node: &Node) -> bool {
    let mut children = node.items().iter().chain(node.entries().iter().map(|(_, value)| value));
    node.as_str().is_some_and(|text| text.contains('\n')) || children.any(has_line_break)
}
