//! Services.

use std::collections::{HashMap, HashSet};
use std::net::IpAddr;

use super::check::Check::{self, Among, Between, OptionalText, Text};
use super::metadata::labels;
use super::ports::protocol;
use super::relations::{at_most_entries, is_set, lacks, needs, set_field, unique};
use super::table::{Table, table};
use crate::finding::{Report, Rule};
use crate::kube::format::{self, Outcome};
use crate::kube::version::KubeVersion;
use crate::yaml::{Node, Value};

const SOURCE_RANGES: &str = "service.beta.kubernetes.io/load-balancer-source-ranges";

pub(super) const FIELDS: Table<Check> = table! {
    ("ServiceSpec", "type") => Among(&["ClusterIP", "NodePort", "LoadBalancer", "ExternalName", ""]),
    ("ServiceSpec", "selector") => Check::Node(labels),
    ("ServiceSpec", "clusterIP") => OptionalText(cluster_ip),
    ("ServiceSpec", "clusterIPs") => Text(cluster_ip),
    ("ServiceSpec", "externalIPs") => Text(external_ip),
    ("ServiceSpec", "ipFamilies") => Among(&["IPv4", "IPv6"]),
    ("ServiceSpec", "ipFamilyPolicy") => Among(&["SingleStack", "PreferDualStack", "RequireDualStack"]),
    ("ServiceSpec", "sessionAffinity") => Among(&["ClientIP", "None", ""]),
    ("ServiceSpec", "externalTrafficPolicy") => Among(&["Cluster", "Local", ""]),
    ("ServiceSpec", "internalTrafficPolicy") => Among(&["Cluster", "Local"]),
    ("ServiceSpec", "trafficDistribution") => Among(&["PreferClose", "PreferSameZone", "PreferSameNode"]),
    ("ServiceSpec", "loadBalancerClass") | ("ServicePort", "appProtocol") => Text(format::qualified_name),
    ("ServiceSpec", "loadBalancerSourceRanges") => Text(|range| format::cidr(range.trim())),
    ("ServiceSpec", "healthCheckNodePort") | ("ServicePort", "nodePort") => Between(0, 65535),
    ("ClientIPConfig", "timeoutSeconds") => Between(1, 86400),
    ("ServicePort", "name") => OptionalText(format::dns_label),
    ("ServicePort", "port") => Between(1, 65535),
    ("ServicePort", "protocol") => Among(&["TCP", "UDP", "SCTP", ""]),
};

pub(super) fn check(root: &Node, version: KubeVersion, report: &mut Report<'_>) {
    let Some(spec) = root.get("spec") else { return };
    ports(spec, version, report);
    addresses(spec, report);
    // What a type allows can't be told from a misspelt one.
    let written = set_field(spec, "type");
    if written.is_some_and(|kind| report.is_faulty(kind.place)) {
        return;
    }
    let kind = written.and_then(Node::as_str).unwrap_or("ClusterIP");
    match (kind, spec.get("clusterIP").filter(|address| address.as_str() == Some("None"))) {
        ("ExternalName", _) => external_name(spec, report),
        ("ClusterIP", Some(_)) => {}
        (_, Some(_)) => {
            let message = "only a Service of the type `ClusterIP` can be headless; remove `clusterIP` or `type`";
            report.add(Rule::CONFLICTING_FIELDS, written.unwrap_or(spec).place, message);
        }
        (_, None) => needs("ports", "a Service that is not headless", spec, report),
    }
    fields_of_other_types(spec, kind, version, report);
    dropped_fields(spec, kind, report);
    if kind == "LoadBalancer" && spec.list("ports").array_windows().any(|[a, b]| protocol(a) != protocol(b)) {
        version.require(24, "a load balancer with several protocols", written.unwrap_or(spec).place, report);
    }
    if let Some(annotations) = root.at(&["metadata", "annotations"]) {
        read_annotations(annotations, kind, report);
    }
}

