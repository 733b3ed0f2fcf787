//! The function under its real hosts. Run with `cargo test --test hosts`, as root.
//!
//! Needs git, kpt, kustomize, kubectl, helm, flux, argocd, curl, podman and runc on `PATH`,
//! Debian's python3-jsonschema, and the output of
//! `functions/build` in `KRM_WORKLOAD_FUNCTIONS`. Tests with `with_real_files` in their names need other projects'
//! files in `KRM_WORKLOAD_REAL`. A missing tool fails its tests; none is skipped.

mod catalog;
mod changes;
mod checkout;
mod checks;
mod component;
mod container;
mod diff;
mod gitops;
mod image;
mod import;
mod kpt;
mod kpt_update;
mod kustomize;
mod layers;
mod objects;
mod porch;
mod reading;
mod repository;
mod sandbox;
mod schema;
#[path = "../support/mod.rs"]
mod support;
mod tutorial;
mod walkthroughs;
