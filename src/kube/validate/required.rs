//! The fields that each Kubernetes struct must have.

use crate::finding::Report;
use crate::finding::Rule;
use crate::yaml::{Node, Value};

pub fn check(owner: &str, node: &Node, report: &mut Report<'_>) {
    for field in required(owner) {
        let Some(value) = node.get(field) else {
            // A key that is nearly right has been reported already.
            if crate::finding::wording::nearest(
                field,
                node.entries().iter().filter(|(_, value)| report.is_faulty(value.place)).map(|(key, _)| key.as_str()),
            )
            .is_none()
            {
                report.add(Rule::MISSING_FIELD, node.place, format!("`{field}` is missing; add it"));
            }
            continue;
        };
        let is_empty = value.as_str() == Some("") || matches!(&value.value, Value::List(items) if items.is_empty());
        if is_empty && !matches!((owner, *field), ("HTTPHeader" | "Sysctl", "value")) && !report.is_faulty(value.place)
        {
            report.add(Rule::MISSING_FIELD, value.place, format!("`{field}` is empty; give it a value"));
        }
    }
}

/// What Kubernetes' OpenAPI document requires, and a few fields that only its validation does.
fn required(owner: &str) -> &'static [&'static str] {
    match owner {
        "Container"
        | "EphemeralContainer"
        | "Volume"
        | "EnvVar"
        | "LocalObjectReference"
        | "PodOS"
        | "PodSchedulingGate"
        | "ResourceClaim"
        | "PodResourceClaim"
        | "PodDNSConfigOption"
        | "MetricIdentifier"
        | "SecretEnvSource"
        | "ConfigMapEnvSource"
        | "SecretProjection"
        | "ConfigMapProjection"
        | "ConfigMapVolumeSource" => &["name"],
        "PersistentVolumeClaimTemplate" => &["spec"],
        "PodSpec" => &["containers"],
        "ContainerPort" => &["containerPort"],
        "ContainerResizePolicy" => &["resourceName", "restartPolicy"],
        "ContainerRestartRule" => &["action"],
        "ContainerRestartRuleOnExitCodes" => &["operator"],
        "VolumeMount" => &["mountPath", "name"],
        "VolumeDevice" => &["devicePath", "name"],
        "ExecAction" => &["command"],
        "TCPSocketAction" | "HTTPGetAction" | "GRPCAction" => &["port"],
        "SleepAction" => &["seconds"],
        "HTTPHeader" | "Sysctl" => &["name", "value"],
        "SecretKeySelector" | "ConfigMapKeySelector" => &["key", "name"],
        "FileKeySelector" => &["key", "path", "volumeName"],
        "ResourceFieldSelector" => &["resource"],
        "ObjectFieldSelector" => &["fieldPath"],
        "SeccompProfile" | "AppArmorProfile" | "MetricSpec" | "MetricTarget" => &["type"],
        "HostAlias" => &["ip"],
        "PodReadinessGate" => &["conditionType"],
        "OwnerReference" => &["apiVersion", "kind", "name", "uid"],

        "LabelSelectorRequirement" | "NodeSelectorRequirement" => &["key", "operator"],
        "NodeSelector" => &["nodeSelectorTerms"],
        "PodAffinityTerm" => &["topologyKey"],
        "PreferredSchedulingTerm" => &["preference", "weight"],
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
        "ISCSIVolumeSource" => &["iqn", "lun", "targetPortal"],
        "PhotonPersistentDiskVolumeSource" => &["pdID"],
        "QuobyteVolumeSource" => &["registry", "volume"],
        "RBDVolumeSource" => &["image", "monitors"],
        "ScaleIOVolumeSource" => &["gateway", "secretRef", "system", "volumeName"],
        "StorageOSVolumeSource" => &["volumeName"],
        "VsphereVirtualDiskVolumeSource" => &["volumePath"],

        "PolicyRule" => &["apiGroups", "resources", "verbs"],
        "HPAScalingPolicy" => &["periodSeconds", "type", "value"],
        "ResourceMetricSource" => &["name", "target"],
        "ContainerResourceMetricSource" => &["container", "name", "target"],
        "PodsMetricSource" | "ExternalMetricSource" => &["metric", "target"],
        "ObjectMetricSource" => &["describedObject", "metric", "target"],
        _ => &[],
    }
}

#[cfg(test)]
mod tests {
    use k8s_openapi::api::{autoscaling::v2, core::v1, rbac};

    use super::required;

    #[test]
    fn covers_what_the_openapi_document_requires() {
        let schema = schemars::schema_for!((
            v1::PodTemplateSpec,
            v2::MetricSpec,
            v2::HorizontalPodAutoscalerBehavior,
            rbac::v1::PolicyRule
        ));
        let definitions = schema.get("$defs").unwrap().as_object().unwrap();
        assert!(definitions.len() > 100);
        for (name, definition) in definitions {
            let ours = required(name.rsplit('.').next().unwrap());
            for field in definition["required"].as_array().into_iter().flatten() {
                assert!(ours.contains(&field.as_str().unwrap()), "{name} needs {field}");
            }
            assert!(ours.iter().all(|field| definition["properties"].get(field).is_some()), "{name}");
        }
    }
}
