//! `env` and `probes`, taken out of a container.

use foldhash::HashSet;
use smol_str::format_smolstr;

use super::nodes::{Comparer, NEW, fields, has_only, map};
use crate::kube::env_references;
use crate::yaml::{Node, Scalar, Value};

/// A map, unless that would change the order or lose an entry.
pub(super) fn env(list: Node, compare: Comparer<'_>) -> Node {
    let names: HashSet<_> = list.items().iter().filter_map(|entry| entry.text("name")).collect();
    let mut earlier = HashSet::default();
    let entries = list.items().iter().map(|entry| {
        let name = entry.get("name").filter(|name| compare.setter(name).is_none())?.as_str()?;
        let mut references = env_references(entry.text("value").unwrap_or_default());
        if references.any(|other| other != name && names.contains(other) && !earlier.contains(other))
            || !earlier.insert(name)
            || name == "name"
        {
            return None;
        }
        let value = match (entry.get("value"), entry.get("valueFrom")) {
            _ if !has_only(entry, &["name", "value", "valueFrom"]) => return None,
            (Some(_), Some(_)) => return None,
            (Some(value), None) => value.clone(),
            (None, Some(source)) => short_source(source, compare).unwrap_or_else(|| source.clone()),
            (None, None) => Node::string(entry.place, ""),
        };
        Some((name.into(), value))
    });
    let entries = entries.collect::<Option<Vec<_>>>().filter(|_| compare.setter(&list).is_none());
    entries.and_then(|entries| map(list.place, entries)).unwrap_or(list)
}

/// Nothing if there is no short form, or if a comment would lose its line.
fn short_source(source: &Node, compare: Comparer<'_>) -> Option<Node> {
    let [(kind, body)] = source.entries() else { return None };
    let key_reference = || {
        let text = format_smolstr!("{}/{}", text_of(body.get("name")?)?, text_of(body.get("key")?)?);
        has_only(body, &["name", "key", "optional"]).then(|| Node::string(body.place, text))
    };
    let (key, reference) = match kind.as_str() {
        _ if body.entries().iter().any(|(_, value)| compare.has_comment(value)) => return None,
        "secretKeyRef" => ("secret", key_reference()?),
        "configMapKeyRef" => ("configMap", key_reference()?),
        "fieldRef" if has_only(body, &["fieldPath"]) => ("field", body.get("fieldPath")?.clone()),
        _ => return None,
    };
    Some(Node::map(source.place, [(key, Some(reference)), ("optional", body.get("optional").cloned())]))
}

fn text_of(node: &Node) -> Option<&str> {
    if let Some(Scalar::Text(text)) = node.scalar() { Some(text) } else { None }
}

/// `port` is what a probe gets that names none.
pub(super) fn probes(container: &mut Node, port: Option<&Node>, compare: Comparer<'_>) -> Option<Node> {
    let mut take = |key| container.remove(key).map(|probe| shortest_probe(probe, port, compare));
    fields([
        ("readiness", take("readinessProbe")),
        ("liveness", take("livenessProbe")),
        ("startup", take("startupProbe")),
    ])
}

fn shortest_probe(mut probe: Node, port: Option<&Node>, compare: Comparer<'_>) -> Node {
    for kind in ["httpGet", "tcpSocket", "grpc"] {
        let Some(handler) = probe.get_mut(kind) else { continue };
        if port.is_some() && compare.agree(handler.get("port"), port) {
            handler.remove("port");
            if kind == "httpGet" && handler.entries().is_empty() {
                handler.set("path", Node::string(NEW, "/"));
            }
        }
    }
    if let Value::Map(entries) = &mut probe.value {
        entries.sort_by_key(|(_, value)| !matches!(value.value, Value::Map(_)));
    }
    match probe
        .get("httpGet")
        .filter(|http| has_only(http, &["path"]) && probe.entries().len() == 1)
        .and_then(|http| http.get("path"))
    {
        Some(path) if path.as_str().is_some_and(|path| path.starts_with('/')) => path.clone(),
        _ => probe,
    }
}
