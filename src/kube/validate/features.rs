//! The fields and values that older clusters lack.

use super::table::{Table, table};
use crate::finding::wording::quoted;
use crate::finding::{Report, Rule};
use crate::kube::version::KubeVersion;
use crate::yaml::Node;

/// The minor version from which a field is on by default. An older server drops or refuses it.
pub(super) const FIELDS_SINCE: Table<u32> = table! {
    ("SecurityContext" | "PodSecurityContext", "seccompProfile") | ("PodSpec", "preemptionPolicy") => 19,
    ("PodSpec", "setHostnameAsFQDN") | ("PodSecurityContext", "fsGroupChangePolicy") => 20,
    ("Volume", "ephemeral") => 21,
    ("PodAffinityTerm", "namespaceSelector") => 22,
    ("WindowsSecurityContextOptions", "hostProcess") => 23,
    ("Probe", "grpc") | ("PodSpec", "os") => 24,
    ("Probe", "terminationGracePeriodSeconds") => 25,
    ("TopologySpreadConstraint", "nodeAffinityPolicy" | "nodeTaintsPolicy") => 26,
    ("TopologySpreadConstraint", "minDomains" | "matchLabelKeys") | ("PodSpec", "schedulingGates") => 27,
    ("Container", "restartPolicy") => 29,
    ("LifecycleHandler", "sleep") | ("SecurityContext" | "PodSecurityContext", "appArmorProfile") => 30,
    ("PodAffinityTerm", "matchLabelKeys" | "mismatchLabelKeys") | ("VolumeMount", "recursiveReadOnly") => 31,
    ("PodSecurityContext", "supplementalGroupsPolicy" | "seLinuxChangePolicy") => 33,
    ("Container", "resizePolicy") | ("PodSpec", "hostUsers") => 33,
    ("PodSpec", "resources" | "resourceClaims") | ("ResourceRequirements", "claims") => 34,
    ("Volume", "image") | ("EnvVarSource", "fileKeyRef") => 35,
    ("Container", "restartPolicyRules") | ("PodSpec", "hostnameOverride") => 35,

    ("PersistentVolumeClaimSpec", "dataSourceRef") => 24,
    ("PersistentVolumeClaimSpec", "volumeAttributesClassName") => 34,
    ("ConfigMap", "immutable") => 19,

    ("RollingUpdateDaemonSet", "maxSurge") => 22,
    ("StatefulSetSpec", "minReadySeconds") => 23,
    ("StatefulSetSpec", "persistentVolumeClaimRetentionPolicy" | "ordinals") => 27,
    ("RollingUpdateStatefulSetStrategy", "maxUnavailable") => 35,

    ("JobSpec", "ttlSecondsAfterFinished") => 21,
    ("JobSpec", "completionMode" | "suspend") => 22,
    ("CronJobSpec", "timeZone") => 25,
    ("JobSpec", "podFailurePolicy") => 26,
    ("JobSpec", "backoffLimitPerIndex" | "maxFailedIndexes" | "podReplacementPolicy") => 29,
    ("JobSpec", "successPolicy") => 31,
    ("JobSpec", "managedBy") => 32,

    ("ServicePort", "appProtocol") => 19,
    ("ServiceSpec", "clusterIPs") => 20,
    ("ServiceSpec", "ipFamilies" | "ipFamilyPolicy") => 21,
    ("ServiceSpec", "internalTrafficPolicy" | "loadBalancerClass" | "allocateLoadBalancerNodePorts") => 22,
    ("ServiceSpec", "trafficDistribution") => 31,
    ("NetworkPolicyPort", "endPort") => 22,

    ("MetricSpec", "containerResource") | ("PodDisruptionBudgetSpec", "unhealthyPodEvictionPolicy") => 27,
    ("HPAScalingRules", "tolerance") => 35,
};

/// The minor version that added a field, for those after 1.34. An older server refuses it. Each is behind a feature gate.
pub(super) const FIELDS_ADDED: Table<u32> = table! {
    ("PodCertificateProjection", "userAnnotations") => 35,
    ("PodSpec", "schedulingGroup") => 36,
    ("ClusterTrustBundleProjection" | "DownwardAPIVolumeFile" | "KeyToPath", "user")
    | ("PodCertificateProjection" | "ServiceAccountTokenProjection", "user")
    | ("ConfigMapVolumeSource" | "DownwardAPIVolumeSource" | "ProjectedVolumeSource" | "SecretVolumeSource", "defaultUser")
    | ("EmptyDirVolumeSource" | "GRPCAction", "mode")
    | ("HTTPGetAction", "protocol")
    | ("JobSpec", "scheduling")
    | ("PodSpec", "evictionResponders")
    | ("VolumeMount", "bindMountOptions") => 37,
};

type IsNewValue = fn(&str) -> bool;

/// The same for values that came after their field.
pub(super) const VALUES_SINCE: Table<(u32, IsNewValue)> = table! {
    ("ContainerPort" | "ServicePort" | "NetworkPolicyPort", "protocol") => (19, |value| value == "SCTP"),
    ("ResourceFieldSelector", "resource") => (22, |value| value.contains(".hugepages-")),
    ("PersistentVolumeClaimSpec", "accessModes") => (27, |value| value == "ReadWriteOncePod"),
    ("ObjectFieldSelector", "fieldPath") => (29, |value| value == "status.hostIPs"),
    ("SecurityContext", "procMount") => (33, |value| value == "Unmasked"),
    ("ServiceSpec", "trafficDistribution") => (34, |value| value.starts_with("PreferSame")),
};

/// The feature gates of fields that 1.34 has off by default, and that no later version is known to have on.
pub(super) const GATES: Table<&str> = table! {
    ("Lifecycle", "stopSignal") => "ContainerStopSignals",
    ("VolumeProjection", "clusterTrustBundle") => "ClusterTrustBundleProjection",
    ("VolumeProjection", "podCertificate") => "PodCertificateRequest",
    ("TypedObjectReference", "namespace") => "CrossNamespaceVolumeDataSource",
};

pub(super) fn check(owner: &str, field: &str, node: &Node, version: KubeVersion, report: &mut Report<'_>) {
    if let Some(minor) = (FIELDS_ADDED.find)(owner, field).filter(|minor| !version.is_at_least(*minor)) {
        let message = format!(
            "`{field}` came with Kubernetes 1.{minor}, and `kubeVersion` is {version}; remove it, or raise `kubeVersion`"
        );
        report.add_at_key(Rule::UNKNOWN_FIELD, node.place, message);
    }
    if let Some(minor) = (FIELDS_SINCE.find)(owner, field).filter(|minor| !version.is_at_least(*minor)) {
        return version.require(minor, &format!("`{field}`"), node.place, report);
    }
    if let Some(gate) = (GATES.find)(owner, field) {
        let message = format!("the server drops this unless its feature gate `{gate}` is on; check that it is");
        report.add_at_key(Rule::IGNORED_FIELD, node.place, message);
    }
    let Some((minor, is_new)) = (VALUES_SINCE.find)(owner, field) else { return };
    for value in node.items().iter().chain([node]) {
        if let Some(text) = value.as_str().filter(|text| is_new(text)) {
            version.require(minor, &quoted(text), value.place, report);
        }
    }
}
