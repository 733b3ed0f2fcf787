//! Findings for people.

use std::fmt::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};

use super::positions::{Position, Positions, field};
use crate::finding::wording::{counted, is_unprintable, printable};
use crate::finding::{Finding, Severity, Subject};
use crate::lint::Counts;
use crate::run::input::Input;
use crate::yaml::Cursor;

/// Hosts cut stderr short, and Porch stores it.
const MOST_LINES: usize = 20;
/// A longer line, as in minified JSON, is not worth showing.
const LONGEST_SOURCE_LINE: usize = 1000;

/// One line for each of the first errors and warnings, for a host to pass on.
pub(crate) fn brief<'a>(findings: impl Iterator<Item = &'a Finding> + Clone) -> String {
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

fn tally(findings: &[Finding]) -> [usize; 2] {
    [Severity::Error, Severity::Warning]
        .map(|severity| findings.iter().filter(|finding| finding.severity == severity).count())
}

/// The last line of a check.
pub(crate) fn summary(findings: &[Finding], Counts { objects, without_schema }: Counts) -> String {
    let [errors, warnings] = tally(findings);
    format!(
        "{} checked, {without_schema} without a schema; {}, {}\n",
        counted(objects, "object"),
        counted(errors, "error"),
        counted(warnings, "warning")
    )
}

/// The excerpts, and their numbers if there are any.
pub(crate) fn annotated(findings: &[Finding], inputs: &[Input], stream: &impl RawStream) -> String {
    match tally(findings) {
        [0, 0] => excerpts(findings, inputs, stream),
        [errors, warnings] => format!(
            "{}{}, {}\n",
            excerpts(findings, inputs, stream),
            counted(errors, "error"),
            counted(warnings, "warning")
        ),
    }
}

/// The findings as rustc would show them, in colour if that suits `stream`.
pub(crate) fn excerpts(findings: &[Finding], inputs: &[Input], stream: &impl RawStream) -> String {
    let renderer =
        if AutoStream::choice(stream) == ColorChoice::Never { Renderer::plain() } else { Renderer::styled() };
    let positions = Positions::new(findings, inputs);
    let mut text = String::new();
    for (finding, position) in positions.with(findings) {
        let level = match finding.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Info | Severity::Off => Level::INFO,
        };
        let mut group = Group::with_title(level.primary_title(&finding.message).id(finding.rule.id()));
        group = with_excerpt(group, &position, &finding.subject, AnnotationKind::Primary, field(finding));
        for other in &finding.related {
            if let Some(position) = positions.of(&other.subject, other.span) {
                group =
                    with_excerpt(group, &position, &other.subject, AnnotationKind::Context, Some(other.label.clone()));
            }
        }
        let _ = writeln!(text, "{}\n", renderer.render(&[group]));
    }
    text
}

fn with_excerpt<'a>(
    group: Group<'a>,
    position: &Position<'a>,
    subject: &Subject,
    kind: AnnotationKind,
    label: Option<String>,
) -> Group<'a> {
    let &Position { input, start, end } = position;
    let name = printable(&input.name);
    // A Secret's line may hold its data. So may that of a file which is no resource, or can't be parsed.
    match (source_line(input, start), label) {
        (Some(line), Some(label))
            if !matches!(subject.kind.as_str(), "Secret" | "") && !subject.api_version.is_empty() =>
        {
            let offset = |column: usize| line.char_indices().nth(column - 1).map_or(line.len(), |(offset, _)| offset);
            let marked = offset(start.column)..if end.line == start.line { offset(end.column) } else { line.len() };
            let mark = kind.span(marked).label(label);
            group.element(Snippet::source(line).path(name).line_start(start.line).annotation(mark))
        }
        (_, label) => group
            .element(Origin::path(name).line(start.line).char_column(start.column))
            .elements(label.map(|label| Level::NOTE.message(label))),
    }
}

/// The cursor's line, with one harmless character for each that a terminal would obey.
fn source_line(input: &Input, cursor: Cursor) -> Option<String> {
    let rest = input.bytes.get(cursor.line_start..)?;
    let length = rest.iter().take(LONGEST_SOURCE_LINE).take_while(|byte| !matches!(byte, b'\n' | b'\r')).count();
    let line = String::from_utf8_lossy(rest.get(..length).filter(|_| length < LONGEST_SOURCE_LINE)?);
    Some(line.replace(|c| is_unprintable(c) && c != '\t', "\u{fffd}"))
}
