//! Carries a plan out. This is the only module that adds, drops or rewrites generated items.

mod collisions;
mod placement;
mod writer;

pub(crate) use writer::{Writer, close};
