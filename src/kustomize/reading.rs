//! What kustomize makes of a document before any function sees it.

use crate::yaml::{Node, Value, scalar};

/// Sorts the keys, and resolves scalars as YAML 1.2 does. An unquoted number or date stays as it is, to be reported.
pub(crate) fn read_as_kustomize(root: &mut Node) {
    rewrite(root);
    for (_, value) in root.at_mut(&["metadata", "annotations"]).into_iter().flat_map(Node::entries_mut) {
        if let Value::Plain(text) = &value.value {
            value.value = Value::Text(text.clone());
        }
    }
}

/// Whether kustomize leaves the keys in this order.
pub(crate) fn are_sorted<'k>(keys: impl Iterator<Item = &'k str>) -> bool {
    keys.is_sorted_by_key(order)
}

fn rewrite(node: &mut Node) {
    match &mut node.value {
        Value::Plain(text)
            if scalar::boolean(text).is_some() && !["true", "false"].iter().any(|it| text.eq_ignore_ascii_case(it)) =>
        {
            node.value = Value::Text(text.clone());
        }
        Value::List(items) => items.iter_mut().for_each(rewrite),
        Value::Map(entries) => {
            entries.sort_by_cached_key(|(key, _)| order(key));
            entries.iter_mut().for_each(|(_, value)| rewrite(value));
        }
        _ => {}
    }
}

/// Go's YAML writer puts letters after other characters, and compares runs of digits as numbers.
fn order(key: &str) -> Vec<(bool, u64, usize, char)> {
    let characters: Vec<_> = key.chars().collect();
    let runs = characters.chunk_by(|one, next| one.is_ascii_digit() && next.is_ascii_digit());
    let rank = |run: &[char]| {
        let first = run.first().copied().unwrap_or_default();
        let digits = run.iter().filter_map(|c| c.to_digit(10));
        let number = digits.clone().fold(0_u64, |number, digit| number.saturating_mul(10).saturating_add(digit.into()));
        (first.is_alphabetic(), number, digits.count(), first)
    };
    runs.map(rank).collect()
}
