//! One run: on a ResourceList or on plain files, both through the same stages.

mod build;
pub mod documents;
mod for_cluster;
pub mod function;
mod host;
mod import;
pub mod input;
mod job;
mod json;
mod outcome;
pub mod repository;
mod stages;
mod stale;
pub mod unreadable;

pub use stages::conclude;
