//! The counts that end an import.

use std::fmt;

use super::convert::Imported;
use super::writer::count_lines;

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
        self.lines_after += count_lines(&imported.workload);
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { imported, left, left_out, patched, lines_before, lines_after } = self;
        let counted = |count: &usize, noun: &str| format!("{count} {noun}{}", if *count == 1 { "" } else { "s" });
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
