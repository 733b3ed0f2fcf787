//! Finds unquoted text in the parts that get their types only in a finished object: patches and volumes' sources.

use super::context::Context;
use crate::read::check_unquoted;
use crate::yaml::{Node, Value};

/// Checks each text of an object against the node that it was copied from.
pub(super) fn check(node: &Node, key: &str, cx: &mut Context<'_, '_>) {
    match &node.value {
        Value::List(items) => items.iter().for_each(|item| check(item, key, cx)),
        Value::Map(entries) => {
            for (field, value) in entries.iter().filter(|(field, _)| !is_quantity(key, field)) {
                check(value, field, cx);
            }
        }
        Value::Text(text) if cx.node(node.place).as_str() == Some(text) => {
            check_unquoted(cx.node(node.place), cx.report)
        }
        _ => {}
    }
}

/// A quantity is text in an object, and means the same however its number is spelt.
fn is_quantity(owner: &str, field: &str) -> bool {
    matches!(
        (owner, field),
        ("limits" | "requests" | "overhead", _)
            | ("emptyDir", "sizeLimit")
            | ("resourceFieldRef", "divisor")
            | ("target", "value" | "averageValue")
            | ("scaleUp" | "scaleDown", "tolerance")
    )
}
