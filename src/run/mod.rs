//! One run: on a ResourceList or on plain files, both through the same stages.

mod build;
pub mod documents;
pub mod function;
mod host;
mod import;
mod job;
mod stages;

pub use stages::conclude;
