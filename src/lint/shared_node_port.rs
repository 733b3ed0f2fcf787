//! One node port in two Services. The API server refuses whichever comes second, in any namespace and protocol.

use super::survey::{Index, Member, Survey, list_at, number};
use super::warnings::Warnings;
use crate::finding::{Rule, rules};
use crate::kube::Kind;
use crate::yaml::Node;

rules! {
    SHARED_NODE_PORT = "shared-node-port", Warning,
        when "two Services have one node port",
        cure "give each its own",
        example "nodePort: 30080  # in two Services",
        source "https://kubernetes.io/docs/concepts/services-networking/service/#type-nodeport";
}

pub(super) fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    let mut holders: Option<Index<'_, _, _>> = None;
    for service in survey.judged(Kind::Service) {
        for (port, node) in node_ports(*service) {
            let holders = holders.get_or_insert_with(|| {
                let held = |holder| node_ports(holder).map(move |(port, node)| (port, "", (holder, node)));
                survey.all(Kind::Service).flat_map(held).collect()
            });
            if let Some((other, taken)) = holders.get(&port, "").find(|(other, _)| !other.may_be(service)) {
                let message = format!(
                    "{} has the node port {port} too, and the cluster refuses the second to arrive; give each its own",
                    survey.describe(other)
                );
                warnings.add_pair(
                    Rule::SHARED_NODE_PORT,
                    (service, node),
                    &message,
                    (other, taken),
                    "the same node port",
                );
            }
        }
    }
}

fn node_ports(service: Member<'_>) -> impl Iterator<Item = (i64, &Node)> {
    let of_ports = list_at(service.root, &["spec", "ports"]).iter().filter_map(|port| port.get("nodePort"));
    let nodes = of_ports.chain(service.root.at(&["spec", "healthCheckNodePort"]));
    // 0 leaves the choice to the cluster.
    nodes.filter_map(|node| Some((number(Some(node))?, node))).filter(|(port, _)| *port != 0)
}
