//! The fields that each Kubernetes struct must have.

use crate::finding::wording::nearest;
use crate::finding::{Report, Rule};
use crate::yaml::{Node, Value};

pub(super) fn check(owner: &str, node: &Node, report: &mut Report<'_>) {
    fields(of(owner), node, report);
}

/// Reports each of the fields that is absent or empty.
pub(super) fn fields(required: &[&str], node: &Node, report: &mut Report<'_>) {
    for field in required {
        let Some(value) = node.get(field) else {
            // A key that is nearly right has been reported already.
            let faulty = node.entries().iter().filter(|(_, value)| report.is_faulty(value.place));
            if nearest(field, faulty.map(|(key, _)| key.as_str())).is_none() {
                report.add(Rule::MISSING_FIELD, node.place, format!("`{field}` is missing; add it"));
            }
            continue;
        };
        let is_empty = value.as_str() == Some("") || matches!(&value.value, Value::List(items) if items.is_empty());
        if is_empty && !report.is_faulty(value.place) {
            report.add(Rule::MISSING_FIELD, value.place, format!("`{field}` is empty; give it a value"));
        }
    }
}

/// What Kubernetes' OpenAPI document requires, and a few fields that only its validation does.
pub(super) fn of(owner: &str) -> &'static [&'static str] {
    match owner {
        "Container"
        | "EphemeralContainer"
        | "Volume"
        | "EnvVar"
        | "HTTPHeader"
        | "Sysctl"
        | "PodOS"
        | "PodSchedulingGate"
        | "ResourceClaim"
        | "PodResourceClaim"
        | "WorkloadPodGroupResourceClaim"
        | "PodDNSConfigOption"
        | "MetricIdentifier"
        | "SecretEnvSource"
        | "ConfigMapEnvSource"
        | "SecretProjection"
        | "ConfigMapProjection"
        | "ConfigMapVolumeSource" => &["name"],
        "WithSpec" | "PersistentVolumeClaimTemplate" | "PodTemplateSpec" | "JobTemplateSpec" => &["spec"],
        "PodSpec" => &["containers"],
        "TopologyConstraint" => &["key"],
        "ContainerPort" => &["containerPort"],
        "ContainerResizePolicy" => &["resourceName", "restartPolicy"],
        "ContainerRestartRule" => &["action"],
        "ContainerRestartRuleOnExitCodes" => &["operator"],
        "VolumeMount" => &["mountPath", "name"],
        "VolumeDevice" => &["devicePath", "name"],
        "ExecAction" => &["command"],
        "TCPSocketAction" | "HTTPGetAction" | "GRPCAction" => &["port"],
        "SecretKeySelector" | "ConfigMapKeySelector" => &["key", "name"],
        "FileKeySelector" => &["key", "path", "volumeName"],
        "ResourceFieldSelector" => &["resource"],
        "ObjectFieldSelector" => &["fieldPath"],
        "SeccompProfile" | "AppArmorProfile" | "MetricSpec" | "MetricTarget" => &["type"],
        "HostAlias" => &["ip"],
        "EvictionResponder" => &["name", "priority"],
        "PodReadinessGate" => &["conditionType"],
        "OwnerReference" => &["apiVersion", "kind", "name", "uid"],

        "LabelSelectorRequirement" | "NodeSelectorRequirement" => &["key", "operator"],
        "NodeSelector" => &["nodeSelectorTerms"],
        "PodAffinityTerm" => &["topologyKey"],
        "PreferredSchedulingTerm" => &["weight"],
        "WeightedPodAffinityTerm" => &["podAffinityTerm", "weight"],
        "TopologySpreadConstraint" => &["maxSkew", "topologyKey", "whenUnsatisfiable"],

        "KeyToPath" => &["key", "path"],
        "HostPathVolumeSource"
        | "DownwardAPIVolumeFile"
        | "ServiceAccountTokenProjection"
        | "ClusterTrustBundleProjection" => &["path"],
        "SecretVolumeSource" => &["secretName"],
        "PersistentVolumeClaimVolumeSource" => &["claimName"],
        "PersistentVolumeClaimSpec" => &["accessModes", "resources"],
        "VolumeResourceRequirements" => &["requests"],
        "TypedObjectReference" | "TypedLocalObjectReference" | "CrossVersionObjectReference" => &["kind", "name"],
        "PodCertificateProjection" => &["keyType", "signerName"],
        "CSIVolumeSource" | "FlexVolumeSource" => &["driver"],
        "ImageVolumeSource" => &["reference"],
        "NFSVolumeSource" => &["path", "server"],
        "AWSElasticBlockStoreVolumeSource" | "CinderVolumeSource" | "PortworxVolumeSource" => &["volumeID"],
        "AzureDiskVolumeSource" => &["diskName", "diskURI"],
        "AzureFileVolumeSource" => &["secretName", "shareName"],
        "CephFSVolumeSource" => &["monitors"],
        "GCEPersistentDiskVolumeSource" => &["pdName"],
        "GitRepoVolumeSource" => &["repository"],
        "GlusterfsVolumeSource" => &["endpoints", "path"],
        "ISCSIVolumeSource" => &["iqn", "targetPortal"],
        "PhotonPersistentDiskVolumeSource" => &["pdID"],
        "QuobyteVolumeSource" => &["registry", "volume"],
        "RBDVolumeSource" => &["image", "monitors"],
        "ScaleIOVolumeSource" => &["gateway", "secretRef", "system", "volumeName"],
        "StorageOSVolumeSource" => &["volumeName"],
        "VsphereVirtualDiskVolumeSource" => &["volumePath"],

        "DeploymentSpec" | "StatefulSetSpec" | "DaemonSetSpec" => &["selector", "template"],
        "JobSpec" => &["template"],
        "CronJobSpec" => &["jobTemplate", "schedule"],
        "SuccessPolicy" => &["rules"],
        "PodFailurePolicyRule" => &["action"],
        "PodFailurePolicyOnExitCodesRequirement" => &["operator", "values"],
        "PodFailurePolicyOnPodConditionsPattern" => &["type"],

        "ServicePort" => &["port"],
        "HTTPIngressRuleValue" | "BetaIngressPaths" => &["paths"],
        "HTTPIngressPath" => &["backend", "pathType"],
        "BetaIngressPath" => &["backend"],
        "IngressServiceBackend" => &["name", "port"],
        "IPBlock" => &["cidr"],

        "PolicyRule" => &["verbs"],
        "AggregationRule" => &["clusterRoleSelectors"],
        "RoleBinding" | "ClusterRoleBinding" => &["roleRef"],
        "RoleRef" | "Subject" => &["kind", "name"],

        "HorizontalPodAutoscalerSpec" => &["maxReplicas", "scaleTargetRef"],
        "HPAScalingPolicy" => &["periodSeconds", "type", "value"],
        "ResourceMetricSource" => &["name", "target"],
        "ContainerResourceMetricSource" => &["container", "name", "target"],
        "PodsMetricSource" | "ExternalMetricSource" => &["metric", "target"],
        "ObjectMetricSource" => &["describedObject", "metric", "target"],
        _ => &[],
    }
}
