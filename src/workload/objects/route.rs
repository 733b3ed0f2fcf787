//! The HTTPRoute.

use super::Object;
use super::object::types;
use super::value::{list, map, non_empty};
use crate::workload::plan::{PathType, Route, Unit};

pub fn object<'p>(route: &'p Route, unit: &'p Unit) -> Object<'p> {
    let rules = route.rules.iter().map(|(port, paths)| {
        let matches = paths.iter().map(|path| {
            let kind = if path.kind == PathType::Exact { "Exact" } else { "PathPrefix" };
            map! { "path": map! { "type": kind, "value": &path.path } }
        });
        map! { "matches": list(matches), "backendRefs": list([map! { "name": &unit.name, "port": *port }]) }
    });
    let parent = map! { "name": &route.gateway, "namespace": route.gateway_namespace.as_ref(), "sectionName": route.section_name.as_ref() };
    let spec = map! { "parentRefs": list([parent]), "hostnames": non_empty(&route.hosts), "rules": list(rules) };
    let object = Object::new(
        types("gateway.networking.k8s.io/v1", "HTTPRoute"),
        &unit.name,
        &unit.labels,
        map! { "spec": spec },
    );
    Object { annotations: &route.annotations, ..object }
}
