//! One run: on a ResourceList or on plain files, both through the same stages.

pub mod documents;
pub mod function;
mod stages;

pub use stages::conclude;
