//! How the fields of one Kubernetes struct must fit together.

use super::fields::{among, is_extended, positive_amount};
use super::{container, format, pod, quantity};
use crate::report::Report;
use crate::rule::Rule;
use crate::text::{one_of, quoted};
use crate::yaml::Node;

/// The common ones come first, since messages cut the list short.
pub const VOLUME_SOURCES: &[&str] = &[
    "emptyDir",
    "configMap",
    "secret",
    "persistentVolumeClaim",
    "projected",
    "downwardAPI",
    "csi",
    "ephemeral",
    "hostPath",
    "nfs",
    "image",
    "iscsi",
    "awsElasticBlockStore",
    "azureDisk",
    "azureFile",
    "cephfs",
    "cinder",
    "fc",
    "flexVolume",
    "flocker",
    "gcePersistentDisk",
    "gitRepo",
    "glusterfs",
    "photonPersistentDisk",
    "portworxVolume",
    "quobyte",
    "rbd",
    "scaleIO",
    "storageos",
    "vsphereVolume",
];

const METRIC_SOURCES: [(&str, &str); 5] = [
    ("Resource", "resource"),
    ("ContainerResource", "containerResource"),
    ("Pods", "pods"),
    ("Object", "object"),
    ("External", "external"),
];

pub fn check(owner: &str, node: &Node, report: &mut Report<'_>) {
    match owner {
        "PodSpec" => pod::check(node, report),
        "Container" => container::check(node, report),
        "ResourceRequirements" => resources(node, report),
        "Probe" => exactly_one(&["httpGet", "tcpSocket", "grpc", "exec"], node, report),
        "LifecycleHandler" => exactly_one(&["exec", "httpGet", "sleep", "tcpSocket"], node, report),
        "EnvVar" if node.text("value").is_some_and(|value| !value.is_empty()) => {
            at_most_one(&["value", "valueFrom"], node, report)
        }
        "EnvFromSource" => exactly_one(&["configMapRef", "secretRef"], node, report),
        "EnvVarSource" => {
            exactly_one(
                &["secretKeyRef", "configMapKeyRef", "fieldRef", "resourceFieldRef", "fileKeyRef"],
                node,
                report,
            );
            let paths = [
                "spec.nodeName",
                "spec.serviceAccountName",
                "status.hostIP",
                "status.hostIPs",
                "status.podIP",
                "status.podIPs",
            ];
            field_path(&paths, node, report);
        }
        "DownwardAPIVolumeFile" => {
            exactly_one(&["fieldRef", "resourceFieldRef"], node, report);
            field_path(&["metadata.labels", "metadata.annotations"], node, report);
            if let Some(selector) = node.get("resourceFieldRef") {
                needs("containerName", "a volume", selector, report);
            }
        }
        "ResourceFieldSelector" => divisor(node, report),
        "Volume" => exactly_one(VOLUME_SOURCES, node, report),
        "VolumeProjection" => {
            exactly_one(
                &["configMap", "secret", "downwardAPI", "serviceAccountToken", "clusterTrustBundle", "podCertificate"],
                node,
                report,
            );
        }
        "VolumeMount" => at_most_one(&["subPath", "subPathExpr"], node, report),
        "EphemeralVolumeSource" => needs("volumeClaimTemplate", "an ephemeral volume", node, report),
        "VolumeResourceRequirements" => storage_request(node, report),
        "SecurityContext" => escalation(node, report),
        "SeccompProfile" | "AppArmorProfile" => {
            only_with("localhostProfile", "type", "Localhost", node, report).needed(node, report)
        }
        "Toleration" => toleration(node, report),
        "LabelSelectorRequirement" | "NodeSelectorRequirement" => requirement(node, report),
        "TopologySpreadConstraint" => drop(only_with("minDomains", "whenUnsatisfiable", "DoNotSchedule", node, report)),
        "MetricSpec" if METRIC_SOURCES.iter().any(|(name, _)| node.text("type") == Some(name)) => {
            for (name, source) in METRIC_SOURCES {
                only_with(source, "type", name, node, report).needed(node, report);
            }
        }
        "MetricTarget" if !node.get("type").is_some_and(|kind| report.is_faulty(kind.place)) => {
            for (name, field) in
                [("Utilization", "averageUtilization"), ("Value", "value"), ("AverageValue", "averageValue")]
            {
                only_with(field, "type", name, node, report).needed(node, report);
            }
        }
        "ResourceMetricSource" | "ContainerResourceMetricSource" => {
            target_type(&["Utilization", "AverageValue"], node, report)
        }
        "PodsMetricSource" => target_type(&["AverageValue"], node, report),
        "ObjectMetricSource" | "ExternalMetricSource" => target_type(&["Value", "AverageValue"], node, report),
        "HPAScalingRules" if node.get("policies").is_some_and(|policies| policies.items().is_empty()) => {
            report.add(Rule::MissingField, node.place, "`policies` is empty; add a policy, or remove the list");
        }
        _ => {}
    }
}

