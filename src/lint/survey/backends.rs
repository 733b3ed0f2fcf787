//! The Services that an Ingress or an HTTPRoute sends requests to.

use super::member::{Member, SERVICE, list_at};
use crate::yaml::Node;

pub(crate) struct Backend<'a> {
    pub name: &'a str,
    pub name_node: &'a Node,
    pub namespace: &'a str,
    /// A name or a number.
    pub port: &'a Node,
}

pub(crate) fn of(route: Member<'_>) -> impl Iterator<Item = Backend<'_>> {
    let defaults = ["defaultBackend", "backend"].into_iter().filter_map(move |key| route.root.at(&["spec", key]));
    let ruled = list_at(route.root, &["spec", "rules"]).iter().flat_map(|rule| {
        let paths = list_at(rule, &["http", "paths"]);
        paths.iter().filter_map(|path| path.get("backend")).chain(rule.list("backendRefs"))
    });
    defaults.chain(ruled).filter_map(move |backend| {
        let (name_node, port) = service_and_port(backend)?;
        Some(Backend {
            name: name_node.as_str()?,
            name_node,
            namespace: backend.text("namespace").unwrap_or(route.namespace),
            port,
        })
    })
}

fn service_and_port(backend: &Node) -> Option<(&Node, &Node)> {
    if let Some(service) = backend.get("service") {
        return Some((service.get("name")?, service.at(&["port", "name"]).or(service.at(&["port", "number"]))?));
    }
    if let Some(name) = backend.get("serviceName") {
        return Some((name, backend.get("servicePort")?));
    }
    let is_service =
        backend.text("kind").is_none_or(|kind| kind == SERVICE) && backend.text("group").is_none_or(str::is_empty);
    is_service.then_some((backend.get("name")?, backend.get("port")?))
}
