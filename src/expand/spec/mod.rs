//! A Workload as users write it. The doc comments are what editors show from the JSON Schema.

mod account;
mod env;
mod expose;
mod pod;
mod policy;
mod scaling;
mod shapes;
mod values;
mod workload;

pub(crate) use account::{AccountEntry, AccountSpec, PullSecret, VERBS};
pub(crate) use env::{ENV_VAR_FIELDS, EnvSource};
pub(crate) use expose::{
    Expose, ExposedIngress, ExposedService, ExtraPort, ExtraService, PathEntry, PathType, PortEntry, PortSpec,
    Protocol, ServiceType,
};
pub(crate) use pod::{Domain, Probes, PullPolicy, Security, SpreadEntry, Storage};
pub(crate) use policy::{PeerEntry, PeerSpec};
pub(crate) use scaling::{Rollout, RolloutType};
pub(crate) use shapes::{Field, TextMap};
pub(crate) use values::{CLUSTER_ROLE_PREFIX, Host, Number, PodCount, PortRef, UrlPath, milliseconds, role_name};
pub(crate) use workload::{ControllerKind, Spec, Workload};
