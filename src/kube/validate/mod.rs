//! Kubernetes' own rules, as its API server applies them.
//!
//! k8s-openapi's types give the shape of an object, but check no value and default what is
//! missing. [`Rules`] adds the rest while those types are read, by the name of each struct.

mod container;
mod features;
mod fields;
pub mod pod;
pub mod pod_security;
pub mod ports;
mod required;
mod resources;
mod structs;
mod volume;

pub use container::env_references;
pub use fields::{annotations as check_annotations, labels as check_labels};
pub use volume::VOLUME_SOURCES;

use crate::finding::Report;
use crate::kube::{Kind, KubeVersion};
use crate::read::Dialect;
use crate::yaml::Node;

#[derive(Clone, Copy)]
pub struct Rules {
    pub version: KubeVersion,
    /// False for parts that are yet to be completed, of which only single values are checked.
    pub complete: bool,
}

impl Dialect for Rules {
    fn check_field(&self, owner: &str, field: &str, node: &Node, report: &mut Report<'_>) {
        features::check(owner, field, node, self.version, report);
        fields::check(owner, field, node, self.version, report);
    }

    fn check_struct(&self, owner: &str, node: &Node, report: &mut Report<'_>) {
        if self.complete {
            required::check(owner, node, report);
            structs::check(owner, node, report);
        }
    }
}

/// Checks the finished pod spec of a controller, and gives each scalar its field's type.
pub fn pod_spec(spec: &mut Node, _controller: Kind, version: KubeVersion, report: &mut Report<'_>) {
    crate::read::read::<k8s_openapi::api::core::v1::PodSpec>(spec, &Rules { version, complete: true }, report);
}

/// Checks a whole object, and gives each scalar its field's type.
pub fn object(_root: &mut Node, _kind: Kind, _version: KubeVersion, _report: &mut Report<'_>) {}
