//! The fields and values that older clusters lack.

use crate::finding::Report;
use crate::finding::wording::quoted;
use crate::kube::KubeVersion;
use crate::yaml::Node;

pub fn check(owner: &str, field: &str, node: &Node, version: KubeVersion, report: &mut Report<'_>) {
    if let Some(minor) = field_since(owner, field) {
        version.require(minor, &format!("`{field}`"), node.place, report);
    }
    for value in node.items().iter().chain([node]) {
        if let Some((text, minor)) = value.as_str().and_then(|text| Some((text, value_since(owner, field, text)?))) {
            version.require(minor, &quoted(text), value.place, report);
        }
    }
}

/// The minor version from which a field is on by default. An older server drops or refuses it.
fn field_since(owner: &str, field: &str) -> Option<u32> {
    Some(match (owner, field) {
        (_, "seccompProfile") | ("PodSpec", "preemptionPolicy") => 19,
        ("PodSpec", "setHostnameAsFQDN") | (_, "fsGroupChangePolicy") => 20,
        ("Volume", "ephemeral") => 21,
        ("PodAffinityTerm", "namespaceSelector") => 22,
        ("Probe", "grpc") | ("PodSpec", "os") => 24,
        ("Probe", "terminationGracePeriodSeconds") => 25,
        ("TopologySpreadConstraint", "nodeAffinityPolicy" | "nodeTaintsPolicy") => 26,
        ("TopologySpreadConstraint", "minDomains" | "matchLabelKeys") => 27,
        ("PodSpec", "schedulingGates") | ("MetricSpec", "containerResource") => 27,
        ("Container", "restartPolicy") => 29,
        ("LifecycleHandler", "sleep") | (_, "appArmorProfile") => 30,
        ("PodAffinityTerm", "matchLabelKeys" | "mismatchLabelKeys") | ("VolumeMount", "recursiveReadOnly") => 31,
        ("PodSecurityContext", "supplementalGroupsPolicy" | "seLinuxChangePolicy") => 33,
        ("Container", "resizePolicy") | ("PodSpec", "hostUsers") => 33,
        ("PodSpec", "resources" | "resourceClaims") | ("ResourceRequirements", "claims") => 34,
        ("Volume", "image") | ("EnvVarSource", "fileKeyRef") | ("HPAScalingRules", "tolerance") => 35,
        _ => return None,
    })
}

/// The same for a value that came after its field.
fn value_since(owner: &str, field: &str, value: &str) -> Option<u32> {
    Some(match (owner, field, value) {
        ("ContainerPort", "protocol", "SCTP") => 19,
        ("ResourceFieldSelector", "resource", _) if value.contains(".hugepages-") => 22,
        ("PersistentVolumeClaimSpec", "accessModes", "ReadWriteOncePod") => 27,
        ("ObjectFieldSelector", "fieldPath", "status.hostIPs") => 29,
        _ => return None,
    })
}
