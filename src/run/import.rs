//! A run with `mode: import`.

use super::job::{Changes, Job};
use crate::finding::Finding;
use crate::krm::Package;
use crate::yaml::{Error, ListEdit, Patch};

pub fn run(job: &Job<'_>, _package: &Package<'_>, _findings: &mut Vec<Finding>) -> Result<Changes, Error> {
    Ok(Changes { items: ListEdit::default(), patches: job.texts.iter().map(|_| Patch::default()).collect() })
}
