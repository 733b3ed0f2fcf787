//! Moves what several Workloads repeat into `WorkloadDefaults` that name them.

use std::collections::BTreeMap;

use foldhash::HashSet;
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
const OWN: [&str; 8] = ["kind", "name", "selector", "port", "schedule", "patches", "storage", "imageTag"];
/// The maps whose keys are shared one by one.
const SPLIT: [&str; 14] = [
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
    "probes",
    "expose",
];
/// The lists to which a Workload adds its own entries, after those of defaults. So only a common start can be shared.
const JOINED: [&str; 4] = ["env", "envFrom", "volumes", "tolerations"];
/// Of so many sets of Workloads, the one that saves the most is looked for.
const MOST_CANDIDATES: usize = 48;

pub(super) struct Member<'a> {
    pub workload: &'a mut Node,
    /// A value with a comment stays where it is.
    pub notes: &'a Notes,
}

impl Member<'_> {
    fn may_move(&self, node: &Node) -> bool {
        !node.any(&mut |node| node.place != Place::ROOT && self.notes.contains_key(&node.place))
    }
}

/// Whether the keys lead to a map that switches something on. In defaults it needs `enabled: true` for that.
fn is_switch(keys: &[&str]) -> bool {
    matches!(
        keys,
        ["autoscaling" | "disruptionBudget" | "metrics" | "serviceAccount"]
            | ["probes", _]
            | ["expose", "service" | "ingress" | "route"]
    )
}

/// A value, after the keys that lead to it from `spec`.
type Part = (Vec<SmolStr>, Node);

