//! A user's own Ingress or HTTPRoute that names a port which a generated Service lacks.

use foldhash::{HashMap, HashSet};
use smol_str::{SmolStr, ToSmolStr};

use crate::finding::wording::{one_of, quoted};
use crate::finding::{Finding, Rule};
use crate::krm::{Expansion, Package};
use crate::kube::Kind;
use crate::yaml::Node;

pub fn check(package: &Package<'_>, expansions: &[Expansion<'_>], findings: &mut Vec<Finding>) {
    let built = expansions.iter().flat_map(|expansion| expansion.objects.iter().flatten());
    let services: HashMap<_, _> = built
        .filter(|built| built.kind == Kind::Service)
        .map(|built| ((built.object.namespace(), built.object.name()), &built.object))
        .collect();
    if services.is_empty() {
        return;
    }
    let mut port_sets: HashMap<_, HashSet<_>> = HashMap::default();
    let routes = package.users_own(Kind::Ingress).chain(package.users_own(Kind::HttpRoute));
    for route in routes.filter_map(|item| package.resource(item)) {
        let mut report = route.report(findings);
        for backend in backends(&route.tree.root) {
            let Some((name, port)) = service_and_port(backend) else { continue };
            let key = (backend.text("namespace").unwrap_or(&route.item.subject.namespace), name);
            let (Some(service), Some(wanted)) = (services.get(&key), port.as_str()) else { continue };
            if !port_sets.entry(key).or_insert_with(|| ports(service).collect()).contains(wanted) {
                let (name, wanted, known) = (quoted(name), quoted(wanted), one_of(ports(service)));
                let message = format!("the generated Service {name} has no port {wanted}; write {known}");
                report.add(Rule::UNKNOWN_BACKEND_PORT, port.place, message);
            }
        }
    }
}

/// A Service's names and numbers.
fn ports(service: &Node) -> impl Iterator<Item = SmolStr> {
    let ports = service.get("spec").map_or(&[][..], |spec| spec.list("ports"));
    ports
        .iter()
        .flat_map(|port| [port.text("name").map(SmolStr::from), port.int("port").map(|number| number.to_smolstr())])
        .flatten()
}

fn backends(route: &Node) -> impl Iterator<Item = &Node> {
    route.get("spec").into_iter().flat_map(|spec| {
        let defaults = ["defaultBackend", "backend"].into_iter().filter_map(|key| spec.get(key));
        defaults.chain(spec.list("rules").iter().flat_map(|rule| {
            let paths = rule.get("http").map_or(&[][..], |http| http.list("paths"));
            paths.iter().filter_map(|path| path.get("backend")).chain(rule.list("backendRefs"))
        }))
    })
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
