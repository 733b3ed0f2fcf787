//! Moves what several Workloads repeat into `WorkloadDefaults` that name them.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use smol_str::{SmolStr, format_smolstr};

use super::comments::Notes;
use super::env_form;
use super::writer::count_lines;
use crate::package::API_VERSION;
use crate::yaml::{EntryStyle, Node, Place, Value};

const FEWEST_WORKLOADS: usize = 3;
/// A reader has to look through each, to learn what a Workload is.
const MOST_DEFAULTS: usize = 8;
/// The lines of a document before its first default, without the names.
const HEADER_LINES: usize = 8;

/// What tells a reader which application this is, and what only a Workload itself can say.
const OWN: [&str; 10] =
    ["kind", "name", "selector", "port", "containerName", "schedule", "patches", "storage", "env", "imageTag"];
/// The maps whose keys are shared one by one.
const SPLIT: [&str; 12] = [
    "security",
    "resources",
    "labels",
    "objectLabels",
    "controllerLabels",
    "annotations",
    "podAnnotations",
    "podLabels",
    "nodeSelector",
    "job",
    "cronJob",
    "rollout",
];
/// Defaults switch none of these on, so the Workload keeps one key of each.
const SWITCHED: [&str; 6] = ["probes", "expose", "autoscaling", "disruptionBudget", "metrics", "serviceAccount"];

pub(super) struct Member<'a> {
    pub workload: &'a mut Node,
    /// A value with a comment stays where it is.
    pub notes: &'a Notes,
}

/// A value, after the keys that lead to it from `spec`.
type Part = (Vec<SmolStr>, Node);

