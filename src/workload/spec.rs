//! A Workload as users write it. The doc comments are what editors show from the JSON Schema.

use k8s_openapi::api::autoscaling::v2::{HorizontalPodAutoscalerBehavior, MetricSpec};
use k8s_openapi::api::core::v1 as core;
use k8s_openapi::api::rbac::v1::PolicyRule;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::values::{
    AppProtocol, DnsLabel, Duration, Gateway, Host, Image, NodePort, Number, ObjectName, PodCount, PortName,
    PortNumber, PortRef, ServiceName, UrlPath,
};
use crate::read::{At, Entries, Fragment, Overlay};

/// A value that may be left out, with its place.
pub type Field<T> = Option<At<T>>;
pub type TextMap = Entries<At<SmolStr>>;

/// Declares structs that are read from a map with camel-case keys.
macro_rules! maps {
    ($($item:item)*) => {$(
        #[derive(Debug, Default, Deserialize, JsonSchema)]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        $item
    )*};
}

/// Declares an enum whose variant is chosen by the form of the node.
macro_rules! forms {
    ($($(#[$doc:meta])* $name:ident { $($form:literal => $variant:ident($content:ty),)* })*) => {$(
        $(#[$doc])*
        #[derive(Debug, Default, Deserialize, JsonSchema)]
        #[schemars(untagged)]
        pub enum $name {
            $(#[serde(rename = $form)] $variant($content),)*
            #[default]
            #[serde(skip)]
            Unreadable,
        }
    )*};
}

forms! {
    Env { "map" => Map(Entries<At<EnvValue>>), "list" => List(Fragment<Vec<core::EnvVar>>), }
    /// A value, or the body of Kubernetes' `valueFrom`.
    EnvValue { "scalar" => Literal(SmolStr), "map" => From(Fragment<core::EnvVarSource>), }
    /// A number, which is the port `api`, or a full port.
    PortEntry { "scalar" => Number(PortNumber), "map" => Full(PortSpec), }
    /// An HTTP path, or a full probe.
    ProbeEntry { "scalar" => Path(UrlPath), "map" => Full(Fragment<Probe>), }
    /// A prefix, or a full path.
    PathEntry { "scalar" => Prefix(UrlPath), "map" => Full(PathSpec), }
    /// The name of an existing account, or an account to create.
    AccountEntry { "scalar" => Existing(ObjectName), "map" => Created(AccountSpec), }
    PullSecret { "scalar" => Name(ObjectName), "map" => Reference(Fragment<core::LocalObjectReference>), }
}

maps! {
    /// An application: a Deployment and the objects around it.
    #[expect(dead_code, reason = "the header is read here only for its shape")]
    pub struct Workload {
        #[schemars(required, extend("const" = crate::krm::API_VERSION))]
        api_version: Option<SmolStr>,
        #[schemars(required, extend("const" = "Workload"))]
        kind: Option<SmolStr>,
        #[schemars(required)]
        metadata: Option<Fragment<ObjectMeta>>,
        #[schemars(required)]
        pub spec: Field<Spec>,
    }

    pub struct Spec {
        /// Required, here or in every component.
        pub image: Field<Image>,
        /// Replaces the image's entry point.
        pub command: Option<Fragment<Vec<SmolStr>>>,
        pub args: Option<Fragment<Vec<SmolStr>>>,
        /// A map of values and `valueFrom` bodies, or Kubernetes' list.
        pub env: Field<Env>,
        pub env_from: Option<Fragment<Vec<core::EnvFromSource>>>,
        pub resources: Option<Fragment<core::ResourceRequirements>>,
        /// Left out of the Deployment unless set.
        pub replicas: Field<Number<0>>,
        /// Short for `expose.service.port`.
        pub port: Field<PortEntry>,
        pub expose: Field<Expose>,
        /// Default: whether `expose.ingress` is there.
        pub enable_ingress: Field<bool>,
        /// Default: a TCP readiness probe on the serving port. `{}` gives none.
        pub probes: Field<Probes>,
        /// A ServiceMonitor for the main Service.
        pub metrics: Field<MetricsSpec>,
        /// A HorizontalPodAutoscaler.
        pub autoscaling: Field<Autoscaling>,
        /// A PodDisruptionBudget.
        pub disruption_budget: Field<DisruptionBudget>,
        pub rollout: Field<Rollout>,
        /// Volumes, each with its mount in the main container.
        pub volumes: Field<Vec<At<MountedVolume>>>,
        pub security: Field<Security>,
        pub termination_grace_period_seconds: Field<Number<0>>,
        /// Replaces the default selector, to take over a live Deployment.
        pub selector: Field<TextMap>,
        /// Default: `main`.
        pub container_name: Field<DnsLabel>,
        /// A strategic merge patch for the pod template, applied last.
        pub pod_template: Option<Fragment<Overlay<core::PodTemplateSpec>>>,
        /// Default: an account named after the Workload is created. Not allowed in a component.
        pub service_account: Field<AccountEntry>,
        /// A Deployment for each entry, with the other fields as defaults. Not allowed in a component.
        pub components: Field<Entries<At<Spec>>>,
    }

    pub struct Expose {
        pub service: Field<ServiceSpec>,
        pub ingress: Field<IngressSpec>,
        /// A Gateway API HTTPRoute.
        pub route: Field<RouteSpec>,
        /// More Services over the same ports.
        pub extra_services: Field<Vec<At<ExtraService>>>,
    }

    pub struct ServiceSpec {
        /// `false` keeps the container ports and drops the Service.
        pub enabled: Field<bool>,
        pub r#type: Field<ServiceType>,
        pub headless: Field<bool>,
        pub annotations: Option<TextMap>,
        pub labels: Option<TextMap>,
        pub port: Field<PortEntry>,
        /// Each needs a name if there are several. The one named `api` is the serving port.
        pub ports: Field<Vec<At<PortEntry>>>,
    }

    pub struct PortSpec {
        pub name: Field<PortName>,
        /// The Service's number.
        #[schemars(required)]
        pub port: Field<PortNumber>,
        /// The container's number. Default: `port`.
        pub target_port: Field<PortNumber>,
        pub protocol: Field<Protocol>,
        pub app_protocol: Field<AppProtocol>,
        pub node_port: Field<NodePort>,
    }

    pub struct ExtraService {
        /// The Service's full name.
        #[schemars(required)]
        pub name: Field<ServiceName>,
        pub r#type: Field<ServiceType>,
        pub headless: Field<bool>,
        pub annotations: Option<TextMap>,
        pub labels: Option<TextMap>,
        /// Names of ports. Default: all.
        pub ports: Field<Vec<At<PortRef>>>,
    }

    pub struct IngressSpec {
        pub class_name: Field<ObjectName>,
        pub host: Field<Host>,
        pub hosts: Field<Vec<At<Host>>>,
        /// Default: the prefix `/`.
        pub path: Field<PathEntry>,
        pub paths: Field<Vec<At<PathEntry>>>,
        /// The Service's port. Default: the serving port.
        pub port: Field<PortRef>,
        pub tls_secret_name: Field<ObjectName>,
        pub annotations: Option<TextMap>,
    }

    pub struct RouteSpec {
        /// `[NAMESPACE/]NAME`
        #[schemars(required)]
        pub gateway: Field<Gateway>,
        /// The gateway's listener.
        pub section_name: Field<ObjectName>,
        pub host: Field<Host>,
        pub hosts: Field<Vec<At<Host>>>,
        /// Default: the prefix `/`.
        pub path: Field<PathEntry>,
        pub paths: Field<Vec<At<PathEntry>>>,
        /// The Service's port. Default: the serving port.
        pub port: Field<PortRef>,
        pub annotations: Option<TextMap>,
    }

    pub struct PathSpec {
        /// Default: `/`.
        pub path: Field<UrlPath>,
        pub path_type: Field<PathType>,
        pub port: Field<PortRef>,
    }

    pub struct Probes {
        pub readiness: Field<ProbeEntry>,
        pub liveness: Field<ProbeEntry>,
        pub startup: Field<ProbeEntry>,
    }

    /// A Kubernetes probe whose port is optional and may be a name. No handler means `tcpSocket`.
    #[expect(dead_code, reason = "the node goes into the pod as it is")]
    pub struct Probe {
        http_get: Option<Fragment<core::HTTPGetAction>>,
        tcp_socket: Option<Fragment<core::TCPSocketAction>>,
        grpc: Option<GrpcProbe>,
        exec: Option<Fragment<core::ExecAction>>,
        initial_delay_seconds: Option<i32>,
        period_seconds: Option<i32>,
        timeout_seconds: Option<i32>,
        success_threshold: Option<i32>,
        failure_threshold: Option<i32>,
        termination_grace_period_seconds: Option<i64>,
    }

    #[expect(dead_code, reason = "the node goes into the pod as it is")]
    pub struct GrpcProbe {
        /// Default: the port named `grpc`, else the serving port.
        port: Option<PortRef>,
        service: Option<SmolStr>,
    }

    pub struct MetricsSpec {
        /// Default: the port named `metrics`, else the serving port.
        pub port: Field<PortRef>,
        /// Default: `/metrics`.
        pub path: Field<UrlPath>,
        pub interval: Field<Duration>,
        pub scrape_timeout: Field<Duration>,
        /// Labels of the ServiceMonitor, by which Prometheus selects it.
        pub labels: Option<TextMap>,
    }

    pub struct Autoscaling {
        pub min_replicas: Field<Number<1>>,
        #[schemars(required)]
        pub max_replicas: Field<Number<1>>,
        /// The target, in percent of the request.
        pub cpu: Field<Number<1>>,
        /// The target, in percent of the request.
        pub memory: Field<Number<1>>,
        pub metrics: Option<Fragment<Vec<MetricSpec>>>,
        pub behavior: Option<Fragment<HorizontalPodAutoscalerBehavior>>,
    }

    pub struct DisruptionBudget {
        pub min_available: Field<PodCount>,
        pub max_unavailable: Field<PodCount>,
    }

    pub struct Rollout {
        pub r#type: Field<RolloutType>,
        pub max_surge: Field<PodCount>,
        pub max_unavailable: Field<PodCount>,
        pub min_ready_seconds: Field<Number<0>>,
        pub progress_deadline_seconds: Field<Number<1>>,
        pub revision_history_limit: Field<Number<0>>,
    }

    /// A mount, and one of Kubernetes' volume sources.
    #[expect(dead_code, reason = "the node goes into the pod as it is")]
    pub struct MountedVolume {
        #[schemars(required)]
        name: Option<SmolStr>,
        /// May be left out if `podTemplate` mounts the volume.
        mount_path: Option<SmolStr>,
        read_only: Option<bool>,
        sub_path: Option<SmolStr>,
    }

    pub struct Security {
        /// The Pod Security level that the pod passes.
        pub profile: Field<Profile>,
        pub run_as_user: Field<Number<0>>,
        pub run_as_group: Field<Number<0>>,
        pub fs_group: Field<Number<0>>,
        /// For the main container.
        pub read_only_root_filesystem: Field<bool>,
    }

    pub struct AccountSpec {
        /// Default: the Workload's name.
        pub name: Field<ObjectName>,
        pub annotations: Option<TextMap>,
        pub image_pull_secrets: Option<Vec<At<PullSecret>>>,
        /// Default: whether there are `rules`.
        pub automount_token: Option<bool>,
        /// The rules of a Role that is bound to the account.
        pub rules: Option<Fragment<Vec<PolicyRule>>>,
    }
}

/// Declares enums that are written as Kubernetes writes them. The first variant is the default.
macro_rules! words {
    ($($(#[$attribute:meta])* $name:ident { $first:ident $(, $other:ident)* })*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize, JsonSchema)]
        $(#[$attribute])*
        pub enum $name {
            #[default]
            $first,
            $($other,)*
        }
    )*};
}

words! {
    ServiceType { ClusterIP, NodePort, LoadBalancer }
    #[serde(rename_all = "UPPERCASE")]
    Protocol { Tcp, Udp, Sctp }
    PathType { Prefix, Exact, ImplementationSpecific }
    RolloutType { RollingUpdate, Recreate }
    #[serde(rename_all = "lowercase")]
    Profile { Restricted }
}

impl Protocol {
    pub fn name(self) -> &'static str {
        match self {
            Self::Tcp => "TCP",
            Self::Udp => "UDP",
            Self::Sctp => "SCTP",
        }
    }
}
