//! Decides what happens to each generated object, as a value. Findings and text are made from that value.

mod causes;
mod closing;
mod decide;
mod edits;
mod effects;
mod entry;
mod marks;
mod planner;
mod pruning;
mod removals;
mod report;
mod seal;
mod stale;
mod versions;

pub(crate) use causes::{Causes, is_derived};
pub(crate) use closing::record;
pub(crate) use decide::WORKLOADS_WORTH_THREADS;
pub(crate) use edits::{PARENTS_MUTATOR, listed};
pub(crate) use entry::{Action, Cause, Entry, Plan, Reason, Seals};
pub(crate) use marks::of as marks;
pub(crate) use planner::Planner;
pub(crate) use seal::{fits_its_seal, seal_of};
pub(crate) use versions::{Versions, on_arrival};
