//! Shared defaults and overlays, and the one merge that joins them with a Workload.

mod difference;
mod directive;
mod env;
mod fault;
mod fields;
mod in_turn;
mod layer;
mod lists;
mod locate;
mod merge;
mod outline;
mod print;
mod reach;
mod scope;
mod shape;
mod shared;
mod short_forms;
mod stack;

pub(crate) use difference::{difference, entry_name};
pub(crate) use directive::{edits_list, has_directive};
pub(crate) use fields::{MERGED_IN_COMPONENTS, MERGED_MAPS, Use, WORKLOADS_OWN, use_of};
#[cfg(test)]
pub(crate) use layer::{WorkloadDefaults, WorkloadOverlay};
pub(crate) use merge::{merge_field, without_directives};
pub(crate) use print::merged_workload;
pub(crate) use scope::Layers;
