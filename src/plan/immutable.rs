//! Updates that an API server refuses, or takes with a result that nobody wants.

use std::cell::LazyCell;

use foldhash::{HashMap, HashSet};

use crate::finding::{Report, Rule, rules};
use crate::kube::compare::Normal;
use crate::kube::validate::pod::containers;
use crate::kube::{Kind, quantity};
use crate::package::{Built, Family, Identity, Object};
use crate::yaml::{Node, Place};

rules! {
    IMMUTABLE_CHANGE = "immutable-change", Warning,
        when "a cluster that has an object's last version would refuse the new one, or apply it badly",
        cure "take the way through that the message gives";
}

const RECREATE: &str = "delete it before you apply";
const ORPHAN: &str = "run `kubectl delete --cascade=orphan` on it before you apply, which keeps its pods and claims";
const NEW_CLAIM: &str = "add a claim under another name, and copy the data";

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
    differs("spec") || differs("roleRef")
}

/// `objects` are all that the Workload gives.
pub(super) fn check<'a>(updates: impl Iterator<Item = Update<'a>>, objects: &[Built], report: &mut Report<'_>) {
    let autoscalers = objects.iter().filter(|built| built.kind == Kind::HorizontalPodAutoscaler);
    let targets = autoscalers.filter_map(|built| built.object.at(&["spec", "scaleTargetRef"]));
    let autoscaled =
        LazyCell::new(|| targets.map(|target| (target.text("kind"), target.text("name"))).collect::<HashSet<_>>());
    for update in updates.filter(|update| Object::from(update.old_object).identity() == update.built.object.identity())
    {
        update.check(report);
        if autoscaled.contains(&(Some(update.built.kind.name()), Some(update.built.object.name()))) {
            update.check_scale(report);
        }
    }
}

