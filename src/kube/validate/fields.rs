//! What a single field of a Kubernetes struct may hold.

use super::resources::{amount, exposed_resource, positive_amount, resource_amount, resource_name};
use super::volume;
use crate::finding::Report;
use crate::finding::Rule;
use crate::finding::wording::{nearest, quoted, suggestion};
use crate::kube::KubeVersion;
use crate::kube::format::{self, Outcome};
use crate::yaml::{Node, Value};

const MAX: i64 = i32::MAX as i64;
/// Of the server's 256 KiB, two are kept for the annotations of this function and its host.
const ANNOTATION_BYTES: usize = 254 * 1024;

#[derive(Clone, Copy)]
enum Check {
    Text(fn(&str) -> Outcome),
    /// Kubernetes takes the empty string for "not set".
    OptionalText(fn(&str) -> Outcome),
    Among(&'static [&'static str]),
    Between(i64, i64),
    /// A number, or the name of a container port.
    Port,
    EnvName,
    EnvPrefix,
    Labels,
    Annotations,
    Resources,
    Forbidden(&'static str),
}

/// On a list, the check is for each entry.
fn check_for(owner: &str, field: &str) -> Option<Check> {
    use Check::{Among, Between, OptionalText, Text};
    Some(match (owner, field) {
        ("ObjectMeta", "labels") | ("LabelSelector", "matchLabels") | ("PodSpec", "nodeSelector") => Check::Labels,
        ("ObjectMeta", "annotations") => Check::Annotations,
        ("ObjectMeta", "finalizers") => Text(format::qualified_name),

        ("PodSpec", "restartPolicy") => Among(&["Always"]),
        ("PodSpec", "dnsPolicy") => Among(&["ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"]),
        ("PodSpec", "preemptionPolicy") => Among(&["PreemptLowerPriority", "Never"]),
        ("PodSpec", "hostname" | "subdomain") => OptionalText(format::dns_label),
        ("PodSpec", "serviceAccountName" | "serviceAccount" | "nodeName" | "priorityClassName") => {
            OptionalText(format::dns_subdomain)
        }
        ("PodSpec", "runtimeClassName") => Text(format::dns_subdomain),
        ("PodSpec", "terminationGracePeriodSeconds") | ("SleepAction", "seconds") => Between(0, i64::MAX),
        ("PodSpec", "activeDeadlineSeconds" | "ephemeralContainers") => {
            Check::Forbidden("a Deployment's pods can't have this; remove it")
        }
        ("PodOS", "name") => Among(&["linux", "windows"]),
        ("HostAlias", "ip") | ("PodDNSConfig", "nameservers") => Text(format::ip_address),
        ("PodDNSConfig", "searches") => Text(format::search_domain),
        ("HostAlias", "hostnames") => Text(format::dns_subdomain),
        ("PodReadinessGate", "conditionType") | ("PodSchedulingGate", "name") => Text(format::qualified_name),

        ("Container" | "Volume" | "PodResourceClaim", "name") | ("ContainerResourceMetricSource", "container") => {
            Text(format::dns_label)
        }
        ("Container", "image") | ("ImageVolumeSource", "reference") => Text(format::image),
        ("Container", "imagePullPolicy") | ("ImageVolumeSource", "pullPolicy") => {
            Among(&["Always", "IfNotPresent", "Never"])
        }
        ("Container", "terminationMessagePolicy") => Among(&["File", "FallbackToLogsOnError"]),
        ("Container", "restartPolicy") => Among(&["Always"]),
        ("ContainerResizePolicy", "resourceName") => Among(&["cpu", "memory"]),
        ("ContainerResizePolicy", "restartPolicy") => Among(&["NotRequired", "RestartContainer"]),
        ("ContainerPort", "name") => OptionalText(format::port_name),
        ("ContainerPort", "containerPort") | ("GRPCAction", "port") => Between(1, 65535),
        ("ContainerPort", "hostPort") => Between(0, 65535),
        ("ContainerPort", "protocol") => Among(&["TCP", "UDP", "SCTP"]),
        ("ResourceRequirements", "limits" | "requests") => Check::Resources,

        ("EnvVar", "name") => Check::EnvName,
        ("EnvFromSource", "prefix") => Check::EnvPrefix,
        ("SecretKeySelector" | "ConfigMapKeySelector" | "KeyToPath", "key") => Text(format::data_key),
        (
            "SecretKeySelector"
            | "ConfigMapKeySelector"
            | "SecretEnvSource"
            | "ConfigMapEnvSource"
            | "ConfigMapVolumeSource"
            | "SecretProjection"
            | "ConfigMapProjection"
            | "LocalObjectReference",
            "name",
        )
        | ("SecretVolumeSource", "secretName")
        | ("PersistentVolumeClaimVolumeSource", "claimName") => Text(format::dns_subdomain),
        ("ObjectFieldSelector", "apiVersion") => Among(&["v1"]),
        ("ResourceFieldSelector", "resource") => Text(exposed_resource),

        ("HTTPGetAction" | "TCPSocketAction", "port") => Check::Port,
        ("HTTPGetAction", "scheme") => Among(&["HTTP", "HTTPS"]),
        ("HTTPHeader", "name") => Text(format::header_name),
        (
            "Probe",
            "initialDelaySeconds" | "timeoutSeconds" | "periodSeconds" | "successThreshold" | "failureThreshold",
        ) => Between(0, MAX),
        ("Probe", "terminationGracePeriodSeconds") => Between(1, i64::MAX),

        ("SecurityContext" | "PodSecurityContext", "runAsUser" | "runAsGroup" | "fsGroup" | "supplementalGroups") => {
            Between(0, MAX)
        }
        ("Sysctl", "name") => Text(format::sysctl_name),
        ("SecurityContext", "procMount") => Among(&["Default", "Unmasked"]),
        ("PodSecurityContext", "fsGroupChangePolicy") => Among(&["Always", "OnRootMismatch"]),
        ("PodSecurityContext", "supplementalGroupsPolicy") => Among(&["Merge", "Strict"]),
        ("PodSecurityContext", "seLinuxChangePolicy") => Among(&["Recursive", "MountOption"]),
        ("SeccompProfile" | "AppArmorProfile", "type") => Among(&["RuntimeDefault", "Localhost", "Unconfined"]),

        ("VolumeMount", "subPath" | "subPathExpr")
        | ("GitRepoVolumeSource", "directory")
        | ("SeccompProfile", "localhostProfile") => Text(format::relative_path),
        ("VolumeMount", "mountPropagation") => Among(&["None", "HostToContainer", "Bidirectional"]),
        ("VolumeMount", "recursiveReadOnly") => Among(&["Disabled", "IfPossible", "Enabled"]),
        ("KeyToPath" | "DownwardAPIVolumeFile" | "ServiceAccountTokenProjection", "path") => {
            Text(format::projected_path)
        }
        (_, "defaultMode") | ("KeyToPath" | "DownwardAPIVolumeFile", "mode") => Between(0, 0o777),
        ("ServiceAccountTokenProjection", "expirationSeconds") => Between(600, 1 << 32),
        ("EmptyDirVolumeSource", "medium") => OptionalText(volume::medium),
        ("EmptyDirVolumeSource", "sizeLimit") | ("ResourceFieldSelector", "divisor") => {
            Text(|text| amount(text).map(drop))
        }
        ("HostPathVolumeSource", "path") | ("VolumeDevice", "devicePath") => Text(format::no_backsteps),
        ("HostPathVolumeSource", "type") => Among(&[
            "Directory",
            "DirectoryOrCreate",
            "File",
            "FileOrCreate",
            "Socket",
            "CharDevice",
            "BlockDevice",
            "",
        ]),
        ("NFSVolumeSource", "path") => Text(format::url_path),
        ("CSIVolumeSource", "driver") => Text(volume::csi_driver),
        ("AWSElasticBlockStoreVolumeSource" | "GCEPersistentDiskVolumeSource", "partition") | (_, "lun") => {
            Between(0, 255)
        }
        ("AzureDiskVolumeSource", "cachingMode") => Among(&["None", "ReadOnly", "ReadWrite"]),
        ("AzureDiskVolumeSource", "kind") => Among(&["Shared", "Dedicated", "Managed"]),
        ("FlockerVolumeSource", "datasetName") => Text(path_segment),
        ("ISCSIVolumeSource", "iqn" | "initiatorName") => Text(volume::iscsi_name),
        ("StorageOSVolumeSource", "volumeName" | "volumeNamespace") => OptionalText(format::dns_label),
        ("PersistentVolumeClaimSpec", "accessModes") => {
            Among(&["ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod"])
        }
        ("PersistentVolumeClaimSpec", "volumeMode") => Among(&["Filesystem", "Block"]),
        ("PersistentVolumeClaimSpec", "storageClassName" | "volumeAttributesClassName") => {
            OptionalText(format::dns_subdomain)
        }

        ("Toleration", "key") => OptionalText(format::qualified_name),
        ("Toleration", "value") | ("LabelSelectorRequirement", "values") => Text(format::label_value),
        ("Toleration", "operator") => Among(&["Equal", "Exists", ""]),
        ("Toleration", "effect") => Among(&["NoSchedule", "PreferNoSchedule", "NoExecute", ""]),
        ("LabelSelectorRequirement" | "NodeSelectorRequirement", "key") | ("PodAffinityTerm", "topologyKey") => {
            Text(format::qualified_name)
        }
        ("LabelSelectorRequirement", "operator") => Among(&["In", "NotIn", "Exists", "DoesNotExist"]),
        ("NodeSelectorRequirement", "operator") => Among(&["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"]),
        ("PodAffinityTerm", "namespaces") => Text(format::dns_label),
        ("PreferredSchedulingTerm" | "WeightedPodAffinityTerm", "weight") => Between(1, 100),
        ("TopologySpreadConstraint", "maxSkew" | "minDomains") => Between(1, MAX),
        ("TopologySpreadConstraint", "whenUnsatisfiable") => Among(&["DoNotSchedule", "ScheduleAnyway"]),
        ("TopologySpreadConstraint", "nodeAffinityPolicy" | "nodeTaintsPolicy") => Among(&["Honor", "Ignore"]),

        ("PolicyRule", "nonResourceURLs") => {
            Check::Forbidden("only a ClusterRole can grant this; remove it, and write a ClusterRole of your own")
        }
        ("PolicyRule", "verbs" | "resources") => Text(lower_case),
        ("PolicyRule", "apiGroups") => Text(api_group),

        ("MetricSpec", "type") => Among(&["Resource", "ContainerResource", "Pods", "Object", "External"]),
        ("MetricTarget", "type") => Among(&["Utilization", "Value", "AverageValue"]),
        ("MetricTarget", "averageUtilization") | ("HPAScalingPolicy", "value") => Between(1, MAX),
        ("MetricTarget", "value" | "averageValue") => Text(positive_amount),
        ("MetricIdentifier" | "CrossVersionObjectReference", "name" | "kind") => Text(path_segment),
        ("CrossVersionObjectReference", "apiVersion") => Text(api_version),
        ("ContainerResourceMetricSource", "name") => Text(resource_name),
        ("HPAScalingRules", "tolerance") => Text(|text| amount(text).map(drop)),
        ("HPAScalingRules", "selectPolicy") => Among(&["Max", "Min", "Disabled"]),
        ("HPAScalingRules", "stabilizationWindowSeconds") => Between(0, 3600),
        ("HPAScalingPolicy", "type") => Among(&["Pods", "Percent"]),
        ("HPAScalingPolicy", "periodSeconds") => Between(1, 1800),
        _ => return None,
    })
}

