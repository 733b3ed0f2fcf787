//! A container's variables.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;
use smol_str::SmolStr;

use super::context::Context;
use super::parts::{map, non_empty};
use super::spec::ENV_VAR_FIELDS;
use crate::finding::wording::quoted;
use crate::finding::{Rule, rules};
use crate::kube::env_references;
use crate::yaml::{Node, Value};

rules! {
    ENV_ORDER = "env-order", Always,
        when "variables refer to each other with `$(NAME)` in a circle",
        cure "write one of them out",
        example "env: {A: $(B), B: $(A)}",
        source "https://kubernetes.io/docs/tasks/inject-data-application/define-interdependent-environment-variables/";
}

struct Variable {
    entry: Node,
    /// A map has no order that every host keeps, so its entries may move.
    is_from_map: bool,
}

impl Variable {
    fn name(&self) -> SmolStr {
        self.entry.text("name").unwrap_or_default().into()
    }

    fn references(&self) -> impl Iterator<Item = &str> {
        env_references(self.entry.text("value").unwrap_or_default())
    }
}

/// `shared` is the top level's `env` for a component's `own`.
pub(super) fn resolve(shared: Option<&Node>, own: &Node, cx: &mut Context<'_, '_>) -> Vec<Node> {
    let mut variables = match shared {
        Some(shared) => merge(read(shared, cx), read(own, cx)),
        None => read(own, cx),
    };
    variables.retain(|variable| !cx.deletions.contains(&variable.entry.place));
    if variables.iter().any(|variable| variable.is_from_map && variable.references().next().is_some()) {
        variables = after_their_references(variables, cx);
    }
    variables.into_iter().map(|variable| variable.entry).collect()
}

fn read(env: &Node, cx: &mut Context<'_, '_>) -> Vec<Variable> {
    if let Value::List(items) = &env.value {
        return items.iter().map(|item| Variable { entry: listed_entry(item, cx), is_from_map: false }).collect();
    }
    env.entries().iter().map(|(name, value)| Variable { entry: entry(name, value, cx), is_from_map: true }).collect()
}

fn listed_entry(item: &Node, cx: &mut Context<'_, '_>) -> Node {
    match item.entries() {
        entries if entries.iter().any(|(key, _)| ENV_VAR_FIELDS.contains(&key.as_str())) => item.clone(),
        [] => item.clone(),
        [(name, value), others @ ..] => {
            if let Some((_, second)) = others.first() {
                let message = "an entry holds one variable; start this line with `-`, or write `name` and `value`";
                cx.refuse(Rule::CONFLICTING_FIELDS, second.place, message);
            }
            entry(name, value, cx)
        }
    }
}

fn entry(name: &SmolStr, value: &Node, cx: &mut Context<'_, '_>) -> Node {
    match &value.value {
        Value::Text(_) => map!(value.place; "name": name, "value": value),
        Value::Map(_) => {
            let mut source = value.clone();
            spell_out(&mut source, cx);
            let text = source.remove("value").filter(|text| !text.is_null());
            let source = if text.is_some() { non_empty(source) } else { Some(source) };
            map!(value.place; "name": name, "value": text, "valueFrom": source)
        }
        _ => map!(value.place; "name": name),
    }
}

/// Turns `secret`, `configMap` and `field` into the sources that they are short for.
fn spell_out(source: &mut Node, cx: &mut Context<'_, '_>) {
    let mut optional = source.remove("optional").filter(|flag| !flag.is_null());
    for (short, long) in [("secret", "secretKeyRef"), ("configMap", "configMapKeyRef"), ("field", "fieldRef")] {
        let Some(written) = source.remove(short).filter(|written| !written.is_null()) else { continue };
        if source.get(long).is_some() {
            cx.refuse(Rule::CONFLICTING_FIELDS, written.place, format!("this is short for `{long}`; keep one of them"));
        }
        let text = written.as_str().unwrap_or_default();
        let (name, key) = text.split_once('/').unwrap_or_default();
        let body = match short {
            "field" => map!(written.place; "fieldPath": text),
            _ => map!(written.place; "name": name, "key": key, "optional": optional.take()),
        };
        source
            .set(long, if cx.report.is_faulty(written.place) { Node::new(written.place, Value::Broken) } else { body });
    }
    if let Some(flag) = optional {
        let message = "here this needs `secret` or `configMap`; move it under `secretKeyRef` or `configMapKeyRef`";
        cx.refuse(Rule::CONFLICTING_FIELDS, flag.place, message);
    }
}

