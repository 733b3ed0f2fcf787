//! Writes a tree with its comments. The emitter knows none, so it only spells the scalars.

use super::comments::{Note, Notes};
use crate::yaml::{EntryStyle, Error, Node, Scalar, Value, scalar};

const STEP: usize = 2;
/// The longest list or map that stays on one line.
const LONGEST_FLOW: usize = 60;
/// A map of only these keys is one value to its reader: a variable's source, or a directive.
const INLINE_KEYS: [&str; 5] = ["secret", "configMap", "field", "optional", "$patch"];

/// Where a place occurs twice, the first node gets its comments. The root's stand above the document.
pub(super) fn write(root: &Node, mut notes: Notes) -> Result<String, Error> {
    let head = notes.remove(&root.place).unwrap_or_default();
    let mut writer = Writer { text: String::new(), notes };
    writer.comments(head.above.iter().chain(&head.beside), 0);
    writer.children(root, 0, false)?;
    Ok(writer.text)
}

/// How many lines the node takes in block style, without comments.
pub(super) fn count_lines(node: &Node) -> usize {
    let below_key = |value: &Node| count_lines(value) + usize::from(has_children(value));
    match &node.value {
        Value::List(items) if has_children(node) => items.iter().map(count_lines).sum(),
        Value::Map(entries) if has_children(node) => entries.iter().map(|(_, value)| below_key(value)).sum(),
        Value::Text(text) if text.contains('\n') => 1 + text.lines().count(),
        _ => 1,
    }
}

fn has_children(node: &Node) -> bool {
    !node.items().is_empty() || !node.entries().is_empty()
}

struct Writer {
    text: String,
    notes: Notes,
}

impl Writer {
    fn indent(&mut self, column: usize) {
        self.text.extend(std::iter::repeat_n(' ', column));
    }

    fn comments<'a>(&mut self, lines: impl Iterator<Item = &'a String>, column: usize) {
        for line in lines {
            self.indent(column);
            self.text.extend([line, "\n"]);
        }
    }

    /// `is_after_dash`: the first line has been started.
    fn children(&mut self, node: &Node, column: usize, is_after_dash: bool) -> Result<(), Error> {
        let items = node.items().iter().map(|item| (None, item));
        let entries = node.entries().iter().map(|(key, value)| (Some(key), value));
        for (index, (key, child)) in items.chain(entries).enumerate() {
            let mut note = self.notes.remove(&child.place).unwrap_or_default();
            if key.is_none() && has_children(child) {
                note.above.extend(note.beside.take());
                self.lift_first_comments(child, &mut note);
            }
            if index > 0 || !is_after_dash {
                self.comments(note.above.iter(), column);
                self.indent(column);
            }
            match key {
                Some(key) if key.strip_prefix('$').unwrap_or(key).split(' ').all(is_simple) => {
                    self.text.extend([key, ":"])
                }
                Some(key) => self.text.extend([&EntryStyle::Flow.write(key)?, ":"]),
                None => self.text.push('-'),
            }
            if !has_children(child) {
                self.scalar(child, &note, column)?;
            } else if let Some(flow) = key.and_then(|_| self.flow(child, &note)) {
                self.text.extend([" ", &flow]);
                self.end_line(&note);
            } else if key.is_some() {
                self.end_line(&note);
                self.children(child, column + STEP, false)?;
            } else {
                self.text.push(' ');
                self.children(child, column + STEP, true)?;
            }
        }
        Ok(())
    }

    /// A short collection of scalars in brackets, unless a comment needs a line of it.
    fn flow(&self, node: &Node, note: &Note) -> Option<String> {
        if note.setter().is_some() || !node.entries().iter().all(|(key, _)| INLINE_KEYS.contains(&key.as_str())) {
            return None;
        }
        let spell = |node: &Node| match spelling(node).filter(|text| !text.contains(':')) {
            _ if self.notes.contains_key(&node.place) => None,
            Some(text) => Some(text),
            // One word on each line is easier to read than escapes.
            None => node
                .as_str()
                .filter(|text| !text.contains(['"', '\\', '\n']))
                .and_then(|text| EntryStyle::Flow.write(&text).ok()),
        };
        let entries = node.entries().iter().map(|(key, value)| Some(format!("{key}: {}", spell(value)?)));
        let parts = node.items().iter().map(spell).chain(entries).collect::<Option<Vec<_>>>()?.join(", ");
        let flow = if node.items().is_empty() { format!("{{{parts}}}") } else { format!("[{parts}]") };
        (flow.len() <= LONGEST_FLOW).then_some(flow)
    }

    /// What stands above the first line of a list's entry goes above its dash.
    fn lift_first_comments(&mut self, entry: &Node, note: &mut Note) {
        let first_field = entry.entries().first().map(|(_, value)| value);
        let Some(first) = first_field.or(entry.items().first()) else { return };
        let is_nested_entry = first_field.is_none() && has_children(first);
        if let Some(own) = self.notes.get_mut(&first.place) {
            note.above.append(&mut own.above);
            note.above.extend(own.beside.take_if(|_| is_nested_entry));
        }
        if is_nested_entry {
            self.lift_first_comments(first, note);
        }
    }

    fn end_line(&mut self, note: &Note) {
        if let Some(comment) = &note.beside {
            self.text.extend([" ", comment]);
        }
        self.text.push('\n');
    }

    fn scalar(&mut self, node: &Node, note: &Note, column: usize) -> Result<(), Error> {
        let spelt = match spelling(node) {
            Some(text) => format!("k: {text}"),
            // Under a key, a block scalar gets the indentation that it needs here.
            None => EntryStyle::Document.write(&Node::map(node.place, [("k", Some(node.clone()))]))?,
        };
        let mut lines = spelt.strip_prefix("k:").unwrap_or_default().split_terminator('\n');
        self.text.push_str(lines.next().unwrap_or_default());
        self.end_line(note);
        for line in lines {
            self.indent(if line.is_empty() { 0 } else { column });
            self.text.extend([line, "\n"]);
        }
        Ok(())
    }
}

/// A scalar without quotes, if kubectl and kustomize both read it so. A number keeps its spelling.
fn spelling(node: &Node) -> Option<String> {
    match node.scalar()? {
        Scalar::Bool(flag) => Some(flag.to_string()),
        Scalar::Int(number) => Some(node.as_str().map_or_else(|| number.to_string(), str::to_owned)),
        Scalar::Float(_) => node.as_str().map(str::to_owned),
        Scalar::Text(text) => is_simple(text).then(|| text.to_owned()),
        Scalar::Null => None,
    }
}

/// Whether the text needs no quotes, for any reader.
fn is_simple(text: &str) -> bool {
    let is_harmless = |byte: u8| byte.is_ascii_alphanumeric() || b"-_./=:@".contains(&byte);
    text.bytes().all(is_harmless)
        && (text.starts_with(|c: char| c.is_ascii_alphanumeric() || "/_".contains(c))
            || text.starts_with("--") && !text.starts_with("---"))
        && !text.ends_with(':')
        && scalar::is_surely_string(text)
}
