//! The ways in which the fields of a struct, and the entries of a list, depend on each other.

use std::collections::HashSet;

use crate::finding::wording::{nearest, one_of, quoted, suggestion};
use crate::finding::{Report, Rule};
use crate::yaml::{Node, Value};

/// Whether a field that Go holds as a plain string, number or list differs from its absence.
pub(super) fn is_set(node: &Node) -> bool {
    match &node.value {
        Value::Text(text) => !text.is_empty(),
        Value::List(items) => !items.is_empty(),
        Value::Int(number) => *number != 0,
        _ => true,
    }
}

/// The value of such a field, if it is set.
pub(super) fn set_field<'a>(node: &'a Node, field: &str) -> Option<&'a Node> {
    node.get(field).filter(|value| is_set(value))
}

/// The value of a switch that is on.
pub(super) fn switched_on<'a>(node: &'a Node, field: &str) -> Option<&'a Node> {
    node.get(field).filter(|value| matches!(value.value, Value::Bool(true)))
}

pub(super) fn among(allowed: &[&str], text: &str, node: &Node, report: &mut Report<'_>) {
    if allowed.contains(&text) {
        return;
    }
    let candidates = allowed.iter().copied().filter(|name| !name.is_empty());
    let added = report.add(
        Rule::INVALID_VALUE,
        node.place,
        format!("{} is not allowed here; {}", quoted(text), suggestion(text, candidates.clone())),
    );
    if let Some(meant) = nearest(text, candidates) {
        added.propose(text, meant);
    }
}

/// Narrows the values of a field that has passed its own check.
pub(super) fn narrow(allowed: &[&str], field: Option<&Node>, report: &mut Report<'_>) {
    if let Some(node) = field
        && !report.is_faulty(node.place)
    {
        among(allowed, node.as_str().unwrap_or_default(), node, report);
    }
}

/// The values of `key` that an earlier entry has too.
pub(super) fn repeats<'a>(
    entries: impl IntoIterator<Item = &'a Node>,
    key: &str,
) -> impl Iterator<Item = (&'a Node, &'a str)> {
    let mut seen = HashSet::new();
    let values = entries.into_iter().filter_map(move |entry| Some((entry.get(key)?, entry.text(key)?)));
    values.filter(move |(_, text)| !text.is_empty() && !seen.insert(*text))
}

/// Reports each entry whose `key` an earlier one has too.
pub(super) fn unique<'a>(entries: impl IntoIterator<Item = &'a Node>, key: &str, report: &mut Report<'_>) {
    for (value, text) in repeats(entries, key) {
        if !report.is_faulty(value.place) {
            let message = format!("an earlier entry has the `{key}` {} too; give each its own", quoted(text));
            report.add(Rule::DUPLICATE_ENTRY, value.place, message);
        }
    }
}

/// Reports a list that is longer than the server takes.
pub(super) fn at_most_entries(most: usize, field: &str, node: &Node, report: &mut Report<'_>) {
    if let Some(list) = node.get(field).filter(|list| list.items().len() > most) {
        report.add(Rule::INVALID_VALUE, list.place, format!("`{field}` takes at most {most} entries; remove some"));
    }
}

pub(super) fn at_most_one(fields: &[&str], node: &Node, report: &mut Report<'_>) {
    let mut present = node.entries().iter().filter(|(key, value)| fields.contains(&key.as_str()) && is_given(value));
    if let (Some((first, _)), Some((second, value))) = (present.next(), present.next()) {
        let message = format!(
            "`{second}` and `{first}` exclude each other; keep one (in `podTemplate` or a patch, `{first}: null` removes a generated one)"
        );
        report.add_at_key(Rule::CONFLICTING_FIELDS, value.place, message);
    }
}

pub(super) fn exactly_one(fields: &[&str], node: &Node, report: &mut Report<'_>) {
    at_most_one(fields, node, report);
    at_least_one(fields, node, report);
}

pub(super) fn at_least_one(fields: &[&str], node: &Node, report: &mut Report<'_>) {
    if fields.iter().any(|field| node.get(field).is_some_and(is_given)) || report.is_faulty(node.place) {
        return;
    }
    let message = match node.entries().iter().find(|(key, value)| fields.contains(&key.as_str()) && value.is_null()) {
        Some((null, _)) => {
            format!("`{null}` is null, which counts as absent; give it a value, such as `{null}: {{}}` for a map")
        }
        None => format!("something is missing here; add {}", one_of(fields)),
    };
    report.add(Rule::MISSING_FIELD, node.place, message);
}

/// Among alternatives, an empty string or list counts as absent, and a zero does not.
fn is_given(value: &Node) -> bool {
    !value.is_null() && (value.as_int().is_some() || is_set(value))
}

pub(super) fn needs(field: &str, context: &str, node: &Node, report: &mut Report<'_>) {
    if !node.get(field).is_some_and(is_given) {
        report.add(Rule::MISSING_FIELD, node.place, format!("{context} needs `{field}`; add it"));
    }
}

/// Reports a field that is there, though what it depends on is not.
pub(super) fn lacks(condition: &str, field: &str, node: &Node, report: &mut Report<'_>) {
    if let Some(present) = node.get(field) {
        let message = format!("`{field}` needs {condition}; set that, or remove `{field}`");
        report.add_at_key(Rule::CONFLICTING_FIELDS, present.place, message);
    }
}

/// A field that belongs to one value of another field.
pub(super) fn only_with(field: &str, switch: &str, value: &str, node: &Node, report: &mut Report<'_>) {
    if node.get(field).is_some() && node.text(switch) != Some(value) {
        lacks(&format!("`{switch}: {value}`"), field, node, report);
    }
}

/// The same where the value can't do without the field either.
pub(super) fn exactly_with(field: &str, switch: &str, value: &str, node: &Node, report: &mut Report<'_>) {
    only_with(field, switch, value, node, report);
    if node.text(switch) == Some(value) {
        needs(field, &format!("`{switch}: {value}`"), node, report);
    }
}