impl Update<'_> {
    fn check(&self, report: &mut Report<'_>) {
        let kind = self.built.kind;
        // No server has taken a controller without a selector.
        if kind.pod_template_path().is_some() && !kind.is_batch() && self.old.at(&["spec", "selector"]).is_some() {
            let cure =
                "keep the old one under `selector`, or delete the controller before you apply, which stops its pods";
            self.fixed(&["spec", "selector"], cure, report);
        }
        match kind {
            Kind::Deployment => self.check_strategy(report),
            Kind::StatefulSet => {
                let cure = format!("{ORPHAN}; the claims that exist stay as they are, so resize each by itself");
                self.fixed(&["spec", "volumeClaimTemplates"], &cure, report);
                self.fixed(&["spec", "serviceName"], ORPHAN, report);
                self.fixed(&["spec", "podManagementPolicy"], ORPHAN, report);
            }
            Kind::Job => self.check_job(report),
            Kind::Service => self.check_service(report),
            Kind::PersistentVolumeClaim => self.check_claim(report),
            Kind::RoleBinding | Kind::ClusterRoleBinding => {
                self.fixed(&["roleRef"], "delete it before you apply, or run `kubectl auth reconcile`", report);
            }
            _ => {}
        }
        if kind != Kind::Job {
            self.check_container_ports(report);
        }
    }

    fn warn(&self, place: Place, what_happens: &str, cure: &str, report: &mut Report<'_>) {
        let message =
            format!("where the last version of {} is applied, {what_happens}; {cure}", self.built.object.identity());
        report.add(Rule::IMMUTABLE_CHANGE, place, message);
    }

    /// The place in the Workload of the first difference at or below a field, if there is one.
    fn changed(&self, keys: &[&str]) -> Option<Place> {
        let nearest = |end| self.built.object.at(keys.get(..end)?);
        let above = (0..=keys.len()).rev().find_map(nearest).map(|node| node.place).unwrap_or_default();
        first_difference(self.old.at(keys), self.new.at(keys), above)
    }

    fn fixed(&self, keys: &[&str], cure: &str, report: &mut Report<'_>) {
        if let Some(place) = self.changed(keys) {
            self.warn(place, &format!("the server refuses this change of `{}`", keys.join(".")), cure, report);
        }
    }

    fn both_at<'s>(&'s self, keys: &[&str]) -> [Option<&'s str>; 2] {
        [self.old, self.new].map(|object| object.at(keys)?.as_str())
    }

    fn check_scale(&self, report: &mut Report<'_>) {
        let had = self.old.at(&["spec", "replicas"]).and_then(Node::as_int).unwrap_or(1);
        if had > 1 && self.built.object.at(&["spec", "replicas"]).is_none() {
            let what_happens = format!("its {had} pods drop to 1 without `replicas`, until the autoscaler acts");
            let cure = "first run `kubectl apply set-last-applied` with the new object, or under server-side apply let another field manager apply `replicas`";
            self.warn(
                self.built.object.get("spec").map(|spec| spec.place).unwrap_or_default(),
                &what_happens,
                cure,
                report,
            );
        }
    }

    /// Server-side apply removes only what was applied, and not the defaults that the server added beside it.
    fn check_strategy(&self, report: &mut Report<'_>) {
        const TYPE: &[&str] = &["spec", "strategy", "type"];
        let was_spelt_out =
            self.old_object.at(&["spec", "strategy", "rollingUpdate"]).is_some_and(|it| !it.entries().is_empty());
        if let ([None, Some("Recreate")], Some(place), false) = (self.both_at(TYPE), self.changed(TYPE), was_spelt_out)
        {
            let cure = r#"first run `kubectl patch` on it with `-p '{"spec":{"strategy":{"type":"Recreate","rollingUpdate":null}}}'`"#;
            self.warn(
                place,
                "server-side apply refuses the change from the default rollout to `Recreate`",
                cure,
                report,
            );
        }
    }

    fn check_job(&self, report: &mut Report<'_>) {
        let cure = "delete it before you apply, which runs it again, or give it another name";
        let is_indexed = self.both_at(&["spec", "completionMode"]) == [Some("Indexed"); 2];
        let fields = ["completionMode", "backoffLimitPerIndex", "podFailurePolicy", "successPolicy", "managedBy"];
        for field in fields.into_iter().chain((!is_indexed).then_some("completions")) {
            self.fixed(&["spec", field], cure, report);
        }
        // Until a suspended Job first starts, it may still be told where to run.
        let is_suspended = self.old.get("spec").and_then(|spec| spec.flag("suspend")) == Some(true);
        let fixed_part = |object: &Normal| {
            let mut pod = object.at(&["spec", "template", "spec"])?.clone();
            for field in ["affinity", "nodeSelector", "tolerations", "schedulingGates"] {
                pod.remove(field);
            }
            Some(pod)
        };
        let (old, new) = (fixed_part(self.old), fixed_part(self.new));
        if !is_suspended || first_difference(old.as_ref(), new.as_ref(), Place::default()).is_some() {
            self.fixed(&["spec", "template"], cure, report);
        }
    }

    fn check_service(&self, report: &mut Report<'_>) {
        const ADDRESS: &[&str] = &["spec", "clusterIP"];
        let types = self.both_at(&["spec", "type"]);
        if let (Some(place), false) = (self.changed(ADDRESS), types.contains(&Some("ExternalName"))) {
            let cure = format!("{RECREATE}, or give it another name");
            match (self.both_at(ADDRESS), types) {
                ([_, Some("None")], _) => self.warn(place, "the server refuses to make it headless", &cure, report),
                ([Some("None"), None], [_, None]) => self.warn(place, "it stays headless", &cure, report),
                ([Some("None"), _], _) => self.warn(place, "the server refuses to give it an address", &cure, report),
                ([Some(_), Some(_)], _) => self.fixed(ADDRESS, &cure, report),
                // The address that was left out may be the one that it has.
                _ => {}
            }
        }
        if let Some((old, new)) = self.old.get("spec").zip(self.new.get("spec")) {
            self.check_ports(old.list("ports"), new.list("ports"), "port", report);
        }
    }

    fn check_container_ports(&self, report: &mut Report<'_>) {
        let Some(path) = self.built.kind.pod_template_path() else { return };
        let [Some(old), Some(new)] = [self.old, self.new].map(|object| object.at(path)?.get("spec")) else { return };
        let old: HashMap<_, _> = containers(old).map(|container| (container.text("name"), container)).collect();
        for container in containers(new) {
            if let Some(old) = old.get(&container.text("name")) {
                self.check_ports(old.list("ports"), container.list("ports"), "containerPort", report);
            }
        }
    }

    /// Client-side apply pairs ports by their number alone.
    fn check_ports(&self, old: &[Node], new: &[Node], key: &str, report: &mut Report<'_>) {
        let [before, after] = [old, new]
            .map(|ports| ports.iter().map(|port| (port.int(key), port.text("protocol"))).collect::<HashSet<_>>());
        let kept: HashSet<_> = before.intersection(&after).map(|(number, _)| *number).collect();
        for port in new.iter().filter(|port| !before.contains(&(port.int(key), port.text("protocol")))) {
            if let (Some(number), true) = (port.int(key), kept.contains(&port.int(key))) {
                let what_happens = format!("client-side apply leaves only one of the two protocols of port {number}");
                self.warn(port.place, &what_happens, "apply this change with `--server-side`", report);
            }
        }
    }

    fn check_claim(&self, report: &mut Report<'_>) {
        const SIZE: &[&str] = &["spec", "resources", "requests", "storage"];
        for field in ["storageClassName", "accessModes", "volumeMode", "selector", "dataSource", "dataSourceRef"] {
            self.fixed(&["spec", field], NEW_CLAIM, report);
        }
        if let ([Some(old), Some(new)], Some(place)) = (self.both_at(SIZE), self.changed(SIZE))
            && let (Ok(old_size), Ok(new_size)) = (quantity::parse(old), quantity::parse(new))
            && new_size < old_size
        {
            self.warn(place, &format!("the server refuses to shrink it from {old} to {new}"), NEW_CLAIM, report);
        }
    }
}

/// The place of the first node of `new` that `old` lacks or has otherwise, or of the nearest one above.
fn first_difference(old: Option<&Node>, new: Option<&Node>, above: Place) -> Option<Place> {
    let (old, new) = match (old, new) {
        (None, None) => return None,
        (Some(old), Some(new)) if old.means(new) => return None,
        (Some(old), Some(new)) => (old, new),
        (_, new) => return Some(new.map_or(above, |new| new.place)),
    };
    let items = old.items().iter().zip(new.items());
    let entries = old.entries().iter().zip(new.entries()).map(|(old, new)| (&old.1, &new.1));
    items
        .chain(entries)
        .find_map(|(old, inner)| first_difference(Some(old), Some(inner), new.place))
        .or(Some(new.place))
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
