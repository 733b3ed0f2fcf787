//! Ports, and the objects that lead to them.

use smol_str::SmolStr;

use super::shapes::{Field, Switch, TextMap, forms, maps, words};
use super::values::{
    AppProtocol, DnsLabel, Duration, Gateway, Host, ObjectName, PortNumber, PortRef, ServiceName, Untyped, UrlPath,
};
use crate::read::{At, Entries, Fragment};

words! {
    ServiceType { ClusterIp = "ClusterIP", NodePort = "NodePort", LoadBalancer = "LoadBalancer" }
    Protocol { Tcp = "TCP", Udp = "UDP", Sctp = "SCTP" }
    PathType { Prefix = "Prefix", Exact = "Exact", ImplementationSpecific = "ImplementationSpecific" }
}

impl Protocol {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

forms! {
    /// A number, which is the port `api`, or a full port.
    PortEntry { "scalar" => Number(PortNumber), "map" => Full(PortSpec), }
    /// The name or number of one of the main Service's ports, or a full port.
    ExtraPort { "scalar" => Shared(PortRef), "map" => Full(PortSpec), }
    /// A prefix, or a full path.
    PathEntry { "scalar" => Prefix(UrlPath), "map" => Full(PathSpec), }
}

maps! {
    pub(crate) struct Expose {
        /// `false` leaves the Services, the Ingress and the route out. `true` says that it is meant, and lets shared defaults switch it on.
        _enabled: Switch,
        pub service: Field<ExposedService>,
        pub ingress: Field<ExposedIngress>,
        /// A Gateway API HTTPRoute.
        pub route: Field<RouteSpec>,
        /// More Services over the same ports.
        pub extra_services: Field<Vec<At<ExtraService>>>,
    }

    pub(crate) struct ExposedService {
        /// `false` keeps the container ports and drops the Service.
        pub enabled: Field<bool>,
        pub r#type: Field<ServiceType>,
        pub headless: Field<bool>,
        pub annotations: Option<TextMap>,
        pub labels: Option<TextMap>,
        pub port: Field<PortEntry>,
        /// Each needs a name if there are several. The one named `api` is the serving port.
        pub ports: Field<Vec<At<PortEntry>>>,
        /// Default: the controller's name.
        pub name: Field<ServiceName>,
        /// Default: the controller's selector.
        pub selector: Field<TextMap>,
    }

    pub(crate) struct PortSpec {
        pub name: Field<DnsLabel>,
        /// The Service's number.
        #[schemars(required)]
        pub port: Field<PortNumber>,
        /// The container's number, or the name of a port that a container declares. Default: `port`.
        pub target_port: Field<PortRef>,
        pub protocol: Field<Protocol>,
        pub app_protocol: Field<AppProtocol>,
        pub node_port: Field<PortNumber>,
        /// The sidecar, or the container from `podTemplate`, that listens on it. Default: the main one.
        pub container: Field<DnsLabel>,
    }

    pub(crate) struct ExtraService {
        /// `false` leaves this Service out. `true` says that it is meant, and lets shared defaults switch it on.
        _enabled: Switch,
        /// The Service's full name.
        #[schemars(required)]
        pub name: Field<ServiceName>,
        pub r#type: Field<ServiceType>,
        pub headless: Field<bool>,
        pub annotations: Option<TextMap>,
        pub labels: Option<TextMap>,
        /// Default: all of the main Service's.
        pub ports: Field<Vec<At<ExtraPort>>>,
        /// Default: the controller's selector.
        pub selector: Field<TextMap>,
    }

    pub(crate) struct ExposedIngress {
        /// `false` leaves the Ingress out. `true` says that it is meant, and lets shared defaults switch it on.
        _enabled: Switch,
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
        /// Default: the controller's name.
        pub name: Field<ObjectName>,
        pub labels: Option<TextMap>,
    }

    pub(crate) struct RouteSpec {
        /// `false` leaves the route out. `true` says that it is meant, and lets shared defaults switch it on.
        _enabled: Switch,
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
        /// Default: the controller's name.
        pub name: Field<ObjectName>,
        pub labels: Option<TextMap>,
    }

    pub(crate) struct PathSpec {
        /// Default: `/`.
        pub path: Field<UrlPath>,
        pub path_type: Field<PathType>,
        pub port: Field<PortRef>,
    }

    #[expect(dead_code, reason = "the node goes into the monitor as it is")]
    pub(crate) struct MonitoredNamespaces {
        /// `true` selects every namespace.
        any: Option<bool>,
        match_names: Option<Vec<At<DnsLabel>>>,
    }

    pub(crate) struct MetricsSpec {
        /// `false` leaves the monitor out. `true` says that it is meant, and lets shared defaults switch it on.
        _enabled: Switch,
        /// Default: the port named `metrics`, else the serving port.
        pub port: Field<PortRef>,
        /// Default: `/metrics`, which a bare Workload leaves to Prometheus.
        pub path: Field<UrlPath>,
        pub interval: Field<Duration>,
        pub scrape_timeout: Field<Duration>,
        /// The other fields of the ServiceMonitor's endpoint.
        pub endpoint: Option<Fragment<Entries<Untyped>>>,
        /// Further endpoints of the ServiceMonitor, in its own words.
        pub extra_endpoints: Option<Fragment<Vec<Entries<Untyped>>>>,
        /// The Service's label whose value becomes Prometheus' `job`.
        pub job_label: Field<SmolStr>,
        /// The namespaces in which the monitor looks for the Service. Default: its own.
        pub namespace_selector: Option<Fragment<MonitoredNamespaces>>,
        /// The labels that it finds the Service by.
        pub selector: Field<TextMap>,
        /// Labels of the ServiceMonitor, by which Prometheus selects it.
        pub labels: Option<TextMap>,
        /// Default: the controller's name.
        pub name: Field<ObjectName>,
        pub annotations: Option<TextMap>,
    }
}
