//! Findings for people and for programs.

use std::fmt::Write;
use std::io::IsTerminal;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::Serialize;

use super::input::Input;
use crate::finding::Finding;
use crate::finding::Severity;
use crate::finding::wording::{is_unprintable, printable};
use crate::krm::ResultEntry;
use crate::yaml::Cursor;

/// Hosts cut stderr short, and Porch stores it.
const MOST_LINES: usize = 20;
/// A longer line, as in minified JSON, is not worth showing.
const LONGEST_SOURCE_LINE: usize = 1000;

/// One line for each of the first errors and warnings, for a host to pass on.
pub fn brief<'a>(findings: impl Iterator<Item = &'a Finding> + Clone) -> String {
    let mut text = String::new();
    for severity in [Severity::Error, Severity::Warning] {
        let mut findings = findings.clone().filter(|finding| finding.severity == severity);
        for finding in findings.by_ref().take(MOST_LINES) {
            let _ = writeln!(text, "{finding}");
        }
        if let more @ 1.. = findings.count() {
            let _ = writeln!(text, "and {}", counted(more, &format!("more {}", severity.name())));
        }
    }
    text
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Each finding with its input and its position. The findings must be in order.
fn located<'a>(findings: &'a [Finding], inputs: &'a [Input]) -> impl Iterator<Item = (&'a Finding, &'a Input, Cursor)> {
    findings.chunk_by(|a, b| a.subject.source == b.subject.source).flat_map(|findings| {
        let input = findings.first().and_then(|first| inputs.get(first.subject.source as usize));
        input.into_iter().flat_map(move |input| {
            findings.iter().scan(Cursor::at(&input.bytes, 0), move |cursor, finding| {
                cursor.advance(&input.bytes, finding.span.start());
                Some((finding, input, *cursor))
            })
        })
    })
}

/// The findings as rustc would show them, in colour if `stream` is a terminal.
pub fn annotated(findings: &[Finding], inputs: &[Input], stream: &impl IsTerminal) -> String {
    let in_colour = stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let renderer = if in_colour { Renderer::styled() } else { Renderer::plain() };
    let mut text = String::new();
    for (finding, input, cursor) in located(findings, inputs) {
        let level = match finding.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Info | Severity::Off => Level::INFO,
        };
        let group = Group::with_title(level.primary_title(&finding.message).id(finding.rule.id()));
        let name = printable(&input.name);
        let label = printable(&format!("{} of {}", finding.path, finding.subject)).into_owned();
        let group = match source_line(input, cursor) {
            Some(line) => {
                let start = line.char_indices().nth(cursor.column - 1).map_or(line.len(), |(start, _)| start);
                let end = line.ceil_char_boundary(start + finding.span.range().len());
                let mark = AnnotationKind::Primary.span(start..end).label(label);
                group.element(Snippet::source(line).path(name).line_start(cursor.line).annotation(mark))
            }
            None => group
                .element(Origin::path(name).line(cursor.line).char_column(cursor.column))
                .element(Level::NOTE.message(label)),
        };
        let _ = writeln!(text, "{}\n", renderer.render(&[group]));
    }
    let count = |severity| findings.iter().filter(|finding| finding.severity == severity).count();
    if let (errors, warnings) = (count(Severity::Error), count(Severity::Warning))
        && errors + warnings > 0
    {
        let _ = writeln!(text, "{}, {}", counted(errors, "error"), counted(warnings, "warning"));
    }
    text
}

/// The cursor's line, with one harmless character for each that a terminal would obey.
fn source_line(input: &Input, cursor: Cursor) -> Option<String> {
    let rest = input.bytes.get(cursor.line_start..)?;
    let length = rest.iter().take(LONGEST_SOURCE_LINE).take_while(|byte| !matches!(byte, b'\n' | b'\r')).count();
    let line = String::from_utf8_lossy(rest.get(..length).filter(|_| length < LONGEST_SOURCE_LINE)?);
    Some(line.replace(|c| is_unprintable(c) && c != '\t', "\u{fffd}"))
}

/// A JSON array of results, each with the place in its file.
pub fn json(findings: &[Finding], inputs: &[Input]) -> Result<String, crate::yaml::Error> {
    #[derive(Serialize)]
    struct Located<'a> {
        #[serde(flatten)]
        result: ResultEntry<'a>,
        line: usize,
        column: usize,
    }

    let entries = located(findings, inputs).map(|(finding, input, Cursor { line, column, .. })| {
        crate::yaml::EntryStyle::Flow.write(&Located {
            result: ResultEntry::from(finding).in_file(&input.name),
            line,
            column,
        })
    });
    let entries = entries.collect::<Result<Vec<_>, _>>()?;
    Ok(if entries.is_empty() { "[]\n".to_owned() } else { format!("[\n{}\n]\n", entries.join(",\n")) })
}
