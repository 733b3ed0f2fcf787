//! The containers' probes, with their ports filled in.

use smol_str::SmolStr;

use super::components::Component;
use super::context::Context;
use super::parts::map;
use super::ports::Ports;
use super::spec::{PortRef, Protocol};
use crate::finding::wording::quoted;
use crate::finding::{Rule, rules};
use crate::kube::validate::pod::PROBES;
use crate::kube::validate::ports::{protocol, undeclared_port};
use crate::yaml::{Node, Place, Value};

rules! {
    NO_DEFAULT_PROBE = "no-default-probe", Warning,
        when "several ports and none named `api`, so there is no readiness probe",
        cure "set `probes`",
        example "expose: {service: {ports: [{name: a, port: 80}, {name: b, port: 81}]}}",
        source "workload.md#probes";
}

/// The readiness, liveness and startup probe.
pub(super) type Probes = [Option<Node>; 3];

pub(super) fn of_main_container(component: &Component<'_>, ports: &Ports<'_>, cx: &mut Context<'_, '_>) -> Probes {
    match component.get(|spec| &spec.probes) {
        Some(written) => probes(cx.node(written.place), cx, |handler, preferred, place, cx| {
            main_port(handler, preferred, place, ports, cx)
        }),
        None if cx.is_bare => [None, None, None],
        // There is no default liveness probe: a wrong one restarts healthy pods.
        None => [default_readiness(ports, cx), None, None],
    }
}

/// A probe that names no port gets the container's only TCP port, or the one with the preferred name.
pub(super) fn of_sidecar(sidecar: &Node, declared: &[Node], ports: &Ports<'_>, cx: &mut Context<'_, '_>) -> Probes {
    let Some(written) = sidecar.get("probes") else { return [None, None, None] };
    let own = declared.iter().filter(|port| protocol(port) == "TCP");
    let own = own.filter_map(|port| Some((port.text("name"), port.int("containerPort")?)));
    let served = ports.declared.iter().filter(|port| {
        port.protocol == Protocol::Tcp && port.container.as_ref().map(|name| name.as_str()) == sidecar.text("name")
    });
    let candidates: Vec<_> = own.chain(served.map(|port| (port.name.as_deref(), port.target.into()))).collect();
    probes(written, cx, |handler, preferred, place, cx| {
        if handler.get("port").is_some() {
            return None;
        }
        let named = candidates.iter().find(|(name, _)| preferred.is_some() && *name == preferred);
        let only = candidates.first().filter(|(_, first)| candidates.iter().all(|(_, number)| number == first));
        let number = named.or(only).map(|(_, number)| *number);
        if number.is_none() && !cx.report.is_faulty(sidecar.place) && !ports.is_faulty {
            let (rule, message) = if candidates.is_empty() {
                (Rule::UNKNOWN_PORT, "this needs a port, and the container declares none; add `containerPorts`")
            } else {
                (
                    Rule::AMBIGUOUS_PORT,
                    "the container has several ports; set `port` under `httpGet`, `tcpSocket` or `grpc`",
                )
            };
            cx.report.add(rule, place, message);
        }
        Some(Node::new(handler.place, number.map_or(Value::Broken, Value::Int)))
    })
}

