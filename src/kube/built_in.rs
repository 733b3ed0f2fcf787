//! Every kind that a cluster serves without a CRD, and under which API versions.

use super::kind::group_of;
use super::version::KubeVersion;
use crate::finding::wording::{nearest, quoted};

pub(crate) struct BuiltIn {
    pub kind: &'static str,
    pub is_namespaced: bool,
    /// Its stable API, if it has one.
    pub api_version: &'static str,
    /// The minor version that brought that API.
    since: u32,
    older: &'static [Older],
}

/// An API, the minor version that deprecated it, and the one that no longer serves it.
type Older = (&'static str, u32, u32);

/// What a cluster makes of an object's `apiVersion`.
pub(crate) enum Service {
    Current,
    /// It is served, and its fields may differ from those of the stable API. It comes with a warning if it is deprecated.
    Older(Option<String>),
    /// An alpha or beta API that some clusters switch on.
    Unknown,
    Refused(String),
}

const fn namespaced(api_version: &'static str, kind: &'static str, since: u32, older: &'static [Older]) -> BuiltIn {
    BuiltIn { kind, is_namespaced: true, api_version, since, older }
}

const fn global(api_version: &'static str, kind: &'static str, since: u32, older: &'static [Older]) -> BuiltIn {
    BuiltIn { kind, is_namespaced: false, api_version, since, older }
}

const ADMISSION: &str = "admissionregistration.k8s.io/v1";
const FLOW: &str = "flowcontrol.apiserver.k8s.io/v1";
const NETWORKING: &str = "networking.k8s.io/v1";
const RBAC: &str = "rbac.authorization.k8s.io/v1";
const RESOURCE: &str = "resource.k8s.io/v1";
const STORAGE: &str = "storage.k8s.io/v1";

const OLD_APPS: &[Older] = &[("extensions/v1beta1", 9, 16), ("apps/v1beta1", 9, 16), ("apps/v1beta2", 9, 16)];
const OLD_FLOW: &[Older] = &[
    ("flowcontrol.apiserver.k8s.io/v1beta1", 23, 26),
    ("flowcontrol.apiserver.k8s.io/v1beta2", 26, 29),
    ("flowcontrol.apiserver.k8s.io/v1beta3", 29, 32),
];
const OLD_RBAC: &[Older] = &[("rbac.authorization.k8s.io/v1beta1", 17, 22)];
const OLD_STORAGE: &[Older] = &[("storage.k8s.io/v1beta1", 19, 22)];
const OLD_WEBHOOKS: &[Older] = &[("admissionregistration.k8s.io/v1beta1", 16, 22)];

const ALL: &[BuiltIn] = &[
    namespaced("v1", "Binding", 0, &[]),
    namespaced("v1", "ConfigMap", 0, &[]),
    namespaced("v1", "Endpoints", 0, &[]),
    namespaced("v1", "Event", 0, &[]),
    namespaced("v1", "LimitRange", 0, &[]),
    namespaced("v1", "PersistentVolumeClaim", 0, &[]),
    namespaced("v1", "Pod", 0, &[]),
    namespaced("v1", "PodTemplate", 0, &[]),
    namespaced("v1", "ReplicationController", 0, &[]),
    namespaced("v1", "ResourceQuota", 0, &[]),
    namespaced("v1", "Secret", 0, &[]),
    namespaced("v1", "Service", 0, &[]),
    namespaced("v1", "ServiceAccount", 0, &[]),
    global("v1", "ComponentStatus", 0, &[]),
    global("v1", "Namespace", 0, &[]),
    global("v1", "Node", 0, &[]),
    global("v1", "PersistentVolume", 0, &[]),
    namespaced("apps/v1", "ControllerRevision", 0, OLD_APPS),
    namespaced("apps/v1", "DaemonSet", 0, OLD_APPS),
    namespaced("apps/v1", "Deployment", 0, OLD_APPS),
    namespaced("apps/v1", "ReplicaSet", 0, OLD_APPS),
    namespaced("apps/v1", "StatefulSet", 0, OLD_APPS),
    namespaced(
        "autoscaling/v2",
        "HorizontalPodAutoscaler",
        23,
        &[("autoscaling/v1", u32::MAX, u32::MAX), ("autoscaling/v2beta1", 22, 25), ("autoscaling/v2beta2", 23, 26)],
    ),
    namespaced("batch/v1", "CronJob", 21, &[("batch/v1beta1", 21, 25)]),
    namespaced("batch/v1", "Job", 0, &[]),
    namespaced("policy/v1", "PodDisruptionBudget", 21, &[("policy/v1beta1", 21, 25)]),
    global("policy/v1", "PodSecurityPolicy", u32::MAX, &[("extensions/v1beta1", 11, 16), ("policy/v1beta1", 21, 25)]),
    namespaced(NETWORKING, "Ingress", 19, &[("extensions/v1beta1", 14, 22), ("networking.k8s.io/v1beta1", 19, 22)]),
    namespaced(NETWORKING, "NetworkPolicy", 0, &[("extensions/v1beta1", 9, 16)]),
    global(NETWORKING, "IngressClass", 19, &[("networking.k8s.io/v1beta1", 19, 22)]),
    global(NETWORKING, "IPAddress", 33, &[]),
    global(NETWORKING, "ServiceCIDR", 33, &[]),
    namespaced(RBAC, "Role", 0, OLD_RBAC),
    namespaced(RBAC, "RoleBinding", 0, OLD_RBAC),
    global(RBAC, "ClusterRole", 0, OLD_RBAC),
    global(RBAC, "ClusterRoleBinding", 0, OLD_RBAC),
    global(ADMISSION, "MutatingWebhookConfiguration", 0, OLD_WEBHOOKS),
    global(ADMISSION, "ValidatingWebhookConfiguration", 0, OLD_WEBHOOKS),
    global(ADMISSION, "ValidatingAdmissionPolicy", 30, &[]),
    global(ADMISSION, "ValidatingAdmissionPolicyBinding", 30, &[]),
    global(ADMISSION, "MutatingAdmissionPolicy", 36, &[]),
    global(ADMISSION, "MutatingAdmissionPolicyBinding", 36, &[]),
    global("apiextensions.k8s.io/v1", "CustomResourceDefinition", 0, &[("apiextensions.k8s.io/v1beta1", 16, 22)]),
    global("apiregistration.k8s.io/v1", "APIService", 0, &[("apiregistration.k8s.io/v1beta1", 19, 22)]),
    global("certificates.k8s.io/v1", "CertificateSigningRequest", 19, &[("certificates.k8s.io/v1beta1", 19, 22)]),
    global("certificates.k8s.io/v1", "ClusterTrustBundle", 37, &[]),
    namespaced("certificates.k8s.io/v1", "PodCertificateRequest", 37, &[]),
    namespaced("coordination.k8s.io/v1", "Lease", 0, &[("coordination.k8s.io/v1beta1", 19, 22)]),
    namespaced("discovery.k8s.io/v1", "EndpointSlice", 21, &[("discovery.k8s.io/v1beta1", 21, 25)]),
    namespaced("events.k8s.io/v1", "Event", 19, &[("events.k8s.io/v1beta1", 22, 25)]),
    global(FLOW, "FlowSchema", 29, OLD_FLOW),
    global(FLOW, "PriorityLevelConfiguration", 29, OLD_FLOW),
    global("node.k8s.io/v1", "RuntimeClass", 20, &[("node.k8s.io/v1beta1", 22, 25)]),
    global(RESOURCE, "DeviceClass", 34, &[]),
    global(RESOURCE, "DeviceTaintRule", 37, &[]),
    global(RESOURCE, "ResourceSlice", 34, &[]),
    namespaced(RESOURCE, "ResourceClaim", 34, &[]),
    namespaced(RESOURCE, "ResourceClaimTemplate", 34, &[]),
    global("scheduling.k8s.io/v1", "PriorityClass", 0, &[("scheduling.k8s.io/v1beta1", 14, 22)]),
    global(STORAGE, "CSIDriver", 0, OLD_STORAGE),
    global(STORAGE, "CSINode", 0, OLD_STORAGE),
    global(STORAGE, "StorageClass", 0, OLD_STORAGE),
    global(STORAGE, "VolumeAttachment", 0, OLD_STORAGE),
    global(STORAGE, "VolumeAttributesClass", 34, &[]),
    namespaced(STORAGE, "CSIStorageCapacity", 24, &[("storage.k8s.io/v1beta1", 24, 27)]),
];

impl BuiltIn {
    pub(crate) fn of(api_version: &str, kind: &str) -> Option<&'static Self> {
        let is_its_group =
            |it: &&Self| it.group() == group_of(api_version, kind) || it.older.iter().any(|old| old.0 == api_version);
        ALL.iter().filter(|it| it.kind == kind).find(is_its_group)
    }

    pub(crate) fn group(&self) -> &'static str {
        group_of(self.api_version, self.kind)
    }

    pub(crate) fn service(&self, api_version: &str, cluster: KubeVersion) -> Service {
        let successor = match self.older.iter().rfind(|old| !cluster.is_at_least(old.2)) {
            _ if cluster.is_at_least(self.since) => format!("write `{}`", self.api_version),
            _ if self.since == u32::MAX => "use Pod Security admission in its place".to_owned(),
            Some((older, ..)) => format!("write `{older}`, or raise `kubeVersion`"),
            None => "raise `kubeVersion`".to_owned(),
        };
        let written = quoted(api_version);
        // The groups without a dot have no optional API for these kinds.
        let may_be_optional =
            self.group().contains('.') && (api_version.contains("alpha") || api_version.contains("beta"));
        match self.older.iter().find(|old| old.0 == api_version) {
            None if api_version == self.api_version && cluster.is_at_least(self.since) => Service::Current,
            Some(&(_, deprecated, removed)) if !cluster.is_at_least(removed) => {
                Service::Older(cluster.is_at_least(deprecated).then(|| {
                    format!("{written} is deprecated for this kind, and 1.{removed} no longer serves it; {successor}")
                }))
            }
            None if may_be_optional && self.since >= 30 => Service::Unknown,
            _ => {
                Service::Refused(format!("Kubernetes {cluster} does not serve {} as {written}; {successor}", self.kind))
            }
        }
    }

    /// Why no cluster serves a type that is no built-in one, unless a CRD or a later release may.
    pub(crate) fn objection(api_version: &str, kind: &str) -> Option<String> {
        let group = group_of(api_version, kind);
        // The group of a CRD has a dot. Other tools' files have groups without one, as in `skaffold/v4`.
        let is_closed = ALL.iter().any(|it| it.api_version == api_version)
            || matches!(group, "apps" | "autoscaling" | "batch" | "core" | "extensions" | "policy");
        if let Some(meant) = ALL.iter().find(|it| it.kind == kind).filter(|it| {
            is_closed
                || !group.contains('.')
                || it.group().starts_with(&format!("{group}."))
                || strsim::osa_distance(group, it.group()) <= 1
        }) {
            return Some(format!(
                "{} does not serve {kind}; write `apiVersion: {}`",
                quoted(api_version),
                meant.api_version
            ));
        }
        let cure = nearest(kind, ALL.iter().map(|it| it.kind))
            .map_or("correct `apiVersion` or `kind`".to_owned(), |meant| format!("did you mean `{meant}`?"));
        is_closed.then(|| format!("{} has no kind {}; {cure}", quoted(api_version), quoted(kind)))
    }
}
