//! The Service ports that a user's own Ingress or HTTPRoute sends traffic to.

use smol_str::SmolStr;

use crate::yaml::{Node, Span, Tree};

#[derive(Debug)]
pub struct Backend {
    pub service: SmolStr,
    /// Absent for the route's own namespace.
    pub namespace: Option<SmolStr>,
    /// A port's name or number.
    pub port: SmolStr,
    pub path: String,
    pub span: Span,
}

pub fn read(route: &Tree) -> Box<[Backend]> {
    let Some(spec) = route.root.get("spec") else { return Box::default() };
    let defaults = ["defaultBackend", "backend"].into_iter().filter_map(|key| spec.get(key));
    let of_rules = spec.list("rules").iter().flat_map(|rule| {
        let paths = rule.get("http").map_or(&[][..], |http| http.list("paths"));
        paths.iter().filter_map(|path| path.get("backend")).chain(rule.list("backendRefs"))
    });
    let backends = defaults.chain(of_rules).filter_map(|backend| {
        let (service, port) = service_and_port(backend)?;
        Some(Backend {
            service: service.into(),
            namespace: backend.text("namespace").map(SmolStr::from),
            port: port.as_str()?.into(),
            path: crate::finding::field_path(route.places.steps(port.place)),
            span: route.places.span(port.place),
        })
    });
    backends.collect()
}

fn service_and_port(backend: &Node) -> Option<(&str, &Node)> {
    if let Some(service) = backend.get("service") {
        return Some((service.text("name")?, service.at(&["port", "name"]).or(service.at(&["port", "number"]))?));
    }
    if let Some(name) = backend.text("serviceName") {
        return Some((name, backend.get("servicePort")?));
    }
    let is_service =
        backend.text("kind").is_none_or(|kind| kind == "Service") && backend.text("group").is_none_or(str::is_empty);
    is_service.then_some((backend.text("name")?, backend.get("port")?))
}
