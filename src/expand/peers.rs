//! The pods that a network policy can name: sibling components, and other Workloads of the package.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;
use smol_str::SmolStr;

use super::context::Context;
use super::parts::map;
use super::unit::Unit;
use crate::finding::Rule;
use crate::finding::wording::{one_of, quoted, suggestion};
use crate::kube::validate::pod::running_containers;
use crate::yaml::{Node, Place, Value};

/// The pods of one controller.
#[derive(Clone, Default)]
pub(super) struct Peer {
    namespace: SmolStr,
    labels: Vec<(SmolStr, SmolStr)>,
    /// The numbers and protocols that they listen on.
    ports: BTreeSet<(i64, SmolStr)>,
}

/// A Workload's pods by component, which is `""` if it has none. A component that is switched off has no pods.
pub(super) type Components = HashMap<SmolStr, Option<Arc<Peer>>>;

/// The Workloads of a name, each with how a message shows it.
pub(super) type Namesakes<'a> = &'a dyn Fn(&str) -> Vec<(String, Arc<Components>)>;

pub(super) struct Peers<'a> {
    pub siblings: Components,
    /// The Workloads of a name that could be meant, each with how messages call it.
    pub others: Namesakes<'a>,
    /// The names that a message may suggest.
    pub other_names: &'a dyn Fn() -> Vec<SmolStr>,
    /// Where the pipeline leaves the Workload that names them.
    pub namespace: SmolStr,
}

impl Peer {
    pub(super) fn of(unit: &Unit<'_>) -> Self {
        let declared = unit
            .template
            .get("spec")
            .into_iter()
            .flat_map(running_containers)
            .flat_map(|container| container.list("ports"));
        let declared = declared
            .filter_map(|port| Some((port.int("containerPort")?, port.text("protocol").unwrap_or("TCP").into())));
        let targets = unit.ports.declared.iter().map(|port| (port.target.into(), port.protocol.name().into()));
        let labels = if unit.labels.selector.is_empty() { &unit.labels.of_pods } else { &unit.labels.selector.value };
        Self {
            namespace: SmolStr::default(),
            labels: labels.iter().map(|(key, value)| (key.clone(), value.value.clone())).collect(),
            ports: declared.chain(targets).collect(),
        }
    }

    pub(super) fn in_namespace(self, namespace: SmolStr) -> Self {
        Self { namespace, ..self }
    }

    pub(super) fn selector(&self, place: Place, peers: &Peers<'_>, cx: &mut Context<'_, '_>) -> Option<Node> {
        if self.labels.is_empty() {
            cx.report.add(Rule::MISSING_FIELD, place, "those pods have no label to select them by; give them `labels`");
        }
        let bytes = self.labels.iter().map(|(key, value)| key.len() + value.len()).sum();
        if !cx.affords(1, (self.labels.len(), bytes), place) {
            return None;
        }
        let is_elsewhere = !self.namespace.is_empty() && self.namespace != peers.namespace;
        if is_elsewhere {
            cx.require_version(21, "a peer in another namespace", place);
        }
        let namespace = is_elsewhere
            .then(|| map!(place; "matchLabels": map!(place; "kubernetes.io/metadata.name": &self.namespace)));
        let labels = self.labels.iter().map(|(key, value)| (key.clone(), Node::string(place, value.clone())));
        Some(
            map!(place; "namespaceSelector": namespace, "podSelector": map!(place; "matchLabels": Node::new(place, Value::Map(labels.collect())))),
        )
    }

    /// None, which stands for all, if the pods declare none.
    pub(super) fn ports(&self, place: Place, cx: &mut Context<'_, '_>) -> Vec<Node> {
        if !cx.affords(1, (self.ports.len() * 3, 0), place) {
            return Vec::new();
        }
        self.ports
            .iter()
            .map(|(number, protocol)| map!(place; "port": Node::new(place, Value::Int(*number)), "protocol": protocol))
            .collect()
    }
}

impl Peers<'_> {
    /// Nothing for a component that is switched off. A name that means nothing, or two things, is reported.
    pub(super) fn find(&self, name: &str, place: Place, cx: &mut Context<'_, '_>) -> Option<Arc<Peer>> {
        let (workload, component) =
            name.split_once('/').map_or((name, None), |(workload, component)| (workload, Some(component)));
        let mut meanings = Vec::new();
        if let Some(sibling) = self.siblings.get(name).filter(|_| !name.is_empty()) {
            meanings.push((format!("{}/{name}", cx.name.value), sibling.clone()));
        }
        let others = (self.others)(workload);
        let own = (workload == cx.name.value && meanings.is_empty()).then(|| (workload.to_owned(), &self.siblings));
        for (shown, components) in others.iter().map(|(shown, components)| (shown.clone(), &**components)).chain(own) {
            let meaning = |(key, peer): (&SmolStr, &Option<Arc<Peer>>)| {
                (
                    if key.is_empty() {
                        shown.clone()
                    } else {
                        shown.replacen(workload, &format!("{workload}/{key}"), 1)
                    },
                    peer.clone(),
                )
            };
            match component {
                Some(component) => {
                    meanings.extend(components.get_key_value(component).filter(|_| !component.is_empty()).map(meaning))
                }
                None => meanings.extend(components.iter().map(meaning)),
            }
        }
        meanings.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
        let message = match meanings.as_slice() {
            [(_, only)] => return only.clone(),
            [] => format!(
                "no component and no Workload of the package is named {}; {}",
                quoted(name),
                self.cure(name, &others)
            ),
            several => format!(
                "{} can mean {}; write one that names a single controller, or a `podSelector`",
                quoted(name),
                one_of(several.iter().map(|(shown, _)| shown))
            ),
        };
        cx.report.add(Rule::UNKNOWN_REFERENCE, place, message);
        None
    }

    fn cure(&self, name: &str, others: &[(String, Arc<Components>)]) -> String {
        let workload = name.split('/').next().unwrap_or_default();
        let of_others = others.iter().flat_map(|(_, components)| components.keys()).filter(|key| !key.is_empty());
        let mut names: Vec<SmolStr> = of_others.map(|key| format!("{workload}/{key}").into()).collect();
        names.extend(self.siblings.keys().filter(|key| !key.is_empty()).cloned().chain((self.other_names)()));
        names.sort_unstable();
        names.dedup();
        if names.is_empty() {
            "write a `podSelector` for pods from elsewhere".to_owned()
        } else {
            suggestion(name, names.iter().map(SmolStr::as_str))
        }
    }
}
