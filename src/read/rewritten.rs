//! The traces that kustomize leaves on a string that was written without quotes.
//!
//! An integer leaves none: `012345` arrives as `5349`, which may be just what was written.

use crate::finding::{Report, Rule, rules};
use crate::yaml::{Node, Value, scalar};

rules! {
    UNQUOTED_DECIMAL = "unquoted-decimal", Warning,
        when "under kustomize, which turns `1.10` into `1.1`, a string is an unquoted decimal",
        cure "quote it";
    UNQUOTED_DATE = "unquoted-date", Warning,
        when "under kustomize, which turns `2024-01-02` into `2024-01-02T00:00:00Z`, a string has that form",
        cure "quote the date; if you meant midnight, write `+00:00` for `Z`";
}

pub(super) fn check(node: &Node, report: &mut Report<'_>) {
    match &node.value {
        Value::Plain(text) if scalar::is_decimal(text) => {
            let message = "kustomize rewrites an unquoted decimal before any function sees it, dropping trailing zeros; put this value in quotes";
            report.add(Rule::UNQUOTED_DECIMAL, node.place, message);
        }
        Value::Plain(text) | Value::Text(text) if text.strip_suffix("T00:00:00Z").is_some_and(is_date) => {
            let message = "kustomize adds the time of midnight to an unquoted date before any function sees it; put the date in quotes, or write `+00:00` for `Z` if you meant the time";
            report.add(Rule::UNQUOTED_DATE, node.place, message);
        }
        _ => {}
    }
}

fn is_date(text: &str) -> bool {
    text.split('-').map(str::len).eq([4, 2, 2]) && text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-')
}
