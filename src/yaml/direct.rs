//! Writes everyday objects in a fraction of the emitter's time, and to the byte as the emitter would.
//!
//! For a scalar that may need quotes it calls the emitter, and an object with anything more unusual goes to the emitter whole.

use std::fmt::Write;

use super::meaning::Scalar;
use super::tree::{Node, Value};

pub(super) struct Direct {
    text: String,
    /// The emitter's text for one string.
    emit: fn(&str) -> Option<String>,
}

impl Direct {
    /// A map as a document, or as an entry of a list. The string under the keys `quoted` gets single quotes.
    pub(super) fn write(
        node: &Node,
        is_entry: bool,
        quoted: &[&str],
        emit: fn(&str) -> Option<String>,
    ) -> Option<String> {
        let mut direct = Self { text: String::with_capacity(2048), emit };
        if is_entry {
            direct.text.push_str("- ");
        }
        node.entries().first()?;
        direct.map(node, direct.text.len(), quoted)?;
        direct.text.shrink_to_fit();
        Some(direct.text)
    }

    fn indent(&mut self, column: usize) -> Option<()> {
        self.text.push_str("                                                ".get(..column)?);
        Some(())
    }

    /// The first key goes where the text ends.
    fn map(&mut self, map: &Node, column: usize, quoted: &[&str]) -> Option<()> {
        for (index, (key, node)) in map.entries().iter().enumerate() {
            if !is_word(key) || key.len() > 128 || key.bytes().any(|byte| byte == b':') {
                return None;
            }
            self.indent(if index == 0 { 0 } else { column })?;
            self.text.push_str(key);
            let below = quoted.split_first().filter(|(next, _)| key == *next).map(|(_, below)| below);
            match &node.value {
                Value::Map(entries) if !entries.is_empty() => {
                    self.text.push_str(":\n");
                    self.indent(column + 2)?;
                    self.map(node, column + 2, below.unwrap_or_default())?;
                }
                Value::List(items) if !items.is_empty() => {
                    self.text.push_str(":\n");
                    items.iter().try_for_each(|item| self.entry(item, column))?;
                }
                Value::Text(text) if below.is_some_and(<[_]>::is_empty) => {
                    let needs_no_escape = text.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\'');
                    needs_no_escape.then(|| self.text.extend([": '", text, "'\n"]))?;
                }
                Value::Text(text) if text.contains('\n') => self.block(text, column + 2)?,
                _ => {
                    self.text.push_str(": ");
                    self.line(node)?;
                }
            }
        }
        Some(())
    }

    fn entry(&mut self, node: &Node, column: usize) -> Option<()> {
        self.indent(column)?;
        self.text.push_str("- ");
        if node.entries().is_empty() { self.line(node) } else { self.map(node, column + 2, &[]) }
    }

    /// Text of several lines after its key, if the block needs no indicator but `-`.
    fn block(&mut self, text: &str, column: usize) -> Option<()> {
        let is_plain = text.starts_with(|c: char| c.is_ascii_graphic())
            && text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n'))
            && !text.ends_with("\n\n");
        is_plain.then(|| self.text.push_str(if text.ends_with('\n') { ": |\n" } else { ": |-\n" }))?;
        for line in text.lines() {
            self.indent(if line.is_empty() { 0 } else { column })?;
            self.text.extend([line, "\n"]);
        }
        Some(())
    }

    /// A value that fits the rest of its line.
    fn line(&mut self, node: &Node) -> Option<()> {
        match (node.scalar(), &node.value) {
            (Some(Scalar::Text(text)), _) if is_word(text) => self.text.push_str(text),
            (Some(Scalar::Text(text @ ("0" | "true" | "false"))), _) => self.text.extend(["\"", text, "\""]),
            (Some(Scalar::Text(text)), _) if !text.contains('\n') => {
                self.text.push_str((self.emit)(text)?.strip_suffix('\n')?);
            }
            (Some(Scalar::Int(number)), _) => write!(self.text, "{number}").ok()?,
            (Some(Scalar::Bool(flag)), _) => self.text.push_str(if flag { "true" } else { "false" }),
            (_, Value::Map(_)) => self.text.push_str("{}"),
            (_, Value::List(items)) if items.is_empty() => self.text.push_str("[]"),
            _ => return None,
        }
        self.text.push('\n');
        Some(())
    }
}

/// Whether it is a name, a path or the like, which no reader takes for anything but text.
fn is_word(text: &str) -> bool {
    const KEYWORDS: [&str; 11] = ["y", "n", "on", "no", "yes", "off", "nan", "inf", "true", "null", "false"];
    // Without an early exit, this test is vectorised.
    let is_plain = |so_far: bool, byte: u8| so_far & (byte.is_ascii_alphabetic() | matches!(byte, b'-'..=b':' | b'_'));
    matches!(text.as_bytes(), [b'/' | b'a'..=b'z' | b'A'..=b'Z', ..])
        && text.bytes().fold(true, is_plain)
        && !text.ends_with(':')
        && (text.len() > 5 || !KEYWORDS.iter().any(|keyword| text.eq_ignore_ascii_case(keyword)))
}