/// Returns the defaults. Each Workload's `env` is a list, and its name is unique.
pub(super) fn extract(members: &mut [Member<'_>]) -> Vec<Node> {
    let mut holders: BTreeMap<(Vec<SmolStr>, String), (Node, Vec<usize>)> = BTreeMap::new();
    for (position, Member { workload, notes }) in members.iter().enumerate() {
        let is_bare = |node: &Node| !node.any(&mut |node| node.place != Place::ROOT && notes.contains_key(&node.place));
        for (keys, value) in
            workload.get("spec").map(parts).unwrap_or_default().into_iter().filter(|(_, value)| is_bare(value))
        {
            holders.entry((keys, spelling(&value))).or_insert((value, Vec::new())).1.push(position);
        }
    }
    let mut groups: BTreeMap<Vec<usize>, Vec<Part>> = BTreeMap::new();
    for ((keys, _), (value, positions)) in
        holders.into_iter().filter(|(_, (_, positions))| positions.len() >= FEWEST_WORKLOADS)
    {
        groups.entry(positions).or_default().push((keys, value));
    }
    for (positions, variables) in first_variables(members) {
        groups.entry(positions).or_default().push((vec!["env".into()], variables));
    }
    let (mut documents, mut names) = (Vec::new(), HashSet::default());
    for (positions, parts) in choose(groups) {
        let mut shared = Node::map(Place::ROOT, []);
        for (keys, value) in &parts {
            let keys: Vec<_> = keys.iter().map(SmolStr::as_str).collect();
            shared.map_at(&keys).into_iter().for_each(|slot| *slot = value.clone());
            for position in &positions {
                members
                    .get_mut(*position)
                    .and_then(|it| it.workload.get_mut("spec"))
                    .into_iter()
                    .for_each(|spec| take(spec, &keys, value));
            }
        }
        let chosen = positions
            .iter()
            .filter_map(|position| members.get(*position)?.workload.at(&["metadata", "name"])?.as_str());
        documents.push(document(shared, chosen, &mut names));
    }
    documents
}

fn spelling(node: &Node) -> String {
    EntryStyle::Flow.write_object(node, &[]).unwrap_or_default()
}

fn parts(spec: &Node) -> Vec<Part> {
    fn below(keys: &[&SmolStr], map: &Node, skipped: usize, parts: &mut Vec<Part>) {
        let path = |key: &SmolStr| keys.iter().copied().chain([key]).cloned().collect();
        parts.extend(map.entries().iter().skip(skipped).map(|(key, value)| (path(key), value.clone())));
    }
    let mut parts = Vec::new();
    for (field, value) in spec.entries().iter().filter(|(field, _)| !OWN.contains(&field.as_str())) {
        match field.as_str() {
            "probes" | "expose" => {
                value.entries().iter().for_each(|(key, inner)| below(&[field, key], inner, 1, &mut parts))
            }
            name if SWITCHED.contains(&name) && !value.entries().is_empty() => below(&[field], value, 1, &mut parts),
            "serviceAccount" => parts.push((vec![field.clone()], value.clone())),
            name if SWITCHED.contains(&name) => {}
            name if SPLIT.contains(&name) => below(&[field], value, 0, &mut parts),
            _ => parts.push((vec![field.clone()], value.clone())),
        }
    }
    parts
}

/// The variables of defaults come first, so only a common start of several lists can be shared.
fn first_variables(members: &[Member<'_>]) -> Vec<(Vec<usize>, Node)> {
    let mut by_first = HashMap::<_, Vec<_>>::default();
    for (position, Member { workload, notes }) in members.iter().enumerate() {
        let all = workload.get("spec").map_or(&[][..], |spec| spec.list("env"));
        let free = all
            .iter()
            .take_while(|it| !it.any(&mut |node| node.place != Place::ROOT && notes.contains_key(&node.place)));
        let free: Vec<_> = free.collect();
        free.first()
            .map(|first| spelling(first))
            .into_iter()
            .for_each(|first| by_first.entry(first).or_default().push((position, free.clone())));
    }
    let groups = by_first.into_values().filter(|group| group.len() >= FEWEST_WORKLOADS).filter_map(|group| {
        let (_, first) = group.first()?;
        let length = group
            .iter()
            .map(|(_, other)| first.iter().zip(other).take_while(|(one, other)| one.means(other)).count())
            .min()?;
        let variables = Value::List(first.iter().take(length).copied().cloned().collect());
        Some((group.iter().map(|(position, _)| *position).collect(), Node::new(Place::ROOT, variables)))
    });
    groups.collect()
}

/// The groups that save the most. What a larger group shares joins a chosen one inside it, if it earns no file itself.
fn choose(groups: BTreeMap<Vec<usize>, Vec<Part>>) -> Vec<(Vec<usize>, Vec<Part>)> {
    let saving = |(positions, parts): &(Vec<usize>, Vec<Part>)| {
        let lines: usize =
            parts.iter().map(|(_, value)| count_lines(value) + usize::from(value.children().next().is_some())).sum();
        (lines * (positions.len() - 1)).saturating_sub(HEADER_LINES + positions.len())
    };
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_cached_key(|group| std::cmp::Reverse(saving(group)));
    let others = groups.split_off(groups.iter().take(MOST_DEFAULTS).take_while(|group| saving(group) > 0).count());
    for (positions, parts) in others {
        let inside =
            groups.iter_mut().filter(|(chosen, _)| chosen.iter().all(|it| positions.binary_search(it).is_ok()));
        inside
            .max_by_key(|(chosen, _)| chosen.len())
            .into_iter()
            .for_each(|(_, shared)| shared.extend(parts.iter().cloned()));
    }
    groups
}

fn take(spec: &mut Node, keys: &[&str], value: &Node) {
    let Some((first, rest)) = keys.split_first() else { return };
    let is_left = spec.get_mut(first).is_some_and(|inner| {
        match &mut inner.value {
            Value::List(variables) if *first == "env" => {
                drop(variables.drain(..value.items().len().min(variables.len())))
            }
            _ if rest.is_empty() => return false,
            _ => take(inner, rest, value),
        }
        inner.children().next().is_some()
    });
    if !is_left {
        spec.remove(first);
    }
}

/// It is named after its largest field.
fn document<'n>(mut shared: Node, workloads: impl Iterator<Item = &'n str>, taken: &mut HashSet<SmolStr>) -> Node {
    let text = |text: &str| Some(Node::string(Place::ROOT, text));
    let largest =
        shared.entries().iter().max_by_key(|(_, value)| count_lines(value)).map(|(key, _)| key.to_ascii_lowercase());
    let stem = largest.unwrap_or_default();
    let mut names = (1..).map(|number| {
        if number == 1 { format_smolstr!("shared-{stem}") } else { format_smolstr!("shared-{stem}-{number}") }
    });
    let name = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
    super::draft::put_in_order(&mut shared);
    env_form::as_maps_where_sorted(&mut shared);
    shared.map_places(&|_| Place::ROOT);
    let names = Node::new(Place::ROOT, Value::List(workloads.filter_map(text).collect()));
    let spec = Node::map(
        Place::ROOT,
        [("match", Some(Node::map(Place::ROOT, [("names", Some(names))]))), ("defaults", Some(shared))],
    );
    let metadata = Node::map(Place::ROOT, [("name", text(&name))]);
    Node::map(
        Place::ROOT,
        [
            ("apiVersion", text(API_VERSION)),
            ("kind", text("WorkloadDefaults")),
            ("metadata", Some(metadata)),
            ("spec", Some(spec)),
        ],
    )
}
