//! What Kubernetes does with objects. This knows nothing of Workloads.

pub mod compare;
pub mod format;
mod kind;
pub mod merge;
pub mod quantity;
pub mod validate;
mod version;

pub use kind::{Kind, group_of};
pub use validate::{Rules, VOLUME_SOURCES, check_annotations, check_labels, env_references, pod_security};
pub use version::KubeVersion;
