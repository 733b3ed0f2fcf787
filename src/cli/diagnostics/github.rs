//! Findings as the workflow commands that GitHub Actions turns into annotations.

use std::fmt::Write;

use super::positions::{Positions, full_message};
use crate::finding::wording::printable;
use crate::finding::{Finding, Severity};
use crate::run::input::Input;

pub(crate) fn github(findings: &[Finding], inputs: &[Input]) -> String {
    let mut text = String::new();
    for (finding, position) in Positions::new(findings, inputs).with(findings) {
        let command = match finding.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Info | Severity::Off => "notice",
        };
        let (start, end) = (position.start, position.end);
        let file = escaped(position.file()).replace(':', "%3A").replace(',', "%2C");
        let _ = write!(text, "::{command} file={file},line={},col={}", start.line, start.column);
        // GitHub drops the columns of an annotation that spans lines.
        if start.line == end.line && !position.is_empty() {
            let _ = write!(text, ",endLine={},endColumn={}", end.line, end.column);
        }
        let _ = writeln!(text, ",title={}::{}", finding.rule.id(), escaped(&full_message(finding)));
    }
    text
}

/// The runner ends a command at a line break, and decodes `%`.
fn escaped(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
}
