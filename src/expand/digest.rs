//! A hash of a node's meaning. It goes into names and pod templates, so it may never change.

use sha2::{Digest as _, Sha256};

use crate::yaml::{Node, Value};

#[derive(Clone, Default)]
pub(super) struct Digest(Sha256);

impl Digest {
    pub(super) fn text(&mut self, text: &str) -> &mut Self {
        self.0.update((text.len() as u64).to_be_bytes());
        self.0.update(text);
        self
    }

    /// The order of keys does not count, nor whether a text is in quotes.
    pub(super) fn node(&mut self, node: &Node) -> &mut Self {
        match &node.value {
            Value::Null | Value::Broken => self.text("null"),
            Value::Plain(text) | Value::Text(text) => self.text("text").text(text),
            Value::Int(number) => self.text("text").text(&number.to_string()),
            Value::Bool(flag) => self.text("text").text(if *flag { "true" } else { "false" }),
            Value::List(items) => items.iter().fold(self.text("list"), Self::node).text("end"),
            Value::Map(entries) => {
                let mut sorted: Vec<_> = entries.iter().collect();
                sorted.sort_unstable_by_key(|(key, _)| key);
                sorted
                    .into_iter()
                    .fold(self.text("map"), |digest, (key, value)| digest.text("key").text(key).node(value))
                    .text("end")
            }
        }
    }

    /// The first bytes of the hash, each as two hexadecimal digits.
    pub(super) fn hex(&self, bytes: usize) -> String {
        self.0.clone().finalize().iter().take(bytes).map(|byte| format!("{byte:02x}")).collect()
    }
}
