//! Ownership, placement, collisions and pruning. This is the only module that adds or drops items.

mod collisions;
mod placement;
mod pruning;
mod reconciler;
mod setup;
mod sources;

pub use placement::file_for;
pub use reconciler::{Scene, run};
pub use sources::sources;
