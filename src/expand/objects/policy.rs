//! The NetworkPolicy.

use super::metadata::Metadata;
use crate::expand::context::Context;
use crate::expand::parts::{map, non_empty};
use crate::expand::peers::{Peer, Peers};
use crate::expand::spec::{PeerEntry, PeerSpec};
use crate::expand::unit::Unit;
use crate::finding::Rule;
use crate::kube::Kind;
use crate::package::Built;
use crate::read::At;
use crate::yaml::{Node, Place};

const DNS_PORT: i32 = 53;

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
        "egress": spec.allow_to.as_ref().map(|entries| egress(entries, peers, cx)),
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
    let callers = entries.iter().filter_map(|entry| match &entry.value {
        PeerEntry::Named(name) => peers.find(name, entry.place, cx)?.selector(entry.place, peers, cx),
        PeerEntry::Full(peer) => {
            if let Some(ports) = &peer.ports {
                cx.refuse(
                    Rule::CONFLICTING_FIELDS,
                    ports.place,
                    "callers reach the ports that the pod declares; remove this",
                );
            }
            written(peer, entry.place, cx)
        }
        PeerEntry::Unreadable => None,
    });
    let callers: Vec<_> = callers.collect();
    (!callers.is_empty())
        .then(|| map!(entries.place; "from": callers, "ports": Peer::of(unit).ports(entries.place, cx)))
}

fn egress(entries: &At<Vec<At<PeerEntry>>>, peers: &Peers<'_>, cx: &mut Context<'_, '_>) -> Vec<Node> {
    let dns_port = |protocol| map!(entries.place; "port": DNS_PORT, "protocol": protocol);
    let dns = (!entries.is_empty()).then(|| map!(entries.place; "ports": vec![dns_port("UDP"), dns_port("TCP")]));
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
