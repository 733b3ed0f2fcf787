//! A KRM function for kpt, Porch and kustomize.

mod finding;
mod image;
mod krm;
mod limits;
mod porch;
mod read;
mod report;
mod rule;
mod text;
mod version;
mod yaml;
