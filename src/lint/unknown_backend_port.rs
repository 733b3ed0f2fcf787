//! A user's own Ingress or HTTPRoute that names a port which a generated Service lacks.

use foldhash::{HashMap, HashSet};
use smol_str::{SmolStr, ToSmolStr};

use super::survey::{Index, Member, Survey, backends, list_at, number};
use super::warnings::Warnings;
use crate::finding::wording::{one_of, quoted};
use crate::finding::{Rule, rules};
use crate::kube::Kind;

rules! {
    UNKNOWN_BACKEND_PORT = "unknown-backend-port", Warning,
        when "your own Ingress or HTTPRoute names a port that a generated Service lacks",
        cure "use one that it has";
}

/// The AWS load balancer controller takes this for "see the annotation of that name", and not for a port.
const ACTION: &str = "use-annotation";

pub(super) fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    if survey.generated(Kind::Service).is_empty() {
        return;
    }
    let mut services = None;
    let mut port_sets: HashMap<_, HashSet<_>> = HashMap::default();
    for route in survey.own(Kind::Ingress).chain(survey.own(Kind::HttpRoute)) {
        let services = services.get_or_insert_with(|| services_by_name(survey));
        for backend in backends::of(route) {
            let Some(wanted) = backend.port.as_str().filter(|port| *port != ACTION) else { continue };
            let exact = services.exactly(&backend.name, backend.namespace).next();
            let mut found = services.get(&backend.name, backend.namespace);
            let only = found.next().filter(|first| found.all(|other| other.key() == first.key()));
            let Some(service) = exact.or(only) else { continue };
            if !port_sets.entry(service.key()).or_insert_with(|| ports(service).collect()).contains(wanted) {
                let (name, wanted, known) = (quoted(backend.name), quoted(wanted), one_of(ports(service)));
                let workload = survey.package.layout.located(service.written.item);
                let message = format!("the generated Service {name} of {workload} has no port {wanted}; write {known}");
                let declared = (service, service.root.at(&["spec", "ports"]).unwrap_or(service.root));
                warnings.add_pair(Rule::UNKNOWN_BACKEND_PORT, (&route, backend.port), &message, declared, "its ports");
            }
        }
    }
}

/// Each Service under its own name, and then under the one that later functions gave it in the last run.
fn services_by_name<'a>(survey: &Survey<'a>) -> Index<'a, &'a str, Member<'a>> {
    let mut entries: Vec<_> =
        survey.generated(Kind::Service).iter().map(|one| (one.name, one.namespace, *one)).collect();
    for expansion in survey.expansions {
        let stored: HashMap<_, _> =
            survey.stored.of(&expansion.source.owner).iter().rev().map(|old| (old.key(), old.item)).collect();
        for built in expansion.objects.iter().flatten().filter(|built| built.kind == Kind::Service) {
            let Some(later) = stored.get(&built.key()).map(|item| &item.subject) else { continue };
            entries.push((&later.name, &later.namespace, Member::generated(built, expansion)));
        }
    }
    entries.into_iter().collect()
}

/// A Service's names and numbers.
fn ports(service: &Member<'_>) -> impl Iterator<Item = SmolStr> {
    let ports = list_at(service.root, &["spec", "ports"]).iter();
    ports
        .flat_map(|port| [port.text("name").map(SmolStr::from), number(port.get("port")).map(|n| n.to_smolstr())])
        .flatten()
}
