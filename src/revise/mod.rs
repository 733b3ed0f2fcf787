//! Changes a Workload before it is expanded: takes out what a package update left in it, and moves hand edits into it.
//! This is the only stage that builds a Workload more than once.
//!
//! An update leaves `{}` where upstream deleted a map, and merges the generated objects too. So the stored objects show
//! what upstream meant, and building the Workload with and without a map shows what to look for in them.

mod empty_maps;
mod evidence;
mod fragments;
mod history;
mod keep;
mod leftovers;
mod search;
mod snapshot;
mod stage;
mod trials;
mod write_back;

pub(crate) use stage::run;
