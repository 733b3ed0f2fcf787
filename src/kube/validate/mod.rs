//! Kubernetes' own rules, as its API server applies them.
//!
//! k8s-openapi's types give the shape of an object, but check no value and default what is missing. The rest is added
//! while those types are read, by the name of each struct: `features` and `fields` judge one value, `required` and
//! `structs` one struct. What depends on an object's kind is in the file of that kind's family.

mod apps;
mod autoscaler;
mod batch;
mod budget;
mod check;
mod claim;
mod config_map;
mod container;
mod containers;
mod crd;
mod custom;
mod dialect;
mod downward;
mod features;
mod fields;
mod host;
mod ingress;
mod label_keys;
mod metadata;
mod network_policy;
mod object;
mod other_kinds;
mod plain;
pub(crate) mod pod;
pub(crate) mod pod_security;
pub(crate) mod ports;
mod rbac;
mod relations;
mod required;
mod resources;
mod schedule;
mod scheduling;
mod selector;
mod service;
mod structs;
mod table;
#[cfg(test)]
mod tests;
mod volume;

pub(crate) use container::env_references;
pub(crate) use dialect::Rules;
pub(crate) use label_keys::repeated_label_keys;
pub(crate) use metadata::{annotations as check_annotations, labels as check_labels};
pub(crate) use object::{object, pod_spec};
pub(crate) use plain::{built_in, custom_metadata};
pub(crate) use pod::is_part_of_a_pod;
pub(crate) use volume::VOLUME_SOURCES;