/// Returns the defaults. Each Workload's `env` is a list, and its name is unique.
pub(super) fn extract(members: &mut [Member<'_>]) -> Vec<Node> {
    let mut holders: BTreeMap<(Vec<SmolStr>, String), (Node, Vec<usize>)> = BTreeMap::new();
    for (position, member) in members.iter().enumerate() {
        let mut found = Vec::new();
        member.workload.get("spec").into_iter().for_each(|spec| add_parts(&mut Vec::new(), spec, &mut found));
        for (keys, value) in found.into_iter().filter(|(_, value)| member.may_move(value)) {
            holders.entry((keys, spelling(&value))).or_insert((value, Vec::new())).1.push(position);
        }
    }
    let mut repeated: Vec<_> =
        holders.into_iter().map(|((keys, _), (value, positions))| (positions, (keys, value))).collect();
    repeated.retain(|(positions, _)| positions.len() >= FEWEST_WORKLOADS);
    repeated.extend(JOINED.into_iter().flat_map(|field| common_starts(field, members)));

    let (mut documents, mut names) = (Vec::new(), HashSet::default());
    for (positions, parts) in choose(repeated) {
        let mut shared = Node::map(Place::ROOT, []);
        for (keys, value) in &parts {
            let keys: Vec<_> = keys.iter().map(SmolStr::as_str).collect();
            shared.map_at(&keys).into_iter().for_each(|slot| *slot = value.clone());
            let above = keys.split_last().map_or(&[][..], |(_, above)| above);
            for position in &positions {
                let Some(spec) = members.get_mut(*position).and_then(|it| it.workload.get_mut("spec")) else {
                    continue;
                };
                take(spec, &keys, value);
                if let Some(Value::Map(entries)) = shared
                    .at_mut(above)
                    .filter(|it| is_switch(above) && spec.at(above).is_none() && it.get("enabled").is_none())
                    .map(|it| &mut it.value)
                {
                    entries.insert(0, ("enabled".into(), Node::new(Place::ROOT, Value::Bool(true))));
                }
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

fn add_parts<'n>(keys: &mut Vec<&'n str>, node: &'n Node, parts: &mut Vec<Part>) {
    let is_split = match keys.as_slice() {
        [] | ["security", "pod" | "container"] => true,
        [field] if OWN.contains(field) || JOINED.contains(field) => return,
        [field] if SPLIT.contains(field) => true,
        keys => is_switch(keys),
    };
    if is_split && !node.entries().is_empty() {
        for (key, value) in node.entries() {
            keys.push(key);
            add_parts(keys, value, parts);
            keys.pop();
        }
    } else if (node.scalar().is_some() || !is_switch(keys)) && keys.as_slice() != ["expose", "extraServices"] {
        parts.push((keys.iter().copied().map(SmolStr::from).collect(), node.clone()));
    }
}

/// For the Workloads whose lists start with one entry, the entries that they have in common from there.
fn common_starts(field: &'static str, members: &[Member<'_>]) -> Vec<(Vec<usize>, Part)> {
    let mut by_first = BTreeMap::<_, Vec<_>>::new();
    for (position, member) in members.iter().enumerate() {
        let all = member.workload.get("spec").map_or(&[][..], |spec| spec.list(field));
        let free: Vec<_> = all.iter().take_while(|entry| member.may_move(entry)).collect();
        if let Some(first) = free.first() {
            by_first.entry(spelling(first)).or_default().push((position, free));
        }
    }
    let starts = by_first.into_values().filter_map(|group| {
        let (_, longest) = group.iter().max_by_key(|(_, entries)| entries.len())?;
        let shared = |other: &[&Node]| longest.iter().zip(other).take_while(|(one, other)| one.means(other)).count();
        let mut lengths: Vec<_> = group.iter().map(|(position, other)| (shared(other), *position)).collect();
        lengths.sort_unstable_by(|one, other| other.cmp(one));
        // Fewer Workloads may share a longer start.
        let (length, count) = lengths
            .iter()
            .zip(1..)
            .skip(FEWEST_WORKLOADS - 1)
            .map(|((length, _), count)| (*length, count))
            .max_by_key(|(length, count)| length * (count - 1))?;
        let mut positions: Vec<_> = lengths.iter().take(count).map(|(_, position)| *position).collect();
        positions.sort_unstable();
        Some((
            positions,
            (
                vec![field.into()],
                Node::new(Place::ROOT, Value::List(longest.iter().take(length).copied().cloned().collect())),
            ),
        ))
    });
    starts.collect()
}

/// Again and again takes the set of Workloads whose common parts save the most lines.
fn choose(mut repeated: Vec<(Vec<usize>, Part)>) -> Vec<(Vec<usize>, Vec<Part>)> {
    let lines = |(_, value): &Part| count_lines(value) + usize::from(value.children().next().is_some());
    let holds = |holders: &[usize], set: &[usize]| {
        holders.len() >= set.len() && set.iter().all(|it| holders.binary_search(it).is_ok())
    };
    let mut chosen = Vec::new();
    while chosen.len() < MOST_DEFAULTS {
        let mut sets = BTreeMap::<&[usize], usize>::new();
        repeated
            .iter()
            .for_each(|(holders, part)| *sets.entry(holders).or_default() += lines(part) * (holders.len() - 1));
        let mut sets: Vec<_> = sets.into_iter().collect();
        sets.sort_by_key(|(_, saved)| std::cmp::Reverse(*saved));
        let saving = |set: &[usize]| {
            let shared: usize =
                repeated.iter().filter(|(holders, _)| holds(holders, set)).map(|(_, part)| lines(part)).sum();
            (shared * (set.len() - 1)).saturating_sub(HEADER_LINES + set.len())
        };
        let best =
            sets.iter().take(MOST_CANDIDATES).map(|(set, _)| (saving(set), *set)).max().filter(|(saved, _)| *saved > 0);
        let Some(set) = best.map(|(_, set)| set.to_vec()) else { break };
        let mut parts = Vec::new();
        for (holders, part) in repeated.iter_mut().filter(|(holders, _)| holds(holders, &set)) {
            holders.retain(|it| set.binary_search(it).is_err());
            parts.push(part.clone());
        }
        repeated.retain(|(holders, _)| holders.len() >= FEWEST_WORKLOADS);
        chosen.push((set, parts));
    }
    chosen
}

fn take(spec: &mut Node, keys: &[&str], value: &Node) {
    let Some((first, rest)) = keys.split_first() else { return };
    let is_left = spec.get_mut(first).is_some_and(|inner| {
        match &mut inner.value {
            Value::List(entries) if JOINED.contains(first) => {
                drop(entries.drain(..value.items().len().min(entries.len())))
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
    let largest = shared.entries().iter().max_by_key(|(_, value)| count_lines(value)).map_or("", |(key, _)| key);
    let stem: String = largest
        .chars()
        .flat_map(|c| c.is_ascii_uppercase().then_some('-').into_iter().chain([c.to_ascii_lowercase()]))
        .collect();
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
