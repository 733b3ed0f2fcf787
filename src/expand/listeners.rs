//! The containers' side of the port table: who declares each port, and that it stays declared.

use foldhash::HashSet;

use super::components::Component;
use super::context::Context;
use super::parts::{Part, map};
use super::port::Port;
use super::ports::Ports;
use super::spec::Protocol;
use crate::finding::Rule;
use crate::finding::wording::{quoted, suggestion};
use crate::kube::validate::pod::{containers, running_containers};
use crate::kube::validate::ports::protocol;
use crate::read::At;
use crate::yaml::{Node, Value};

fn declaration(port: &At<Port>) -> Node {
    map!(port.place;
        "name": port.container_port_name(),
        "containerPort": port.target,
        "protocol": (port.protocol != Protocol::Tcp).then_some(port.protocol),
    )
}

pub(super) fn of_main_container(component: &Component<'_>, ports: &Ports<'_>, cx: &Context<'_, '_>) -> Option<Node> {
    let Some(written) = component.get(|spec| &spec.container_ports) else {
        let derived: Vec<_> = ports.of_main_container().filter(|_| !ports.is_faulty).map(declaration).collect();
        return derived.node(component.own.place);
    };
    declared(cx.node(written.place))
}

/// Kubernetes' `ports` for a written `containerPorts`.
pub(super) fn declared(written: &Node) -> Option<Node> {
    let entries = written.items().iter().filter_map(|entry| match &entry.value {
        Value::Int(_) => Some(map!(entry.place; "containerPort": entry)),
        Value::Map(_) => Some(entry.clone()),
        _ => None,
    });
    entries.collect::<Vec<_>>().node(written.place)
}

/// Gives each port that names another container to that one, unless it declares the number itself.
pub(super) fn declare_on_sidecars(ports: &Ports<'_>, spec: &mut Node, cx: &mut Context<'_, '_>) {
    for (port, name) in ports.declared.iter().filter_map(|port| Some((port, port.container.as_ref()?))) {
        let names = running_containers(spec).filter_map(|container| container.text("name"));
        let names: Vec<_> = names.collect();
        if !names.contains(&name.as_str()) {
            let message = format!(
                "no container that keeps running is named {}; {}",
                quoted(name),
                suggestion(name, names.iter().copied())
            );
            cx.report.add(Rule::UNKNOWN_REFERENCE, name.place, message);
        }
        for list in ["containers", "initContainers"] {
            for container in spec.list_mut(list).iter_mut().filter(|container| container.text("name") == Some(name)) {
                let is_it = |declared: &Node| {
                    declared.int("containerPort") == Some(port.target.into())
                        && protocol(declared) == port.protocol.name()
                };
                if !ports.is_faulty
                    && !container.list("ports").iter().any(is_it)
                    && let Some(Node { value: Value::List(declared), .. }) =
                        container.get_or_insert("ports", Node::new(port.place, Value::List(Vec::new())))
                {
                    declared.push(declaration(port));
                }
            }
        }
    }
}

/// An overlay must not take away a port that the Service sends traffic to.
pub(super) fn check_targets_remain(ports: &Ports<'_>, spec: &Node, cx: &mut Context<'_, '_>) {
    if ports.is_faulty || !ports.has_service() || cx.report.is_faulty(spec.place) {
        return;
    }
    let declared = containers(spec).flat_map(|container| container.list("ports"));
    let numbers: HashSet<_> = declared.clone().map(|port| (port.int("containerPort"), protocol(port))).collect();
    let names: HashSet<_> = declared.filter_map(|port| port.text("name")).collect();
    let lost_numbers = ports
        .of_main_container()
        .filter(|port| !numbers.contains(&(Some(port.target.into()), port.protocol.name())))
        .map(|port| format!("{}/{}", port.target, port.protocol.name()));
    let lost_names =
        ports.declared.iter().filter_map(|port| port.target_name.as_deref()).filter(|name| !names.contains(name));
    for target in lost_numbers.chain(lost_names.map(str::to_owned)) {
        let message = format!(
            "this takes away the container port {}, which the Service uses; change the port under `expose` instead",
            quoted(&target)
        );
        cx.report.add(Rule::UNKNOWN_PORT, spec.get("containers").unwrap_or(spec).place, message);
    }
}
