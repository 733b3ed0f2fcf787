//! Merges the specs for one Workload, from the lowest to the highest: defaults, its own, and then each overlay.

use smol_str::SmolStr;

use super::directive::{PATCH, SET, edits_list, has_directive, is_deletion, is_list, is_map, starts_afresh, switch};
use super::fault::Fault;
use super::fields::merges_in_components;
use super::layer::{Layer, doc_of};
use super::merge::Merger;
use super::outline::{Outline, Step, Unit, Writer};
use super::shape::Shape;
use super::shared;
use crate::finding::wording::{nearest, quoted};
use crate::finding::{Finding, Rule};
use crate::package::{LayerKind, Resource};
use crate::yaml::{Node, Place, Value};

/// The merged root. Nothing if the Workload's `spec` is no map, which expansion reports.
pub(super) fn merge(workload: Resource<'_>, layers: &[&Layer<'_>], findings: &mut Vec<Finding>) -> Option<Node> {
    let root = &workload.tree.root;
    let absent = Node::map(root.place, []);
    let own = Some(root.get("spec").unwrap_or(&absent)).filter(|spec| is_map(spec))?;
    let steps = steps(own, workload, layers);
    let outline = Outline::new(&steps);

    let layer_at = |place: Place| layers.iter().copied().find(|layer| doc_of(layer.id) == place.doc());
    let same_order = |first: Place, second: Place| {
        layer_at(first)
            .zip(layer_at(second))
            .is_some_and(|(a, b)| a.id != b.id && (a.kind, a.order) == (b.kind, b.order))
    };
    let has_tie = layers.array_windows().any(|[a, b]| (a.kind, a.order) == (b.kind, b.order));
    let mut merger =
        Merger { is_bare: outline.is_bare, same_order: has_tie.then_some(&same_order), ..Merger::default() };

    let mut spec = top_level(&outline, &mut merger).unwrap_or(Node::map(own.place, []));
    spec.place = own.place;
    if let Some(components) = components(&outline, &spec, &mut merger) {
        spec.set("components", components);
    }
    refuse_lost_policies(&outline, workload, &mut merger);
    let namespaces = layers.iter().filter_map(|layer| layer.namespace.as_ref());
    let namespace = namespaces.fold(None, |lower, higher| merger.value(Shape::Plain, lower, higher));
    merger.faults.into_iter().for_each(|fault| report(fault, workload, &layer_at, findings));

    let header = root.entries().iter().filter(|(key, _)| key != "spec").cloned();
    let mut merged = Node::new(root.place, Value::Map(header.chain([("spec".into(), spec)]).collect()));
    if let Some((metadata, namespace)) = merged.get_mut("metadata").zip(namespace) {
        metadata.set("namespace", namespace);
    }
    Some(merged)
}

fn steps<'a>(own: &'a Node, workload: Resource<'a>, layers: &[&'a Layer<'_>]) -> Vec<Step<'a>> {
    let of_kind = |kind| layers.iter().copied().filter(move |layer| layer.kind == kind);
    let step = |writer| move |spec| Step { writer, spec };
    let defaults = of_kind(LayerKind::Defaults).filter_map(|layer| layer.shared.as_ref()).map(step(Writer::Defaults));
    let overlays = of_kind(LayerKind::Overlay).flat_map(|layer| {
        layer.shared.iter().map(step(Writer::All)).chain(layer.entries_for(workload).map(step(Writer::Entry)))
    });
    defaults.chain([step(Writer::Workload)(own)]).chain(overlays).collect()
}

