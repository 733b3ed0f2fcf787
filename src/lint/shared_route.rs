//! One host and path in two Ingresses of a class, or in two routes on a gateway. Only one of them gets the requests.

use smol_str::{SmolStr, ToSmolStr};

use super::survey::{Index, Member, Survey, list_at, number, text_at};
use super::warnings::Warnings;
use crate::finding::wording::quoted;
use crate::finding::{Rule, rules};
use crate::kube::Kind;
use crate::yaml::Node;

rules! {
    SHARED_ROUTE = "shared-route", Warning,
        when "two Ingresses of a class, or two routes on a gateway, have one host and path, and neither is a canary",
        cure "give each its own host or path",
        example "host: shop.example.com  # in two Ingresses",
        source "https://kubernetes.io/docs/concepts/services-networking/ingress/";
}

/// Parts of the annotations by which an Ingress takes only some of its path's requests.
const NARROWING: [&str; 8] = [
    "/canary",
    "/conditions.",
    "/route-acl",
    "/router.priority",
    "/skipper-predicate",
    "/blue-green-",
    "konghq.com/headers.",
    "konghq.com/methods",
];
/// These give each Ingress an address of its own, so two without a host don't meet.
const OWN_ADDRESS_CLASSES: [&str; 4] = ["alb", "gce", "gce-internal", "tailscale"];

// The limits of the HTTPRoute's CRD, which also bound their product.
const MOST_PARENTS: usize = 32;
const MOST_HOSTS: usize = 16;

/// The requests that an object asks for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Requests<'a> {
    host: &'a str,
    path: &'a str,
    is_exact: bool,
    /// An Ingress's class or a gateway's name.
    entrance: &'a str,
    kind: &'a str,
}

struct Claim<'a> {
    requests: Requests<'a>,
    /// The gateway's.
    namespace: &'a str,
    /// Empty for all of the entrance's listeners.
    listener: SmolStr,
    owner: Member<'a>,
    node: &'a Node,
}

pub(super) fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    let mut claims = Vec::new();
    if !survey.judged(Kind::Ingress).is_empty() {
        survey.all(Kind::Ingress).for_each(|ingress| add_ingress(ingress, &mut claims));
    }
    if !survey.judged(Kind::HttpRoute).is_empty() {
        survey.all(Kind::HttpRoute).for_each(|route| add_route(route, &mut claims));
    }
    // Each claim is filed under its listener, and under `None` for those that ask for all listeners.
    let filed = claims.iter().flat_map(|claim| {
        [Some(claim.listener.as_str()), None].map(|listener| ((claim.requests, listener), claim.namespace, claim))
    });
    let index: Index<'_, _, _> = filed.collect();
    for claim in claims.iter().filter(|claim| claim.owner.is_judged) {
        let listeners = if claim.listener.is_empty() { &[None][..] } else { &[Some(&*claim.listener), Some("")] };
        let mut others = listeners.iter().flat_map(|listener| index.get(&(claim.requests, *listener), claim.namespace));
        let owner = &claim.owner;
        if let Some(other) = others.find(|other| !other.owner.may_be(owner)) {
            let Requests { host, path, .. } = claim.requests;
            let message = format!(
                "{} asks for {} too, and only one of them gets the requests; give each its own host or path",
                survey.describe(&other.owner),
                quoted(&format!("{host}{}", if path.is_empty() { "/" } else { path }))
            );
            let other = (&other.owner, other.node);
            warnings.add_pair(Rule::SHARED_ROUTE, (owner, claim.node), &message, other, "the same host and path");
        }
    }
}

impl<'a> Requests<'a> {
    fn new(owner: &Member<'a>, entrance: &'a str, host: &'a str, path: Option<&'a Node>, kind: Option<&str>) -> Self {
        let (path, is_exact) = (path.and_then(Node::as_str).unwrap_or("/"), kind == Some("Exact"));
        Self {
            host,
            path: if is_exact { path } else { path.trim_end_matches('/') },
            is_exact,
            entrance,
            kind: owner.kind,
        }
    }
}

fn add_ingress<'a>(owner: Member<'a>, claims: &mut Vec<Claim<'a>>) {
    if owner.annotations().any(|(key, value)| value != "false" && NARROWING.iter().any(|part| key.contains(part))) {
        return;
    }
    let annotation = |wanted| owner.annotations().find(|(key, _)| *key == wanted).map(|(_, value)| value);
    let class =
        text_at(owner.root, &["spec", "ingressClassName"]).or_else(|| annotation("kubernetes.io/ingress.class"));
    let class = class.unwrap_or_default();
    let listener = SmolStr::from(annotation("traefik.ingress.kubernetes.io/router.entrypoints").unwrap_or_default());
    for rule in list_at(owner.root, &["spec", "rules"]) {
        let host = rule.text("host").unwrap_or_default();
        if host.is_empty() && OWN_ADDRESS_CLASSES.contains(&class) {
            continue;
        }
        for entry in list_at(rule, &["http", "paths"]) {
            let path = entry.get("path");
            let requests = Requests::new(&owner, class, host, path, entry.text("pathType"));
            claims.push(Claim {
                requests,
                namespace: "",
                listener: listener.clone(),
                owner,
                node: path.unwrap_or(entry),
            });
        }
    }
}

fn add_route<'a>(owner: Member<'a>, claims: &mut Vec<Claim<'a>>) {
    let hosts = list_at(owner.root, &["spec", "hostnames"]);
    let hosts = hosts.iter().take(MOST_HOSTS).filter_map(Node::as_str).chain(hosts.is_empty().then_some(""));
    for parent in list_at(owner.root, &["spec", "parentRefs"]).iter().take(MOST_PARENTS) {
        let Some(gateway) = parent.text("name") else { continue };
        if parent.text("kind").is_some_and(|kind| kind != "Gateway") {
            continue;
        }
        let namespace = parent.text("namespace").unwrap_or(owner.namespace);
        let port = || number(parent.get("port")).map(|port| port.to_smolstr());
        let listener = parent.text("sectionName").map(SmolStr::from).or_else(port).unwrap_or_default();
        for entry in list_at(owner.root, &["spec", "rules"]).iter().flat_map(matches_by_path_alone) {
            let (path, kind) = (entry.at(&["path", "value"]), text_at(entry, &["path", "type"]));
            for host in hosts.clone() {
                let requests = Requests::new(&owner, gateway, host, path, kind);
                claims.push(Claim {
                    requests,
                    namespace,
                    listener: listener.clone(),
                    owner,
                    node: path.unwrap_or(entry),
                });
            }
        }
    }
}

/// A match on a header, a method or a query goes before one without, as a canary's does. A rule with no match stands
/// for one on `/`.
fn matches_by_path_alone(rule: &Node) -> impl Iterator<Item = &Node> {
    let is_by_path = |entry: &&Node| {
        entry.list("headers").is_empty()
            && entry.list("queryParams").is_empty()
            && entry.get("method").is_none()
            && text_at(entry, &["path", "type"]) != Some("RegularExpression")
    };
    rule.list("matches").iter().filter(is_by_path).chain(rule.list("matches").is_empty().then_some(rule))
}
