//! How the fields of one Kubernetes struct must fit together.

use super::fields::among;
use super::{container, pod, resources, volume};
use crate::finding::Report;
use crate::finding::Rule;
use crate::finding::wording::one_of;
use crate::kube::format;
use crate::yaml::Node;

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
        "ResourceRequirements" => resources::requirements(node, report),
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
        "ResourceFieldSelector" => resources::divisor(node, report),
        "PodResourceClaim" => exactly_one(&["resourceClaimName", "resourceClaimTemplateName"], node, report),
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
            report.add(Rule::MISSING_FIELD, node.place, "`policies` is empty; add a policy, or remove the list");
        }
        "PodSecurityContext" => pod::unique(node.list("sysctls"), "name", report),
        _ => volume::check(owner, node, report),
    }
}

pub(super) fn at_most_one(fields: &[&str], node: &Node, report: &mut Report<'_>) {
    let mut present = node.entries().iter().filter(|(key, value)| fields.contains(&key.as_str()) && !value.is_null());
    if let (Some((first, _)), Some((second, value))) = (present.next(), present.next()) {
        let message = format!(
            "`{second}` and `{first}` exclude each other; keep one (in `podTemplate`, `{first}: null` removes a generated one)"
        );
        report.add_at_key(Rule::CONFLICTING_FIELDS, value.place, message);
    }
}

pub(super) fn exactly_one(fields: &[&str], node: &Node, report: &mut Report<'_>) {
    at_most_one(fields, node, report);
    if fields.iter().any(|field| node.get(field).is_some()) || report.is_faulty(node.place) {
        return;
    }
    let message = match node.entries().iter().find(|(key, _)| fields.contains(&key.as_str())) {
        Some((null, _)) => format!("`{null}` is null, which counts as absent; give it fields, or write `{null}: {{}}`"),
        None => format!("something is missing here; add {}", one_of(fields)),
    };
    report.add(Rule::MISSING_FIELD, node.place, message);
}

pub(super) fn needs(field: &str, context: &str, node: &Node, report: &mut Report<'_>) {
    if node.get(field).is_none() {
        report.add(Rule::MISSING_FIELD, node.place, format!("{context} needs `{field}`; add it"));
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
            Rule::CONFLICTING_FIELDS,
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

pub(super) fn field_path(further: &[&str], node: &Node, report: &mut Report<'_>) {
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

fn escalation(node: &Node, report: &mut Report<'_>) {
    let adds_admin = node
        .at(&["capabilities", "add"])
        .filter(|add| add.items().iter().any(|name| name.as_str() == Some("CAP_SYS_ADMIN")));
    let privileged = node.get("privileged").filter(|_| node.flag("privileged") == Some(true));
    if let Some(grant) = privileged.or(adds_admin).filter(|_| node.flag("allowPrivilegeEscalation") == Some(false)) {
        report.add(
            Rule::CONFLICTING_FIELDS,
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
            Rule::MISSING_FIELD,
            node.place,
            "a toleration needs a `key`, or `operator: Exists` to tolerate every taint",
        );
    }
    if let Some(value) = node.get("value").filter(|_| exists && is_set("value")) {
        report.add(
            Rule::CONFLICTING_FIELDS,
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
        Rule::CONFLICTING_FIELDS,
        node.get("values").unwrap_or(node).place,
        format!("`values` does not fit the operator; {cure}"),
    );
}

fn target_type(allowed: &[&str], source: &Node, report: &mut Report<'_>) {
    if let Some(kind) = source.at(&["target", "type"]).filter(|kind| !report.is_faulty(kind.place)) {
        among(allowed, kind.as_str().unwrap_or_default(), kind, report);
    }
}
