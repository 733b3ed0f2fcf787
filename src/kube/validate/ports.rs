//! The ports of a pod's containers, and the probes and hooks that refer to them.

use std::collections::{HashMap, HashSet};

use super::containers::{PROBES, containers, running_containers};
use crate::finding::wording::quoted;
use crate::finding::{Report, Rule, rules};
use crate::yaml::{Node, Value};

rules! {
    SHARED_PORT = "shared-port", Warning,
        when "two containers of a pod declare one port, on which only one can listen",
        cure "give each its own",
        example "{port: 80, sidecars: [{name: proxy, image: proxy, containerPorts: [80]}]}",
        source "https://kubernetes.io/docs/concepts/workloads/pods/#pod-networking";
    UNDECLARED_PORT = "undeclared-port", Warning,
        when "in a Workload that is not `bare`, a probe calls a number that no container declares, or a port that is not TCP",
        cure "declare it, or correct the probe",
        example "{port: 8080, probes: {readiness: {tcpSocket: {port: 8081}}}}",
        source "https://kubernetes.io/docs/tasks/configure-pod-container/configure-liveness-readiness-startup-probes/";
}

/// The network handlers of a container's probes and lifecycle hooks, each with whether it is a probe's.
pub(super) fn handlers(container: &Node) -> impl Iterator<Item = (&Node, bool)> {
    let probes = PROBES.into_iter().filter_map(|probe| Some((container.get(probe)?, true)));
    let hooks =
        ["postStart", "preStop"].into_iter().filter_map(|hook| Some((container.at(&["lifecycle", hook])?, false)));
    probes.chain(hooks).flat_map(|(holder, is_probe)| {
        ["httpGet", "tcpSocket", "grpc"].into_iter().filter_map(move |kind| Some((holder.get(kind)?, is_probe)))
    })
}

pub(crate) fn protocol(port: &Node) -> &str {
    port.text("protocol").filter(|name| !name.is_empty()).unwrap_or("TCP")
}

pub(super) fn check(spec: &Node, report: &mut Report<'_>) {
    host_ports(spec.list("containers"), spec.flag("hostNetwork") == Some(true), report);
    // Init containers run one after the other, so each may take any port.
    for init in spec.list("initContainers").chunks(1) {
        host_ports(init, false, report);
    }
    shared_ports(spec, report);
    handler_ports(spec, report);
}

/// The containers of a pod share one network, so only one of them can listen on a port.
fn shared_ports(spec: &Node, report: &mut Report<'_>) {
    let mut listeners = HashMap::new();
    for (index, container) in running_containers(spec).enumerate() {
        for port in container.list("ports") {
            let Some(number) = port.int("containerPort").filter(|_| !report.is_faulty(port.place)) else { continue };
            let (first, name) = *listeners.entry((number, protocol(port))).or_insert((index, container.text("name")));
            if first != index {
                let message = format!(
                    "the container {} declares the port {number} too, and only one can listen on it; give each its own",
                    quoted(name.unwrap_or_default())
                );
                report.add(Rule::SHARED_PORT, port.get("containerPort").unwrap_or(port).place, message);
            }
        }
    }
}

fn host_ports(containers: &[Node], on_host_network: bool, report: &mut Report<'_>) {
    let mut taken = HashSet::new();
    for port in containers.iter().flat_map(|container| container.list("ports")) {
        let explicit = port.get("hostPort").filter(|host| host.as_int() != Some(0));
        let Some(host) = explicit.or(port.get("containerPort").filter(|_| on_host_network)) else { continue };
        if on_host_network && host.as_int() != port.int("containerPort") {
            report.add(
                Rule::CONFLICTING_FIELDS,
                host.place,
                "with `hostNetwork`, `hostPort` must equal `containerPort`; remove it",
            );
        } else if !taken.insert((host.as_int(), protocol(port), port.text("hostIP"))) {
            report.add(
                Rule::DUPLICATE_ENTRY,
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
            // The kubelet calls any number, declared or not. A name that it can't resolve fails every time.
            let (rule, message) = match found {
                Some(true) => continue,
                Some(false) => {
                    (Rule::UNDECLARED_PORT, format!("the port {shown} is not TCP; name a TCP port, or use `exec`"))
                }
                None if port.as_int().is_some() => (Rule::UNDECLARED_PORT, undeclared_port(&shown, container)),
                None => (Rule::UNKNOWN_PORT, undeclared_port(&shown, container)),
            };
            report.add(rule, port.place, message).tolerated(true);
        }
    }
}

pub(crate) fn undeclared_port(shown: &str, container: &Node) -> String {
    let ports = container.list("ports").iter().take(8).filter_map(|port| {
        let number = port.int("containerPort")?;
        Some(port.text("name").map_or_else(|| number.to_string(), |name| format!("{} ({number})", quoted(name))))
    });
    match ports.collect::<Vec<_>>().join(", ") {
        list if list.is_empty() => format!("the container has no port {shown}, nor any other; declare it"),
        list => format!("the container has no port {shown}; declare it, or use one of the container's: {list}"),
    }
}
