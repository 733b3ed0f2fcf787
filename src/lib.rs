//! A KRM function for kpt, Porch and kustomize.

mod image;
mod version;