/// A component's entry takes the position of the default that it replaces, so that other defaults can
/// still refer to it. If it refers to a variable after that position, it goes to the end instead.
fn merge(defaults: Vec<Variable>, own: Vec<Variable>) -> Vec<Variable> {
    let mut positions: HashMap<SmolStr, usize> = defaults.iter().map(Variable::name).zip(0..).collect();
    let mut replaceable = positions.clone();
    let mut slots: Vec<_> = defaults.into_iter().map(Some).collect();
    for variable in own {
        let needed = variable.references().filter_map(|name| positions.get(name)).max();
        match replaceable.remove(&variable.name()).and_then(|position| Some((position, slots.get_mut(position)?))) {
            Some((position, slot)) if needed <= Some(&position) => *slot = Some(variable),
            default => {
                default.and_then(|(_, slot)| slot.take());
                positions.insert(variable.name(), slots.len());
                slots.push(Some(variable));
            }
        }
    }
    slots.into_iter().flatten().collect()
}

/// Kubernetes expands `$(NAME)` from earlier entries only. An entry moves no further back than that needs.
fn after_their_references(variables: Vec<Variable>, cx: &mut Context<'_, '_>) -> Vec<Variable> {
    let positions: HashMap<SmolStr, usize> =
        variables.iter().map(Variable::name).zip(0..variables.len()).rev().collect();
    let mut waiters: HashMap<usize, Vec<usize>> = HashMap::default();
    let mut slots = Vec::with_capacity(variables.len());
    for (index, variable) in variables.into_iter().enumerate() {
        let named = variable.references().filter_map(|name| positions.get(name).copied());
        let awaited: Vec<_> =
            named.filter(|position| *position < index || (variable.is_from_map && *position > index)).collect();
        awaited.iter().for_each(|position| waiters.entry(*position).or_default().push(index));
        slots.push((awaited.len(), Some(variable)));
    }
    let mut ready: BinaryHeap<_> =
        slots.iter().zip(0..).filter(|((awaited, _), _)| *awaited == 0).map(|(_, index)| Reverse(index)).collect();
    let mut ordered = Vec::with_capacity(slots.len());
    while let Some(Reverse(index)) = ready.pop() {
        ordered.extend(slots.get_mut(index).and_then(|(_, variable): &mut (usize, Option<Variable>)| variable.take()));
        for waiter in waiters.remove(&index).unwrap_or_default() {
            let Some((awaited, _)) = slots.get_mut(waiter) else { continue };
            *awaited -= 1;
            ready.extend((*awaited == 0).then_some(Reverse(waiter)));
        }
    }

    let mut stuck: Vec<_> = slots.into_iter().filter_map(|(_, variable)| variable).collect();
    report_circle(&stuck, cx);
    stuck
        .iter_mut()
        .filter_map(|variable| variable.entry.get_mut("value"))
        .for_each(|value| value.value = Value::Broken);
    ordered.extend(stuck);
    ordered
}

/// Each of these waits for another of them, so following the references from any must come round.
fn report_circle(stuck: &[Variable], cx: &mut Context<'_, '_>) {
    let mut visits: HashMap<SmolStr, (&Variable, bool)> =
        stuck.iter().map(|variable| (variable.name(), (variable, false))).collect();
    let Some(mut current) = stuck.first() else { return };
    loop {
        let name = current.name();
        let next = current.references().find(|next| *next != name && visits.contains_key(*next));
        let Some((following, was_visited)) = next.and_then(|next| visits.get_mut(next)) else { return };
        if std::mem::replace(was_visited, true) {
            let message = format!(
                "this refers to {}, whose references lead back here, so neither can be expanded; write one of them out",
                quoted(&following.name())
            );
            cx.report.add(Rule::ENV_ORDER, current.entry.get("value").unwrap_or(&current.entry).place, message);
            return;
        }
        current = following;
    }
}
