//! Selectors, labels and annotations.

use std::collections::{BTreeMap, HashMap};

use kube_core::{Selector, SelectorExt};
use smol_str::SmolStr;

use super::components::Component;
use super::context::Context;
use super::plan::{Pairs, Unit};
use super::spec::{Field, TextMap};
use crate::finding::Report;
use crate::finding::Rule;
use crate::finding::wording::quoted;
use crate::krm::{FUNCTION_NAME, annotation};
use crate::kube::{self, format};
use crate::yaml::{Node, Place};

const NAME: SmolStr = SmolStr::new_static("app.kubernetes.io/name");
const INSTANCE: SmolStr = SmolStr::new_static("app.kubernetes.io/instance");
const COMPONENT: SmolStr = SmolStr::new_static("app.kubernetes.io/component");
const MANAGED_BY: SmolStr = SmolStr::new_static("app.kubernetes.io/managed-by");

#[derive(Clone)]
pub struct Labels {
    /// The selector's labels first, then the others.
    pub all: Pairs,
    selector_len: usize,
}

impl Labels {
    /// Kubernetes does not let a selector change, so the default must stay as it is for ever.
    pub fn resolve(custom: &Field<TextMap>, component: Option<&SmolStr>, cx: &mut Context<'_, '_>) -> Self {
        let selector = match custom {
            Some(custom) => {
                if custom.0.is_empty() {
                    cx.report.add(
                        Rule::MISSING_FIELD,
                        custom.place,
                        "an empty selector would select every pod; add a label, or remove `selector`",
                    );
                }
                pairs(Some(custom))
            }
            None => {
                let name = &cx.name;
                cx.report.check(
                    name.place,
                    format::label_value(name).map_err(|cause| format!("the name goes into the selector, and {cause}")),
                );
                let component = component.map(|component| (COMPONENT, component.clone()));
                [(NAME, name.value.clone()), (INSTANCE, name.value.clone())].into_iter().chain(component).collect()
            }
        };
        let mut labels = Self { selector_len: selector.len(), all: selector };
        let own = cx.workload_labels().iter().filter_map(|(key, node)| Some((key, node.as_str()?, node.place)));
        labels.extend(own, cx.report);
        if !labels.selector().iter().any(|(key, _)| *key == MANAGED_BY) {
            labels.all.retain(|(key, _)| *key != MANAGED_BY);
            labels.all.push((MANAGED_BY, SmolStr::new_static(FUNCTION_NAME)));
        }
        labels
    }

    pub fn selector(&self) -> &[(SmolStr, SmolStr)] {
        self.all.get(..self.selector_len).unwrap_or_default()
    }

    /// These labels and those that the user gave one object.
    pub fn with(&self, further: Option<&TextMap>, report: &mut Report<'_>) -> Pairs {
        let mut labels = self.clone();
        let further = further.iter().flat_map(|map| &map.0).map(|(key, value)| (key, value.as_str(), value.place));
        labels.extend(further, report);
        labels.all
    }

    fn extend<'a>(&mut self, further: impl Iterator<Item = (&'a SmolStr, &'a str, Place)>, report: &mut Report<'_>) {
        let mut further = further.peekable();
        if further.peek().is_none() {
            return;
        }
        let positions: HashMap<SmolStr, usize> =
            self.all.iter().enumerate().map(|(index, (key, _))| (key.clone(), index)).collect();
        for (key, value, place) in further {
            match positions.get(key).and_then(|index| Some((*index, self.all.get_mut(*index)?))) {
                Some((index, (_, fixed))) if index < self.selector_len && fixed != value => {
                    contradiction(key, fixed, place, report)
                }
                Some((_, (_, old))) => *old = value.into(),
                None => self.all.push((key.clone(), value.into())),
            }
        }
    }

    /// Reports each selector label that an overlay changed or removed.
    pub fn check_template(&self, template: &Node, report: &mut Report<'_>) {
        let metadata = template.get("metadata");
        let labels = metadata.and_then(|metadata| metadata.get("labels"));
        let present: HashMap<_, _> =
            labels.iter().flat_map(|labels| labels.entries()).map(|(key, node)| (key, node)).collect();
        for (key, value) in self.selector() {
            let label = present.get(key).copied();
            if label.and_then(Node::as_str) != Some(value) {
                contradiction(key, value, label.or(labels).or(metadata).unwrap_or(template).place, report);
            }
        }
    }
}

fn contradiction(key: &str, value: &str, place: Place, report: &mut Report<'_>) {
    let message = format!(
        "the selector needs the label {} to be {}; leave that label alone, or set `selector`",
        quoted(key),
        quoted(value)
    );
    report.add(Rule::CONFLICTING_FIELDS, place, message);
}

pub fn pairs(map: Option<&TextMap>) -> Pairs {
    map.iter().flat_map(|map| &map.0).map(|(key, value)| (key.clone(), value.value.clone())).collect()
}

/// Checks the annotations that a user gives a generated object.
pub fn check_annotations(map: &Node, report: &mut Report<'_>) {
    kube::check_annotations(map, report);
    for (_, node) in map.entries().iter().filter(|(key, _)| annotation::is_reserved(key)) {
        report.add_at_key(
            Rule::INVALID_VALUE,
            node.place,
            "this annotation belongs to the host or to this function; remove it",
        );
    }
}

/// Reports a custom selector that also selects the pods of another component.
pub fn check_overlap(components: &[Component<'_>], units: &[Unit], cx: &mut Context<'_, '_>) {
    if components.len() < 2 || components.iter().all(|component| component.own.selector.is_none()) {
        return;
    }
    let mut holders: HashMap<&(SmolStr, SmolStr), Vec<&Unit>> = HashMap::new();
    for (label, unit) in units.iter().flat_map(|unit| unit.labels.iter().map(move |label| (label, unit))) {
        holders.entry(label).or_default().push(unit);
    }
    let owned = |labels: &Pairs| -> BTreeMap<String, String> {
        labels.iter().map(|(key, value)| (key.to_string(), value.to_string())).collect()
    };
    for (custom, unit) in
        components.iter().zip(units).filter_map(|(component, unit)| Some((component.own.selector.as_ref()?, unit)))
    {
        let selector: Selector = owned(&unit.selector).into_iter().collect();
        let rarest = unit.selector.iter().filter_map(|label| holders.get(label)).min_by_key(|units| units.len());
        if let Some(other) = rarest
            .into_iter()
            .flatten()
            .find(|other| other.name != unit.name && selector.matches(&owned(&other.labels)))
        {
            let message =
                format!("this also selects the pods of {}; add a label that tells them apart", quoted(&other.name));
            cx.report.add(Rule::CONFLICTING_FIELDS, custom.place, message);
        }
    }
}
