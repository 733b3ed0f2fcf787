//! What `kpt pkg update` leaves in a Workload.

use crate::finding::Finding;
use crate::krm::{Expansion, Families, Package, Source, Trial};
use crate::settings::Settings;
use crate::yaml::Patch;

/// Revises each Workload that an update has left empty maps in.
pub fn remove_leftovers(
    _package: &Package<'_>,
    _sources: &mut [Source<'_>],
    _families: &Families<'_>,
    _trial: Trial<'_>,
    _settings: &Settings,
    _patches: &mut [Patch],
    _findings: &mut Vec<Finding>,
) {
}

/// Edits the text of each Workload that the run has revised.
pub fn write_back(
    _package: &Package<'_>,
    _expansions: &[Expansion<'_>],
    _patches: &mut [Patch],
    _findings: &mut Vec<Finding>,
) {
}
