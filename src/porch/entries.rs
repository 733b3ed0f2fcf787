//! The rules about the entries of an executor's `tags`.

use super::dispatch::{Executor, Request};
use crate::finding::Report;
use crate::finding::Rule;
use crate::finding::wording::quoted;
use crate::image;
use crate::version::{self, Range, WILDCARD};
use crate::yaml::{Node, Value, scalar};

pub fn check(executor: Executor, entries: &[Node], report: &mut Report<'_>) {
    for entry in entries {
        check_entry(executor, entry, report);
    }
    if executor == Executor::Pod {
        check_warmup(entries, report);
    }
}

fn check_entry(executor: Executor, entry: &Node, report: &mut Report<'_>) {
    let Some(text) = entry.as_str() else { return };
    if let Some(kind) = unquoted_kind(entry) {
        let in_quotes = format!("\"{text}\"");
        let message = format!(
            "{} is {kind} to the API server, which refuses it here; write {}",
            quoted(text),
            quoted(&in_quotes)
        );
        report.add(Rule::INVALID_TAG, entry.place, message).propose(text, &in_quotes);
        return;
    }
    if text == WILDCARD && executor != Executor::Pod {
        let message = format!("Porch refuses `*` under `{}`; write a range such as `>=0.0.0`", executor.field());
        report.add(Rule::WILDCARD_TAG, entry.place, message);
    }
    match version::check_entry(text) {
        Ok(None) => {}
        Ok(Some(constraint)) => {
            if let Some(quirk) = constraint.quirk() {
                report.add(Rule::SURPRISING_TAG, entry.place, quirk.to_string());
            }
            if Range::from(constraint).example().is_none() {
                let message =
                    format!("no version satisfies {}; widen its bounds, or join alternatives with `||`", quoted(text));
                report.add(Rule::UNSATISFIABLE_TAG, entry.place, message);
            }
        }
        Err(invalid) => {
            report.add(Rule::INVALID_TAG, entry.place, invalid.to_string());
        }
    }
}

/// What kubectl makes of the entry, if that is no string.
fn unquoted_kind(entry: &Node) -> Option<&'static str> {
    match &entry.value {
        Value::Plain(text) if scalar::is_number(text) => Some("a number"),
        Value::Plain(text) if scalar::boolean(text).is_some() => Some("a boolean"),
        _ => None,
    }
}

/// Porch warms a pod up with the first entry as the image's tag.
fn check_warmup(entries: &[Node], report: &mut Report<'_>) {
    let is_range = |text: &&str| Request::new(text).range.is_some();
    let Some(first) = entries.first() else { return };
    let Some(range) = first.as_str().filter(is_range) else { return };

    let concrete = entries.iter().filter_map(Node::as_str).find(|text| image::is_tag(text) && !is_range(text));
    let cure =
        concrete.map_or_else(|| "put a concrete tag first".to_owned(), |tag| format!("put {} first", quoted(tag)));
    let message =
        format!("{} is a range, so Porch has no image to warm up without asking a registry; {cure}", quoted(range));
    let added = report.add(Rule::WARMUP_RANGE, first.place, message);
    if let Some(tag) = concrete {
        added.propose(range, tag);
    }
}
