//! The catalog's `set-labels`.

use foldhash::HashMap;

use super::config::{Config, Obstacle, Pairs};
use super::maps::{each_at, extend, overwrite, put};
use crate::finding::wording::quoted;
use crate::kube::{Kind, format};
use crate::package::{Built, Object};
use crate::yaml::Node;

const LABELS: &[&str] = &["metadata", "labels"];
const SELECTOR: &[&str] = &["spec", "selector", "matchLabels"];

pub(super) struct SetLabels {
    labels: Pairs,
    /// v0.1 is kustomize's `commonLabels`, which adds to any selector that is there, and reaches affinities.
    is_kustomizes: bool,
}

impl SetLabels {
    pub(super) fn read(config: Config<'_>, is_kustomizes: bool) -> Result<Self, Obstacle> {
        let labels = config.arguments(&["SetLabels", "SetLabelConfig"], "labels")?;
        for (key, value) in &labels {
            format::qualified_name(key)
                .and_then(|()| format::label_value(value))
                .map_err(|_| format!("its label {} is not valid", quoted(key)))?;
        }
        Ok(Self { labels, is_kustomizes })
    }

    pub(super) fn apply(&self, object: &mut Object<'_>) {
        let (kind, root) = (object.kind(), object.root_mut());
        put(root, LABELS, &self.labels);
        let Some(kind) = kind else { return };
        match kind {
            Kind::Service => put(root, &["spec", "selector"], &self.labels),
            Kind::Deployment | Kind::DaemonSet | Kind::StatefulSet => put(root, SELECTOR, &self.labels),
            Kind::Job | Kind::PodDisruptionBudget => self.update(root, SELECTOR),
            Kind::CronJob => {
                put(root, &["spec", "jobTemplate", "metadata", "labels"], &self.labels);
                self.update(root, &["spec", "jobTemplate", "spec", "selector", "matchLabels"]);
            }
            Kind::NetworkPolicy => {
                self.update(root, &["spec", "podSelector", "matchLabels"]);
                self.update(root, &["spec", "ingress", "from", "podSelector", "matchLabels"]);
                self.update(root, &["spec", "egress", "to", "podSelector", "matchLabels"]);
            }
            _ => {}
        }
        if kind == Kind::StatefulSet
            && let Some(spec) = root.get_mut("spec")
        {
            spec.list_mut("volumeClaimTemplates").iter_mut().for_each(|claim| put(claim, LABELS, &self.labels));
        }
        if let Some(template) = kind.pod_template_path().and_then(|path| root.at_mut(path)) {
            self.label_pod(template, kind);
        }
    }

    fn label_pod(&self, template: &mut Node, kind: Kind) {
        put(template, LABELS, &self.labels);
        if self.is_kustomizes && !matches!(kind, Kind::Deployment | Kind::StatefulSet) {
            return;
        }
        self.update(template, &["spec", "topologySpreadConstraints", "labelSelector", "matchLabels"]);
        if self.is_kustomizes {
            for affinity in ["podAffinity", "podAntiAffinity"] {
                for terms in [
                    &["requiredDuringSchedulingIgnoredDuringExecution"][..],
                    &["preferredDuringSchedulingIgnoredDuringExecution", "podAffinityTerm"],
                ] {
                    let path = [&["spec", "affinity", affinity], terms, &["labelSelector", "matchLabels"]];
                    self.update(template, &path.concat());
                }
            }
        }
    }

    fn update(&self, node: &mut Node, path: &[&str]) {
        let change = if self.is_kustomizes { extend } else { overwrite };
        each_at(node, path, &mut |selector| change(selector, &self.labels));
    }

    /// Keeps each monitor on the Services that are about to be relabelled. The real function does not know monitors.
    pub(super) fn retarget_monitors(&self, objects: &mut [Built], is_selected: &[bool]) {
        let mut holders: HashMap<_, Vec<&Node>> = HashMap::default();
        for (built, _) in objects.iter().zip(is_selected).filter(|(built, is)| **is && built.kind == Kind::Service) {
            let Some(labels) = built.object.at(LABELS) else { continue };
            texts(labels).for_each(|label| holders.entry(label).or_default().push(labels));
        }
        let scrapes_one = |selector: &Node| {
            let rarest = texts(selector).filter_map(|label| holders.get(&label)).min_by_key(|holders| holders.len());
            rarest.into_iter().flatten().any(|labels| texts(selector).all(|(key, value)| labels.text(key) == value))
        };
        let is_affected =
            |built: &Built| built.kind == Kind::ServiceMonitor && built.object.at(SELECTOR).is_some_and(scrapes_one);
        let affected: Vec<_> = objects.iter().map(is_affected).collect();
        for (monitor, _) in objects.iter_mut().zip(affected).filter(|(_, is_affected)| *is_affected) {
            each_at(monitor.object.root_mut(), SELECTOR, &mut |selector| overwrite(selector, &self.labels));
        }
    }
}

fn texts(map: &Node) -> impl Iterator<Item = (&str, Option<&str>)> {
    map.entries().iter().map(|(key, value)| (key.as_str(), value.as_str()))
}
