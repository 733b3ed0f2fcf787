//! What `kpt pkg update` leaves in a Workload, and the writing back of a Workload that a run has changed.
//!
//! An update leaves `{}` where upstream deleted a map, and merges the generated objects too. So the objects at hand
//! show what upstream meant, and building the Workload with and without an empty map shows what to look for in them.

mod empty_maps;
mod evidence;
mod history;
mod ingress;
mod leftovers;
mod search;
mod snapshot;
mod trials;
mod write_back;

pub(crate) use history::may_have_merged;
pub(crate) use leftovers::remove_leftovers;
pub(crate) use write_back::write_back;
