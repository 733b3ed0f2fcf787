//! Reads a whole object as its kind's type, and hands it to that kind's checks.

use k8s_openapi::api::apps::v1::{DaemonSetSpec, DeploymentSpec, StatefulSetSpec};
use k8s_openapi::api::autoscaling::v2::HorizontalPodAutoscalerSpec;
use k8s_openapi::api::batch::v1::{CronJobSpec, JobSpec};
use k8s_openapi::api::core::v1::{ConfigMap, PersistentVolumeClaimSpec, PodSpec, ServiceAccount, ServiceSpec};
use k8s_openapi::api::networking::v1::{IngressSpec, NetworkPolicySpec};
use k8s_openapi::api::policy::v1::PodDisruptionBudgetSpec;
use k8s_openapi::api::rbac::v1::{ClusterRole, ClusterRoleBinding, Role, RoleBinding};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::dialect::Finished;
use super::{apps, batch, config_map, custom, ingress, metadata, pod, rbac, service};
use crate::finding::Report;
use crate::kube::kind::Kind;
use crate::kube::version::KubeVersion;
use crate::read::{Dialect, read};
use crate::yaml::Node;

/// An object around its spec. k8s-openapi's own types would refuse an older `apiVersion` of the same shape.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
#[expect(dead_code, reason = "it is read for the checks that reading makes")]
struct WithSpec<S> {
    api_version: Option<IgnoredAny>,
    kind: Option<IgnoredAny>,
    metadata: Option<ObjectMeta>,
    spec: Option<S>,
}

/// Checks the finished pod spec of a controller, and gives each scalar its field's type.
pub(crate) fn pod_spec(spec: &mut Node, controller: Kind, version: KubeVersion, report: &mut Report<'_>) {
    read_as::<PodSpec>(spec, &Finished(version), report);
    pod::check(spec, controller, &[], version, report);
}

/// Checks a whole object, and gives each scalar its field's type. A Job's name is yet to get its hash.
pub(crate) fn object(root: &mut Node, kind: Kind, version: KubeVersion, report: &mut Report<'_>) {
    read_and_check(root, kind, version, &Finished(version), report);
}

pub(super) fn read_and_check(
    root: &mut Node,
    kind: Kind,
    version: KubeVersion,
    dialect: &dyn Dialect,
    report: &mut Report<'_>,
) {
    let is_beta = root.text("apiVersion").is_some_and(|api| api.ends_with("/v1beta1"));
    reader(kind, is_beta)(root, dialect, report);
    if kind.is_custom() {
        custom::check(root, kind, version, report);
    }
    metadata::check(root, kind, report);
    match kind {
        Kind::Role | Kind::ClusterRole => rbac::role(root, kind, report),
        Kind::RoleBinding | Kind::ClusterRoleBinding => rbac::binding(root, kind, report),
        Kind::ConfigMap => config_map::check(root, report),
        Kind::Deployment | Kind::StatefulSet | Kind::DaemonSet => apps::check(root, kind, version, report),
        Kind::Job | Kind::CronJob => batch::check(root, kind, version, report),
        Kind::Service => service::check(root, version, report),
        Kind::Ingress => ingress::check(root, version, report),
        // Their structs' rules are all that these have.
        Kind::ServiceAccount
        | Kind::PersistentVolumeClaim
        | Kind::HorizontalPodAutoscaler
        | Kind::PodDisruptionBudget
        | Kind::NetworkPolicy
        | Kind::HttpRoute
        | Kind::ServiceMonitor => {}
    }
}

pub(super) type Reader = fn(&mut Node, &dyn Dialect, &mut Report<'_>);

fn reader(kind: Kind, is_beta: bool) -> Reader {
    match kind {
        Kind::ServiceAccount => read_as::<ServiceAccount>,
        Kind::Role => read_as::<Role>,
        Kind::RoleBinding => read_as::<RoleBinding>,
        Kind::ClusterRole => read_as::<ClusterRole>,
        Kind::ClusterRoleBinding => read_as::<ClusterRoleBinding>,
        Kind::ConfigMap => read_as::<ConfigMap>,
        Kind::PersistentVolumeClaim => read_as::<WithSpec<PersistentVolumeClaimSpec>>,
        Kind::Deployment => read_as::<WithSpec<DeploymentSpec>>,
        Kind::StatefulSet => read_as::<WithSpec<StatefulSetSpec>>,
        Kind::DaemonSet => read_as::<WithSpec<DaemonSetSpec>>,
        Kind::Job => read_as::<WithSpec<JobSpec>>,
        Kind::CronJob => read_as::<WithSpec<CronJobSpec>>,
        Kind::Service => read_as::<WithSpec<ServiceSpec>>,
        Kind::Ingress if is_beta => read_as::<WithSpec<ingress::BetaIngressSpec>>,
        Kind::Ingress => read_as::<WithSpec<IngressSpec>>,
        Kind::HttpRoute | Kind::ServiceMonitor => read_as::<WithSpec<IgnoredAny>>,
        Kind::HorizontalPodAutoscaler => read_as::<WithSpec<HorizontalPodAutoscalerSpec>>,
        Kind::PodDisruptionBudget => read_as::<WithSpec<PodDisruptionBudgetSpec>>,
        Kind::NetworkPolicy => read_as::<WithSpec<NetworkPolicySpec>>,
    }
}

pub(super) fn read_as<T: DeserializeOwned + Default>(node: &mut Node, dialect: &dyn Dialect, report: &mut Report<'_>) {
    read::<T>(node, dialect, report);
}
