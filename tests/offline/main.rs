//! The tests that need only Rust. They are one binary, since each further one has to be compiled and linked.

mod application;
mod changes;
mod checks;
mod cli;
mod diff;
mod function;
mod import;
mod kustomize;
mod large;
mod layers;
mod layout;
mod line_breaks;
mod manual;
mod pipeline;
mod promises;
mod properties;
mod reading;
mod reconcile;
mod safety;
#[path = "../support/mod.rs"]
mod support;
mod tags;
mod update;
mod variants;
mod workload;
