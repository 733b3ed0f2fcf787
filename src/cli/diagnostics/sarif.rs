//! Findings as a SARIF 2.1.0 log, for code scanning.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use serde_sarif::sarif::{
    self, ArtifactLocation, Location, Message, MultiformatMessageString, PhysicalLocation, Region, ReportingDescriptor,
    ResultColumnKind, ResultLevel, Run, Sarif, ToolComponent, Version,
};

use super::positions::{Position, Positions, full_message};
use crate::finding::{Finding, Rule, Severity};
use crate::package::FUNCTION_NAME;
use crate::run::input::Input;

/// GitHub refuses a log with more. The gravest are kept.
const MOST_RESULTS: usize = 25_000;

pub(crate) fn sarif(findings: &[Finding], inputs: &[Input]) -> serde_json::Result<String> {
    let positions = Positions::new(findings, inputs);
    let mut located: Vec<_> = positions.with(findings).collect();
    if located.len() > MOST_RESULTS {
        located.sort_by_key(|(finding, _)| finding.severity);
        located.truncate(MOST_RESULTS);
    }
    let results = located.into_iter().map(|(finding, position)| result(finding, &position, &positions));
    let rules: BTreeMap<_, _> = findings.iter().map(|finding| (finding.rule.id(), finding.rule)).collect();
    let driver = ToolComponent::builder()
        .name(FUNCTION_NAME)
        .version(env!("CARGO_PKG_VERSION"))
        .rules(rules.into_values().map(descriptor).collect::<Vec<_>>())
        .build();
    let run = Run::builder()
        .tool(driver)
        .column_kind(ResultColumnKind::UnicodeCodePoints.to_string())
        .results(results.collect::<Vec<_>>())
        .build();
    let log = Sarif::builder().schema(sarif::SCHEMA_URL).version(Version::V2_1_0.to_string()).runs(vec![run]).build();
    Ok(serde_json::to_string_pretty(&log)? + "\n")
}

fn descriptor(rule: Rule) -> ReportingDescriptor {
    let text = |text| MultiformatMessageString::builder().text(literal(text)).build();
    ReportingDescriptor::builder()
        .id(rule.id())
        .short_description(text(rule.when()))
        .full_description(text(rule.when()))
        .help(text(rule.cure()))
        .build()
}

fn result(finding: &Finding, position: &Position<'_>, positions: &Positions<'_>) -> sarif::Result {
    let level = match finding.severity {
        Severity::Error => ResultLevel::Error,
        Severity::Warning => ResultLevel::Warning,
        Severity::Info | Severity::Off => ResultLevel::Note,
    };
    let related = finding.related.iter().zip(1..).filter_map(|(other, id)| {
        let location = location(&positions.of(&other.subject, other.span)?);
        Some(Location { id: Some(id), message: Some(message(&other.label)), ..location })
    });
    let mut result = sarif::Result::builder()
        .rule_id(finding.rule.id())
        .level(level)
        .message(message(&full_message(finding)))
        .locations(vec![location(position)])
        .build();
    result.related_locations = (!finding.related.is_empty()).then(|| related.collect());
    result
}

fn location(position: &Position<'_>) -> Location {
    let number = |count: usize| i64::try_from(count).unwrap_or(i64::MAX);
    let (start, end) = (position.start, position.end);
    let mut region = Region::builder().start_line(number(start.line)).start_column(number(start.column)).build();
    (region.end_line, region.end_column) =
        (Some(number(end.line)), Some(number(end.column + usize::from(position.is_empty()))));
    let file = ArtifactLocation::builder().uri(uri(&behind_links(position.file()))).build();
    Location::builder()
        .physical_location(PhysicalLocation::builder().artifact_location(file).region(region).build())
        .build()
}

/// A code host shows a result in the file that a link leads to, and not in the link.
fn behind_links(file: &str) -> String {
    let real = || {
        Some(
            Path::new(file)
                .canonicalize()
                .ok()?
                .strip_prefix(std::env::current_dir().ok()?)
                .ok()?
                .to_str()?
                .replace('\\', "/"),
        )
    };
    let is_link = Path::new(file).is_relative() && Path::new(file).ancestors().any(Path::is_symlink);
    is_link.then(real).flatten().unwrap_or_else(|| file.to_owned())
}

fn uri(path: &str) -> String {
    let mut uri = String::from(if path.starts_with('/') { "file://" } else { "" });
    for byte in path.bytes() {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            uri.push(byte.into());
        } else {
            let _ = write!(uri, "%{byte:02X}");
        }
    }
    uri
}

fn message(text: &str) -> Message {
    Message::builder().text(literal(text)).build()
}

/// In SARIF `[text](target)` is a link and `{0}` a placeholder. Many viewers show an escape as it is, so a text that
/// has neither gets none.
fn literal(text: &str) -> String {
    let mut literal = text.to_owned();
    if text.contains("](") {
        literal = literal.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    }
    if text.split('{').skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_digit())) {
        literal = literal.replace('{', "{{").replace('}', "}}");
    }
    literal
}
