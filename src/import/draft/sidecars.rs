//! `sidecars`, `initContainers` and `mounts`.

use super::nodes::{Comparer, NEW, fields, has_only, list, map};
use super::{container, security};
use crate::yaml::{Node, Value};

const KNOWN: [&str; 16] = [
    "name",
    "image",
    "imagePullPolicy",
    "command",
    "args",
    "env",
    "envFrom",
    "resources",
    "ports",
    "readinessProbe",
    "livenessProbe",
    "startupProbe",
    "lifecycle",
    "restartPolicy",
    "volumeMounts",
    "securityContext",
];

/// The position of the container that the Service leads to, or that has the controller's name.
pub(super) fn main_position(containers: &[Node], served: &[Node], name: &Node) -> usize {
    let target = served.first().and_then(|port| port.get("targetPort").or(port.get("port")));
    let is_served = |container: &Node| {
        let declared =
            container.list("ports").iter().flat_map(|port| [port.get("name"), port.get("containerPort")]).flatten();
        target.is_some_and(|target| declared.map(Node::scalar).any(|it| it == target.scalar()))
    };
    let by_name = containers.iter().position(|container| container.text("name") == name.as_str());
    by_name.or_else(|| containers.iter().position(is_served)).unwrap_or_default()
}

/// The container in a Workload's words, and what those can't say of it.
pub(super) fn draft(written: &Node, is_first: bool, compare: Comparer<'_>) -> (Node, Option<Node>) {
    let mut rest = written.clone();
    let numbers = rest.remove("ports").and_then(|ports| {
        let short = |port: &Node| {
            port.get("containerPort").filter(|_| has_only(port, &["containerPort"])).unwrap_or(port).clone()
        };
        list(ports.place, ports.items().iter().map(short).collect())
    });
    let own = fields([
        ("name", rest.get("name").cloned()),
        ("first", is_first.then(|| Node::new(NEW, Value::Bool(true)))),
        ("image", rest.remove("image")),
        ("imagePullPolicy", rest.remove("imagePullPolicy")),
        ("restartPolicy", rest.remove("restartPolicy")),
        ("command", rest.remove("command")),
        ("args", rest.remove("args")),
        ("env", rest.remove("env").map(|list| container::env(list, compare))),
        ("envFrom", rest.remove("envFrom")),
        ("resources", rest.remove("resources")),
        ("containerPorts", numbers),
        ("probes", container::probes(&mut rest, None, compare)),
        ("lifecycle", rest.remove("lifecycle")),
        ("mounts", mounts(&mut rest, compare)),
        ("security", security::of_sidecar(&mut rest, compare)),
    ]);
    let has_more = !has_only(written, &KNOWN) || rest.entries().len() > 1;
    (Node { place: written.place, ..own.unwrap_or(Node::map(NEW, [])) }, has_more.then_some(rest))
}

/// Takes the mounts out of a container. A map gives them in the order of its keys, so any other order needs a list.
pub(super) fn mounts(container: &mut Node, compare: Comparer<'_>) -> Option<Node> {
    container.get("volumeMounts").filter(|all| {
        compare.setter(all).is_none()
            && all.items().iter().all(|it| it.get("name").is_some_and(|name| compare.setter(name).is_none()))
    })?;
    let all = container.remove("volumeMounts")?;
    let entries = all.items().iter().filter_map(|mount| {
        let mut mount = mount.clone();
        let name = mount.remove("name")?.as_str()?.into();
        Some((name, mount.get("mountPath").filter(|_| mount.entries().len() == 1).unwrap_or(&mount).clone()))
    });
    let entries: Vec<(smol_str::SmolStr, _)> = entries.collect();
    if entries.is_sorted_by(|one, next| one.0 < next.0) {
        return map(all.place, entries);
    }
    list(all.place, entries.into_iter().filter_map(|entry| map(NEW, vec![entry])).collect())
}