fn at_most_one(fields: &[&str], node: &Node, report: &mut Report<'_>) {
    let mut present = node.entries().iter().filter(|(key, value)| fields.contains(&key.as_str()) && !value.is_null());
    if let (Some((first, _)), Some((second, value))) = (present.next(), present.next()) {
        let message = format!(
            "`{second}` and `{first}` exclude each other; keep one (in `podTemplate`, `{first}: null` removes a generated one)"
        );
        report.add_at_key(Rule::ConflictingFields, value.place, message);
    }
}

fn exactly_one(fields: &[&str], node: &Node, report: &mut Report<'_>) {
    at_most_one(fields, node, report);
    if fields.iter().all(|field| node.get(field).is_none()) && !report.is_faulty(node.place) {
        report.add(Rule::MissingField, node.place, format!("something is missing here; add {}", one_of(fields)));
    }
}

fn needs(field: &str, context: &str, node: &Node, report: &mut Report<'_>) {
    if node.get(field).is_none() {
        report.add(Rule::MissingField, node.place, format!("{context} needs `{field}`; add it"));
    }
}

/// A field that belongs to one value of another field.
struct Companion<'a> {
    field: &'a str,
    switch: &'a str,
    value: &'a str,
}

fn only_with<'a>(
    field: &'a str,
    switch: &'a str,
    value: &'a str,
    node: &Node,
    report: &mut Report<'_>,
) -> Companion<'a> {
    if let Some(present) = node.get(field).filter(|_| node.text(switch) != Some(value)) {
        report.add_at_key(
            Rule::ConflictingFields,
            present.place,
            format!("`{field}` needs `{switch}: {value}`; set that, or remove `{field}`"),
        );
    }
    Companion { field, switch, value }
}

impl Companion<'_> {
    /// The value can't do without the field either.
    fn needed(self, node: &Node, report: &mut Report<'_>) {
        if node.text(self.switch) == Some(self.value) {
            needs(self.field, &format!("`{}: {}`", self.switch, self.value), node, report);
        }
    }
}

fn resources(node: &Node, report: &mut Report<'_>) {
    let entries = |key| node.get(key).map_or(&[][..], Node::entries);
    let limits: std::collections::HashMap<_, _> = entries("limits").iter().map(|(name, limit)| (name, limit)).collect();
    let amount = |node: &Node| quantity::parse(node.as_str()?).ok();
    for (name, request) in entries("requests") {
        let limit = limits.get(name);
        let amounts = amount(request).zip(limit.and_then(|limit| amount(limit)));
        let is_exclusive = is_extended(name) || name.starts_with("hugepages-");
        if is_exclusive && (limit.is_none() || amounts.is_some_and(|(request, limit)| request != limit)) {
            let message = format!("{} can't be overcommitted; give it an equal limit, or only a limit", quoted(name));
            report.add(Rule::ConflictingFields, request.place, message);
        } else if amounts.is_some_and(|(request, limit)| request > limit) {
            let limit = quoted(limit.and_then(|limit| limit.as_str()).unwrap_or_default());
            report.add(
                Rule::ConflictingFields,
                request.place,
                format!("this request is above its limit of {limit}; lower it, or raise the limit"),
            );
        }
    }
    let all = || entries("limits").iter().chain(entries("requests"));
    if let Some((_, pages)) = all().find(|(name, _)| name.starts_with("hugepages-"))
        && !all().any(|(name, _)| name == "cpu" || name == "memory")
    {
        report.add(Rule::MissingField, pages.place, "huge pages need `cpu` or `memory` beside them; add one");
    }
}

