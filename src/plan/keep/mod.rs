//! Moves hand edits into their Workload. Nothing that is tried here is trusted: each step is built and compared.

mod comments;
mod fields;
mod keeper;
mod overlay;
mod proof;
mod tree;

pub(super) use keeper::Keeper;
