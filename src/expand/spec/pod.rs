//! The first-class fields of the pod.

use k8s_openapi::api::core::v1 as core;
use smol_str::SmolStr;

use super::shapes::{Field, forms, maps, words};
use super::values::{KeyReference, Number, PortNumber, PortRef, UrlPath};
use crate::read::{At, Entries, Fragment};

words! {
    Profile { Restricted = "restricted" }
}

forms! {
    Env { "map" => Map(Entries<At<EnvValue>>), "list" => List(Fragment<Vec<core::EnvVar>>), }
    /// A value, or the body of Kubernetes' `valueFrom`.
    EnvValue { "scalar" => Literal(SmolStr), "map" => From(Fragment<EnvSource>), }
    /// An HTTP path, or a full probe.
    ProbeEntry { "scalar" => Path(UrlPath), "map" => Full(Fragment<Probe>), }
    /// A number, or Kubernetes' container port.
    ContainerPortEntry { "scalar" => Number(PortNumber), "map" => Full(Fragment<core::ContainerPort>), }
}

maps! {
    #[expect(dead_code, reason = "the node goes into the pod as it is")]
    pub(crate) struct EnvSource {
        /// The value, in a form that a downstream package can turn into a source.
        value: Option<SmolStr>,
        /// `NAME/KEY`, short for `secretKeyRef`.
        secret: Option<KeyReference>,
        /// `NAME/KEY`, short for `configMapKeyRef`.
        config_map: Option<KeyReference>,
        /// Whether the pod starts without that `secret` or `configMap`.
        optional: Option<bool>,
        /// A path such as `metadata.name`, short for `fieldRef`.
        field: Option<SmolStr>,
        secret_key_ref: Option<Fragment<core::SecretKeySelector>>,
        config_map_key_ref: Option<Fragment<core::ConfigMapKeySelector>>,
        field_ref: Option<Fragment<core::ObjectFieldSelector>>,
        resource_field_ref: Option<Fragment<core::ResourceFieldSelector>>,
        file_key_ref: Option<Fragment<core::FileKeySelector>>,
    }

    pub(crate) struct Probes {
        pub readiness: Field<ProbeEntry>,
        pub liveness: Field<ProbeEntry>,
        pub startup: Field<ProbeEntry>,
    }

    /// A Kubernetes probe whose port is optional and may be a name. No handler means `tcpSocket`.
    #[expect(dead_code, reason = "the node goes into the pod as it is")]
    pub(crate) struct Probe {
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
        /// May be left out if `podTemplate` mounts the volume.
        mount_path: Option<SmolStr>,
        read_only: Option<bool>,
        sub_path: Option<SmolStr>,
    }

    /// A claim, and its mount in the main container.
    pub(crate) struct Storage {
        /// May be left out if `podTemplate` mounts the volume.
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
