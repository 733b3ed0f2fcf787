//! A component with its labels, its ports and its finished pod: all that the builders need.

use std::collections::BTreeMap;

use foldhash::HashMap;
use kube_core::{Selector, SelectorExt};
use smol_str::SmolStr;

use super::components::Component;
use super::context::Context;
use super::files::{self, File};
use super::labels::Labels;
use super::pod;
use super::ports::Ports;
use crate::finding::Rule;
use crate::finding::wording::quoted;
use crate::read::At;
use crate::yaml::Node;

pub(super) struct Unit<'s> {
    pub component: &'s Component<'s>,
    pub labels: Labels,
    pub ports: Ports<'s>,
    pub files: Vec<File>,
    /// It moves into the controller once all other objects are built.
    pub template: Node,
}

impl<'s> Unit<'s> {
    pub(super) fn resolve(
        component: &'s Component<'s>,
        account: Option<&At<SmolStr>>,
        cx: &mut Context<'_, '_>,
    ) -> Self {
        let (own, is_batch) = (component.own, component.kind.is_batch());
        if cx.is_bare && !is_batch && own.selector.is_none() {
            cx.report.add(Rule::MISSING_FIELD, own.place, "a bare Workload has no default selector; add `selector`");
        }
        let selector = if is_batch { &None } else { &own.selector };
        let labels =
            Labels::resolve(selector, component.name, &component.merged(|spec| &spec.labels, cx), own.place, cx)
                .for_objects(
                    component.get(|spec| &spec.selector_on_objects),
                    &component.merged(|spec| &spec.object_labels, cx),
                    cx.report,
                )
                .for_pods(&component.merged(|spec| &spec.pod_labels, cx), cx.report);
        let ports = Ports::resolve(component, cx);
        let files = files::resolve(component, cx);
        let template = pod::resolve(component, &labels, &ports, &files, account, cx);
        Self { component, labels, ports, files, template }
    }

    pub(super) fn name(&self) -> &At<SmolStr> {
        &self.component.object_name
    }

    /// The name of the main Service.
    pub(super) fn service_name(&self) -> At<SmolStr> {
        self.ports
            .service
            .and_then(|service| service.name.as_ref())
            .map_or_else(|| self.name().clone(), super::parts::text)
    }

    /// The labels that others must not select it by. Those from a Deployment's `podTemplate` are left to a warning.
    fn guarded_labels(&self) -> BTreeMap<String, String> {
        if !self.component.kind.is_batch() {
            return self.labels.of_pods.iter().map(|(key, value)| (key.to_string(), value.to_string())).collect();
        }
        let labels = self.template.at(&["metadata", "labels"]).map_or(&[][..], Node::entries);
        labels.iter().filter_map(|(key, value)| Some((key.to_string(), value.as_str()?.to_owned()))).collect()
    }
}

/// Reports a custom selector that also selects the pods of another component.
pub(super) fn check_overlap(units: &[Unit<'_>], cx: &mut Context<'_, '_>) {
    if units.len() < 2 || units.iter().all(|unit| unit.component.own.selector.is_none()) {
        return;
    }
    let labels: Vec<_> = units.iter().map(Unit::guarded_labels).collect();
    let mut holders: HashMap<(&str, &str), Vec<_>> = HashMap::default();
    for (unit, labels) in units.iter().zip(&labels) {
        labels.iter().for_each(|(key, value)| holders.entry((key, value)).or_default().push((unit, labels)));
    }
    for unit in units.iter().filter(|unit| unit.component.own.selector.is_some()) {
        let wanted = unit.labels.selector.iter().map(|(key, value)| (key.as_str(), value.as_str()));
        let selector: Selector = wanted.clone().map(|(key, value)| (key.to_owned(), value.to_owned())).collect();
        let rarest = wanted.filter_map(|label| holders.get(&label)).min_by_key(|units| units.len());
        let mut others = rarest.into_iter().flatten().filter(|(other, _)| other.component.name != unit.component.name);
        if let Some((other, _)) = others.find(|(_, labels)| selector.matches(labels)) {
            let message =
                format!("this also selects the pods of {}; add a label that tells them apart", quoted(other.name()));
            cx.report.add(Rule::CONFLICTING_FIELDS, unit.labels.selector.place, message);
        }
    }
}
