//! Brings two spellings of one thing into the same form, so that they can merge.

use super::directive::{edits_list, is_deletion, is_map, is_scalar, switch};
use super::shape::Shape;
use crate::yaml::{Node, Value};

/// The name of the port that a number alone stands for.
pub(super) const SERVING_PORT: &str = "api";

/// The map that a scalar is short for. A port that is `unnamed` gets only its number.
pub(super) fn long_form(shape: Shape, short: &Node, unnamed: bool) -> Option<Node> {
    if !is_scalar(short) || matches!(short.value, Value::Null | Value::Broken) {
        return None;
    }
    let under = |key, value| Node::map(short.place, [(key, Some(value))]);
    Some(match shape {
        Shape::Probe => under("httpGet", under("path", short.clone())),
        Shape::Path => under("path", short.clone()),
        Shape::Mount => under("mountPath", short.clone()),
        Shape::Port => {
            let name = (!unnamed).then(|| Node::string(short.place, SERVING_PORT));
            Node::map(short.place, [("name", name), ("port", Some(short.clone()))])
        }
        _ => return None,
    })
}

/// Where two maps say the same thing under different keys, moves it to the longer one's. Returns `higher` if that
/// had to change.
pub(super) fn align(shape: Shape, lower: &mut Node, higher: &Node, is_bare: bool) -> Option<Node> {
    match shape {
        Shape::Spec => {
            align_ingress_switch(lower, higher);
            align_port(lower, higher)
        }
        Shape::Service if higher.get("ports").is_some() => {
            make_plural(lower, "port", "ports", |port| long_form(Shape::Port, &port, is_bare).unwrap_or(port));
            None
        }
        Shape::Service if lower.get("ports").is_some() && higher.get("port").is_some() => {
            let mut higher = higher.clone();
            make_plural(&mut higher, "port", "ports", |port| port);
            Some(higher)
        }
        Shape::Routing => {
            for (one, many) in [("host", "hosts"), ("path", "paths")] {
                if higher.get(many).is_some_and(|list| edits_list(list) || is_deletion(list)) {
                    make_plural(lower, one, many, |entry| entry);
                }
            }
            None
        }
        _ => None,
    }
}

fn make_plural(map: &mut Node, one: &str, many: &str, entry: impl FnOnce(Node) -> Node) {
    if map.get(one).is_some()
        && map.get(many).is_none()
        && let Some(only) = map.remove(one)
    {
        let deletes_all = is_deletion(&only) && only.get("name").is_none();
        map.set(many, if deletes_all { only } else { Node::new(only.place, Value::List(vec![entry(only)])) });
    }
}

pub(super) fn service_names_a_port(spec: &Node) -> bool {
    spec.at(&["expose", "service"]).is_some_and(|service| service.get("port").or(service.get("ports")).is_some())
}

/// `port` is short for `expose.service.port`.
fn align_port(lower: &mut Node, higher: &Node) -> Option<Node> {
    if service_names_a_port(higher) {
        move_port_to_service(lower);
    } else if service_names_a_port(lower) && higher.get("port").is_some() {
        let mut higher = higher.clone();
        move_port_to_service(&mut higher);
        return Some(higher);
    }
    None
}

pub(super) fn move_port_to_service(spec: &mut Node) {
    let Some(port) = spec.get("port").cloned().filter(|_| !service_names_a_port(spec)) else { return };
    let empty = || Node::map(port.place, []);
    let expose = spec.get_or_insert("expose", empty()).filter(|expose| !is_deletion(expose));
    let service = expose.and_then(|expose| expose.get_or_insert("service", empty()));
    if let Some(service) = service.filter(|service| is_map(service) && !is_deletion(service)) {
        service.set("port", port);
        spec.remove("port");
    }
}

/// `enableIngress` and `expose.ingress.enabled` are one switch.
fn align_ingress_switch(lower: &mut Node, higher: &Node) {
    let ingress = higher.at(&["expose", "ingress"]);
    let is_deleted = higher.get("expose").into_iter().chain(ingress).any(is_deletion);
    match higher.get("enableIngress") {
        Some(_) => drop(lower.at_mut(&["expose", "ingress"]).and_then(|ingress| ingress.remove("enabled"))),
        None if is_deleted || ingress.and_then(switch).is_some() => drop(lower.remove("enableIngress")),
        None => {}
    }
}

/// A variable's source in Kubernetes' words. A lone `optional` belongs to the reference that `lower` has. Nothing if
/// the source is faulty, which typed reading reports.
pub(super) fn long_source(source: &Node, lower: Option<&Node>) -> Option<Node> {
    let mut long = source.clone();
    for (short, key) in [("secret", "secretKeyRef"), ("configMap", "configMapKeyRef"), ("field", "fieldRef")] {
        let Some(written) = long.remove(short) else { continue };
        let (place, text) = (written.place, written.as_str().filter(|_| long.get(key).is_none())?);
        let body = if short == "field" {
            Node::map(place, [("fieldPath", Some(written.clone()))])
        } else {
            let (name, key) = text.split_once('/')?;
            Node::map(place, [("name", Some(Node::string(place, name))), ("key", Some(Node::string(place, key)))])
        };
        long.set(key, body);
    }
    if let Some(optional) = long.remove("optional") {
        let reference =
            |source: &Node| ["secretKeyRef", "configMapKeyRef"].into_iter().find(|key| source.get(key).is_some());
        let key = reference(&long).or_else(|| reference(lower.filter(|_| long.entries().is_empty())?))?;
        long.get_or_insert(key, Node::map(optional.place, []))?.set("optional", optional);
    }
    Some(long)
}
