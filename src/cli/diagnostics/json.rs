//! Findings as a JSON array of results, each with the place in its file.

use serde::Serialize;

use super::positions::{Position, Positions};
use crate::finding::Finding;
use crate::package::ResultEntry;
use crate::run::input::Input;
use crate::yaml::{EntryStyle, Error};

#[derive(Serialize)]
struct Located<'a> {
    #[serde(flatten)]
    result: ResultEntry<'a>,
    line: usize,
    column: usize,
}

pub(crate) fn json(findings: &[Finding], inputs: &[Input]) -> Result<String, Error> {
    let positions = Positions::new(findings, inputs);
    let entries = positions.with(findings).map(|(finding, Position { input, start, .. })| {
        let result = ResultEntry::from(finding).in_file(&input.name);
        EntryStyle::Flow.write(&Located { result, line: start.line, column: start.column })
    });
    let entries = entries.collect::<Result<Vec<_>, _>>()?;
    Ok(if entries.is_empty() { "[]\n".to_owned() } else { format!("[\n{}\n]\n", entries.join(",\n")) })
}
