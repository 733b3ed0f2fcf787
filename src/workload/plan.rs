//! A resolved Workload: every name, port and default is decided, and all of it is valid.

use smol_str::SmolStr;

pub use super::spec::{PathType, Protocol, RolloutType, ServiceType};
pub use super::values::{PodCount, PortRef};
use crate::kube::KubeVersion;
use crate::yaml::Node;

/// Labels or annotations, in order.
pub type Pairs = Vec<(SmolStr, SmolStr)>;

pub struct Plan {
    pub name: SmolStr,
    pub namespace: Option<SmolStr>,
    pub version: KubeVersion,
    /// Absent if an existing account is used.
    pub account: Option<Account>,
    pub units: Vec<Unit>,
}

pub struct Account {
    pub name: SmolStr,
    pub labels: Pairs,
    pub annotations: Pairs,
    pub pull_secrets: Vec<SmolStr>,
    pub mounts_token: bool,
    /// A list of policy rules, never empty.
    pub rules: Option<Node>,
}

/// One Deployment and its companions.
pub struct Unit {
    pub name: SmolStr,
    pub labels: Pairs,
    pub selector: Pairs,
    pub replicas: Option<i32>,
    pub rollout: Rollout,
    pub pod_template: Node,
    pub services: Vec<Service>,
    pub ingress: Option<Ingress>,
    pub route: Option<Route>,
    pub monitor: Option<Monitor>,
    pub autoscaler: Option<Autoscaler>,
    pub budget: Option<Budget>,
}

#[derive(Default)]
pub struct Rollout {
    pub strategy: Option<RolloutType>,
    pub max_surge: Option<PodCount>,
    pub max_unavailable: Option<PodCount>,
    pub min_ready_seconds: Option<i32>,
    pub progress_deadline_seconds: Option<i32>,
    pub revision_history_limit: Option<i32>,
}

pub struct Service {
    pub name: SmolStr,
    pub labels: Pairs,
    pub annotations: Pairs,
    pub kind: Option<ServiceType>,
    pub headless: bool,
    pub ports: Vec<Port>,
}

#[derive(Clone, Debug, Default)]
pub struct Port {
    pub name: Option<SmolStr>,
    pub number: i32,
    /// The container's number.
    pub target: i32,
    pub protocol: Protocol,
    pub app_protocol: Option<SmolStr>,
    pub node_port: Option<i32>,
}

impl Port {
    /// How others refer to this port of a Service: by name if it has one.
    pub fn reference(&self) -> PortRef {
        self.name.clone().map_or(PortRef::Number(self.number), PortRef::Name)
    }
}

pub struct Ingress {
    pub class_name: Option<SmolStr>,
    pub annotations: Pairs,
    pub hosts: Vec<SmolStr>,
    pub paths: Vec<Path>,
    pub tls_secret_name: Option<SmolStr>,
}

pub struct Path {
    pub path: SmolStr,
    pub kind: PathType,
    pub port: Port,
}

pub struct Route {
    pub gateway_namespace: Option<SmolStr>,
    pub gateway: SmolStr,
    pub section_name: Option<SmolStr>,
    pub annotations: Pairs,
    pub hosts: Vec<SmolStr>,
    /// The paths for each of the Service's numbers.
    pub rules: Vec<(i32, Vec<Path>)>,
}

pub struct Monitor {
    pub labels: Pairs,
    /// Labels that only the main Service has all of.
    pub selector: Pairs,
    pub port: Port,
    pub path: SmolStr,
    pub interval: Option<SmolStr>,
    pub scrape_timeout: Option<SmolStr>,
}

pub struct Autoscaler {
    pub min_replicas: Option<i32>,
    pub max_replicas: i32,
    /// Resources, each with its target in percent of the request.
    pub utilization: Vec<(&'static str, i32)>,
    pub metrics: Option<Node>,
    pub behavior: Option<Node>,
}

pub enum Budget {
    MinAvailable(PodCount),
    MaxUnavailable(PodCount),
}
