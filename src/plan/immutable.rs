//! Updates that an API server refuses, or takes with a result that nobody wants.

use std::cell::LazyCell;

use foldhash::HashSet;

use crate::finding::{Report, Rule, rules};
use crate::kube::Kind;
use crate::kube::compare::Normal;
use crate::kube::update::{self, Obstacle, Version};
use crate::package::{Built, Family, Identity, Object};
use crate::yaml::Node;

rules! {
    IMMUTABLE_CHANGE = "immutable-change", Warning,
        when "a cluster that has an object's last version would refuse the new one, or apply it badly",
        cure "take the way through that the message gives",
        example "kind: StatefulSet\nstorage:\n  data: {mountPath: /data, size: 20Gi}  # was 10Gi",
        source "https://kubernetes.io/docs/concepts/workloads/controllers/deployment/#label-selector-updates";
}

/// One object of a cluster, before and after. The objects as written show what is set to a default.
pub(super) struct Update<'a> {
    pub old: &'a Normal,
    pub new: &'a Normal,
    pub old_object: &'a Node,
    pub built: &'a Built,
}

/// Whether the two differ where a check looks. It spares most updates the cost of their meaning.
pub(super) fn may_concern(built: &Built, stored: &Node) -> bool {
    let differs = |key| built.object.get(key).is_some_and(|new| !stored.get(key).is_some_and(|old| old.means(new)));
    differs("spec") || differs("roleRef") || stored.get("immutable").is_some()
}

/// `objects` are all that the Workload gives.
pub(super) fn check<'a>(updates: impl Iterator<Item = Update<'a>>, objects: &[Built], report: &mut Report<'_>) {
    let autoscalers = objects.iter().filter(|built| built.kind == Kind::HorizontalPodAutoscaler);
    let targets = autoscalers.filter_map(|built| built.object.at(&["spec", "scaleTargetRef"]));
    let autoscaled =
        LazyCell::new(|| targets.map(|target| (target.text("kind"), target.text("name"))).collect::<HashSet<_>>());
    for Update { old, new, old_object, built } in updates {
        let identity = built.object.identity();
        if Object::from(old_object).identity() != identity {
            continue;
        }
        let update = update::Update {
            old: Version { written: old_object, normal: old },
            new: Version { written: &built.object, normal: new },
        };
        let scale = update.scale_obstacle();
        let scale = scale.filter(|_| autoscaled.contains(&(Some(built.kind.name()), Some(built.object.name()))));
        for Obstacle { place, what_happens, cure, .. } in update.obstacles().into_iter().chain(scale) {
            let message = format!("where the last version of {identity} is applied, {what_happens}; {cure}");
            report.add(Rule::IMMUTABLE_CHANGE, place, message);
        }
    }
}

/// A controller of another kind is another object, so the server takes it, and the old one runs on beside it.
pub(super) fn check_kinds(objects: &[Built], family: &Family<'_>, report: &mut Report<'_>) {
    const CONTROLLERS: [Kind; 5] = [Kind::Deployment, Kind::StatefulSet, Kind::DaemonSet, Kind::Job, Kind::CronJob];
    let is_new = |built: &&Built| CONTROLLERS.contains(&built.kind) && !family.contains_key(&built.family_key());
    let mut new = objects.iter().filter(is_new).peekable();
    if new.peek().is_none() {
        return;
    }
    let wanted: HashSet<_> = objects.iter().map(Built::family_key).collect();
    for built in new {
        let keys = CONTROLLERS.into_iter().map(|kind| (kind.name().into(), built.given_name.clone()));
        if let Some(old) = keys.filter(|key| !wanted.contains(key)).find_map(|key| family.get(&key)?.first()) {
            let message = format!(
                "where {} is applied, it stays beside the new {}; apply with pruning, as `kpt live apply` does, or delete it once the new one runs",
                Identity::of(&old.item.subject),
                built.kind.name()
            );
            report.add(Rule::IMMUTABLE_CHANGE, built.object.place, message);
        }
    }
}
