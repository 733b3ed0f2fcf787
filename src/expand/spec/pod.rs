//! The first-class fields of the pod.

use k8s_openapi::api::core::v1 as core;
use smol_str::SmolStr;

use super::env::Env;
use super::shapes::{Field, Switch, forms, maps, words};
use super::values::{DnsLabel, Image, ImageTag, Number, PortNumber, PortRef, UrlPath};
use crate::read::{At, Entries, Fragment};

words! {
    Profile { Restricted = "restricted" }
    PullPolicy { IfNotPresent = "IfNotPresent", Always = "Always", Never = "Never" }
    Domain { Zone = "zone", Node = "node" }
}

forms! {
    /// `zone`, `node`, or Kubernetes' constraint without its selector.
    SpreadEntry { "scalar" => Across(Domain), "map" => Full(Fragment<core::TopologySpreadConstraint>), }
    /// By the volume's name. A list of `NAME: MOUNT` keeps its order, and a map is sorted.
    #[expect(dead_code, reason = "the node goes into the pod")]
    Mounts { "map" => Sorted(Entries<At<VolumeMounts>>), "list" => InOrder(Vec<Entries<At<VolumeMounts>>>), }
    /// A path, Kubernetes' mount without its name, or a list of those.
    #[expect(dead_code, reason = "the node goes into the pod")]
    VolumeMounts { "scalar" => Path(SmolStr), "map" => Full(Fragment<core::VolumeMount>), "list" => Several(Vec<At<Mount>>), }
    #[expect(dead_code, reason = "the node goes into the pod")]
    Mount { "scalar" => Path(SmolStr), "map" => Full(Fragment<core::VolumeMount>), }
    /// An HTTP path, or a full probe.
    #[expect(dead_code, reason = "the node goes into the pod")]
    ProbeEntry { "scalar" => Path(UrlPath), "map" => Full(Fragment<Probe>), }
    /// A number, or Kubernetes' container port.
    #[expect(dead_code, reason = "the node goes into the pod")]
    ContainerPortEntry { "scalar" => Number(PortNumber), "map" => Full(Fragment<core::ContainerPort>), }
}

maps! {
    /// A further container of the pod.
    #[expect(dead_code, reason = "the container is built from the node")]
    pub(crate) struct ExtraContainer {
        /// `false` leaves this container out.
        _enabled: Switch,
        /// Lists of containers merge by it.
        #[schemars(required)]
        name: Field<DnsLabel>,
        /// Required, here or in the entry that this one is merged into.
        image: Field<Image>,
        /// Replaces the tag or digest of `image`. `sha256:...` is a digest.
        image_tag: Field<ImageTag>,
        image_pull_policy: Field<PullPolicy>,
        /// Replaces the image's entry point.
        command: Option<Fragment<Vec<SmolStr>>>,
        args: Option<Fragment<Vec<SmolStr>>>,
        /// A map of values and sources, or a list of `NAME: VALUE` or of Kubernetes' entries.
        env: Field<Env>,
        env_from: Option<Fragment<Vec<core::EnvFromSource>>>,
        resources: Option<Fragment<core::ResourceRequirements>>,
        /// The ports that it listens on.
        container_ports: Field<Vec<At<ContainerPortEntry>>>,
        /// Default: none. A probe that names no port uses the container's only TCP port.
        probes: Field<Probes>,
        security: Field<ContainerSecurity>,
        /// Where to mount each of `volumes` or `storage`, by its name.
        mounts: Field<Mounts>,
        /// Its hooks after its start and before its stop.
        lifecycle: Option<Fragment<core::Lifecycle>>,
        /// For an init container: `Always` makes it a native sidecar, which keeps running.
        restart_policy: Field<SmolStr>,
        /// For a sidecar: `true` puts it before the main container, so that it starts first.
        first: Option<bool>,
    }

    #[expect(dead_code, reason = "the context is built from the node")]
    pub(crate) struct ContainerSecurity {
        /// The Pod Security level that this container passes. The pod's own `profile` covers it too.
        profile: Field<Profile>,
        run_as_user: Field<Number<0>>,
        run_as_group: Field<Number<0>>,
        read_only_root_filesystem: Field<bool>,
        /// The other fields of the container's `securityContext`.
        container: Option<Fragment<core::SecurityContext>>,
    }

    #[expect(dead_code, reason = "the probes are built from the node")]
    pub(crate) struct Probes {
        /// `false` gives no probe at all. `true` says that an otherwise empty map is meant.
        _enabled: Switch,
        readiness: Field<ProbeEntry>,
        liveness: Field<ProbeEntry>,
        startup: Field<ProbeEntry>,
    }

    /// A Kubernetes probe whose port is optional and may be a name. No handler means `tcpSocket`.
    #[expect(dead_code, reason = "the node goes into the pod as it is")]
    pub(crate) struct Probe {
        /// `false` leaves this probe out. `true` says that it is meant, and lets shared defaults switch it on.
        _enabled: Switch,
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
    pub(super) struct GrpcProbe {
        /// Default: the port named `grpc`, else the serving port.
        port: Option<PortRef>,
        service: Option<SmolStr>,
    }

    /// A mount, and one of Kubernetes' volume sources.
    #[expect(dead_code, reason = "the node goes into the pod as it is")]
    pub(crate) struct MountedVolume {
        #[schemars(required)]
        name: Option<SmolStr>,
        /// May be left out if another container mounts the volume.
        mount_path: Option<SmolStr>,
        read_only: Option<bool>,
        sub_path: Option<SmolStr>,
    }

    /// A claim, and its mount in the main container.
    pub(crate) struct Storage {
        /// `false` leaves the claim and its mount out. `true` says that it is meant, and lets shared defaults switch it on.
        _enabled: Switch,
        /// May be left out if another container mounts the volume.
        pub mount_path: Field<SmolStr>,
        #[schemars(required)]
        pub size: Option<Fragment<k8s_openapi::apimachinery::pkg::api::resource::Quantity>>,
        /// Default: the cluster's.
        pub storage_class: Field<SmolStr>,
        /// Default: `ReadWriteOnce`.
        pub access_modes: Option<Fragment<Vec<SmolStr>>>,
        pub sub_path: Field<SmolStr>,
        pub read_only: Field<bool>,
    }

    #[expect(dead_code, reason = "most fields are copied from the nodes that this reading has checked")]
    pub(crate) struct Security {
        /// The Pod Security level that the pod passes.
        pub profile: Field<Profile>,
        pub run_as_user: Field<Number<0>>,
        pub run_as_group: Field<Number<0>>,
        pub fs_group: Field<Number<0>>,
        /// For the main container.
        pub read_only_root_filesystem: Field<bool>,
        /// The other fields of the pod's `securityContext`.
        pub pod: Option<Fragment<core::PodSecurityContext>>,
        /// The other fields of the main container's `securityContext`.
        pub container: Option<Fragment<core::SecurityContext>>,
    }
}