fn top_level(outline: &Outline<'_>, merger: &mut Merger<'_>) -> Option<Node> {
    outline.steps.iter().fold(None, |lower, step| {
        let higher = if step.is_shared() {
            shared::from_top(*step, None, outline)
        } else {
            let fields = step.spec.entries().iter().filter(|(field, _)| field != "components");
            Node::new(step.spec.place, Value::Map(fields.cloned().collect()))
        };
        // `{$patch: delete}` for a whole Workload reads as `enabled: false`, and must not pass for `{}`.
        if is_deletion(&higher) {
            let message = "a whole Workload can't be deleted; write `enabled: false`".to_owned();
            merger.faults.push(Fault::Directive(Rule::INVALID_VALUE, higher.place, message));
            return lower;
        }
        merger.map(Shape::Spec, lower.or(Some(Node::map(higher.place, []))), &higher)
    })
}

fn components(outline: &Outline<'_>, top: &Node, merger: &mut Merger<'_>) -> Option<Node> {
    let mut written = outline.steps.iter().filter_map(|step| Some((step, step.spec.get("components")?)));
    for (_, components) in written.clone().filter(|(step, _)| step.writer == Writer::Entry) {
        refuse_unknown(components, outline, merger);
    }
    let own = written.clone().find(|(step, _)| step.writer == Writer::Workload).map(|(_, components)| components);
    if own.is_some_and(|own| !is_map(own)) || outline.components.is_empty() {
        return own.cloned();
    }
    let place = own.or(written.next().map(|(_, components)| components))?.place;
    let merged = outline
        .components
        .iter()
        .filter_map(|name| Some((SmolStr::new(name), component(Some(name), outline, top, merger)?)));
    Some(Node::new(place, Value::Map(merged.collect())))
}

fn refuse_unknown(components: &Node, outline: &Outline<'_>, merger: &mut Merger<'_>) {
    let known: foldhash::HashSet<_> = outline.components.iter().copied().collect();
    for (name, spec) in components.entries().iter().filter(|(name, _)| !known.contains(name.as_str())) {
        let message = match nearest(name, outline.components.iter().copied()) {
            _ if name == PATCH => "a layer changes single components; write this under the name of each".to_owned(),
            Some(meant) => format!("the Workload has no component {}; did you mean {}?", quoted(name), quoted(meant)),
            None => format!("the Workload has no component {}; write `enabled: true` to add it", quoted(name)),
        };
        merger.faults.push(Fault::Unmatched(spec.place, message));
    }
}

/// `top` is the merged top level, which the component inherits from when it is expanded.
fn component(unit: Unit<'_>, outline: &Outline<'_>, top: &Node, merger: &mut Merger<'_>) -> Option<Node> {
    let mut parts = Vec::new();
    for step in outline.steps {
        let written = step.part(unit).cloned();
        if step.is_shared() {
            let for_it =
                [Some(shared::from_top(*step, unit, outline)), written.map(|it| shared::applicable(it, unit, outline))];
            parts.extend(for_it.into_iter().flatten().filter(|part| !part.entries().is_empty()));
        } else {
            parts.extend(written);
        }
    }
    let own =
        outline.steps.iter().find(|step| step.writer == Writer::Workload).and_then(|step| step.spec.get("components"));
    let own =
        own.and_then(|all| all.entries().iter().find(|(name, _)| Some(name.as_str()) == unit)).map(|(_, own)| own);
    if parts.iter().all(|part| part.place.is_own()) || own.is_some_and(|own| !is_map(own)) {
        return own.cloned();
    }

    // A directive may be about what the component inherits. Where only the Workload writes the field, that can wait.
    let mut directed: Vec<_> = parts
        .iter()
        .flat_map(Node::entries)
        .filter(|(field, value)| field != "podTemplate" && has_directive(value))
        .map(|(field, _)| field.clone())
        .collect();
    directed.sort_unstable();
    directed.dedup();
    let (mut merged, mut waiting) = (Node::map(parts.first()?.place, []), Vec::new());
    directed.retain(|field| {
        if parts.iter().all(|part| part.place.is_own() || part.get(field).is_none()) {
            waiting.extend(parts.iter_mut().find_map(|part| part.remove(field)).map(|value| (field.clone(), value)));
            return false;
        }
        let edits_inherited =
            parts.iter().find_map(|part| part.get(field)).is_some_and(|it| edits_list(it) || is_deletion(it));
        if let Some(inherited) = top.get(field).filter(|_| merges_in_components(field) || edits_inherited) {
            merged.set(field, inherited.clone());
        }
        top.get(field).is_some()
    });
    // A part may delete all that is below it, and a later one start afresh.
    let mut lower = Some(merged);
    for part in &parts {
        merger.null_wins = part.place.is_own();
        lower = merger.value(Shape::Spec, lower, part);
    }
    let mut merged = lower?;
    merger.null_wins = false;
    for field in directed {
        let settled = match merged.remove(&field) {
            Some(value) if merges_in_components(&field) => in_place_of_inherited(value),
            Some(value) => value,
            None => Node::map(merged.place, [(PATCH, Some(Node::string(merged.place, "delete")))]),
        };
        merged.set(&field, settled);
    }
    waiting.into_iter().for_each(|(field, value)| merged.set(&field, value));
    Some(merged)
}

