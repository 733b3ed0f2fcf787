//! Kubernetes' strategic merge patch, for pod templates.
//!
//! It works on nodes so that each value of the result still knows who wrote it. Unlike kubectl it
//! appends new list entries, which keeps the main container first and earlier variables earlier.

use std::collections::{HashMap, HashSet};

use smol_str::{SmolStr, format_smolstr};

use crate::finding::Report;
use crate::finding::Rule;
use crate::finding::wording::{quoted, suggestion};
use crate::yaml::{Node, Value};

const PATCH: &str = "$patch";
const RETAIN_KEYS: &str = "$retainKeys";

/// The key by which the entries of a list are paired. Any other list is replaced whole.
fn merge_key(list: &str) -> Option<&'static str> {
    Some(match list {
        "containers"
        | "initContainers"
        | "ephemeralContainers"
        | "volumes"
        | "env"
        | "imagePullSecrets"
        | "resourceClaims"
        | "schedulingGates" => "name",
        "ports" => "containerPort",
        "volumeMounts" => "mountPath",
        "volumeDevices" => "devicePath",
        "hostAliases" => "ip",
        "topologySpreadConstraints" => "topologyKey",
        "ownerReferences" => "uid",
        _ => return None,
    })
}

pub fn apply(base: Node, patch: &Node, report: &mut Report<'_>) -> Node {
    merge(Some(base), patch, "", report)
}

fn merge(base: Option<Node>, patch: &Node, field: &str, report: &mut Report<'_>) -> Node {
    let value = match (&patch.value, base.map(|base| base.value)) {
        (Value::Map(_), Some(Value::Map(base))) => Value::Map(merge_map(base, patch, report)),
        (Value::Map(_), _) => Value::Map(merge_map(Vec::new(), patch, report)),
        (Value::List(entries), Some(Value::List(base))) if field == "finalizers" => Value::List(union(base, entries)),
        (Value::List(entries), Some(Value::List(base))) => Value::List(merge_list(base, entries, field, report)),
        (Value::List(entries), _) => Value::List(merge_list(Vec::new(), entries, field, report)),
        (scalar, _) => scalar.clone(),
    };
    Node::new(patch.place, value)
}

/// Merges the one list of a pod template that is a set.
fn union(base: Vec<Node>, patch: &[Node]) -> Vec<Node> {
    let mut seen = HashSet::new();
    let all = base.into_iter().chain(patch.iter().cloned());
    all.filter(|entry| seen.insert(entry.as_str().map(SmolStr::from))).collect()
}

fn directive<'a>(patch: &'a Node, report: &mut Report<'_>) -> Option<&'a str> {
    let directive = patch.get(PATCH)?;
    let text = directive.as_str().unwrap_or_default();
    if !matches!(text, "delete" | "replace") {
        report.add(
            Rule::INVALID_VALUE,
            directive.place,
            format!("{} is no directive; {}", quoted(text), suggestion(text, ["delete", "replace"])),
        );
    }
    Some(text)
}

fn merge_map(mut base: Vec<(SmolStr, Node)>, patch: &Node, report: &mut Report<'_>) -> Vec<(SmolStr, Node)> {
    match directive(patch, report) {
        Some("delete") => return Vec::new(),
        Some(_) => base.clear(),
        None => {}
    }
    if let Some(retained) = patch.get(RETAIN_KEYS) {
        let retained: HashSet<_> = retained.items().iter().filter_map(Node::as_str).collect();
        base.retain(|(key, _)| retained.contains(key.as_str()));
    }
    let positions: HashMap<SmolStr, usize> =
        base.iter().enumerate().map(|(index, (key, _))| (key.clone(), index)).collect();
    for (key, change) in patch.entries().iter().filter(|(key, _)| key != PATCH && key != RETAIN_KEYS) {
        if key.starts_with('$') {
            let message = format!(
                "{} is no directive that a Workload takes; {}",
                quoted(key),
                suggestion(key, [PATCH, RETAIN_KEYS])
            );
            report.add_at_key(Rule::UNKNOWN_FIELD, change.place, message);
        } else if let Some((_, slot)) = positions.get(key).and_then(|index| base.get_mut(*index)) {
            let old = std::mem::replace(slot, Node::new(change.place, Value::Null));
            *slot = merge(Some(old), change, key, report);
        } else if change.text(PATCH) != Some("delete") {
            base.push((key.clone(), merge(None, change, key, report)));
        }
    }
    base.retain(|(_, node)| !node.is_null());
    base
}

fn merge_list(mut base: Vec<Node>, patch: &[Node], field: &str, report: &mut Report<'_>) -> Vec<Node> {
    let is_replace = |entry: &&Node| entry.text(PATCH) == Some("replace");
    let key = merge_key(field);
    if key.is_none() || patch.iter().any(|entry| is_replace(&entry)) {
        base.clear();
    }
    let identity = |entry: &Node| match &entry.get(key?)?.value {
        Value::Int(number) => Some(format_smolstr!("{number}")),
        Value::Plain(text) | Value::Text(text) => Some(text.clone()),
        _ => None,
    };
    // A TCP and a UDP port may share a number, so one key can have several entries.
    let mut positions: HashMap<SmolStr, Vec<usize>> = HashMap::new();
    for (index, id) in base.iter().enumerate().filter_map(|(index, entry)| Some((index, identity(entry)?))) {
        positions.entry(id).or_default().push(index);
    }
    let mut merged = HashSet::new();
    let mut slots: Vec<Option<Node>> = base.into_iter().map(Some).collect();

    let (deletions, changes): (Vec<_>, Vec<_>) = patch.iter().partition(|entry| entry.text(PATCH) == Some("delete"));
    for deletion in deletions {
        let Some(id) = identity(deletion) else {
            let cure = key.map_or("this list is replaced whole, so write the entries to keep".to_owned(), |key| {
                format!("add its `{key}`")
            });
            report.add(
                Rule::MISSING_FIELD,
                deletion.place,
                format!("`$patch: delete` does not say which entry to delete; {cure}"),
            );
            continue;
        };
        for index in positions.remove(&id).unwrap_or_default() {
            slots.get_mut(index).and_then(Option::take);
        }
    }
    for change in changes {
        if is_replace(&change) {
            if change.entries().len() > 1 {
                let message = "in a list, `$patch: replace` replaces the whole list and drops this entry's fields; give it an entry of its own";
                report.add(Rule::CONFLICTING_FIELDS, change.place, message);
            }
            continue;
        }
        let position = identity(change).and_then(|id| positions.get(&id)?.first().copied());
        match position.and_then(|index| Some((index, slots.get_mut(index)?))) {
            Some((index, _)) if !merged.insert(index) => {
                let message = format!(
                    "an earlier entry has the same `{}`, and both would merge into one; write it once",
                    key.unwrap_or_default()
                );
                report.add(Rule::DUPLICATE_ENTRY, change.place, message);
            }
            Some((_, slot)) => *slot = Some(merge(slot.take(), change, "", report)),
            None => slots.push(Some(merge(None, change, "", report))),
        }
    }
    slots.into_iter().flatten().collect()
}
