//! The built-in kinds that no Workload gives: the type of each, and the rules for the values of the common ones.

use std::collections::BTreeMap;

use k8s_openapi::api::{
    admissionregistration, apps, autoscaling, certificates, coordination, core, discovery, events, flowcontrol,
    networking, node, resource, scheduling, storage,
};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use k8s_openapi::kube_aggregator::pkg::apis::apiregistration;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::check::Check::{self, Among, Between, Text};
use super::check::MAX;
use super::metadata::each_entry;
use super::object::{Reader, read_as};
use super::relations::{exactly_one, needs, unique};
use super::{crd, pod, selector};
use crate::finding::{Report, Rule};
use crate::kube::format::{self, Outcome};
use crate::kube::kind::Kind;
use crate::kube::quantity;
use crate::kube::version::KubeVersion;
use crate::yaml::Node;

/// With k8s-openapi's own type, a fault in the base64 would show a part of the secret.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
#[expect(dead_code, reason = "it is read for the checks that reading makes")]
struct Secret {
    api_version: Option<IgnoredAny>,
    kind: Option<IgnoredAny>,
    metadata: Option<ObjectMeta>,
    data: Option<BTreeMap<String, String>>,
    string_data: Option<BTreeMap<String, String>>,
    immutable: Option<bool>,
    r#type: Option<String>,
}

macro_rules! readers {
    ($($group:ident: $($kind:ident)+;)+) => {
        &[$($((<$group::v1::$kind as k8s_openapi::Resource>::API_VERSION, stringify!($kind), read_as::<$group::v1::$kind>),)+)+]
    };
}

const READERS: &[(&str, &str, Reader)] = readers! {
    core: Binding Endpoints Event LimitRange Namespace Node PersistentVolume Pod PodTemplate ReplicationController ResourceQuota;
    apps: ControllerRevision ReplicaSet;
    autoscaling: HorizontalPodAutoscaler;
    admissionregistration: MutatingWebhookConfiguration ValidatingWebhookConfiguration ValidatingAdmissionPolicy
        ValidatingAdmissionPolicyBinding MutatingAdmissionPolicy MutatingAdmissionPolicyBinding;
    apiextensions: CustomResourceDefinition;
    apiregistration: APIService;
    certificates: CertificateSigningRequest ClusterTrustBundle;
    coordination: Lease;
    discovery: EndpointSlice;
    events: Event;
    flowcontrol: FlowSchema PriorityLevelConfiguration;
    networking: IngressClass IPAddress ServiceCIDR;
    node: RuntimeClass;
    resource: DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice;
    scheduling: PriorityClass;
    storage: CSIDriver CSINode CSIStorageCapacity StorageClass VolumeAttachment VolumeAttributesClass;
};

pub(super) fn reader(api_version: &str, kind: &str) -> Option<Reader> {
    if (api_version, kind) == ("v1", "Secret") {
        return Some(read_as::<Secret>);
    }
    READERS.iter().find(|row| (row.0, row.1) == (api_version, kind)).map(|row| row.2)
}

pub(super) fn name_format(kind: &str) -> fn(&str) -> Outcome {
    match kind {
        "Namespace" => format::dns_label,
        "APIService" | "CertificateSigningRequest" | "ClusterTrustBundle" | "Event" | "IPAddress" | "CSIDriver" => {
            format::path_segment
        }
        _ => format::dns_subdomain,
    }
}

/// The keys that lead to a field, through any lists on the way, and whether it must be there.
type Row = (&'static [&'static str], bool, Check);

const ANY: Check = Text(|_| Ok(()));
const OPERATION: Check = Among(&["CREATE", "UPDATE", "DELETE", "CONNECT", "*"]);
const LEVEL: Check = Among(&["privileged", "baseline", "restricted"]);

