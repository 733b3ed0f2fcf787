//! Turns the spans of findings into files, lines and columns.

use std::collections::BTreeMap;

use crate::finding::wording::printable;
use crate::finding::{Finding, Subject};
use crate::run::input::Input;
use crate::yaml::{Cursor, Span};

/// Every position that some findings need, worked out in one pass over each file.
pub(super) struct Positions<'a> {
    inputs: &'a [Input],
    cursors: BTreeMap<(u32, usize), Cursor>,
}

pub(super) struct Position<'a> {
    pub input: &'a Input,
    pub start: Cursor,
    /// Just after the last character.
    pub end: Cursor,
}

impl<'a> Positions<'a> {
    pub(super) fn new(findings: &[Finding], inputs: &'a [Input]) -> Self {
        let spans = findings.iter().flat_map(|finding| {
            let related = finding.related.iter().map(|other| (other.subject.source, other.span));
            related.chain([(finding.subject.source, finding.span)])
        });
        let mut offsets: Vec<_> =
            spans.flat_map(|(source, span)| [(source, span.start()), (source, span.end())]).collect();
        offsets.sort_unstable();

        let mut cursors = BTreeMap::new();
        for in_file in offsets.chunk_by(|a, b| a.0 == b.0) {
            let Some(input) = in_file.first().and_then(|(source, _)| inputs.get(*source as usize)) else { continue };
            let mut cursor = Cursor::at(&input.bytes, 0);
            for &(source, offset) in in_file {
                cursor.advance(&input.bytes, offset);
                cursors.insert((source, offset), cursor);
            }
        }
        Self { inputs, cursors }
    }

    pub(super) fn of(&self, subject: &Subject, span: Span) -> Option<Position<'a>> {
        let cursor = |offset| self.cursors.get(&(subject.source, offset)).copied();
        let input = self.inputs.get(subject.source as usize)?;
        Some(Position { input, start: cursor(span.start())?, end: cursor(span.end())? })
    }

    pub(super) fn with<'f>(&self, findings: &'f [Finding]) -> impl Iterator<Item = (&'f Finding, Position<'a>)> {
        findings.iter().filter_map(|finding| Some((finding, self.of(&finding.subject, finding.span)?)))
    }
}

impl Position<'_> {
    /// The file as a code host knows it, which is without a leading `./`.
    pub(super) fn file(&self) -> &str {
        self.input.name.trim_start_matches("./")
    }

    pub(super) fn is_empty(&self) -> bool {
        (self.start.line, self.start.column) == (self.end.line, self.end.column)
    }
}

/// `spec.port of Workload web`. A finding about a whole file has none.
pub(super) fn field(finding: &Finding) -> Option<String> {
    (!finding.path.is_empty()).then(|| printable(&format!("{} of {}", finding.path, finding.subject)).into_owned())
}

/// The message after its field, for formats that don't show the source.
pub(super) fn full_message(finding: &Finding) -> String {
    field(finding).map_or_else(|| finding.message.clone(), |field| format!("{field}: {}", finding.message))
}
