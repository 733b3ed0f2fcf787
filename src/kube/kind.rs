//! The kinds that a Workload can stand for, and what Kubernetes says of each.

use super::version::KubeVersion;

/// In an order in which objects can be applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Kind {
    ServiceAccount,
    Role,
    RoleBinding,
    ClusterRole,
    ClusterRoleBinding,
    ConfigMap,
    PersistentVolumeClaim,
    Deployment,
    StatefulSet,
    DaemonSet,
    Job,
    CronJob,
    Service,
    Ingress,
    HttpRoute,
    ServiceMonitor,
    HorizontalPodAutoscaler,
    PodDisruptionBudget,
    NetworkPolicy,
}

#[derive(Clone, Copy)]
struct Row {
    kind: Kind,
    name: &'static str,
    api_version: &'static str,
    /// The API of clusters before 1.N.
    before: Option<(u32, &'static str)>,
}

const fn row(kind: Kind, name: &'static str, api_version: &'static str, before: Option<(u32, &'static str)>) -> Row {
    Row { kind, name, api_version, before }
}

const RBAC: &str = "rbac.authorization.k8s.io/v1";

/// In the order of [`Kind`].
const TABLE: [Row; 19] = [
    row(Kind::ServiceAccount, "ServiceAccount", "v1", None),
    row(Kind::Role, "Role", RBAC, None),
    row(Kind::RoleBinding, "RoleBinding", RBAC, None),
    row(Kind::ClusterRole, "ClusterRole", RBAC, None),
    row(Kind::ClusterRoleBinding, "ClusterRoleBinding", RBAC, None),
    row(Kind::ConfigMap, "ConfigMap", "v1", None),
    row(Kind::PersistentVolumeClaim, "PersistentVolumeClaim", "v1", None),
    row(Kind::Deployment, "Deployment", "apps/v1", None),
    row(Kind::StatefulSet, "StatefulSet", "apps/v1", None),
    row(Kind::DaemonSet, "DaemonSet", "apps/v1", None),
    row(Kind::Job, "Job", "batch/v1", None),
    row(Kind::CronJob, "CronJob", "batch/v1", Some((21, "batch/v1beta1"))),
    row(Kind::Service, "Service", "v1", None),
    row(Kind::Ingress, "Ingress", "networking.k8s.io/v1", Some((19, "networking.k8s.io/v1beta1"))),
    row(Kind::HttpRoute, "HTTPRoute", "gateway.networking.k8s.io/v1", None),
    row(Kind::ServiceMonitor, "ServiceMonitor", "monitoring.coreos.com/v1", None),
    row(Kind::HorizontalPodAutoscaler, "HorizontalPodAutoscaler", "autoscaling/v2", Some((23, "autoscaling/v2beta2"))),
    row(Kind::PodDisruptionBudget, "PodDisruptionBudget", "policy/v1", Some((21, "policy/v1beta1"))),
    row(Kind::NetworkPolicy, "NetworkPolicy", "networking.k8s.io/v1", None),
];

impl Kind {
    /// The kind of an object, in any version of its group. Another group's kind of the same name is none of these.
    pub(crate) fn of(api_version: &str, name: &str) -> Option<Self> {
        Self::named(name).filter(|kind| kind.group() == group_of(api_version, name))
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        TABLE.iter().find(|row| row.name == name).map(|row| row.kind)
    }

    #[expect(clippy::indexing_slicing, reason = "the table has a row for each kind")]
    fn row(self) -> Row {
        TABLE[self as usize]
    }

    pub(crate) fn name(self) -> &'static str {
        self.row().name
    }

    pub(crate) fn group(self) -> &'static str {
        group_of(self.row().api_version, self.name())
    }

    /// The API that a cluster of this version serves it under.
    pub(crate) fn api_version(self, cluster: KubeVersion) -> &'static str {
        match self.row() {
            Row { before: Some((minor, older)), .. } if !cluster.is_at_least(minor) => older,
            row => row.api_version,
        }
    }

    pub(crate) fn is_namespaced(self) -> bool {
        !matches!(self, Self::ClusterRole | Self::ClusterRoleBinding)
    }

    /// Whether a CRD defines it. Such a kind has no merge keys.
    pub(crate) fn is_custom(self) -> bool {
        matches!(self, Self::HttpRoute | Self::ServiceMonitor)
    }

    /// Whether deleting an object of this kind loses no data.
    pub(crate) fn may_be_pruned(self) -> bool {
        self != Self::PersistentVolumeClaim
    }

    /// The keys that lead to the pod template, if this is a controller.
    pub(crate) fn pod_template_path(self) -> Option<&'static [&'static str]> {
        match self {
            Self::Deployment | Self::StatefulSet | Self::DaemonSet | Self::Job => Some(&["spec", "template"]),
            Self::CronJob => Some(&["spec", "jobTemplate", "spec", "template"]),
            _ => None,
        }
    }

    /// Whether its pods run to their end.
    pub(crate) fn is_batch(self) -> bool {
        matches!(self, Self::Job | Self::CronJob)
    }
}

/// The API group that holds such an object. What `extensions` once served is the same object in its later group.
pub(crate) fn group_of<'a>(api_version: &'a str, kind: &str) -> &'a str {
    let group = api_version.bytes().position(|byte| byte == b'/').and_then(|slash| api_version.get(..slash));
    match (group.unwrap_or_default(), kind) {
        ("extensions", "Ingress" | "NetworkPolicy") => "networking.k8s.io",
        ("extensions", "Deployment" | "DaemonSet") => "apps",
        (group, _) => group,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_finds_its_own_row() {
        for row in TABLE {
            assert_eq!((row.kind.name(), Kind::of(row.api_version, row.name)), (row.name, Some(row.kind)));
        }
        assert_eq!(Kind::of("serving.knative.dev/v1", "Service"), None);
        assert_eq!(Kind::of("extensions/v1beta1", "Ingress"), Some(Kind::Ingress));
    }
}
