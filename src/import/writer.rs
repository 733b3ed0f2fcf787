//! Writes a tree in block style, with its comments. The emitter knows none, so it only spells the scalars.

use super::comments::{Note, Notes};
use crate::yaml::{EntryStyle, Error, Node, Value, scalar};

const STEP: usize = 2;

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
                Some(key) if is_simple(key) => self.text.extend([key, ":"]),
                Some(key) => self.text.extend([&EntryStyle::Flow.write(key)?, ":"]),
                None => self.text.push('-'),
            }
            if !has_children(child) {
                self.scalar(child, &note, column)?;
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
        let spelt = match &node.value {
            Value::Plain(text) if !text.contains('\n') && (is_simple(text) || !scalar::is_surely_string(text)) => {
                format!("k: {text}")
            }
            Value::Text(text) if is_simple(text) => format!("k: {text}"),
            // Under a key, a block scalar gets the indentation that it needs here.
            _ => EntryStyle::Document.write(&Node::map(node.place, [("k", Some(node.clone()))]))?,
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

/// Whether the text needs no quotes, for any reader.
fn is_simple(text: &str) -> bool {
    let is_harmless = |byte: u8| byte.is_ascii_alphanumeric() || b"-_./=:@".contains(&byte);
    text.bytes().all(is_harmless)
        && (text.starts_with(|c: char| c.is_ascii_alphanumeric() || "/_".contains(c))
            || text.starts_with("--") && !text.starts_with("---"))
        && !text.ends_with(':')
        && scalar::is_surely_string(text)
}
