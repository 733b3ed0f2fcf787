//! Variables, which merge by name whichever of the three forms each side has.

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::directive::{APPEND, PATCH, edits_list, has_directive, is_deletion, is_list, is_map, starts_afresh};
use super::fault::Fault;
use super::lists::restarts_list;
use super::merge::{Merger, place_of_both};
use super::shape::Shape;
use super::short_forms::long_source;
use crate::finding::wording::nearest;
use crate::kube::env_references;
use crate::yaml::{Node, Place, Value};

struct Variable {
    /// Absent for an entry that has none of the forms, which typed reading reports.
    name: Option<SmolStr>,
    /// As the map form has it: text, or a source.
    value: Node,
    /// The entry of a list, while it needs no change.
    entry: Option<Node>,
    /// Its position on the lower and on the higher side. The last side that has it wrote the value.
    positions: [Option<usize>; 2],
}

impl Merger<'_> {
    pub(super) fn env(&mut self, lower: Option<Node>, higher: &Node) -> Option<Node> {
        if edits_list(higher) {
            return self.edit_env(lower, higher);
        }
        self.check_patch(higher);
        self.refuse_near_directives(higher, false);
        let is_afresh = starts_afresh(higher) || higher.items().iter().any(restarts_list);
        let lower = match lower {
            Some(lower) if is_afresh || !(is_map(&lower) || is_list(&lower)) => {
                self.overwrite(&lower, higher);
                None
            }
            lower => lower,
        };
        let place = lower.as_ref().map_or(higher.place, |lower| place_of_both(lower.place, higher.place));
        let are_lists = [lower.as_ref().is_some_and(is_list), is_list(higher)];
        let mut variables = lower.map(|lower| read(lower, 0)).unwrap_or_default();
        if is_list(higher) && higher.items().is_empty() && !variables.is_empty() {
            self.faults.push(Fault::empty_list(higher.place));
        }
        // Of two entries with one name, Kubernetes takes the last.
        let mut positions: HashMap<_, _> = variables.iter().map(|old| old.name.clone()).zip(0..).collect();
        positions.remove(&None);
        let mut deleted = HashSet::default();
        for change in read(higher.clone(), 1) {
            let old = positions.remove(&change.name).and_then(|position| variables.get_mut(position));
            match old {
                Some(old) if is_deletion(&change.value) => {
                    self.discard(&old.value, change.value.place);
                    deleted.insert(change.name);
                }
                Some(old) => self.variable(old, change),
                None if is_deletion(&change.value) => {
                    let names = variables.iter().filter_map(|old| old.name.as_deref());
                    self.nothing_to_delete(change.value.place, change.name.and_then(|name| nearest(&name, names)));
                }
                None => variables.extend(self.without_directives(change)),
            }
        }
        variables.retain(|variable| !deleted.contains(&variable.name));
        Some(write(place, variables, are_lists))
    }

    fn edit_env(&mut self, lower: Option<Node>, edits: &Node) -> Option<Node> {
        let lower = lower.map(|lower| {
            let (place, was_list) = (lower.place, is_list(&lower));
            write(place, read(lower, 0), [was_list, true])
        });
        let mut edits = edits.clone();
        let appended = edits.get_mut(APPEND).filter(|appended| is_list(appended));
        let appended = appended.map(|list| std::mem::replace(list, Node::new(list.place, Value::List(Vec::new()))));
        let edited = self.edit(Shape::Env, lower, &edits);
        match appended.filter(|appended| !appended.items().is_empty()) {
            Some(appended) => self.env(edited, &appended),
            None => edited,
        }
    }

    fn variable(&mut self, old: &mut Variable, change: Variable) {
        let positions = [old.positions[0], change.positions[1]];
        let lower = Some(&old.value).filter(|old| is_map(old)).and_then(|old| long_source(old, None));
        let higher = Some(&change.value).filter(|new| is_map(new)).and_then(|new| long_source(new, lower.as_ref()));
        if let (Some(lower), Some(higher)) = (lower, higher) {
            let merged = self.map(Shape::Source, Some(lower), &higher).unwrap_or(higher);
            *old = Variable { value: Node { place: change.value.place, ..merged }, entry: None, positions, ..change };
        } else if let Some(change) = self.without_directives(change) {
            let (old_text, new_text) = (text_of(&old.value), text_of(&change.value));
            self.overwrite(old_text.unwrap_or(&old.value), new_text.unwrap_or(&change.value));
            *old = Variable { positions, ..change };
        }
    }

    fn without_directives(&mut self, variable: Variable) -> Option<Variable> {
        if !has_directive(variable.entry.as_ref().unwrap_or(&variable.value)) {
            return Some(variable);
        }
        let entry = variable.entry.and_then(|entry| self.value(Shape::Plain, None, &entry));
        Some(Variable { value: self.value(Shape::Plain, None, &variable.value)?, entry, ..variable })
    }
}

