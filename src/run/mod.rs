//! One run: on a ResourceList or on plain files, both through the same stages.

pub(crate) mod applied;
mod build;
pub(crate) mod documents;
mod for_cluster;
pub(crate) mod function;
mod host;
pub(crate) mod input;
mod job;
mod json;
mod outcome;
pub(crate) mod repository;
mod setup;
pub(crate) mod sites;
mod sources;
mod stages;
pub(crate) mod unreadable;

pub(crate) use job::Output;
pub(crate) use stages::conclude;
