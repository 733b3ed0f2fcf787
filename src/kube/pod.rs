//! Checks across the containers and volumes of one pod.

use std::collections::{HashMap, HashSet};

use super::{resources, volume};
use crate::report::Report;
use crate::rule::Rule;
use crate::text::{one_of, quoted};
use crate::yaml::{Node, Value};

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

/// The network handlers of a container's probes and lifecycle hooks, each with whether it is a probe's.
pub fn handlers(container: &Node) -> impl Iterator<Item = (&Node, bool)> {
    let probes = PROBES.into_iter().filter_map(|probe| Some((container.get(probe)?, true)));
    let hooks =
        ["postStart", "preStop"].into_iter().filter_map(|hook| Some((container.at(&["lifecycle", hook])?, false)));
    probes.chain(hooks).flat_map(|(holder, is_probe)| {
        ["httpGet", "tcpSocket", "grpc"].into_iter().filter_map(move |kind| Some((holder.get(kind)?, is_probe)))
    })
}

pub fn protocol(port: &Node) -> &str {
    port.text("protocol").unwrap_or("TCP")
}

pub(super) fn check(spec: &Node, report: &mut Report<'_>) {
    unique(containers(spec), "name", report);
    unique(spec.list("volumes"), "name", report);
    images(spec, report);
    init_containers(spec, report);
    volume::uses(spec, report);
    resources::claims(spec, report);
    host_ports(spec, report);
    handler_ports(spec, report);
    dns(spec, report);
    sleeps(spec, report);
    windows(spec, report);
    if let Some(shared) = spec
        .get("shareProcessNamespace")
        .filter(|_| ["shareProcessNamespace", "hostPID"].iter().all(|field| spec.flag(field) == Some(true)))
    {
        report.add(Rule::ConflictingFields, shared.place, "this and `hostPID` exclude each other; keep one of them");
    }
    let mut spreads = HashSet::new();
    for spread in spec.list("topologySpreadConstraints") {
        if !spreads.insert((spread.text("topologyKey"), spread.text("whenUnsatisfiable"))) {
            report.add(
                Rule::DuplicateEntry,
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
                Rule::DuplicateEntry,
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
        report.add(Rule::MissingField, container.place, format!("the container {name} has no `image`; add one{cure}"));
    }
}

fn init_containers(spec: &Node, report: &mut Report<'_>) {
    for policy in spec.list("containers").iter().filter_map(|container| container.get("restartPolicy")) {
        report.add(Rule::InvalidValue, policy.place, "only an init container takes `restartPolicy`; remove it");
    }
    for init in spec.list("initContainers").iter().filter(|init| init.get("restartPolicy").is_none()) {
        for field in PROBES.into_iter().chain(["lifecycle"]).filter_map(|field| init.get(field)) {
            let message = "an init container that runs once can't have this; remove it, or make a sidecar with `restartPolicy: Always`";
            report.add(Rule::ConflictingFields, field.place, message);
        }
    }
}

fn dns(spec: &Node, report: &mut Report<'_>) {
    if let Some(policy) = spec.get("dnsPolicy").filter(|policy| policy.as_str() == Some("None"))
        && spec.get("dnsConfig").is_none_or(|config| config.list("nameservers").is_empty())
    {
        report.add(Rule::MissingField, policy.place, "`dnsPolicy: None` needs `dnsConfig.nameservers`; add them");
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
        report.add(Rule::ConflictingFields, seconds.place, message);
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
        report.add(Rule::ConflictingFields, os.place, message);
    }
}

fn host_ports(spec: &Node, report: &mut Report<'_>) {
    let on_host_network = spec.flag("hostNetwork") == Some(true);
    let mut taken = HashSet::new();
    for port in spec.list("containers").iter().flat_map(|container| container.list("ports")) {
        let explicit = port.get("hostPort").filter(|host| host.as_int() != Some(0));
        let Some(host) = explicit.or(port.get("containerPort").filter(|_| on_host_network)) else { continue };
        if on_host_network && host.as_int() != port.int("containerPort") {
            report.add(
                Rule::ConflictingFields,
                host.place,
                "with `hostNetwork`, `hostPort` must equal `containerPort`; remove it",
            );
        } else if !taken.insert((host.as_int(), protocol(port), port.text("hostIP"))) {
            report.add(
                Rule::DuplicateEntry,
                host.place,
                "another port of the pod takes this port of the host; choose a free one",
            );
        }
    }
}

/// A name counts only in the handler's own container. A number may be any container's.
fn handler_ports(spec: &Node, report: &mut Report<'_>) {
    let mut is_tcp: HashMap<i64, bool> = HashMap::new();
    for port in containers(spec).flat_map(|container| container.list("ports")) {
        *is_tcp.entry(port.int("containerPort").unwrap_or_default()).or_default() |= protocol(port) == "TCP";
    }
    for container in containers(spec) {
        let own = container.list("ports");
        for (handler, is_probe) in handlers(container).filter(|(handler, _)| handler.get("host").is_none()) {
            let Some(port) = handler.get("port").filter(|port| !report.is_faulty(port.place)) else { continue };
            let (found, shown) = match &port.value {
                Value::Int(number) if is_probe => (is_tcp.get(number).copied(), number.to_string()),
                Value::Text(name) => (
                    own.iter().find(|port| port.text("name") == Some(name)).map(|port| protocol(port) == "TCP"),
                    quoted(name),
                ),
                _ => continue,
            };
            match found {
                Some(true) => {}
                Some(false) => drop(report.add(
                    Rule::UnknownPort,
                    port.place,
                    format!("the port {shown} is not TCP; name a TCP port, or use `exec`"),
                )),
                None => drop(report.add(Rule::UnknownPort, port.place, undeclared_port(&shown, container))),
            }
        }
    }
}

pub fn undeclared_port(shown: &str, container: &Node) -> String {
    let ports = container.list("ports").iter().take(8).filter_map(|port| {
        let number = port.int("containerPort")?;
        Some(port.text("name").map_or_else(|| number.to_string(), |name| format!("{} ({number})", quoted(name))))
    });
    match ports.collect::<Vec<_>>().join(", ") {
        list if list.is_empty() => format!("the container has no port {shown}, nor any other; declare it"),
        list => format!("the container has no port {shown}; declare it, or use one of the container's: {list}"),
    }
}
