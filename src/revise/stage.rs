//! The steps of revising, in their order.

use super::keep::keep_edits;
use super::leftovers::remove_leftovers;
use super::write_back::write_back;
use crate::finding::Finding;
use crate::layers::Layers;
use crate::package::{Source, Trial};
use crate::plan::Planner;
use crate::settings::Edits;
use crate::yaml::Patch;

pub(crate) fn run(
    sources: &mut [Source<'_>],
    planner: &Planner<'_>,
    layers: &Layers<'_>,
    trial: Trial<'_>,
    patches: &mut [Patch],
    findings: &mut Vec<Finding>,
) {
    remove_leftovers(sources, planner, trial, patches, findings);
    for source in sources {
        if planner.settings.edits == Edits::Keep {
            keep_edits(source, planner, layers, trial, findings);
        }
        write_back(source, planner.package, patches, findings);
    }
}