fn field_path(further: &[&str], node: &Node, report: &mut Report<'_>) {
    let Some(path) = node.at(&["fieldRef", "fieldPath"]) else { return };
    let Some(text) = path.as_str() else { return };
    match text.strip_suffix("']").and_then(|text| text.split_once("['")) {
        Some(("metadata.labels", key)) => report.check(path.place, format::qualified_name(key)),
        Some(("metadata.annotations", key)) => report.check(path.place, format::annotation_key(key)),
        _ => {
            let common = [
                "metadata.name",
                "metadata.namespace",
                "metadata.uid",
                "metadata.labels['KEY']",
                "metadata.annotations['KEY']",
            ];
            among(&[&common, further].concat(), text, path, report);
        }
    }
}

fn divisor(node: &Node, report: &mut Report<'_>) {
    const BYTES: [&str; 13] = ["1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"];
    let (Some(divisor), Some(resource)) = (node.get("divisor"), node.text("resource")) else { return };
    let allowed: &[&str] = if resource.ends_with(".cpu") { &["1m", "1"] } else { &BYTES };
    if let Some(text) = divisor.as_str().filter(|text| *text != "0") {
        among(allowed, text, divisor, report);
    }
}

fn storage_request(node: &Node, report: &mut Report<'_>) {
    let Some(requests) = node.get("requests") else { return };
    needs("storage", "a claim", requests, report);
    for (_, amount) in requests.entries().iter().chain(node.get("limits").map_or(&[][..], Node::entries)) {
        report.check(amount.place, amount.as_str().map_or(Ok(()), positive_amount));
    }
}

fn escalation(node: &Node, report: &mut Report<'_>) {
    let adds_admin = node
        .at(&["capabilities", "add"])
        .filter(|add| add.items().iter().any(|name| name.as_str() == Some("CAP_SYS_ADMIN")));
    let privileged = node.get("privileged").filter(|_| node.flag("privileged") == Some(true));
    if let Some(grant) = privileged.or(adds_admin).filter(|_| node.flag("allowPrivilegeEscalation") == Some(false)) {
        report.add(
            Rule::ConflictingFields,
            grant.place,
            "this contradicts `allowPrivilegeEscalation: false`; remove one of them",
        );
    }
}

fn toleration(node: &Node, report: &mut Report<'_>) {
    let is_set = |field| node.text(field).is_some_and(|text| !text.is_empty());
    let exists = node.text("operator") == Some("Exists");
    if !exists && !is_set("key") {
        report.add(
            Rule::MissingField,
            node.place,
            "a toleration needs a `key`, or `operator: Exists` to tolerate every taint",
        );
    }
    if let Some(value) = node.get("value").filter(|_| exists && is_set("value")) {
        report.add(
            Rule::ConflictingFields,
            value.place,
            "`operator: Exists` takes no value; remove it, or write `operator: Equal`",
        );
    }
    only_with("tolerationSeconds", "effect", "NoExecute", node, report);
}

fn requirement(node: &Node, report: &mut Report<'_>) {
    let cure = match (node.text("operator"), node.list("values").len()) {
        (Some("In" | "NotIn"), 0) => "add at least one entry to `values`",
        (Some("Exists" | "DoesNotExist"), 1..) => "remove `values`",
        (Some("Gt" | "Lt"), 0 | 2..) => "give `values` exactly one number",
        _ => return,
    };
    report.add(
        Rule::ConflictingFields,
        node.get("values").unwrap_or(node).place,
        format!("`values` does not fit the operator; {cure}"),
    );
}

fn target_type(allowed: &[&str], source: &Node, report: &mut Report<'_>) {
    if let Some(kind) = source.at(&["target", "type"]).filter(|kind| !report.is_faulty(kind.place)) {
        among(allowed, kind.as_str().unwrap_or_default(), kind, report);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn knows_every_volume_source() {
        let schema = schemars::schema_for!(k8s_openapi::api::core::v1::Volume);
        let fields: Vec<_> =
            schema.get("properties").unwrap().as_object().unwrap().keys().filter(|key| *key != "name").collect();
        let mut ours = super::VOLUME_SOURCES.to_vec();
        ours.sort_unstable();
        assert_eq!(fields, ours);
    }
}
