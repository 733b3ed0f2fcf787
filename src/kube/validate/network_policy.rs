//! NetworkPolicies.

use std::net::IpAddr;

use super::check::Check::{self, Among, Between, Text};
use super::relations::{at_least_one, at_most_one, lacks};
use super::table::{Table, table};
use crate::finding::{Report, Rule};
use crate::kube::format;
use crate::yaml::Node;

pub(super) const FIELDS: Table<Check> = table! {
    ("NetworkPolicySpec", "policyTypes") => Among(&["Ingress", "Egress"]),
    ("NetworkPolicyPort", "protocol") => Among(&["TCP", "UDP", "SCTP"]),
    ("NetworkPolicyPort", "port") => Check::Port,
    ("NetworkPolicyPort", "endPort") => Between(1, 65535),
    ("IPBlock", "cidr" | "except") => Text(format::cidr),
};

pub(super) fn peer(peer: &Node, report: &mut Report<'_>) {
    at_least_one(&["podSelector", "namespaceSelector", "ipBlock"], peer, report);
    for selector in ["podSelector", "namespaceSelector"] {
        at_most_one(&[selector, "ipBlock"], peer, report);
    }
}

pub(super) fn port(port: &Node, report: &mut Report<'_>) {
    let Some((end, last)) = port.get("endPort").zip(port.int("endPort")) else { return };
    match port.int("port") {
        None => lacks("a number as the `port`", "endPort", port, report),
        Some(first) if first > last && !report.is_faulty(port.place) => {
            report.add(Rule::CONFLICTING_FIELDS, end.place, format!("this is below `port` ({first}); raise it"));
        }
        Some(_) => {}
    }
}

pub(super) fn block(block: &Node, report: &mut Report<'_>) {
    let Some(whole) = block.text("cidr").and_then(format::address_range) else { return };
    for exception in block.list("except") {
        if exception.as_str().and_then(format::address_range).is_some_and(|part| !is_inside(part, whole)) {
            let message = "an exception must be a smaller range inside `cidr`; correct it, or remove it";
            report.add(Rule::CONFLICTING_FIELDS, exception.place, message);
        }
    }
}

fn is_inside((part, part_bits): (IpAddr, u32), (whole, bits): (IpAddr, u32)) -> bool {
    let common = match (part, whole) {
        (IpAddr::V4(part), IpAddr::V4(whole)) => (part.to_bits() ^ whole.to_bits()).leading_zeros(),
        (IpAddr::V6(part), IpAddr::V6(whole)) => (part.to_bits() ^ whole.to_bits()).leading_zeros(),
        _ => return false,
    };
    part_bits > bits && common >= bits
}
