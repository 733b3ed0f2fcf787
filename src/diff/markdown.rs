//! A report for a pull request's comment, or a job's summary.

use std::fmt::Write;

use super::report::{Action, Difference, Report, shared};
use super::sentence::{code, fence};
use crate::finding::wording::{counted, shortened};

/// GitHub's limit for a comment. A character is at least one byte.
const LONGEST: usize = 65_536;
/// For the closing tags, and the words on what was cut.
const RESERVE: usize = 400;
/// The table leaves some room for the details.
const LONGEST_TABLE: usize = 45_000;

pub(crate) fn markdown(report: &Report) -> String {
    let mut text = format!("**{}**\n", report.summary());
    let has_units = report.units().any(|(unit, _)| !matches!(unit, "" | "."));
    let place = |unit: &str| {
        if has_units {
            format!(" {} |", if unit.is_empty() { String::new() } else { code(&shortened(unit)) })
        } else {
            String::new()
        }
    };

    // Across the units the worst come first, so that a cut spares them.
    let mut objects: Vec<_> = report.objects.iter().filter(|object| object.needs_a_line()).collect();
    objects.sort_by_key(|object| object.effects().next().map_or(u8::MAX, |effect| effect as u8));
    let own = objects.iter().map(|object| format!("|{} {}", place(&object.unit), row(object)));
    let common = report.units().flat_map(|(unit, objects)| shared(objects).into_iter().map(move |it| (unit, it)));
    let rows: Vec<_> = own
        .chain(common.map(|(unit, (change, count))| {
            format!("|{} change | {count} objects | | {} |\n", place(unit), code(&change.line()))
        }))
        .collect();

    let unbuilt: Vec<_> = report.unbuilt.iter().map(|unit| format!("\n{}.\n", unit.sentence().markdown())).collect();
    let mut cut_rows = add(&mut text, &unbuilt, LONGEST_TABLE / 4);
    if !rows.is_empty() {
        let (title, rule) = if has_units { (" Where |", "---|") } else { ("", "") };
        let _ = write!(text, "\n|{title} Action | Object | Effect | What |\n|{rule}---|---|---|---|\n");
        cut_rows += add(&mut text, &rows, LONGEST_TABLE);
    }
    let blocks: Vec<_> = objects.iter().filter_map(|object| details(object)).collect();
    let mut cut_blocks = 0;
    if !blocks.is_empty() {
        text += "\n<details><summary>Changed fields</summary>\n";
        cut_blocks = add(&mut text, &blocks, LONGEST - RESERVE);
        text += "\n</details>\n";
    }
    if cut_rows + cut_blocks > 0 {
        let (rows, blocks) = (counted(cut_rows, "row"), counted(cut_blocks, "object"));
        let _ = writeln!(
            text,
            "\nCut to fit a comment: {rows}, and the changed fields of {blocks}. `--format json` has them all."
        );
    }
    text
}

/// Returns how many of the parts did not fit.
fn add(text: &mut String, parts: &[String], longest: usize) -> usize {
    let mut added = 0;
    for part in parts {
        if text.len() + part.len() > longest {
            break;
        }
        text.push_str(part);
        added += 1;
    }
    parts.len() - added
}

fn row(object: &Difference) -> String {
    let action = match object.action {
        Action::Create => "create",
        Action::Update => "change",
        Action::Delete => "delete",
    };
    let effects = object.effects().map(|effect| format!("**{}**", effect.name())).collect::<Vec<_>>().join(", ");
    let more = object.own_changes().count().saturating_sub(1);
    let first = object
        .own_changes()
        .next()
        .map(|change| code(&change.line()) + &if more > 0 { format!(" and {more} more") } else { String::new() });
    let first = first.or((!object.changes.is_empty()).then(|| "the shared changes below".to_owned()));
    let notes = object.notes.iter().map(|note| note.text.markdown()).filter(|text| !text.is_empty());
    format!(
        "{action} | {} | {effects} | {} |\n",
        code(&object.name()),
        first.into_iter().chain(notes.take(8)).collect::<Vec<_>>().join("<br>")
    )
}

fn details(object: &Difference) -> Option<String> {
    let mut body = String::new();
    for change in object.own_changes().take(100) {
        let site = change
            .site
            .as_ref()
            .map(|site| format!("  ({})", crate::finding::wording::printable(site)))
            .unwrap_or_default();
        let _ = writeln!(body, "  {}{site}", change.line());
        change.lines.iter().for_each(|line| body.extend([line, "\n"]));
    }
    if let more @ 1.. = object.own_changes().count().saturating_sub(100) {
        let _ = writeln!(body, "  and {more} more");
    }
    let (fence, unit) = (
        fence(&body, 3),
        if matches!(object.unit.as_str(), "" | ".") { String::new() } else { format!(" in {}", code(&object.unit)) },
    );
    (!body.is_empty()).then(|| format!("\n{}{unit}\n\n{fence}diff\n{body}{fence}\n", code(&object.name())))
}
