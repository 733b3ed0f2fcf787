//! What has changed since the last render: hand edits to generated objects, and updates that a cluster refuses.

mod change;
mod edits;
mod immutable;
mod keep;
mod pairing;
mod review;
mod seal;
mod versions;

pub(crate) use edits::{Condition, PARENTS_MUTATOR};
pub(crate) use review::Reviewer;
pub(crate) use seal::seal;
pub(crate) use versions::is_unchanged;
