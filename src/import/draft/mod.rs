//! Says a group's objects in a Workload's fields: first-class ones first, and `podTemplate` for the rest of the pod.
//!
//! Nothing here is trusted. What a draft lacks or gets wrong, the proof finds.

mod account;
mod choice;
mod container;
mod controller;
mod metadata;
mod nodes;
mod pod_fields;
mod ports;
mod related;
mod routing;
mod security;
mod services;
mod sidecars;
mod volumes;
mod workload;

pub(super) use workload::{Draft, Style, draft, put_in_order};
