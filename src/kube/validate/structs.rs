//! How the fields of one Kubernetes struct must fit together: which check each struct gets.

use super::relations::{at_most_entries, at_most_one, exactly_one, exactly_with, needs, unique};
use super::{autoscaler, claim, container, label_keys, network_policy, resources, scheduling, selector, volume};
use crate::finding::Report;
use crate::yaml::Node;

pub(super) fn check(owner: &str, node: &Node, report: &mut Report<'_>) {
    match owner {
        "Container" => container::check(node, report),
        "ResourceRequirements" => resources::requirements(node, report),
        "Probe" => exactly_one(&["httpGet", "tcpSocket", "grpc", "exec"], node, report),
        "LifecycleHandler" => exactly_one(&["exec", "httpGet", "sleep", "tcpSocket"], node, report),
        "EnvVar" => at_most_one(&["value", "valueFrom"], node, report),
        "EnvFromSource" => exactly_one(&["configMapRef", "secretRef"], node, report),
        "EnvVarSource" => container::env_source(node, report),
        "ResourceFieldSelector" => resources::divisor(node, report),
        "PodResourceClaim" => exactly_one(&["resourceClaimName", "resourceClaimTemplateName"], node, report),
        "LocalObjectReference" => volume::secret_reference(node, report),
        "SecurityContext" => container::escalation(node, report),
        "PodSecurityContext" => unique(node.list("sysctls"), "name", report),
        "SeccompProfile" => container::seccomp(node, report),
        "AppArmorProfile" => exactly_with("localhostProfile", "type", "Localhost", node, report),

        "Toleration" => scheduling::toleration(node, report),
        "TopologySpreadConstraint" => scheduling::spread(node, report),
        "PodAffinityTerm" => label_keys::term(node, report),
        "NodeSelectorTerm" => scheduling::node_fields(node, report),
        "NodeSelector" => scheduling::required_nodes(node, report),
        "LabelSelectorRequirement" | "NodeSelectorRequirement" => selector::requirement(node, report),

        "Volume" => volume::source(node, report),
        "VolumeMount" => volume::mount(node, report),
        "VolumeProjection" => volume::projection(node, report),
        "ProjectedVolumeSource" => volume::projected_paths(node, report),
        "DownwardAPIVolumeFile" => volume::downward_file(node, report),
        "EphemeralVolumeSource" => needs("volumeClaimTemplate", "an ephemeral volume", node, report),
        "AzureDiskVolumeSource" => volume::azure_disk(node, report),
        "FlockerVolumeSource" => exactly_one(&["datasetName", "datasetUUID"], node, report),
        "FCVolumeSource" => volume::fibre_channel(node, report),
        "ISCSIVolumeSource" => volume::iscsi(node, report),
        "PersistentVolumeClaimTemplate" => claim::template(node, report),
        "PersistentVolumeClaimSpec" => claim::spec(node, report),
        "VolumeResourceRequirements" => claim::storage_request(node, report),

        "HorizontalPodAutoscalerSpec" => autoscaler::spec(node, report),
        "MetricSpec" => autoscaler::metric(node, report),
        "ResourceMetricSource" | "ContainerResourceMetricSource" => {
            autoscaler::target(&["averageUtilization", "averageValue"], node, report);
        }
        "PodsMetricSource" => autoscaler::target(&["averageValue"], node, report),
        "ExternalMetricSource" => autoscaler::target(&["value", "averageValue"], node, report),
        "ObjectMetricSource" => autoscaler::object_target(node, report),
        "HPAScalingRules" => autoscaler::scaling_rules(node, report),
        "PodDisruptionBudgetSpec" => at_most_one(&["minAvailable", "maxUnavailable"], node, report),

        "NetworkPolicySpec" => at_most_entries(2, "policyTypes", node, report),
        "NetworkPolicyPeer" => network_policy::peer(node, report),
        "NetworkPolicyPort" => network_policy::port(node, report),
        "IPBlock" => network_policy::block(node, report),
        _ => {}
    }
}
