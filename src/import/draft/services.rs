//! `port`, `expose.service` and `expose.extraServices`.

use foldhash::HashMap;

use super::metadata::{Shared, name_of};
use super::nodes::{NEW, fields, joined, list};
use super::ports::shortest;
use crate::import::original::Original;
use crate::yaml::{Node, Value};

pub(super) fn ports_of<'a>(service: &'a Original<'_>) -> &'a [Node] {
    service.object.get("spec").map_or(&[], |spec| spec.list("ports"))
}

pub(super) fn is_headless(service: &Original<'_>) -> bool {
    service.object.at(&["spec", "clusterIP"]).and_then(Node::as_str) == Some("None")
}

/// The top-level `port`, and the Services' part of `expose`. `selector` is the controller's.
pub(super) fn draft(
    services: &[&Original<'_>],
    selector: Option<&Node>,
    shared: &Shared<'_>,
) -> (Option<Node>, Option<Node>) {
    let Some((main, extras)) = services.split_first() else { return (None, None) };
    let settings = joined(shared.of(&main.object), settings(main, selector, shared));
    let written = main.object.at(&["spec", "ports"]);
    let (port, service) = match ports_of(main) {
        [only] if written.is_some_and(|ports| shared.compare.setter(ports).is_none()) => {
            let port = Some(shortest(only, "port"));
            if settings.is_none() { (port, None) } else { (None, joined(settings, fields([("port", port)]))) }
        }
        _ => (None, joined(settings, fields([("ports", written.cloned())]))),
    };
    let of_main: HashMap<_, _> = ports_of(main).iter().filter_map(|port| Some((port.text("name")?, port))).collect();
    let extras = extras.iter().filter_map(|service| extra(service, (main, &of_main), selector, shared));
    (port, fields([("service", service), ("extraServices", list(NEW, extras.collect()))]))
}

fn settings(service: &Original<'_>, selector: Option<&Node>, shared: &Shared<'_>) -> Option<Node> {
    let spec = service.object.get("spec")?;
    let headless = spec.get("clusterIP").filter(|_| is_headless(service));
    fields([
        ("type", spec.get("type").cloned()),
        ("headless", headless.map(|address| Node::new(address.place, Value::Bool(true)))),
        ("selector", spec.get("selector").filter(|own| !shared.compare.agree(Some(own), selector)).cloned()),
    ])
}

fn extra(
    service: &Original<'_>,
    (main, of_main): (&Original<'_>, &HashMap<&str, &Node>),
    selector: Option<&Node>,
    shared: &Shared<'_>,
) -> Option<Node> {
    // A node port belongs to the main Service alone.
    let is_shared = |own: &Node, other: &Node| {
        let mut other = other.clone();
        other.remove("nodePort");
        shared.compare.same(own, &other)
    };
    let ports = ports_of(service);
    let has_all = ports.len() == ports_of(main).len()
        && ports.iter().zip(ports_of(main)).all(|(own, other)| is_shared(own, other));
    let entries =
        ports.iter().map(|port| match port.get("name").zip(port.text("name").and_then(|name| of_main.get(name))) {
            Some((name, other)) if is_shared(port, other) => name.clone(),
            _ => port.clone(),
        });
    let mut metadata = shared.of(&service.object).unwrap_or(Node::map(NEW, []));
    metadata.remove("name");
    let described = joined(fields([("name", name_of(&service.object).cloned())]), Some(metadata));
    let ports = (!has_all).then(|| Node::new(NEW, Value::List(entries.collect())));
    let mut entry = joined(described, joined(settings(service, selector, shared), fields([("ports", ports)])))?;
    entry.place = service.object.get("spec").map_or(NEW, |spec| spec.place);
    Some(entry)
}
