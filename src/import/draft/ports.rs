//! The ports of Services and of the main container, each declared once where the Workload can derive the other.

use foldhash::HashSet;

use super::nodes::{Comparer, NEW, has_only, list};
use crate::kube::format;
use crate::yaml::{Node, Scalar, Value};

pub(super) struct Ports {
    /// `containerPorts`, unless the Service's ports declare just those.
    pub declared: Option<Node>,
    /// How a probe that names no port refers to one.
    pub probed: Option<Node>,
}

/// `served` are the main Service's ports, and `declared` the container's.
pub(super) fn of_container(served: &[Node], declared: Option<Node>, compare: Comparer<'_>) -> Ports {
    let derived = derived_ports(served);
    let is_derived = compare.agree(list(NEW, derived.clone()).as_ref(), declared.as_ref());
    let probed = match (served, derived.as_slice()) {
        ([only], _) if only.get("protocol").is_some() => None,
        ([_], [derived]) => derived.get("name").filter(|_| is_derived).or(derived.get("containerPort")).cloned(),
        ([only], _) => {
            let names = || declared.iter().flat_map(Node::items).filter_map(|port| port.text("name"));
            only.get("targetPort").filter(|target| names().any(|name| Some(name) == target.as_str())).cloned()
        }
        _ => None,
    };
    let declared = (!is_derived).then(|| {
        let entries = declared.iter().flat_map(Node::items).map(|port| shortest(port, "containerPort"));
        match &declared {
            // A setter gives the whole list, in Kubernetes' form.
            Some(whole) if compare.setter(whole).is_some() => whole.clone(),
            _ => Node::new(declared.as_ref().map_or(NEW, |list| list.place), Value::List(entries.collect())),
        }
    });
    Ports { declared, probed }
}

/// What a Workload declares for these ports of its Service.
fn derived_ports(served: &[Node]) -> Vec<Node> {
    let mut seen = HashSet::default();
    let derived = served.iter().filter_map(|port| {
        let target = port.get("targetPort").or(port.get("port"))?;
        let is_number = matches!(target.scalar(), Some(Scalar::Int(_)));
        if !is_number || !seen.insert((target.as_str(), port.text("protocol"))) {
            return None;
        }
        let name = port.get("name").filter(|name| name.as_str().is_some_and(|name| format::port_name(name).is_ok()));
        let entries = [("name", name), ("containerPort", Some(target)), ("protocol", port.get("protocol"))];
        Some(Node::map(NEW, entries.map(|(key, value)| (key, value.cloned()))))
    });
    derived.collect()
}

/// The number alone, if the port has nothing else.
pub(super) fn shortest(port: &Node, number: &str) -> Node {
    match port.get(number) {
        Some(only) if has_only(port, &[number]) => only.clone(),
        _ => port.clone(),
    }
}
