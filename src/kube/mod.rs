//! What Kubernetes does with objects. This knows nothing of Workloads.

mod built_in;
pub(crate) mod compare;
pub(crate) mod definition;
pub(crate) mod format;
mod kind;
pub(crate) mod merge;
pub(crate) mod quantity;
pub(crate) mod update;
pub(crate) mod validate;
mod version;

pub(crate) use built_in::BuiltIn;
pub(crate) use kind::{Kind, group_of};
pub(crate) use validate::{
    Rules, VOLUME_SOURCES, check_annotations, check_labels, env_references, is_part_of_a_pod, pod_security,
};
pub(crate) use version::KubeVersion;
