//! Ownership, placement, collisions and pruning. This is the only module that adds or drops items.

mod collisions;
mod placement;
mod pruning;
mod reconciler;
mod setup;
mod sources;

pub(crate) use placement::file_for;
pub(crate) use reconciler::{Scene, run};
pub(crate) use sources::sources;
