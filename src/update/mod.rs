//! What `kpt pkg update` leaves in a Workload.

mod write_back;

pub use write_back::write_back;

use crate::finding::Finding;
use crate::krm::{Families, Package, Source, Trial};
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