pub fn check(owner: &str, field: &str, node: &Node, version: KubeVersion, report: &mut Report<'_>) {
    match check_for(owner, field) {
        Some(Check::Forbidden(_)) if matches!(&node.value, Value::List(items) if items.is_empty()) => {}
        Some(Check::Forbidden(message)) => drop(report.add(Rule::INVALID_VALUE, node.place, message)),
        Some(check) if matches!(node.value, Value::List(_)) => {
            node.items().iter().for_each(|item| apply(check, item, version, report))
        }
        Some(check) => apply(check, node, version, report),
        None => {}
    }
}

fn apply(check: Check, node: &Node, version: KubeVersion, report: &mut Report<'_>) {
    match (check, &node.value) {
        (Check::OptionalText(_) | Check::EnvPrefix, Value::Text(text)) if text.is_empty() => {}
        (Check::Text(format) | Check::OptionalText(format), Value::Text(text)) => {
            report.check(node.place, format(text))
        }
        (Check::Among(allowed), Value::Text(text)) => among(allowed, text, node, report),
        (Check::Between(lowest, highest), Value::Int(number)) => {
            report.check(node.place, format::between(lowest, highest, *number))
        }
        (Check::Port, Value::Int(number)) => report.check(node.place, format::between(1, 65535, *number)),
        (Check::Port, Value::Text(name)) => report.check(node.place, format::port_name(name)),
        (Check::EnvName | Check::EnvPrefix, Value::Text(name)) => {
            report.check(node.place, format::env_name(name, version.is_at_least(32)))
        }
        (Check::Labels, _) => labels(node, report),
        (Check::Annotations, _) => annotations(node, report),
        (Check::Resources, _) => each_entry(node, resource_name, resource_amount, report),
        _ => {}
    }
}

