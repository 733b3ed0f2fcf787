//! An Ingress, a route or a scrape that leads to pods whose policy lets in only the package's own applications.

use foldhash::HashMap;

use super::survey::policies::{Policies, Policy};
use super::survey::{LabelIndex, Labels, Member, Pod, SERVICE, Survey, backends};
use super::warnings::Warnings;
use crate::finding::{Rule, rules};
use crate::kube::Kind;

rules! {
    BLOCKED_INGRESS = "blocked-ingress", Warning,
        when "no entry of `allowFrom` could let in the traffic of an Ingress, a route or a scrape",
        cure "add a peer for the controller, the gateway or Prometheus",
        example "{expose: {ingress: {host: a.example.com}}, networkPolicy: {allowFrom: [api]}}",
        source "https://kubernetes.io/docs/concepts/services-networking/network-policies/";
}

/// Parts of the names of images that proxy or scrape. A Workload with one may be the very pod that has to get in.
const PROXIES_AND_SCRAPERS: [&str; 13] = [
    "alloy",
    "contour",
    "envoy",
    "gateway",
    "haproxy",
    "ingress",
    "kong",
    "opentelemetry",
    "otel",
    "prometheus",
    "proxyv2",
    "traefik",
    "vmagent",
];

pub(super) fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    let Some(policies) = Policies::read(survey) else { return };
    let mut verdicts = HashMap::default();
    for (entrance, service) in routed(survey).chain(scraped(survey)) {
        let mut selected = survey.pods_with(service.root.at(&["spec", "selector"]), service.namespace);
        let Some(pod) = selected.find(|pod| service.may_be_for(&pod.controller)) else { continue };
        let refusal = policies.refusal(pod, |policy| {
            *verdicts.entry(policy.member.key()).or_insert_with(|| may_admit_outsiders(policy, survey))
        });
        if let Some(policy) = refusal {
            let outsider = match Kind::named(entrance.kind) {
                Some(Kind::ServiceMonitor) => "Prometheus",
                Some(Kind::HttpRoute) => "the gateway",
                _ => "the ingress controller",
            };
            let message = format!(
                "no entry lets {outsider} in, so the traffic of {} is dropped; add a peer with its `namespaceSelector` to {}",
                survey.describe(&entrance),
                if policy.member.is_generated { "`networkPolicy.allowFrom`" } else { "this policy" }
            );
            let (rules, other) = ((&policy.member, policy.rules_node()), (&entrance, entrance.root));
            warnings.add_pair(Rule::BLOCKED_INGRESS, rules, &message, other, "needs to get in");
        }
    }
}

/// Each Ingress and route, with each generated Service that it leads to.
fn routed<'a>(survey: &Survey<'a>) -> impl Iterator<Item = (Member<'a>, Member<'a>)> {
    survey.all(Kind::Ingress).chain(survey.all(Kind::HttpRoute)).flat_map(move |route| {
        let services = backends::of(route).filter_map(|backend| survey.find(SERVICE, backend.name, backend.namespace));
        services.filter(|service| service.is_judged).map(move |service| (route, service))
    })
}

/// Each generated monitor, with its Service.
fn scraped<'a>(survey: &Survey<'a>) -> impl Iterator<Item = (Member<'a>, Member<'a>)> {
    let services = survey.judged(Kind::Service);
    let labels: Vec<_> = services.iter().map(|service| Labels::of(service.root)).collect();
    let index = LabelIndex::new(services.iter().map(|service| service.namespace).zip(&labels));
    survey.judged(Kind::ServiceMonitor).iter().filter_map(move |monitor| {
        let wanted = monitor.root.at(&["spec", "selector", "matchLabels"]);
        let mut candidates = index.candidates(wanted, monitor.namespace);
        let position =
            candidates.find(|position| labels.get(*position).is_some_and(|labels| labels.include(wanted)))?;
        Some((*monitor, *services.get(position)?))
    })
}

fn may_admit_outsiders<'a>(policy: &Policy<'a>, survey: &Survey<'a>) -> bool {
    policy.is_open || policy.peers.iter().any(|peer| peer.pods(survey).next().is_none_or(may_proxy_or_scrape))
}

fn may_proxy_or_scrape(pod: &Pod<'_>) -> bool {
    let images = pod.spec.list("containers").iter().take(1).filter_map(|container| container.text("image"));
    // `ingress-nginx/controller` is told by its folder, and no image by its registry's name.
    let mut paths = images.map(|image| image.split_once('/').map_or(image, |(_, path)| path));
    paths.any(|path| PROXIES_AND_SCRAPERS.iter().any(|word| path.contains(word)))
}
