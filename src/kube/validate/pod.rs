//! A pod's own fields, and the checks across its containers and volumes.

pub(crate) use super::containers::{PROBES, containers, running_containers};

use super::check::Check::{self, Among, Between, OptionalText, Text};
use super::check::MAX;
use super::relations::{at_most_entries, narrow, set_field, unique};
use super::table::{Table, table};
use super::{host, label_keys, metadata, ports, resources, scheduling, volume};
use crate::finding::wording::{one_of, quoted};
use crate::finding::{Report, Rule, rules};
use crate::kube::format;
use crate::kube::kind::Kind;
use crate::kube::version::KubeVersion;
use crate::yaml::{Node, Value};

rules! {
    IGNORED_FIELD = "ignored-field", Warning,
        when "Kubernetes takes a value, and then drops, replaces or ignores it",
        cure "remove it, or write what the message names",
        example "{serviceAccount: old, serviceAccountName: new}",
        source "https://kubernetes.io/docs/reference/kubernetes-api/workload-resources/pod-v1/";
}

/// Kubernetes' default.
const GRACE_SECONDS: i64 = 30;

pub(super) const FIELDS: Table<Check> = table! {
    ("PodSpec", "restartPolicy") => Among(&["Always", "OnFailure", "Never", ""]),
    ("PodSpec", "activeDeadlineSeconds") => Between(1, MAX),
    ("PodSpec", "dnsPolicy") => Among(&["ClusterFirst", "ClusterFirstWithHostNet", "Default", "None", ""]),
    ("PodSpec", "hostname" | "subdomain") => OptionalText(format::dns_label),
    ("PodSpec", "serviceAccountName" | "nodeName" | "priorityClassName") => {
        OptionalText(format::dns_subdomain)
    },
    ("PodSpec", "runtimeClassName")
    | ("HostAlias", "hostnames")
    | ("PodResourceClaim", "resourceClaimName" | "resourceClaimTemplateName") => Text(format::dns_subdomain),
    ("PodSpec", "terminationGracePeriodSeconds") => Check::Node(|seconds, report| {
        if seconds.as_int().is_some_and(i64::is_negative) {
            report.add(Rule::IGNORED_FIELD, seconds.place, "Kubernetes takes a negative period for 1 second; write 0 or more");
        }
    }),
    ("PodOS", "name") => Among(&["linux", "windows"]),
    ("HostAlias", "ip") | ("PodDNSConfig", "nameservers") => Text(format::ip_address),
    ("PodDNSConfig", "searches") => Text(format::search_domain),
    ("PodReadinessGate", "conditionType") => Text(format::qualified_name),
    ("PodResourceClaim", "name") => Text(format::dns_label),
    ("PodSecurityContext", "runAsUser" | "runAsGroup" | "fsGroup" | "supplementalGroups") => Between(0, MAX),
    ("PodSecurityContext", "fsGroupChangePolicy") => Among(&["Always", "OnRootMismatch"]),
    ("PodSecurityContext", "supplementalGroupsPolicy") => Among(&["Merge", "Strict"]),
    ("PodSecurityContext", "seLinuxChangePolicy") => Among(&["Recursive", "MountOption"]),
    ("Sysctl", "name") => Text(format::sysctl_name),
};

/// Whether the struct is one of those in a pod to which releases of Kubernetes tend to add fields.
pub(crate) fn is_part_of_a_pod(owner: &str) -> bool {
    matches!(owner, "PodSpec" | "Container" | "ContainerPort" | "Volume" | "VolumeMount" | "Probe" | "Lifecycle")
        || ["SecurityContext", "Action", "Source", "Projection", "Requirements"].iter().any(|end| owner.ends_with(end))
}

/// Checks a controller's pod template. Each of a StatefulSet's `claims` gives the pod a volume.
pub(super) fn template(template: &Node, kind: Kind, claims: &[Node], version: KubeVersion, report: &mut Report<'_>) {
    if let Some(metadata) = template.get("metadata") {
        metadata::finalizers(metadata, report);
    }
    if let Some(spec) = template.get("spec") {
        check(spec, kind, claims, version, report);
    }
    label_keys::repeated_label_keys(template, version, report);
}

pub(super) fn check(spec: &Node, controller: Kind, claims: &[Node], version: KubeVersion, report: &mut Report<'_>) {
    if !matches!(spec.value, Value::Map(_)) {
        return;
    }
    lifetime(spec, controller, report);
    check_any(spec, claims, version, report);
}

/// What holds with and without a controller.
pub(super) fn check_any(spec: &Node, claims: &[Node], version: KubeVersion, report: &mut Report<'_>) {
    unique(containers(spec), "name", report);
    unique(spec.list("volumes"), "name", report);
    images(spec, report);
    init_containers(spec, report);
    volume::uses(spec, claims, report);
    resources::claims(spec, report);
    ports::check(spec, report);
    dns(spec, version, report);
    sleeps(spec, version, report);
    host::check(spec, report);
    account(spec, version, report);
    scheduling::check(spec, report);
}