pub(super) fn among(allowed: &[&str], text: &str, node: &Node, report: &mut Report<'_>) {
    if allowed.contains(&text) {
        return;
    }
    let candidates = allowed.iter().copied().filter(|name| !name.is_empty());
    let added = report.add(
        Rule::INVALID_VALUE,
        node.place,
        format!("{} is not allowed here; {}", quoted(text), suggestion(text, candidates.clone())),
    );
    if let Some(meant) = nearest(text, candidates) {
        added.propose(text, meant);
    }
}

fn each_entry(
    map: &Node,
    check_key: fn(&str) -> Outcome,
    check_value: fn(&str, &str) -> Outcome,
    report: &mut Report<'_>,
) {
    // A null removes its key, and `$patch` is a directive; both stand only in an overlay.
    for (key, node) in map.entries() {
        let Value::Text(value) = &node.value else { continue };
        if let Err(message) = check_key(key) {
            report.add_at_key(Rule::INVALID_VALUE, node.place, message);
        }
        report.check(node.place, check_value(key, value));
    }
}

pub fn labels(map: &Node, report: &mut Report<'_>) {
    each_entry(map, format::qualified_name, |_, value| format::label_value(value), report);
}

pub fn annotations(map: &Node, report: &mut Report<'_>) {
    each_entry(map, format::annotation_key, |_, _| Ok(()), report);
    if map.size().1 > ANNOTATION_BYTES {
        report.add(
            Rule::INVALID_VALUE,
            map.place,
            "annotations may hold 254 KiB in all; move the bulk into a ConfigMap",
        );
    }
}

/// RBAC compares exactly, so `GET` or `Pods` is accepted and then grants nothing.
fn lower_case(text: &str) -> Outcome {
    let lower = text.to_lowercase();
    if lower == text {
        Ok(())
    } else {
        Err(format!("{} matches no request; write it in lower case, and a resource in the plural", quoted(text)))
    }
}

/// An `apiVersion` in the place of a group grants nothing either.
fn api_group(text: &str) -> Outcome {
    let group = match text.split_once('/') {
        Some((group, _)) => group,
        None if text == "v1" => "",
        None => return lower_case(text),
    };
    Err(format!("{} matches no request, since a group has no version; write {}", quoted(text), quoted(group)))
}

fn path_segment(text: &str) -> Outcome {
    let valid = !matches!(text, "." | "..") && !text.contains(['/', '%']);
    if valid { Ok(()) } else { Err(format!("{} is not a valid name; leave out `/` and `%`", quoted(text))) }
}

fn api_version(text: &str) -> Outcome {
    format::demand(text.matches('/').count() <= 1, text, "API version", "write `VERSION` or `GROUP/VERSION`")
}
