//! Checks across the containers and volumes of one pod.

use std::collections::HashSet;

use super::{ports, resources, volume};
use crate::finding::Report;
use crate::finding::Rule;
use crate::finding::wording::{one_of, quoted};
use crate::yaml::Node;

/// Kubernetes' default.
const GRACE_SECONDS: i64 = 30;

pub const PROBES: [&str; 3] = ["readinessProbe", "livenessProbe", "startupProbe"];

/// The containers of a pod spec, init containers included.
pub fn containers(spec: &Node) -> impl Iterator<Item = &Node> + Clone {
    spec.list("containers").iter().chain(spec.list("initContainers"))
}

/// The containers that keep running: the ordinary ones, and init containers that are sidecars.
pub fn running_containers(spec: &Node) -> impl Iterator<Item = &Node> {
    spec.list("containers")
        .iter()
        .chain(spec.list("initContainers").iter().filter(|init| init.get("restartPolicy").is_some()))
}

pub(super) fn check(spec: &Node, report: &mut Report<'_>) {
    unique(containers(spec), "name", report);
    unique(spec.list("volumes"), "name", report);
    images(spec, report);
    init_containers(spec, report);
    volume::uses(spec, report);
    resources::claims(spec, report);
    ports::check(spec, report);
    dns(spec, report);
    sleeps(spec, report);
    windows(spec, report);
    account(spec, report);
    if let Some(shared) = spec
        .get("shareProcessNamespace")
        .filter(|_| ["shareProcessNamespace", "hostPID"].iter().all(|field| spec.flag(field) == Some(true)))
    {
        report.add(Rule::CONFLICTING_FIELDS, shared.place, "this and `hostPID` exclude each other; keep one of them");
    }
    let mut spreads = HashSet::new();
    for spread in spec.list("topologySpreadConstraints") {
        if !spreads.insert((spread.text("topologyKey"), spread.text("whenUnsatisfiable"))) {
            report.add(
                Rule::DUPLICATE_ENTRY,
                spread.place,
                "an earlier constraint has this `topologyKey` and `whenUnsatisfiable`; merge the two",
            );
        }
    }
}

/// Reports each entry whose `key` an earlier one has too.
pub(super) fn unique<'a>(entries: impl IntoIterator<Item = &'a Node>, key: &str, report: &mut Report<'_>) {
    let mut seen = HashSet::new();
    for value in entries.into_iter().filter_map(|entry| entry.get(key)) {
        if let Some(text) =
            value.as_str().filter(|text| !text.is_empty() && !seen.insert(*text) && !report.is_faulty(value.place))
        {
            report.add(
                Rule::DUPLICATE_ENTRY,
                value.place,
                format!("an earlier entry has the `{key}` {} too; give each its own", quoted(text)),
            );
        }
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

fn dns(spec: &Node, report: &mut Report<'_>) {
    if let Some(policy) = spec.get("dnsPolicy").filter(|policy| policy.as_str() == Some("None"))
        && spec.get("dnsConfig").is_none_or(|config| config.list("nameservers").is_empty())
    {
        report.add(Rule::MISSING_FIELD, policy.place, "`dnsPolicy: None` needs `dnsConfig.nameservers`; add them");
    }
    for (field, most) in [("nameservers", 3), ("searches", 32)] {
        if let Some(list) = spec.at(&["dnsConfig", field]).filter(|list| list.items().len() > most) {
            report.check(list.place, Err(format!("a pod takes at most {most} of these; remove some")));
        }
    }
}

fn sleeps(spec: &Node, report: &mut Report<'_>) {
    let grace = spec.int("terminationGracePeriodSeconds").unwrap_or(GRACE_SECONDS);
    let hooks = containers(spec).filter_map(|container| container.get("lifecycle")).flat_map(Node::entries);
    for seconds in
        hooks.filter_map(|(_, hook)| hook.at(&["sleep", "seconds"])).filter(|seconds| seconds.as_int() > Some(grace))
    {
        let message =
            format!("this is longer than `terminationGracePeriodSeconds` ({grace}); shorten it, or raise that");
        report.add(Rule::CONFLICTING_FIELDS, seconds.place, message);
    }
}

/// A Windows pod refuses the Linux settings, which is all that `security` makes.
fn windows(spec: &Node, report: &mut Report<'_>) {
    let Some(os) = spec.at(&["os", "name"]).filter(|name| name.as_str() == Some("windows")) else { return };
    let mut settings =
        containers(spec).chain([spec]).filter_map(|holder| holder.get("securityContext")).flat_map(Node::entries);
    if let Some((key, _)) = settings.find(|(key, _)| key != "windowsOptions" && key != "runAsNonRoot") {
        let message =
            format!("a Windows pod can't have {}; remove it from `security` or `securityContext`", quoted(key));
        report.add(Rule::CONFLICTING_FIELDS, os.place, message);
    }
}

/// The server takes `serviceAccountName` over its deprecated alias, without a word.
fn account(spec: &Node, report: &mut Report<'_>) {
    let text = |field| spec.text(field).filter(|name| !name.is_empty());
    if let (Some(alias), Some(name)) = (text("serviceAccount"), text("serviceAccountName"))
        && alias != name
    {
        let message = format!(
            "this deprecated field is ignored, so the pod would run as {}; write `serviceAccountName`",
            quoted(name)
        );
        report.add_at_key(Rule::CONFLICTING_FIELDS, spec.get("serviceAccount").unwrap_or(spec).place, message);
    }
}
