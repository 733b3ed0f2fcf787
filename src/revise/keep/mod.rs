//! Moves hand edits into their Workload. Nothing that is tried here is trusted: each step is built and compared.

mod comments;
mod edit;
mod fields;
mod keeper;
mod overlay;
mod proof;
mod stage;
mod tree;

pub(super) use stage::keep_edits;
