//! The keys that tell the merge what to do, and how it tells whether two values are the same.

use std::fmt::Write;

use crate::yaml::{Node, Value};

pub(super) const PATCH: &str = "$patch";
pub(super) const SET: &str = "$set";
pub(super) const REMOVE: &str = "$remove";
pub(super) const REPLACE: &str = "$replace";
pub(super) const APPEND: &str = "$append";
pub(super) const LIST_EDITS: [&str; 4] = [SET, REMOVE, REPLACE, APPEND];

pub(super) fn is_directive(key: &str) -> bool {
    key.starts_with('$') && (key == PATCH || LIST_EDITS.contains(&key))
}

/// Whether a directive stands anywhere in the node.
pub(crate) fn has_directive(node: &Node) -> bool {
    node.entries().iter().any(|(key, _)| is_directive(key)) || node.children().any(has_directive)
}

/// Whether the node is a map such as `{$append: [x]}`, which stands for a list.
pub(crate) fn edits_list(node: &Node) -> bool {
    node.entries().iter().any(|(key, _)| LIST_EDITS.contains(&key.as_str()))
}

pub(super) fn is_deletion(node: &Node) -> bool {
    node.text(PATCH) == Some("delete")
}

pub(super) fn starts_afresh(node: &Node) -> bool {
    node.text(PATCH) == Some("replace")
}

/// What a map says under `enabled`.
pub(super) fn switch(node: &Node) -> Option<bool> {
    boolean(node.get("enabled")?)
}

/// Nodes are not typed yet, and kustomize puts an unquoted `on` in quotes.
pub(super) fn boolean(node: &Node) -> Option<bool> {
    if let Value::Bool(flag) = node.value { Some(flag) } else { crate::yaml::scalar::boolean(node.as_str()?) }
}

/// Whether the value asks for something: it is neither deleted nor switched off.
pub(super) fn is_on(node: &Node) -> bool {
    !node.is_null() && !is_deletion(node) && switch(node) != Some(false)
}

pub(super) fn is_map(node: &Node) -> bool {
    matches!(node.value, Value::Map(_))
}

pub(super) fn is_list(node: &Node) -> bool {
    matches!(node.value, Value::List(_))
}

pub(super) fn is_scalar(node: &Node) -> bool {
    !is_map(node) && !is_list(node)
}

/// A text that is equal for equal values, whatever their quotes and the order of their keys.
pub(super) fn fingerprint(node: &Node) -> String {
    fn write(node: &Node, text: &mut String) {
        let _ = match &node.value {
            Value::Plain(scalar) | Value::Text(scalar) => write!(text, "{scalar:?}"),
            Value::Int(number) => write!(text, "\"{number}\""),
            Value::Bool(flag) => write!(text, "\"{flag}\""),
            Value::Null | Value::Broken => text.write_char('~'),
            Value::List(items) => {
                text.push('[');
                items.iter().for_each(|item| write(item, text));
                text.write_char(']')
            }
            Value::Map(entries) => {
                let mut sorted: Vec<_> = entries.iter().filter(|(key, _)| key != PATCH).collect();
                sorted.sort_unstable_by_key(|(key, _)| key);
                text.push('{');
                for (key, value) in sorted {
                    let _ = write!(text, "{key:?}");
                    write(value, text);
                }
                text.write_char('}')
            }
        };
    }
    let mut text = String::new();
    write(node, &mut text);
    text
}
