//! An Ingress or a route that names a port which its Service lacks, or misses that Service's name.

use std::cell::LazyCell;

use foldhash::{HashMap, HashSet};
use smol_str::{SmolStr, ToSmolStr};

use super::survey::names::NearNames;
use super::survey::{Index, Member, SERVICE, Survey, backends, list_at, number, text_at};
use super::warnings::Warnings;
use crate::finding::wording::{one_of, quoted};
use crate::finding::{Rule, rules};
use crate::kube::Kind;

rules! {
    UNKNOWN_BACKEND_PORT = "unknown-backend-port", Warning,
        when "an Ingress, HTTPRoute or GRPCRoute names a port that its Service lacks",
        cure "use one that it has",
        example "backend: {service: {name: web, port: {name: htp}}}",
        source "https://kubernetes.io/docs/concepts/services-networking/ingress/#ingress-rules";
}

/// The AWS load balancer controller takes this for "see the annotation of that name", and not for a port.
const ACTION: &str = "use-annotation";

pub(super) fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    if survey.judged(Kind::Service).is_empty() {
        return;
    }
    let mut services = None;
    let mut port_sets: HashMap<_, HashSet<_>> = HashMap::default();
    let routes = survey
        .all(Kind::Ingress)
        .chain(survey.all(Kind::HttpRoute))
        .chain(survey.own_of(Kind::HttpRoute.group(), "GRPCRoute"));
    let routes: Vec<_> = routes.collect();
    let unused = LazyCell::new(|| {
        let used: HashSet<_> =
            routes.iter().flat_map(|route| backends::of(*route)).map(|backend| backend.name).collect();
        let unused = survey.judged(Kind::Service).iter().filter(|service| !used.contains(service.name));
        NearNames::new(unused.map(|service| (service.name, service.namespace, *service)))
    });
    for &route in routes.iter().filter(|route| !route.is_generated) {
        let services = services.get_or_insert_with(|| services_by_name(survey));
        for backend in backends::of(route) {
            let Some(wanted) = backend.port.as_str().filter(|port| *port != ACTION) else { continue };
            let exact = services.exactly(&backend.name, backend.namespace).next();
            let mut found = services.get(&backend.name, backend.namespace);
            let only = found.next().filter(|first| found.all(|other| other.key() == first.key()));
            let Some(service) = exact.or(only) else {
                if !survey.has(SERVICE, backend.name, "")
                    && services.count(&backend.name, "") == 0
                    && let Some((meant, service)) = unused.find(backend.name, backend.namespace)
                {
                    let message = format!(
                        "there is no Service {}, and no route leads to {}; did you mean {}?",
                        quoted(backend.name),
                        survey.describe(&service),
                        quoted(meant)
                    );
                    warnings
                        .add_pair(
                            Rule::MISSPELT_REFERENCE,
                            (&route, backend.name_node),
                            &message,
                            (&service, service.name_node()),
                            "unused",
                        )
                        .propose(backend.name, meant);
                }
                continue;
            };
            if text_at(service.root, &["spec", "type"]) == Some("ExternalName") {
                continue;
            }
            if !port_sets.entry(service.key()).or_insert_with(|| ports(service).collect()).contains(wanted) {
                let message = format!(
                    "{} has no port {}; write {}",
                    survey.describe(service),
                    quoted(wanted),
                    one_of(ports(service))
                );
                let declared = (service, service.root.at(&["spec", "ports"]).unwrap_or(service.root));
                warnings.add_pair(Rule::UNKNOWN_BACKEND_PORT, (&route, backend.port), &message, declared, "its ports");
            }
        }
    }
}

/// Each Service under its own name, and then under the one that later functions gave it in the last run.
fn services_by_name<'a>(survey: &Survey<'a>) -> Index<'a, &'a str, Member<'a>> {
    let mut entries: Vec<_> = survey.judged(Kind::Service).iter().map(|one| (one.name, one.namespace, *one)).collect();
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
