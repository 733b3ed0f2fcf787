//! Selectors and labels.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::context::Context;
use super::parts::{Pairs, Part};
use super::spec::{Field, TextMap};
use crate::finding::wording::quoted;
use crate::finding::{Report, Rule};
use crate::kube::format;
use crate::package::FUNCTION_NAME;
use crate::read::At;
use crate::yaml::{Node, Place};

const NAME: SmolStr = SmolStr::new_static("app.kubernetes.io/name");
const INSTANCE: SmolStr = SmolStr::new_static("app.kubernetes.io/instance");
const COMPONENT: SmolStr = SmolStr::new_static("app.kubernetes.io/component");
const MANAGED_BY: SmolStr = SmolStr::new_static("app.kubernetes.io/managed-by");

pub(super) struct Labels {
    /// A Job has no selector, and these labels only tell its pods from others.
    pub selector: At<Pairs>,
    pub of_pods: Pairs,
    of_objects: Pairs,
    is_bare: bool,
}

impl Labels {
    /// Kubernetes does not let a selector change, so the default must stay as it is for ever.
    pub(super) fn resolve(
        custom: &Field<TextMap>,
        component: Option<&SmolStr>,
        further: &[(SmolStr, At<SmolStr>)],
        place: Place,
        cx: &mut Context<'_, '_>,
    ) -> Self {
        let selector = match custom {
            Some(custom) => custom_selector(custom, cx),
            None if cx.is_bare => At { place, value: Pairs::new() },
            None => {
                let name = &cx.name;
                let validity =
                    format::label_value(name).map_err(|cause| format!("the name goes into the selector, and {cause}"));
                cx.report.check(name.place, validity);
                let component = component.map(|component| (COMPONENT, component.clone()));
                let labels = [(NAME, name.value.clone()), (INSTANCE, name.value.clone())].into_iter().chain(component);
                At { place, value: labels.map(|(key, value)| (key, At { place, value })).collect() }
            }
        };
        let of_workload = cx
            .workload_labels()
            .iter()
            .filter_map(|(key, node)| Some((key.clone(), At { place: node.place, value: node.as_str()?.into() })));
        let written: Pairs = of_workload.chain(further.iter().cloned()).collect();
        let mut of_pods = extended(selector.value.clone(), selector.len(), &written, cx.report);
        if !cx.is_bare && !selector.iter().any(|(key, _)| *key == MANAGED_BY) {
            of_pods.retain(|(key, _)| *key != MANAGED_BY);
            of_pods.push((MANAGED_BY, At { place, value: SmolStr::new_static(FUNCTION_NAME) }));
        }
        let of_objects = if cx.is_bare { extended(Pairs::new(), 0, &written, cx.report) } else { of_pods.clone() };
        Self { selector, of_pods, of_objects, is_bare: cx.is_bare }
    }

    /// Adds labels that the objects get, and the pods don't: `selectorOnObjects` and `objectLabels`.
    pub(super) fn for_objects(
        mut self,
        has_selector: Option<&At<bool>>,
        further: &[(SmolStr, At<SmolStr>)],
        report: &mut Report<'_>,
    ) -> Self {
        match has_selector {
            Some(At { value: true, .. }) if self.is_bare => self.of_objects = self.of_pods.clone(),
            Some(&At { value: false, place }) if !self.is_bare => {
                let message =
                    "only a bare Workload's objects can lack the selector's labels; remove this, or set `bare`";
                report.add(Rule::CONFLICTING_FIELDS, place, message);
            }
            _ => {}
        }
        if further.is_empty() { self } else { Self { of_objects: self.of_object(further, report), ..self } }
    }

    /// Adds labels that the pods get, and the objects don't: `podLabels`.
    pub(super) fn for_pods(self, further: &[(SmolStr, At<SmolStr>)], report: &mut Report<'_>) -> Self {
        Self { of_pods: extended(self.of_pods, self.selector.len(), further, report), ..self }
    }

    /// The labels of an object, with those that the user gave it alone.
    pub(super) fn of_object(&self, further: &[(SmolStr, At<SmolStr>)], report: &mut Report<'_>) -> Pairs {
        extended(self.of_objects.clone(), if self.is_bare { 0 } else { self.selector.len() }, further, report)
    }

    /// The labels by which an object at `user` picks the pods. A bare Job has none but its pods' own.
    pub(super) fn pod_selector(&self, user: Place, report: &mut Report<'_>) -> Option<Node> {
        let labels = if self.selector.is_empty() { &self.of_pods } else { &self.selector.value };
        if labels.is_empty() && !report.is_faulty(self.selector.place) {
            report.add(Rule::MISSING_FIELD, user, "the pods have no label for this to select them by; add `labels`");
        }
        labels.as_slice().node(self.selector.place)
    }

    /// Reports each selector label that an overlay changed or removed.
    pub(super) fn check_template(&self, template: &Node, report: &mut Report<'_>) {
        let metadata = template.get("metadata");
        let labels = metadata.and_then(|metadata| metadata.get("labels"));
        let present: HashMap<_, _> =
            labels.iter().flat_map(|labels| labels.entries()).map(|(key, node)| (key, node)).collect();
        for (key, value) in self.selector.iter() {
            let label = present.get(key).copied();
            if label.and_then(Node::as_str) != Some(value) {
                contradiction(key, value, label.or(labels).or(metadata).unwrap_or(template).place, report);
            }
        }
    }
}

pub(super) fn custom_selector(custom: &At<TextMap>, cx: &mut Context<'_, '_>) -> At<Pairs> {
    if custom.0.is_empty() {
        let message = "an empty selector would select every pod; add a label, or remove `selector`";
        cx.report.add(Rule::MISSING_FIELD, custom.place, message);
    }
    At { place: custom.place, value: custom.0.clone() }
}

/// The first `fixed` labels are a selector's, which nothing may change.
fn extended(mut labels: Pairs, fixed: usize, further: &[(SmolStr, At<SmolStr>)], report: &mut Report<'_>) -> Pairs {
    if further.is_empty() {
        return labels;
    }
    let mut positions: HashMap<SmolStr, usize> = labels.iter().map(|(key, _)| key.clone()).zip(0..).collect();
    for (key, value) in further {
        let position = *positions.entry(key.clone()).or_insert(labels.len());
        match labels.get_mut(position) {
            Some((_, old)) if position >= fixed => *old = value.clone(),
            Some((_, old)) if old.value != value.value => contradiction(key, old, value.place, report),
            Some(_) => {}
            None => labels.push((key.clone(), value.clone())),
        }
    }
    labels
}

fn contradiction(key: &str, value: &str, place: Place, report: &mut Report<'_>) {
    let message = format!(
        "the selector needs the label {} to be {}; leave that label alone, or set `selector`",
        quoted(key),
        quoted(value)
    );
    report.add(Rule::CONFLICTING_FIELDS, place, message);
}