fn ports(spec: &Node, version: KubeVersion, report: &mut Report<'_>) {
    let ports = spec.list("ports");
    unique(ports, "name", report);
    let (mut numbers, mut node_ports) = (HashSet::new(), HashMap::new());
    for port in ports {
        if ports.len() > 1 {
            needs("name", "each of several ports", port, report);
        }
        if let Some(target) = set_field(port, "targetPort") {
            Check::Port.apply(target, version, report);
        }
        if let Some(node_port) = set_field(port, "nodePort") {
            node_port_range(node_port, report);
        }
        let Some(number) = port.int("port") else { continue };
        if !numbers.insert((number, protocol(port))) {
            report.add(Rule::DUPLICATE_ENTRY, port.place, "an earlier port has this number and protocol; remove one");
        }
        // Two protocols of one port may share a node port.
        if let Some(node_port) = set_field(port, "nodePort")
            && *node_ports.entry(node_port.as_int()).or_insert(number) != number
        {
            report.add(Rule::DUPLICATE_ENTRY, node_port.place, "an earlier port has this node port; choose a free one");
        }
    }
}

fn node_port_range(port: &Node, report: &mut Report<'_>) {
    if let Some(number) =
        port.as_int().filter(|number| !(30000..=32767).contains(number) && !report.is_faulty(port.place))
    {
        let message = format!(
            "a cluster refuses {number} unless its range of node ports was changed; choose one from 30000 to 32767"
        );
        report.add(Rule::NODE_PORT_RANGE, port.place, message);
    }
}

fn addresses(spec: &Node, report: &mut Report<'_>) {
    let addresses = spec.list("clusterIPs");
    if let Some(first) = addresses.first().filter(|first| first.as_str() != spec.text("clusterIP")) {
        let message = "the first of `clusterIPs` must be the `clusterIP`; make them equal";
        report.add(Rule::CONFLICTING_FIELDS, first.place, message);
    }
    at_most_entries(2, "clusterIPs", spec, report);
    at_most_entries(2, "ipFamilies", spec, report);
    let family =
        |address: &Node| Some(if address.as_str()?.parse::<IpAddr>().ok()?.is_ipv4() { "IPv4" } else { "IPv6" });
    if let [first, second] = addresses
        && family(first).is_none_or(|first| family(second).is_none_or(|second| first == second))
    {
        report.add(Rule::CONFLICTING_FIELDS, second.place, "two addresses must be one IPv4 and one IPv6; remove this");
    }
    let families = spec.list("ipFamilies");
    for (address, wanted) in spec.get("clusterIP").into_iter().chain(addresses.iter().skip(1)).zip(families) {
        if family(address).is_some_and(|family| Some(family) != wanted.as_str()) {
            let message = "this address is not of the family that `ipFamilies` names; make them agree";
            report.add(Rule::CONFLICTING_FIELDS, address.place, message);
        }
    }
    if let [first, second] = families
        && first.as_str() == second.as_str()
    {
        report.add(Rule::DUPLICATE_ENTRY, second.place, "this family is listed twice; remove one");
    }
    // Without a policy, only a headless Service with no selector has both families.
    let is_dual = match spec.text("ipFamilyPolicy") {
        Some(policy) => policy != "SingleStack",
        None => spec.text("clusterIP") == Some("None") && spec.get("selector").is_none(),
    };
    if let Some(second) =
        families.get(1).or(addresses.get(1)).filter(|second| !is_dual && !report.is_faulty(second.place))
    {
        let message = "a second family needs `ipFamilyPolicy: PreferDualStack` or `RequireDualStack`; set that";
        report.add(Rule::CONFLICTING_FIELDS, second.place, message);
    }
}

fn external_name(spec: &Node, report: &mut Report<'_>) {
    needs("externalName", "`type: ExternalName`", spec, report);
    if let Some((node, name)) = set_field(spec, "externalName").zip(spec.text("externalName")) {
        report.check(node.place, format::dns_subdomain(name.strip_suffix('.').unwrap_or(name)));
    }
    for field in ["clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy"] {
        refuse_if_set("a `type` other than `ExternalName`", field, spec, report);
    }
}