fn rows(kind: &str) -> &'static [Row] {
    match kind {
        "ReplicaSet" => &[
            (&["spec", "replicas"], false, Between(0, MAX)),
            (&["spec", "selector"], true, ANY),
            (&["spec", "template"], true, ANY),
        ],
        "HorizontalPodAutoscaler" => &[(&["spec", "targetCPUUtilizationPercentage"], false, Between(1, MAX))],
        "Namespace" => &[
            (&["metadata", "labels", "pod-security.kubernetes.io/enforce"], false, LEVEL),
            (&["metadata", "labels", "pod-security.kubernetes.io/audit"], false, LEVEL),
            (&["metadata", "labels", "pod-security.kubernetes.io/warn"], false, LEVEL),
        ],
        "PersistentVolume" => &[
            (&["spec", "storageClassName"], false, Check::OptionalText(format::dns_subdomain)),
            (&["spec", "csi", "volumeHandle"], true, ANY),
            (&["spec", "capacity"], true, ANY),
            (&["spec", "capacity", "storage"], true, Text(|size| quantity::parse(size).map(drop))),
            (
                &["spec", "accessModes"],
                true,
                Among(&["ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod"]),
            ),
            (&["spec", "persistentVolumeReclaimPolicy"], false, Among(&["Retain", "Delete", "Recycle", ""])),
        ],
        "StorageClass" => &[
            (&["provisioner"], true, Text(format::annotation_key)),
            (&["reclaimPolicy"], false, Among(&["Retain", "Delete", ""])),
            (&["volumeBindingMode"], false, Among(&["Immediate", "WaitForFirstConsumer"])),
        ],
        "CSIDriver" => &[
            (&["spec", "fsGroupPolicy"], false, Among(&["ReadWriteOnceWithFSType", "File", "None"])),
            (&["spec", "volumeLifecycleModes"], false, Among(&["Persistent", "Ephemeral"])),
        ],
        "IngressClass" => &[(
            &["spec", "controller"],
            true,
            Text(|name| {
                format::demand(name.contains('/'), name, "controller name", "write one such as `example.com/ingress`")
            }),
        )],
        "PriorityClass" => &[(&["preemptionPolicy"], false, Among(&["PreemptLowerPriority", "Never"]))],
        "RuntimeClass" => &[(&["handler"], true, Text(format::dns_label))],
        "APIService" => &[
            (&["spec", "groupPriorityMinimum"], true, Between(1, 20_000)),
            (&["spec", "versionPriority"], true, Between(1, 1000)),
        ],
        "MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration" => &[
            (
                &["webhooks", "name"],
                true,
                Text(|name| {
                    format::dns_subdomain(name)?;
                    format::demand(
                        name.matches('.').count() >= 2,
                        name,
                        "webhook name",
                        "write one with three parts, such as `check.example.com`",
                    )
                }),
            ),
            (&["webhooks", "admissionReviewVersions"], true, Text(format::service_name)),
            (&["webhooks", "sideEffects"], true, Among(&["None", "NoneOnDryRun"])),
            (&["webhooks", "failurePolicy"], false, Among(&["Fail", "Ignore"])),
            (&["webhooks", "matchPolicy"], false, Among(&["Exact", "Equivalent"])),
            (&["webhooks", "reinvocationPolicy"], false, Among(&["Never", "IfNeeded"])),
            (&["webhooks", "timeoutSeconds"], false, Between(1, 30)),
            (
                &["webhooks", "clientConfig"],
                true,
                Check::Node(|config, report| exactly_one(&["service", "url"], config, report)),
            ),
            (&["webhooks", "clientConfig", "service", "name"], true, ANY),
            (&["webhooks", "clientConfig", "service", "namespace"], true, ANY),
            (&["webhooks", "clientConfig", "service", "port"], false, Between(1, 65535)),
            (&["webhooks", "clientConfig", "service", "path"], false, Check::OptionalText(format::url_path)),
            (&["webhooks", "rules", "operations"], true, OPERATION),
            (&["webhooks", "rules", "apiGroups"], true, ANY),
            (&["webhooks", "rules", "apiVersions"], true, ANY),
            (&["webhooks", "rules", "resources"], true, ANY),
            (&["webhooks", "rules", "scope"], false, Among(&["Cluster", "Namespaced", "*"])),
        ],
        "ValidatingAdmissionPolicy" => &[
            (&["spec", "failurePolicy"], false, Among(&["Fail", "Ignore"])),
            (&["spec", "matchConstraints"], true, ANY),
            (&["spec", "matchConstraints", "resourceRules"], true, ANY),
            (&["spec", "matchConstraints", "resourceRules", "operations"], true, OPERATION),
            (&["spec", "matchConstraints", "resourceRules", "apiGroups"], true, ANY),
            (&["spec", "matchConstraints", "resourceRules", "apiVersions"], true, ANY),
            (&["spec", "matchConstraints", "resourceRules", "resources"], true, ANY),
            (&["spec", "validations", "expression"], true, ANY),
        ],
        "ValidatingAdmissionPolicyBinding" => &[
            (&["spec", "policyName"], true, Text(format::dns_subdomain)),
            (&["spec", "validationActions"], true, Among(&["Deny", "Warn", "Audit"])),
            (&["spec", "paramRef", "parameterNotFoundAction"], true, Among(&["Allow", "Deny"])),
        ],
        "CertificateSigningRequest" => &[(&["spec", "signerName"], true, ANY), (&["spec", "usages"], true, ANY)],
        "CustomResourceDefinition" => &[
            (&["spec", "group"], true, Text(format::dns_subdomain)),
            (&["spec", "scope"], true, Among(&["Namespaced", "Cluster"])),
            (&["spec", "names"], true, ANY),
            (&["spec", "names", "plural"], true, Text(format::service_name)),
            (&["spec", "names", "kind"], true, ANY),
            (&["spec", "versions"], true, ANY),
            (&["spec", "versions", "name"], true, Text(format::service_name)),
            (&["spec", "versions", "schema"], true, ANY),
            (&["spec", "versions", "additionalPrinterColumns", "name"], true, ANY),
            (&["spec", "versions", "additionalPrinterColumns", "jsonPath"], true, ANY),
            (
                &["spec", "versions", "additionalPrinterColumns", "type"],
                true,
                Among(&["boolean", "date", "integer", "number", "string"]),
            ),
        ],
        _ => &[],
    }
}

