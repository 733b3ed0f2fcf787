//! The NetworkPolicy.

use super::metadata::Metadata;
use crate::expand::context::Context;
use crate::expand::parts::{map, non_empty};
use crate::expand::peers::{Peer, Peers};
use crate::expand::spec::{Field, PeerEntry, PeerSpec};
use crate::expand::unit::Unit;
use crate::finding::Rule;
use crate::kube::Kind;
use crate::package::Built;
use crate::read::At;
use crate::yaml::{Node, Place};

const DNS_PORT: i32 = 53;
/// The private and link-local ranges. A node-local DNS cache listens in one of them, and is no pod to a policy.
const LOCAL_ADDRESSES: [&str; 6] =
    ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "169.254.0.0/16", "fc00::/7", "fe80::/10"];

pub(super) fn build(unit: &Unit<'_>, peers: &Peers<'_>, cx: &mut Context<'_, '_>) -> Option<Built> {
    let spec = unit.component.get(|spec| &spec.network_policy)?;
    if spec.allow_from.is_none() && spec.allow_to.is_none() {
        if !cx.report.is_faulty(spec.place) {
            cx.report.add(
                Rule::MISSING_FIELD,
                spec.place,
                "a policy needs `allowFrom` or `allowTo`; add one, where `[]` allows nothing",
            );
        }
        return None;
    }
    let directions = [("Ingress", &spec.allow_from), ("Egress", &spec.allow_to)];
    let body = map!(spec.place;
        "podSelector": map!(spec.place; "matchLabels": unit.labels.pod_selector(spec.place, cx.report)),
        "policyTypes": directions.iter().filter_map(|(name, entries)| Some(At { place: entries.as_ref()?.place, value: *name })).collect::<Vec<_>>(),
        "ingress": spec.allow_from.as_ref().and_then(|entries| ingress(entries, unit, peers, cx)).map(|rule| vec![rule]),
        "egress": spec.allow_to.as_ref().map(|entries| egress(entries, &spec.dns, peers, cx)),
    );
    Some(Metadata::of(unit, &spec.name, &spec.labels, &spec.annotations, cx).with_spec(Kind::NetworkPolicy, body, cx))
}

/// A rule without callers would let everyone in, so there is none then.
fn ingress(
    entries: &At<Vec<At<PeerEntry>>>,
    unit: &Unit<'_>,
    peers: &Peers<'_>,
    cx: &mut Context<'_, '_>,
) -> Option<Node> {
    let callers = selectors(entries, "callers reach the ports that the pod declares; remove this", peers, cx);
    (!callers.is_empty())
        .then(|| map!(entries.place; "from": callers, "ports": Peer::of(unit).ports(entries.place, cx)))
}

/// The peers of a list whose entries take no `ports`.
fn selectors(entries: &[At<PeerEntry>], no_ports: &str, peers: &Peers<'_>, cx: &mut Context<'_, '_>) -> Vec<Node> {
    let selectors = entries.iter().filter_map(|entry| match &entry.value {
        PeerEntry::Named(name) => peers.find(name, entry.place, cx)?.selector(entry.place, peers, cx),
        PeerEntry::Full(peer) => {
            if let Some(ports) = &peer.ports {
                cx.refuse(Rule::CONFLICTING_FIELDS, ports.place, no_ports);
            }
            written(peer, entry.place, cx)
        }
        PeerEntry::Unreadable => None,
    });
    selectors.collect()
}

/// A rule without servers would open the port to everyone, so there is none then.
fn dns(written: &Field<Vec<At<PeerEntry>>>, place: Place, peers: &Peers<'_>, cx: &mut Context<'_, '_>) -> Option<Node> {
    let servers = match written {
        Some(entries) => {
            selectors(entries, "DNS is on port 53; remove this, or move the entry to `allowTo`", peers, cx)
        }
        None => {
            let blocks = LOCAL_ADDRESSES.map(|cidr| map!(place; "ipBlock": map!(place; "cidr": cidr)));
            [map!(place; "namespaceSelector": map!(place;))].into_iter().chain(blocks).collect()
        }
    };
    let port = |protocol| map!(place; "port": DNS_PORT, "protocol": protocol);
    (!servers.is_empty()).then(|| map!(place; "to": servers, "ports": vec![port("UDP"), port("TCP")]))
}

fn egress(
    entries: &At<Vec<At<PeerEntry>>>,
    servers: &Field<Vec<At<PeerEntry>>>,
    peers: &Peers<'_>,
    cx: &mut Context<'_, '_>,
) -> Vec<Node> {
    let dns = if entries.is_empty() { None } else { dns(servers, entries.place, peers, cx) };
    let rules = entries.iter().filter_map(|entry| match &entry.value {
        PeerEntry::Named(name) => {
            let callee = peers.find(name, entry.place, cx)?;
            Some(map!(entry.place; "to": vec![callee.selector(entry.place, peers, cx)?], "ports": callee.ports(entry.place, cx)))
        }
        PeerEntry::Full(peer) => {
            Some(map!(entry.place; "to": written(peer, entry.place, cx).map(|peer| vec![peer]), "ports": cx.tidy_copy(peer.ports.as_ref())))
        }
        PeerEntry::Unreadable => None,
    });
    dns.into_iter().chain(rules).collect()
}

/// Nothing for an entry that has only `ports`, which then leads anywhere.
fn written(peer: &PeerSpec, place: Place, cx: &mut Context<'_, '_>) -> Option<Node> {
    let node = non_empty(map!(place;
        "namespaceSelector": cx.tidy_copy(peer.namespace_selector.as_ref()),
        "podSelector": cx.tidy_copy(peer.pod_selector.as_ref()),
        "ipBlock": cx.tidy_copy(peer.ip_block.as_ref()),
    ));
    if node.is_none() && cx.node(place).list("ports").is_empty() && !cx.report.is_faulty(place) {
        cx.report.add(
            Rule::MISSING_FIELD,
            place,
            "this entry names nobody; add `podSelector`, `namespaceSelector` or `ipBlock`",
        );
    }
    node
}