/// `port_for` gives a handler its port, unless the written one stays.
fn probes(
    written: &Node,
    cx: &mut Context<'_, '_>,
    port_for: impl Fn(&Node, Option<&'static str>, Place, &mut Context<'_, '_>) -> Option<Node>,
) -> Probes {
    ["readiness", "liveness", "startup"].map(|name| {
        let mut probe = long_form(written.get(name).filter(|_| written.flag("enabled") != Some(false))?, cx)?;
        let place = probe.place;
        for (kind, preferred) in [("httpGet", None), ("tcpSocket", None), ("grpc", Some("grpc"))] {
            if let Some(handler) = probe.get_mut(kind)
                && let Some(port) = port_for(handler, preferred, place, cx)
            {
                handler.set("port", port);
            }
        }
        Some(probe)
    })
}

fn default_readiness(ports: &Ports<'_>, cx: &mut Context<'_, '_>) -> Option<Node> {
    let place = ports.declared.iter().find(|port| port.protocol == Protocol::Tcp).filter(|_| !ports.is_faulty)?.place;
    let Some(serving) = ports.serving(None) else {
        let message = format!(
            "no port is named `api`, so there is no default readiness probe; set `probes.readiness` with the port {}, or write `probes: {{}}`",
            ports.candidates()
        );
        cx.report.add(
            Rule::NO_DEFAULT_PROBE,
            ports.service.and_then(|service| service.ports.as_ref()).map_or(place, |list| list.place),
            message,
        );
        return None;
    };
    let handler = Node::map(place, [("port", Some(port_node(place, ports.container_reference(serving))))]);
    (serving.protocol == Protocol::Tcp).then(|| Node::map(place, [("tcpSocket", Some(handler))]))
}

fn long_form(written: &Node, cx: &Context<'_, '_>) -> Option<Node> {
    let place = written.place;
    let mut probe = match &written.value {
        Value::Text(_) => map!(place; "httpGet": map!(place; "path": written)),
        Value::Map(_) => written.clone(),
        _ => return None,
    };
    // A handler that is named but null must not turn into another one. The finished pod's check reports it.
    let is_handler = |(key, value): &(SmolStr, Node)| match key.as_str() {
        "httpGet" | "grpc" | "exec" => true,
        "tcpSocket" => !value.is_null(),
        _ => false,
    };
    if !probe.entries().iter().any(is_handler) && !cx.report.is_faulty(place) {
        probe.set("tcpSocket", Node::map(place, []));
    }
    Some(probe)
}

fn main_port(
    handler: &Node,
    preferred: Option<&'static str>,
    probe: Place,
    ports: &Ports<'_>,
    cx: &mut Context<'_, '_>,
) -> Option<Node> {
    Some(match handler.get("port").map(|port| (port.place, &port.value)) {
        _ if ports.is_faulty => Node::new(probe, Value::Broken),
        None => match ports.tcp(None, preferred, probe, cx) {
            Some(port) => port_node(handler.place, ports.container_reference(port)),
            None => Node::new(probe, Value::Broken),
        },
        // Where two ports share the container's number, that goes by one of their names only.
        Some((place, Value::Text(name)))
            if !ports.named_targets.contains_key(&(name.clone(), "TCP".into()))
                && let Some(port) = ports.get(&PortRef::Name(name.clone())) =>
        {
            port_node(place, ports.container_reference(port))
        }
        // Any other port may be one that `podTemplate` declares. The finished pod is checked.
        Some(_) => return None,
    })
}

fn port_node(place: Place, port: PortRef) -> Node {
    match port {
        PortRef::Number(number) => Node::new(place, Value::Int(number.into())),
        PortRef::Name(name) => Node::string(place, name),
    }
}

/// Kubernetes takes no name for a gRPC probe's port, so each becomes the finished container's number.
pub(super) fn number_grpc_ports(container: &mut Node, cx: &mut Context<'_, '_>) {
    for probe in PROBES {
        let Some(Node { place, value: Value::Text(name) }) = container.at(&[probe, "grpc", "port"]) else { continue };
        let number = match container.list("ports").iter().find(|port| port.text("name") == Some(name)) {
            Some(port) if protocol(port) == "TCP" => port.int("containerPort").ok_or(None),
            Some(_) => Err(Some(format!("the port {} is not TCP; name a TCP port", quoted(name)))),
            None => Err(Some(undeclared_port(&quoted(name), container))),
        };
        if let Err(Some(message)) = &number {
            cx.report.add(Rule::UNKNOWN_PORT, *place, message);
        }
        let port = Node::new(*place, number.map_or(Value::Broken, Value::Int));
        if let Some(grpc) = container.get_mut(probe).and_then(|probe| probe.get_mut("grpc")) {
            grpc.set("port", port);
        }
    }
}
