//! The main container's probes, with their ports filled in.

use smol_str::SmolStr;

use super::components::Component;
use super::context::Context;
use super::ports::Ports;
use super::spec::{PortRef, ProbeEntry, Protocol};
use crate::finding::wording::quoted;
use crate::finding::{Rule, rules};
use crate::kube::validate::pod::PROBES;
use crate::kube::validate::ports::{protocol, undeclared_port};
use crate::read::At;
use crate::yaml::{Node, Place, Value};

rules! {
    NO_DEFAULT_PROBE = "no-default-probe", Warning,
        when "several ports and none named `api`, so there is no readiness probe",
        cure "set `probes`";
}

/// The readiness, liveness and startup probe.
pub(super) fn resolve(component: &Component<'_>, ports: &Ports<'_>, cx: &mut Context<'_, '_>) -> [Option<Node>; 3] {
    match component.get(|spec| &spec.probes) {
        Some(probes) => {
            [&probes.readiness, &probes.liveness, &probes.startup].map(|entry| probe(entry.as_ref()?, ports, cx))
        }
        None if cx.is_bare => [None, None, None],
        // There is no default liveness probe: a wrong one restarts healthy pods.
        None => [default_readiness(ports, cx), None, None],
    }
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

fn probe(entry: &At<ProbeEntry>, ports: &Ports<'_>, cx: &mut Context<'_, '_>) -> Option<Node> {
    let place = entry.place;
    let mut probe = match &entry.value {
        ProbeEntry::Path(path) => Node::map(
            place,
            [("httpGet", Some(Node::map(place, [("path", Some(Node::string(place, path.0.clone())))])))],
        ),
        ProbeEntry::Full(probe) => cx.node(probe.place).clone(),
        ProbeEntry::Unreadable => return None,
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
    for (kind, preferred) in [("httpGet", None), ("tcpSocket", None), ("grpc", Some("grpc"))] {
        let Some(handler) = probe.get_mut(kind) else { continue };
        let port = match handler.get("port").map(|port| (port.place, &port.value)) {
            _ if ports.is_faulty => Node::new(place, Value::Broken),
            None => match ports.tcp(None, preferred, place, cx) {
                Some(port) => port_node(handler.place, ports.container_reference(port)),
                None => Node::new(place, Value::Broken),
            },
            // Where two ports share the container's number, that goes by one of their names only.
            Some((place, Value::Text(name)))
                if !ports.named_targets.contains_key(&(name.clone(), "TCP".into()))
                    && let Some(port) = ports.get(&PortRef::Name(name.clone())) =>
            {
                port_node(place, ports.container_reference(port))
            }
            // Any other port may be one that `podTemplate` declares. The finished pod is checked.
            Some(_) => continue,
        };
        handler.set("port", port);
    }
    Some(probe)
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
