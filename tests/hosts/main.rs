//! The function under its real hosts. Run with `cargo test --test hosts`, as root.
//!
//! Needs git, kpt, kustomize, kubectl, podman and runc on `PATH`, Debian's python3-jsonschema, and
//! `KRM_WORKLOAD_REAL` set to
//! the directory with Porch's own FunctionConfigs. A missing tool fails its tests; none is skipped.

mod catalog;
mod checkout;
mod container;
mod image;
mod import;
mod kpt;
mod kpt_update;
mod kustomize;
mod objects;
mod porch;
mod repository;
mod sandbox;
mod schema;
mod walkthroughs;
