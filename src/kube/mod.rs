//! What Kubernetes does with objects. This knows nothing of Workloads.

pub mod format;
pub mod merge;
mod quantity;
pub mod validate;
mod version;

pub use validate::{Rules, VOLUME_SOURCES, check_annotations, check_labels, env_references, pod_security};
pub use version::KubeVersion;
