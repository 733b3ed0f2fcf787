//! A report for a terminal.

use std::fmt::Write;

use super::report::{Action, Difference, Effect, FieldChange, Report, shared};
use crate::finding::wording::printable;

/// A longer name pushes its own line to the right, and no other.
const WIDEST_NAME: usize = 44;
const MOST_CHANGES: usize = 20;
const LONGEST_NOTE: usize = 90;

pub(crate) fn text(report: &Report, in_colour: bool) -> String {
    let paint =
        |code: &str, text: &str| if in_colour { format!("\u{1b}[{code}m{text}\u{1b}[0m") } else { text.to_owned() };
    let mut text = String::new();
    for (unit, objects) in report.units() {
        if !unit.is_empty() && (unit != "." || report.units().nth(1).is_some()) {
            let _ = writeln!(text, "{}", paint("1", &printable(unit)));
        }
        let listed = objects.iter().filter(|object| object.needs_a_line());
        let name_width = listed
            .clone()
            .map(|object| object.name().chars().count())
            .filter(|width| *width <= WIDEST_NAME)
            .max()
            .unwrap_or_default();
        let effect_width = listed.clone().map(|object| object.effect_names().len()).max().unwrap_or_default();
        for object in listed {
            let head =
                format!("{} {:name_width$}  {:effect_width$}", object.sign(), object.name(), object.effect_names());
            let mut block = format!("  {}", paint(colour(object), &head));
            for (index, line) in details(object).iter().enumerate() {
                let indent = if index == 0 {
                    "  ".to_owned()
                } else {
                    format!("\n{}", " ".repeat(name_width + effect_width + 8))
                };
                let _ = write!(block, "{indent}{line}");
            }
            let _ = writeln!(text, "{}", block.trim_end());
        }
        for (change, count) in shared(objects) {
            let _ = writeln!(text, "  {}  {}", paint("33", &format!("~ {count} objects")), with_site(change));
        }
        text.push('\n');
    }
    for unit in &report.unbuilt {
        let _ = writeln!(text, "{}\n", paint(if unit.has_changed { "31" } else { "2" }, &unit.sentence().plain()));
    }
    text + &report.summary() + "\n"
}

fn colour(object: &Difference) -> &'static str {
    match (object.effects().next(), object.action) {
        (Some(Effect::Refused | Effect::DataLoss), _) => "1;31",
        (_, Action::Delete) => "31",
        (_, Action::Update) => "33",
        (_, Action::Create) => "32",
    }
}

fn with_site(change: &FieldChange) -> String {
    change.line() + &change.site.as_ref().map(|site| format!("  ({})", printable(site))).unwrap_or_default()
}

fn details(object: &Difference) -> Vec<String> {
    let mut lines = Vec::new();
    for change in object.own_changes().take(MOST_CHANGES) {
        lines.push(with_site(change));
        lines.extend(change.lines.iter().map(|line| format!("  {line}")));
    }
    if let more @ 1.. = object.own_changes().count().saturating_sub(MOST_CHANGES) {
        lines.push(format!("and {more} more changes, which `--format json` lists"));
    }
    for note in object.notes.iter().map(|note| note.text.plain()).filter(|text| !text.is_empty()) {
        // What happens and the way through each get a line.
        match note.split_once("; ").filter(|_| note.len() > LONGEST_NOTE) {
            Some((cause, cure)) => lines.extend([format!("{cause};"), cure.to_owned()]),
            None => lines.push(note),
        }
    }
    if lines.is_empty() && !object.changes.is_empty() {
        lines.push("has the shared changes below".to_owned());
    }
    lines
}
