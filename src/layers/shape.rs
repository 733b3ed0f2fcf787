//! What the merge must know of a spec's fields beyond their form.

use crate::kube::VOLUME_SOURCES;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Spec,
    Containers,
    Container,
    Env,
    /// Where a variable's value comes from.
    Source,
    Volumes,
    Volume,
    Mounts,
    Mount,
    Probes,
    Probe,
    Lifecycle,
    Hook,
    Expose,
    Service,
    ExtraServices,
    ExtraService,
    /// The main Service's.
    Ports,
    Port,
    /// Ports that may also be bare numbers or references.
    OtherPorts,
    /// An Ingress or a route.
    Routing,
    Path,
    Budget,
    Account,
    /// A list to which a layer adds the entries that are not there.
    Set,
    PodTemplate,
    Patches,
    Plain,
}

impl Shape {
    /// The shape of the value under a key.
    pub(super) fn field(self, key: &str) -> Self {
        match (self, key) {
            (Self::Spec | Self::Container, "env") => Self::Env,
            (Self::Spec | Self::Container, "probes") => Self::Probes,
            (Self::Spec | Self::Container, "lifecycle") => Self::Lifecycle,
            (Self::Spec | Self::Container, "containerPorts") | (Self::ExtraService, "ports") => Self::OtherPorts,
            (Self::Spec | Self::Container, "envFrom" | "tolerations") | (Self::Account, "imagePullSecrets") => {
                Self::Set
            }
            (Self::Spec, "sidecars" | "initContainers") => Self::Containers,
            (Self::Spec, "volumes") => Self::Volumes,
            (Self::Spec, "expose") => Self::Expose,
            (Self::Spec, "disruptionBudget") => Self::Budget,
            (Self::Spec, "serviceAccount") => Self::Account,
            (Self::Spec, "podTemplate") => Self::PodTemplate,
            (Self::Spec, "patches") => Self::Patches,
            (Self::Spec | Self::Service, "port") => Self::Port,
            (Self::Container, "mounts") => Self::Mounts,
            (Self::Mounts, _) => Self::Mount,
            (Self::Probes, _) => Self::Probe,
            (Self::Lifecycle, _) => Self::Hook,
            (Self::Expose, "service") => Self::Service,
            (Self::Expose, "ingress" | "route") => Self::Routing,
            (Self::Expose, "extraServices") => Self::ExtraServices,
            (Self::Service, "ports") => Self::Ports,
            (Self::Routing, "path") => Self::Path,
            _ => Self::Plain,
        }
    }

    /// The shape of a list's entries.
    pub(super) fn entry(self) -> Self {
        match self {
            Self::Containers => Self::Container,
            Self::Volumes => Self::Volume,
            Self::ExtraServices => Self::ExtraService,
            Self::Ports => Self::Port,
            _ => Self::Plain,
        }
    }

    /// Whether this is a list that merges by name whatever its entries look like.
    pub(super) fn is_named_list(self) -> bool {
        matches!(self, Self::Containers | Self::Volumes | Self::ExtraServices | Self::Ports)
    }

    /// Sets of keys of which a map can have only one.
    pub(super) fn alternatives(self) -> &'static [&'static [&'static str]] {
        match self {
            Self::Spec => &[&["replicas", "autoscaling"]],
            Self::Routing => &[&["host", "hosts"], &["path", "paths"]],
            Self::Probe => &[&["httpGet", "tcpSocket", "grpc", "exec"]],
            Self::Hook => &[&["httpGet", "tcpSocket", "sleep", "exec"]],
            Self::Source => {
                &[&["value", "secretKeyRef", "configMapKeyRef", "fieldRef", "resourceFieldRef", "fileKeyRef"]]
            }
            Self::Volume => &[VOLUME_SOURCES],
            Self::Mount => &[&["subPath", "subPathExpr"]],
            Self::Budget => &[&["minAvailable", "maxUnavailable"]],
            _ => &[],
        }
    }
}
