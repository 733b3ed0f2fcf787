//! A Workload as users write it. The doc comments are what editors show from the JSON Schema.

mod account;
mod expose;
mod pod;
mod policy;
mod scaling;
mod shapes;
mod values;
mod workload;

pub use account::{AccountEntry, AccountSpec, PullSecret};
pub use expose::{
    Expose, ExposedIngress, ExposedService, ExtraPort, ExtraService, PathEntry, PathType, PortEntry, PortSpec,
    Protocol, ServiceType,
};
pub use pod::{ContainerPortEntry, Env, EnvSource, EnvValue, ProbeEntry, Probes, Security, Storage};
pub use policy::{PeerEntry, PeerSpec};
pub use scaling::{DisruptionBudget, Rollout, RolloutType};
pub use shapes::{Field, TextMap};
pub use values::{CLUSTER_ROLE_PREFIX, Host, Number, PodCount, PortRef, UrlPath, milliseconds, role_name};
pub use workload::{ControllerKind, Spec, Workload};