/// A Job's pods must end, and those of the other controllers must not.
fn lifetime(spec: &Node, controller: Kind, report: &mut Report<'_>) {
    let policy = set_field(spec, "restartPolicy");
    if controller.is_batch() {
        narrow(&["Never", "OnFailure"], policy, report);
        if policy.is_none() {
            report.add(
                Rule::MISSING_FIELD,
                spec.place,
                "a Job's pod needs `restartPolicy: Never` or `OnFailure`; add it",
            );
        }
    } else {
        narrow(&["Always"], policy, report);
    }
    if spec.text("restartPolicy") == Some("Never") {
        for resize in containers(spec).flat_map(|container| container.list("resizePolicy")) {
            narrow(&["NotRequired"], resize.get("restartPolicy"), report);
        }
    }
    let deadline = spec.get("activeDeadlineSeconds").filter(|_| !controller.is_batch());
    for field in deadline.into_iter().chain(set_field(spec, "ephemeralContainers")) {
        let message = format!("a {}'s pods can't have this; remove it", controller.name());
        report.add(Rule::INVALID_VALUE, field.place, message);
    }
}

fn images(spec: &Node, report: &mut Report<'_>) {
    let complete = containers(spec)
        .filter(|container| container.get("image").is_some())
        .filter_map(|container| container.text("name"));
    let complete: Vec<_> = complete.take(16).collect();

    for container in containers(spec).filter(|container| container.get("image").is_none()) {
        let name = quoted(container.text("name").unwrap_or_default());
        let cure = if complete.is_empty() {
            String::new()
        } else {
            format!(", or name {} to change that container", one_of(&complete))
        };
        report.add(Rule::MISSING_FIELD, container.place, format!("the container {name} has no `image`; add one{cure}"));
    }
}

fn init_containers(spec: &Node, report: &mut Report<'_>) {
    for policy in spec.list("containers").iter().filter_map(|container| container.get("restartPolicy")) {
        report.add(Rule::INVALID_VALUE, policy.place, "only an init container takes `restartPolicy`; remove it");
    }
    for init in spec.list("initContainers").iter().filter(|init| init.get("restartPolicy").is_none()) {
        for field in PROBES.into_iter().chain(["lifecycle"]).filter_map(|field| init.get(field)) {
            let message = "an init container that runs once can't have this; remove it, or make a sidecar with `restartPolicy: Always`";
            report.add(Rule::CONFLICTING_FIELDS, field.place, message);
        }
    }
}

fn dns(spec: &Node, version: KubeVersion, report: &mut Report<'_>) {
    let config = spec.get("dnsConfig");
    if let Some(policy) = spec.get("dnsPolicy").filter(|policy| policy.as_str() == Some("None"))
        && config.is_none_or(|config| config.list("nameservers").is_empty())
    {
        report.add(Rule::MISSING_FIELD, policy.place, "`dnsPolicy: None` needs `dnsConfig.nameservers`; add them");
    }
    let Some(config) = config else { return };
    at_most_entries(3, "nameservers", config, report);
    let Some(searches) = config.get("searches") else { return };
    let domains = searches.items().iter().filter_map(Node::as_str);
    let (count, length) = (domains.clone().count(), domains.map(|domain| domain.len() + 1).sum::<usize>());
    // The limits count a blank between two domains.
    if count > 32 || length > 2049 {
        let message = "a pod takes at most 32 search domains, of 2,048 characters in all; remove some";
        report.add(Rule::INVALID_VALUE, searches.place, message);
    } else if count > 6 || length > 257 {
        version.require(26, "a search list of more than 6 domains or 256 characters", searches.place, report);
    }
    for domain in searches.items() {
        if domain.as_str().is_some_and(|text| text == "." || text.contains('_')) {
            version.require(33, "`_` in a search domain, or `.` as one,", domain.place, report);
        }
    }
}

fn sleeps(spec: &Node, version: KubeVersion, report: &mut Report<'_>) {
    let grace = spec.int("terminationGracePeriodSeconds").unwrap_or(GRACE_SECONDS);
    let hooks = containers(spec).filter_map(|container| container.get("lifecycle")).flat_map(Node::entries);
    for sleep in hooks.filter_map(|(_, hook)| hook.get("sleep")) {
        let place = sleep.get("seconds").unwrap_or(sleep).place;
        match sleep.int("seconds").unwrap_or_default() {
            _ if report.is_faulty(sleep.place) => {}
            0 => version.require(33, "a sleep of no time", place, report),
            seconds if seconds > grace => {
                let message =
                    format!("this is longer than `terminationGracePeriodSeconds` ({grace}); shorten it, or raise that");
                report.add(Rule::CONFLICTING_FIELDS, place, message);
            }
            _ => {}
        }
    }
}

/// The server takes `serviceAccountName` over its deprecated alias, without a word.
fn account(spec: &Node, version: KubeVersion, report: &mut Report<'_>) {
    let Some(alias) = set_field(spec, "serviceAccount") else { return };
    let Some(name) = set_field(spec, "serviceAccountName") else {
        return Text(format::dns_subdomain).apply(alias, version, report);
    };
    if alias.as_str() != name.as_str() {
        let message = format!(
            "this deprecated field is ignored, so the pod runs as {}; write `serviceAccountName`",
            quoted(name.as_str().unwrap_or_default())
        );
        report.add_at_key(Rule::IGNORED_FIELD, alias.place, message);
    }
}