fn fields_of_other_types(spec: &Node, kind: &str, version: KubeVersion, report: &mut Report<'_>) {
    const OUTWARD: &str = "`type: NodePort` or `type: LoadBalancer`";
    if kind != "LoadBalancer" {
        for field in ["loadBalancerSourceRanges", "loadBalancerClass", "allocateLoadBalancerNodePorts"] {
            refuse_if_set("`type: LoadBalancer`", field, spec, report);
        }
    }
    if kind != "LoadBalancer" || spec.text("externalTrafficPolicy") != Some("Local") {
        refuse_if_set("`type: LoadBalancer` and `externalTrafficPolicy: Local`", "healthCheckNodePort", spec, report);
    }
    if kind == "ExternalName" || (kind == "ClusterIP" && set_field(spec, "externalIPs").is_none()) {
        refuse_if_set(OUTWARD, "externalTrafficPolicy", spec, report);
    } else if let Some(policy) = set_field(spec, "externalTrafficPolicy").filter(|_| kind == "ClusterIP") {
        version.require(29, "this policy for `externalIPs`", policy.place, report);
    }
    if kind == "ClusterIP" {
        spec.list("ports").iter().for_each(|port| refuse_if_set(OUTWARD, "nodePort", port, report));
    }
}

fn dropped_fields(spec: &Node, kind: &str, report: &mut Report<'_>) {
    for (field, applies, condition) in [
        ("sessionAffinityConfig", spec.text("sessionAffinity") == Some("ClientIP"), "`sessionAffinity: ClientIP`"),
        ("internalTrafficPolicy", kind != "ExternalName", "a `type` other than `ExternalName`"),
    ] {
        if !applies && let Some(node) = spec.get(field) {
            let message = format!("the server drops this without {condition}; set that, or remove this");
            report.add_at_key(Rule::IGNORED_FIELD, node.place, message);
        }
    }
}

fn refuse_if_set(condition: &str, field: &str, node: &Node, report: &mut Report<'_>) {
    if node.get(field).is_some_and(|value| is_set(value) && !report.is_faulty(value.place)) {
        lacks(condition, field, node, report);
    }
}

/// The annotations that the API server itself reads.
fn read_annotations(annotations: &Node, kind: &str, report: &mut Report<'_>) {
    if let Some(Node { place, value: Value::Text(ranges) }) = annotations.get(SOURCE_RANGES) {
        if kind != "LoadBalancer" {
            let message = "this needs `type: LoadBalancer`; set that, or remove this";
            report.add_at_key(Rule::CONFLICTING_FIELDS, *place, message);
        } else if !ranges.trim().is_empty() {
            report.check(*place, ranges.split(',').map(str::trim).try_for_each(format::cidr));
        }
    }
    if let Some(new) = annotations.get("service.kubernetes.io/topology-mode")
        && let Some(old) = annotations.get("service.kubernetes.io/topology-aware-hints")
        && new.as_str() != old.as_str()
    {
        let message = "this contradicts `topology-mode`, its successor; remove it";
        report.add_at_key(Rule::CONFLICTING_FIELDS, old.place, message);
    }
}

fn cluster_ip(text: &str) -> Outcome {
    format::demand(text == "None" || text.parse::<IpAddr>().is_ok(), text, "cluster IP", "write `None` or an address")
}

fn external_ip(text: &str) -> Outcome {
    format::ip_address(text)?;
    let is_local = text.parse::<IpAddr>().is_ok_and(|address| match address.to_canonical() {
        address if address.is_unspecified() || address.is_loopback() => true,
        IpAddr::V4(address) => address.is_link_local() || matches!(address.octets(), [224, 0, 0, _]),
        IpAddr::V6(address) => address.is_unicast_link_local() || address.segments()[0] & 0xff0f == 0xff02,
    });
    format::demand(!is_local, text, "external address", "write one that other machines can reach")
}
