//! A run with `mode: import`.

use super::job::{Changes, Job};
use crate::finding::Finding;
use crate::package::Package;
use crate::yaml::{Error, Patch};

pub(super) fn run<'a>(job: &Job<'a>, package: &'a Package<'a>, findings: &mut Vec<Finding>) -> Result<Changes, Error> {
    let items = crate::import::run(package, job.host, job.settings, job.style, findings)?;
    Ok(Changes { items, patches: job.texts.iter().map(|_| Patch::default()).collect() })
}
