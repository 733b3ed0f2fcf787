//! Text that was written without quotes, and that kustomize takes for a number, a date or a boolean.
//!
//! It rewrites those before any function sees them, and leaves no trace: `01234` arrives as `668`.

use crate::finding::{Report, Rule, rules};
use crate::yaml::{Node, Value, scalar};

rules! {
    UNQUOTED_DECIMAL = "unquoted-decimal", Error,
        when "under kustomize, which turns `1.10` into `1.1`, a string is an unquoted decimal",
        cure "quote it",
        example "imageTag: 1.10",
        source "workload.md#scalars";
    UNQUOTED_DATE = "unquoted-date", Error,
        when "under kustomize, which turns `2024-01-02` into `2024-01-02T00:00:00Z`, a string has that form",
        cure "quote the date; if you meant midnight, write `+00:00` for `Z`",
        example "env: {SINCE: 2024-01-02}",
        source "workload.md#scalars";
    UNQUOTED_SCALAR = "unquoted-scalar", Error,
        when "under kustomize, which turns `01234` into `668` and `True` into `true`, a string is an unquoted whole number or boolean",
        cure "quote it",
        example "env: {ZIP: 01234}",
        source "workload.md#scalars";
}

/// Checks a node that stands where text belongs.
pub(crate) fn check(node: &Node, report: &mut Report<'_>) {
    let (rule, message) = match &node.value {
        Value::Plain(text) if scalar::is_decimal(text) => (
            Rule::UNQUOTED_DECIMAL,
            "kustomize rewrites an unquoted decimal before any function sees it, dropping trailing zeros; put this value in quotes",
        ),
        Value::Plain(text)
            if scalar::is_number(text) || ["true", "false"].iter().any(|flag| text.eq_ignore_ascii_case(flag)) =>
        {
            (
                Rule::UNQUOTED_SCALAR,
                "text belongs here, and kustomize rewrites an unquoted number or boolean before any function sees it (`01234` becomes `668`); put this value in quotes",
            )
        }
        Value::Plain(text) | Value::Text(text) if text.strip_suffix("T00:00:00Z").is_some_and(is_date) => (
            Rule::UNQUOTED_DATE,
            "kustomize adds the time of midnight to an unquoted date before any function sees it; put the date in quotes, or write `+00:00` for `Z` if you meant the time",
        ),
        Value::Plain(text) if is_date(text) => (
            Rule::UNQUOTED_DATE,
            "kustomize adds the time of midnight to an unquoted date before any function sees it; put the date in quotes",
        ),
        _ => return,
    };
    report.add(rule, node.place, message);
}

pub(crate) fn is_date(text: &str) -> bool {
    text.split('-').map(str::len).eq([4, 2, 2]) && text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-')
}
