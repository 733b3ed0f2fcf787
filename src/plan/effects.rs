//! What a cluster that has one Workload's stored objects will make of the new ones.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};

use super::entry::Entry;
use super::seal::meaning;
use super::versions::Versions;
use crate::finding::{Finding, Rule, rules};
use crate::kube::Kind;
use crate::kube::compare::{self, Pair};
use crate::kube::update::{Obstacle, Update, Version};
use crate::package::{Built, Identity, Object, Source};
use crate::yaml::Place;

rules! {
    IMMUTABLE_CHANGE = "immutable-change", Warning,
        when "a cluster that has an object's last version would refuse the new one, or apply it badly",
        cure "take the way through that the message gives",
        example "kind: StatefulSet\nstorage:\n  data: {mountPath: /data, size: 20Gi}  # was 10Gi",
        source "https://kubernetes.io/docs/concepts/workloads/controllers/deployment/#label-selector-updates";
}

pub(super) struct Cluster<'a> {
    source: &'a Source<'a>,
    objects: &'a [Built],
    /// By kind and name.
    autoscaled: OnceCell<HashSet<(Option<&'a str>, Option<&'a str>)>>,
    warnings: Vec<(Place, String)>,
}

impl<'a> Cluster<'a> {
    pub(super) fn new(source: &'a Source<'a>, objects: &'a [Built]) -> Self {
        Self { source, objects, autoscaled: OnceCell::new(), warnings: Vec::new() }
    }

    pub(super) fn update(&mut self, versions: &Versions<'_>) {
        let Versions { built, stored, old, .. } = versions;
        let written = &stored.tree.root;
        // This spares most updates the cost of their meaning.
        let differs =
            |key| built.object.get(key).is_some_and(|new| !written.get(key).is_some_and(|old| old.means(new)));
        let may_concern = differs("spec") || differs("roleRef") || written.get("immutable").is_some();
        if self.source.before_edits.is_none() && may_concern && versions.is_an_update() {
            let new = Version { written: &built.object, normal: versions.expected() };
            self.check(Update { old: Version { written, normal: old }, new }, built);
        }
    }

    fn check(&mut self, update: Update<'_>, built: &Built) {
        let identity = built.object.identity();
        if Object::from(update.old.written).identity() != identity {
            return;
        }
        let scale = update.scale_obstacle().filter(|_| self.is_autoscaled(built));
        for Obstacle { place, what_happens, cure, .. } in update.obstacles().into_iter().chain(scale) {
            self.warnings
                .push((place, format!("where the last version of {identity} is applied, {what_happens}; {cure}")));
        }
    }

    fn is_autoscaled(&self, built: &Built) -> bool {
        let targets = self.autoscaled.get_or_init(|| {
            let autoscalers = self.objects.iter().filter(|built| built.kind == Kind::HorizontalPodAutoscaler);
            let targets = autoscalers.filter_map(|built| built.object.at(&["spec", "scaleTargetRef"]));
            targets.map(|target| (target.text("kind"), target.text("name"))).collect()
        });
        targets.contains(&(Some(built.kind.name()), Some(built.object.name())))
    }

    pub(super) fn finish(mut self, entries: &[Entry<'_>]) -> Vec<Finding> {
        if let Some(before) = &self.source.before_edits {
            let [before, after] = [before, self.objects].map(|objects| objects.iter().map(|it| (it.key(), it)));
            for pair in compare::pair(before, after) {
                let Pair::Both(before, built) = pair else { continue };
                let old = Version { written: &before.object, normal: &meaning(&before.object) };
                self.check(
                    Update { old, new: Version { written: &built.object, normal: &meaning(&built.object) } },
                    built,
                );
            }
        }
        self.check_kinds(entries);
        let mut findings = Vec::new();
        let mut report = self.source.workload().report(&mut findings);
        for (place, message) in self.warnings {
            report.add(Rule::IMMUTABLE_CHANGE, place, message);
        }
        findings
    }

    /// A controller of another kind is another object, so the server takes it, and the old one runs on beside it.
    fn check_kinds(&mut self, entries: &[Entry<'_>]) {
        let removed = entries.iter().filter(|entry| entry.new.is_none()).filter_map(|entry| entry.old);
        let controllers = removed.filter(|old| old.item.kind().is_some_and(|kind| kind.pod_template_path().is_some()));
        let removed: HashMap<_, _> = controllers.map(|old| (old.key().1, old.item)).collect();
        let created = entries.iter().filter(|entry| entry.old.is_none()).filter_map(|entry| entry.new);
        for built in created.filter(|built| built.kind.pod_template_path().is_some()) {
            let Some(old) = removed.get(built.given_name.as_str()) else { continue };
            let message = format!(
                "where {} is applied, it stays beside the new {}; apply with pruning, as `kpt live apply` does, or delete it once the new one runs",
                Identity::of(&old.subject),
                built.kind.name()
            );
            self.warnings.push((built.object.place, message));
        }
    }
}