pub(super) fn check(root: &Node, kind: &str, version: KubeVersion, report: &mut Report<'_>) {
    for row in rows(kind) {
        if row.0.first() == Some(&"spec") && !report.is_faulty(root.place) {
            needs("spec", "this kind", root, report);
        }
        check_row(root, row.0, row, version, report);
    }
    match (kind, root.get("spec")) {
        ("Secret", _) => secret(root, report),
        ("Pod", Some(spec)) => {
            if let Some(list) = spec.get("ephemeralContainers").filter(|list| !list.items().is_empty()) {
                let message = "a new Pod can't have these; remove them, and add them with `kubectl debug`";
                report.add_at_key(Rule::INVALID_VALUE, list.place, message);
            }
            pod::check_any(spec, &[], version, report);
        }
        ("Pod", None) => needs("spec", "a Pod", root, report),
        ("ReplicaSet", Some(spec)) => {
            selector::selects_template(spec, report);
            spec.get("template")
                .into_iter()
                .for_each(|template| pod::template(template, Kind::Deployment, &[], version, report));
        }
        ("CustomResourceDefinition", Some(spec)) => crd::check(root, spec, report),
        _ => unique(root.list("webhooks"), "name", report),
    }
}

fn check_row(node: &Node, keys: &[&str], row: &Row, version: KubeVersion, report: &mut Report<'_>) {
    node.items().iter().for_each(|item| check_row(item, keys, row, version, report));
    let Some((key, rest)) = keys.split_first().filter(|_| node.items().is_empty()) else { return };
    if rest.is_empty() && row.1 && matches!(node.value, crate::yaml::Value::Map(_)) && !report.is_faulty(node.place) {
        needs(key, "this", node, report);
    }
    match node.get(key) {
        Some(value) if rest.is_empty() => row.2.apply(value, version, report),
        Some(value) => check_row(value, rest, row, version, report),
        None => {}
    }
}

fn secret(root: &Node, report: &mut Report<'_>) {
    let entries = |field| root.get(field).map_or(&[][..], Node::entries);
    if let Some(data) = root.get("data") {
        each_entry(data, format::data_key, |_, value| base64(value), report);
    }
    if let Some(data) = root.get("stringData") {
        each_entry(data, format::data_key, |_, _| Ok(()), report);
    }
    let bytes = |field| entries(field).iter().map(|(_, value)| value.as_str().map_or(0, str::len)).sum::<usize>();
    if bytes("data") / 4 * 3 + bytes("stringData") > 1024 * 1024 + 1024 {
        report.add(Rule::INVALID_VALUE, root.place, "a Secret may hold 1 MiB in all; split it");
    }
    let has = |key: &&str| entries("data").iter().chain(entries("stringData")).any(|(name, _)| name == key);
    let Some((node, name)) = root.get("type").zip(root.text("type")) else { return };
    let missing = match name.strip_prefix("kubernetes.io/").unwrap_or_default() {
        "tls" => ["tls.crt", "tls.key"].into_iter().find(|key| !has(key)),
        "dockerconfigjson" => Some(".dockerconfigjson").filter(|key| !has(key)),
        "dockercfg" => Some(".dockercfg").filter(|key| !has(key)),
        "ssh-auth" => Some("ssh-privatekey").filter(|key| !has(key)),
        "basic-auth" => Some("password").filter(|key| !has(key) && !has(&"username")),
        "service-account-token" => Some("kubernetes.io/service-account.name")
            .filter(|key| root.at(&["metadata", "annotations", key]).is_none()),
        _ => None,
    };
    if let Some(key) = missing {
        report.add(Rule::MISSING_FIELD, node.place, format!("a Secret of this type needs `{key}`; add it"));
    }
}

/// The complaint does not show the value.
fn base64(text: &str) -> Outcome {
    let text = text.replace(['\n', '\r'], "");
    let digits = text.trim_end_matches('=');
    let is_digit = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'+' || byte == b'/';
    if text.len().is_multiple_of(4) && text.len() - digits.len() <= 2 && digits.bytes().all(is_digit) {
        Ok(())
    } else {
        Err("this is no base64; encode it, or move it to `stringData`".to_owned())
    }
}