fn text_of(value: &Node) -> Option<&Node> {
    if is_map(value) { value.get("value") } else { Some(value) }
}

fn read(env: Node, side: usize) -> Vec<Variable> {
    let variable = |(position, (name, value, entry))| {
        let positions = [0, 1].map(|of| (of == side).then_some(position));
        Variable { name, value, entry, positions }
    };
    match env.value {
        Value::Map(entries) => {
            let entries = entries.into_iter().filter(|(name, _)| name != PATCH);
            entries.map(|(name, value)| (Some(name), value, None)).enumerate().map(variable).collect()
        }
        Value::List(entries) => {
            let entries = entries.into_iter().filter(|entry| !restarts_list(entry));
            entries.map(read_entry).enumerate().map(variable).collect()
        }
        _ => Vec::new(),
    }
}

fn read_entry(entry: Node) -> (Option<SmolStr>, Node, Option<Node>) {
    let (name, value) = match (entry.text("name"), entry.entries()) {
        (Some(name), _) if is_deletion(&entry) => (Some(name.into()), entry.clone()),
        (Some(name), [_, _]) if let Some(value) = entry.get("valueFrom") => (Some(name.into()), value.clone()),
        (Some(name), _) => {
            let text = entry.get("value").cloned().unwrap_or_else(|| Node::string(entry.place, ""));
            (Some(name.into()), text)
        }
        (None, [(name, value)]) if name != PATCH => (Some(name.clone()), value.clone()),
        (None, _) => (None, entry.clone()),
    };
    (name, value, Some(entry))
}

/// A map if both sides were, else a list.
fn write(place: Place, variables: Vec<Variable>, are_lists: [bool; 2]) -> Node {
    let variables = ordered(variables, are_lists).into_iter();
    if are_lists == [false, false] {
        return Node::new(place, Value::Map(variables.filter_map(|one| Some((one.name?, one.value))).collect()));
    }
    let entry = |Variable { name, value, entry, .. }| {
        let place = value.place;
        entry.unwrap_or_else(|| match name.unwrap_or_default() {
            // The key `name` would make it Kubernetes' form.
            name if name == "name" => {
                let text = text_of(&value).cloned();
                let source = text.is_none().then(|| long_source(&value, None).unwrap_or(value));
                Node::map(place, [("name", Some(Node::string(place, name))), ("value", text), ("valueFrom", source)])
            }
            name => Node::new(place, Value::Map(vec![(name, value)])),
        })
    };
    Node::new(place, Value::List(variables.map(entry).collect()))
}

/// Puts each variable before the first that names it with `$(NAME)`. An order that one list was written in stays,
/// and so does that of a map that stays one, since expansion sorts that.
fn ordered(variables: Vec<Variable>, are_lists: [bool; 2]) -> Vec<Variable> {
    fn references(variable: &Variable) -> impl Iterator<Item = &str> {
        env_references(text_of(&variable.value).and_then(Node::as_str).unwrap_or_default())
    }
    if variables.iter().all(|variable| references(variable).next().is_none()) {
        return variables;
    }
    let named =
        variables.iter().enumerate().rev().filter_map(|(index, one)| Some((one.name.as_deref()?, (index, one))));
    let by_name: HashMap<_, _> = named.collect();
    let stays_behind = |user: &Variable, named: &Variable| {
        let sides = user.positions.iter().zip(named.positions).zip(are_lists);
        let writer = sides.rev().find_map(|((user, named), is_list)| Some(((*user)?, named, is_list)));
        writer.is_some_and(|(user, named, is_list)| named > Some(user) && (is_list || are_lists == [false, false]))
    };
    let (mut order, mut seen) = (Vec::with_capacity(variables.len()), HashSet::default());
    // A chain of references may be too long for recursion.
    let mut stack: Vec<_> = variables.iter().enumerate().rev().map(|entry| (entry, false)).collect();
    while let Some(((index, variable), is_ready)) = stack.pop() {
        if is_ready {
            order.push(index);
        } else if seen.insert(index) {
            stack.push(((index, variable), true));
            let needed = references(variable).filter_map(|name| by_name.get(name).copied());
            let mut needed: Vec<_> = needed.filter(|(_, named)| !stays_behind(variable, named)).collect();
            needed.sort_unstable_by_key(|(index, _)| std::cmp::Reverse(*index));
            stack.extend(needed.into_iter().map(|entry| (entry, false)));
        }
    }
    let mut slots: Vec<_> = variables.into_iter().map(Some).collect();
    order.into_iter().filter_map(|index| slots.get_mut(index)?.take()).collect()
}
