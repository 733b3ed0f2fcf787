//! What renders and applies, and then fails in the cluster. One file for each rule; none changes anything.

mod unknown_backend_port;

use crate::finding::Finding;
use crate::krm::{Expansion, Package};
use crate::settings::Settings;

pub fn run(package: &Package<'_>, expansions: &[Expansion<'_>], _settings: &Settings, findings: &mut Vec<Finding>) {
    unknown_backend_port::check(package, expansions, findings);
}

/// Drops the findings that a Workload's own annotation allows.
pub fn apply_allowances(_expansions: &[Expansion<'_>], _findings: &mut Vec<Finding>) {}
