//! The rules about the entries of an executor's `tags`.

use super::executor::Executor;
use crate::finding::wording::quoted;
use crate::finding::{Report, Rule, rules};
use crate::image;
use crate::settings::TagMatching;
use crate::version::{self, Constraint, Range, Version, WILDCARD};
use crate::yaml::{Node, Value, scalar};

rules! {
    INVALID_TAG = "invalid-tag", Error,
        when "a tag is neither a constraint nor an OCI tag, or is an unquoted number",
        cure "fix or quote it",
        example "tags: [0.2]",
        source "tags.md#checks-on-a-functionconfig";
    WILDCARD_TAG = "wildcard-tag", Warning,
        when "`*` under the Go or binary executor, for which Porch refuses the config",
        cure "write a range",
        example "goExecutor: {tags: ['*']}",
        source "tags.md#checks-on-a-functionconfig";
    UNSATISFIABLE_TAG = "unsatisfiable-tag", Warning,
        when "no version satisfies an entry, or it is a range under `tagMatching: exact`",
        cure "widen it or use `||`; under `exact`, list each tag",
        example "tags: ['>=0.5 <0.4']",
        source "tags.md#the-dialect";
    SURPRISING_TAG = "surprising-tag", Warning,
        when "an entry hits a quirk of the dialect",
        cure "write what was meant",
        example "tags: ['~0.0.0']",
        source "tags.md#the-dialect";
    RANGE_NOT_COMPARED = "range-not-compared", Warning,
        when "the function's own cross-check of a range fails, which no known input causes",
        cure "report it as a bug",
        example "# no input is known",
        source "tags.md#checks-on-a-pipeline";
    WARMUP_RANGE = "warmup-range", Info,
        when "the pod executor's first tag is a range",
        cure "put a concrete tag first",
        example "podExecutor: {tags: ['~0.2', v0.2.1]}",
        source "tags.md#checks-on-a-functionconfig";
}

pub(super) fn check(executor: Executor, entries: &[Node], matching: TagMatching, report: &mut Report<'_>) {
    for entry in entries {
        check_entry(executor, entry, matching, report);
    }
    if executor == Executor::Pod {
        check_warmup(entries, report);
    }
}

fn check_entry(executor: Executor, entry: &Node, matching: TagMatching, report: &mut Report<'_>) {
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
    let (rule, message) = match (version::check_entry(text), matching) {
        (Err(invalid), _) => (Rule::INVALID_TAG, invalid.to_string()),
        (Ok(None), _) => return,
        _ if text == WILDCARD && executor == Executor::Pod => return,
        (_, TagMatching::Exact) if image::is_tag(text) => return,
        (_, TagMatching::Exact) => (
            Rule::UNSATISFIABLE_TAG,
            format!("under `tagMatching: exact` no tag equals {}; list each tag that it stands for", quoted(text)),
        ),
        _ if text == WILDCARD => (
            Rule::WILDCARD_TAG,
            format!("Porch refuses a config with `*` under `{}`; write a range such as `>=0.0.0`", executor.field()),
        ),
        (Ok(Some(constraint)), _) => {
            if let Some(quirk) = constraint.quirk() {
                report.add(Rule::SURPRISING_TAG, entry.place, quirk.to_string());
            }
            match Range::from(constraint).example() {
                Ok(Some(_)) => return,
                Ok(None) => (
                    Rule::UNSATISFIABLE_TAG,
                    format!("no version satisfies {}; widen its bounds, or join alternatives with `||`", quoted(text)),
                ),
                Err(disagreement) => (Rule::RANGE_NOT_COMPARED, disagreement.to_string()),
            }
        }
    };
    report.add(rule, entry.place, message);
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
    let is_range = |text: &&str| text.parse::<Version>().is_err() && text.parse::<Constraint>().is_ok();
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
