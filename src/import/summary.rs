//! The counts that end an import.

use std::fmt;

use super::convert::Imported;
use super::writer::count_lines;
use crate::finding::wording::counted;
use crate::finding::{Finding, Rule, Subject, rules};
use crate::yaml::{Node, Span};

rules! {
    IMPORT_SUMMARY = "import-summary", Info,
        when "an import ends, with its counts",
        cure "none is needed",
        example "mode: import",
        source "import.md";
}

#[derive(Default)]
pub(super) struct Summary {
    pub imported: usize,
    pub left: usize,
    /// Objects from a cluster that another one owns.
    pub left_out: usize,
    patched: usize,
    lines_before: usize,
    lines_after: usize,
}

impl Summary {
    pub(super) fn add(&mut self, imported: &Imported<'_>) {
        self.imported += 1;
        self.patched += usize::from(imported.workload.at(&["spec", "patches"]).is_some());
        self.lines_before += imported.covered.iter().map(|original| count_lines(&original.tree.root)).sum::<usize>();
        self.add_written(&imported.workload);
    }

    pub(super) fn add_written(&mut self, document: &Node) {
        self.lines_after += count_lines(document);
    }

    /// It sorts after every other.
    pub(super) fn finding(&self) -> Finding {
        let last = Subject { source: u32::MAX, ..Subject::default() };
        Finding::new(Rule::IMPORT_SUMMARY, &last, "", Span::default(), &self.to_string())
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { imported, left, left_out, patched, lines_before, lines_after } = self;
        let counted = |count: &usize, noun| counted(*count, noun);
        write!(
            f,
            "{} imported, {left} left; {} with patches; ",
            counted(imported, "controller"),
            counted(patched, "Workload")
        )?;
        write!(f, "{lines_before} lines before, {lines_after} after")?;
        if *left_out > 0 {
            write!(f, "; {} left out", counted(left_out, "owned object"))?;
        }
        Ok(())
    }
}
