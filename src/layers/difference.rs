//! The merge in reverse: what an overlay must say to turn one value into another.

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::directive::{APPEND, PATCH, REMOVE, REPLACE, SET, is_list, is_map};
use super::merge::Merger;
use super::shape::Shape;
use crate::yaml::{Node, Place, Value};

/// No overlay gives the wanted value over that one.
pub(crate) struct Unreachable;

/// For one field of a bare spec. Nothing if the two are the same. Each candidate is tried with the merge itself.
pub(crate) fn difference(
    field: &str,
    lower: Option<&Node>,
    wanted: Option<&Node>,
) -> Result<Option<Node>, Unreachable> {
    of_values(Shape::Spec.field(field), lower, wanted)
}

/// What pairs an entry of a list: its `name`, or the only key of a variable.
pub(crate) fn entry_name(entry: &Node, is_env: bool) -> Option<&str> {
    match entry.entries() {
        [(name, _)] if is_env && name != "name" => Some(name),
        _ => entry.text("name"),
    }
}

fn directive(key: &'static str, value: Node) -> Node {
    Node::map(Place::ROOT, [(key, Some(value))])
}

fn deletion() -> Node {
    directive(PATCH, Node::string(Place::ROOT, "delete"))
}

fn list(items: Vec<Node>) -> Option<Node> {
    (!items.is_empty()).then(|| Node::new(Place::ROOT, Value::List(items)))
}

fn of_values(shape: Shape, lower: Option<&Node>, wanted: Option<&Node>) -> Result<Option<Node>, Unreachable> {
    let (lower, wanted) = match (lower, wanted) {
        (Some(lower), Some(wanted)) if lower.means(wanted) => return Ok(None),
        (Some(lower), Some(wanted)) => (lower, wanted),
        (Some(_), None) => return Ok(Some(deletion())),
        (None, wanted) => return Ok(wanted.cloned()),
    };
    let mut afresh = wanted.clone();
    afresh.set(PATCH, Node::string(Place::ROOT, "replace"));
    let mut candidates = match (is_list(wanted), is_list(lower) == is_list(wanted) && is_map(lower) == is_map(wanted)) {
        (true, true) => vec![by_name(shape, lower, wanted), by_edits(lower, wanted)],
        (false, true) if is_map(wanted) => vec![by_key(shape, lower, wanted)],
        _ => Vec::new(),
    };
    candidates
        .extend([Some(wanted.clone()), Some(if is_list(wanted) { directive(SET, wanted.clone()) } else { afresh })]);
    let gives_it = |candidate: &Node| {
        let mut merger = Merger { is_bare: true, ..Merger::default() };
        merger.value(shape, Some(lower.clone()), candidate).is_some_and(|merged| merged.means(wanted))
            && merger.faults.is_empty()
    };
    candidates
        .into_iter()
        .flatten()
        .filter(gives_it)
        .min_by_key(|candidate| candidate.size().0)
        .map(Some)
        .ok_or(Unreachable)
}

fn by_key(shape: Shape, lower: &Node, wanted: &Node) -> Option<Node> {
    let [below, above] =
        [lower, wanted].map(|map| map.entries().iter().map(|(key, value)| (key, value)).collect::<HashMap<_, _>>());
    let gone = lower.entries().iter().filter(|(key, _)| !above.contains_key(key));
    let mut changes = Vec::new();
    for (key, _) in wanted.entries().iter().chain(gone) {
        let change = of_values(shape.field(key), below.get(key).copied(), above.get(key).copied()).ok()?;
        changes.extend(change.map(|change| (key.clone(), change)));
    }
    Some(Node::new(wanted.place, Value::Map(changes)))
}

fn by_name(shape: Shape, lower: &Node, wanted: &Node) -> Option<Node> {
    let is_env = shape == Shape::Env;
    let [below, above] = [lower, wanted].map(|list| {
        list.items().iter().map(|it| Some((entry_name(it, is_env)?, it))).collect::<Option<HashMap<_, _>>>()
    });
    let (below, above) = below.zip(above)?;
    let named = |name: &str, mut change: Node| {
        if let Value::Map(entries) = &mut change.value {
            entries.retain(|(key, _)| key != "name");
            entries.insert(0, ("name".into(), Node::string(Place::ROOT, name)));
        }
        change
    };
    let mut changes = Vec::new();
    for entry in wanted.items() {
        let name = entry_name(entry, is_env)?;
        match below.get(name) {
            Some(old) if old.means(entry) => {}
            Some(old) if !is_env => changes.push(named(name, of_values(shape.entry(), Some(old), Some(entry)).ok()??)),
            _ => changes.push(entry.clone()),
        }
    }
    for name in lower.items().iter().filter_map(|it| entry_name(it, is_env)).filter(|name| !above.contains_key(name)) {
        changes.push(if is_env {
            Node::new(Place::ROOT, Value::Map(vec![(name.into(), deletion())]))
        } else {
            named(name, deletion())
        });
    }
    list(changes)
}

/// For a list of words, such as `args`.
fn by_edits(lower: &Node, wanted: &Node) -> Option<Node> {
    let [below, above] =
        [lower, wanted].map(|list| list.items().iter().map(Node::as_str).collect::<Option<HashSet<_>>>());
    let (below, above) = below.zip(above)?;
    let is_in = |words: &HashSet<&str>, node: &Node| node.as_str().is_some_and(|word| words.contains(word));
    let (mut rest, mut removed, mut replaced) = (wanted.items().iter().peekable(), Vec::new(), Vec::new());
    for old in lower.items() {
        if is_in(&above, old) {
            // New words go in before the one that stays.
            let mut words: Vec<_> = std::iter::from_fn(|| rest.next_if(|new| !is_in(&below, new))).cloned().collect();
            words.extend(rest.next().cloned());
            if words.len() > 1 {
                replaced.push((old.as_str()?.into(), list(words)?));
            }
        } else if let Some(new) = rest.next_if(|new| !is_in(&below, new)) {
            replaced.push((old.as_str()?.into(), new.clone()));
        } else {
            removed.push(old.clone());
        }
    }
    // A key can't be there twice.
    let mut keys = HashSet::default();
    replaced.retain(|(old, _): &(SmolStr, _)| keys.insert(old.clone()));
    let replaced = (!replaced.is_empty()).then(|| Node::new(Place::ROOT, Value::Map(replaced)));
    Some(Node::map(
        wanted.place,
        [(REMOVE, list(removed)), (REPLACE, replaced), (APPEND, list(rest.cloned().collect()))],
    ))
}