fn in_place_of_inherited(mut value: Node) -> Node {
    if is_list(&value) {
        return Node::map(value.place, [(SET, Some(value))]);
    }
    if !starts_afresh(&value) {
        value.set(PATCH, Node::string(value.place, "replace"));
    }
    value
}

/// A policy that denies by default must not fail open.
fn refuse_lost_policies(outline: &Outline<'_>, workload: Resource<'_>, merger: &mut Merger<'_>) {
    const POLICY: &[&str] = &["networkPolicy"];
    let is_off = |unit| outline.steps.iter().rev().find_map(|step| switch(step.part(unit)?)) == Some(false);
    let is_undecided = |unit| outline.state(unit, POLICY).is_none() && !is_off(unit);
    let components = &outline.components;
    if !is_undecided(None) || (!components.is_empty() && !components.iter().any(|name| is_undecided(Some(name)))) {
        return;
    }
    for policy in outline.steps.iter().filter(|step| step.is_shared()).filter_map(|step| step.spec.at(POLICY)) {
        let message = format!(
            "{} has pods without a policy, which this would leave open; add `enabled: true` here, or `networkPolicy: {{enabled: false}}` there",
            workload.item.subject
        );
        merger.faults.push(Fault::Directive(Rule::MISSING_FIELD, policy.place, message));
    }
}

fn report<'a>(
    fault: Fault,
    workload: Resource<'_>,
    layer_at: &dyn Fn(Place) -> Option<&'a Layer<'a>>,
    findings: &mut Vec<Finding>,
) {
    let mut add = |rule, place: Place, message: String, other: Option<(Resource<'_>, Place)>| {
        let mut report = layer_at(place).map_or(workload, |layer| layer.resource).report(findings);
        let added = report.add_at_key(rule, place.in_doc(0), message);
        if let Some((Resource { item, tree }, place)) = other {
            added.related(&item.subject, &tree.places, place.in_doc(0), "the other value");
        }
    };
    match fault {
        Fault::Directive(rule, place, message) => add(rule, place, message, None),
        // Shared values meet many Workloads, and a Workload may decline a default that is not there.
        Fault::Unmatched(place, message) if layer_at(place).is_some_and(|layer| !layer.shares(place)) => {
            add(Rule::UNKNOWN_REFERENCE, place, message, None);
        }
        Fault::Unmatched(..) => {}
        Fault::Conflict(first, second) => {
            let Some((other, this)) = layer_at(first).zip(layer_at(second)) else { return };
            let message = format!(
                "{} and {} have the same `order`, and disagree here for {}; give the one that should win a higher `order`",
                other.resource.item.subject, this.resource.item.subject, workload.item.subject
            );
            add(Rule::CONFLICTING_FIELDS, second, message, Some((other.resource, first)));
        }
    }
}
