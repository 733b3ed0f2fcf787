//! A pod executor's `timeToLive`. The CRD's format takes more spellings than Porch, which reads Go's durations.

use crate::finding::wording::quoted;
use crate::finding::{Report, Rule, rules};
use crate::yaml::{Node, Value};

rules! {
    UNREADABLE_LIFETIME = "unreadable-lifetime", Warning,
        when "a `timeToLive` that the CRD takes and Porch can't read, such as `1d`",
        cure "write `24h`",
        example "timeToLive: 1d",
        source "https://pkg.go.dev/time#ParseDuration";
}

const GO_UNITS: [(&str, f64); 8] = [
    ("ns", 1.0),
    ("us", 1e3),
    ("\u{b5}s", 1e3),
    ("\u{3bc}s", 1e3),
    ("ms", 1e6),
    ("s", 1e9),
    ("m", 6e10),
    ("h", 3.6e12),
];
const CRD_UNITS: [&str; 11] = ["ns", "us", "\u{b5}s", "ms", "s", "m", "h", "hr", "d", "w", "wk"];
/// The CRD takes any word that starts with one of these.
const CRD_WORDS: [&str; 8] = ["nano", "micro", "milli", "sec", "min", "hour", "day", "week"];
const CURE: &str = "write hours, minutes and seconds, such as `30m` or `1h30m`";

pub(super) fn check(node: &Node, report: &mut Report<'_>) {
    let Some(text) = node.as_str() else { return };
    // Unquoted it is a number, which the CRD refuses.
    let is_bare_zero = matches!(node.value, Value::Plain(_)) && text.ends_with('0');
    if is_go_duration(text) && !is_bare_zero {
        return;
    }
    if has_crd_format(text) {
        let message = format!("the API server stores {}, but Porch can't read it as a duration; {CURE}", quoted(text));
        report.add(Rule::UNREADABLE_LIFETIME, node.place, message);
    } else {
        report.check(node.place, Err(format!("{} is no duration, so the API server refuses it; {CURE}", quoted(text))));
    }
}

/// Splits off the longest start whose characters all pass.
fn split_while(text: &str, passes: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at_checked(text.len() - text.trim_start_matches(passes).len()).unwrap_or_default()
}

fn is_go_duration(text: &str) -> bool {
    let is_in_number = |character: char| character.is_ascii_digit() || character == '.';
    let (mut rest, mut nanoseconds) = (text.strip_prefix(['+', '-']).unwrap_or(text), 0.0);
    if rest == "0" {
        return true;
    }
    loop {
        let (number, unit);
        (number, rest) = split_while(rest, is_in_number);
        (unit, rest) = split_while(rest, |character| !is_in_number(character));
        let (Ok(number), Some((_, scale))) = (number.parse::<f64>(), GO_UNITS.iter().find(|(name, _)| *name == unit))
        else {
            return false;
        };
        nanoseconds += number * scale;
        if rest.is_empty() {
            return nanoseconds <= i64::MAX as f64;
        }
    }
}

/// It is enough that a number is followed by a known unit anywhere in the text.
fn has_crd_format(text: &str) -> bool {
    text.split(|character: char| character.is_ascii_digit()).skip(1).any(|after_digit| {
        let (word, _) = split_while(after_digit.trim_ascii_start(), |c| c.is_ascii_alphabetic() || c == '\u{b5}');
        let word = word.to_ascii_lowercase();
        CRD_UNITS.contains(&word.as_str()) || CRD_WORDS.iter().any(|start| word.starts_with(start))
    })
}
