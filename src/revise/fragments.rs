//! Refuses what an update leaves of a map that one side deleted and the other side changed.
//!
//! Only the changed keys come back. So an Ingress loses its host, or a CronJob its schedule. The objects show it: a file
//! that the clone deleted stays deleted, and one that upstream deleted stays as the clone last rendered it.

use smol_str::SmolStr;

use super::evidence::Evidence;
use super::history::History;
use super::snapshot::{Snapshot, Snapshots};
use super::trials::{Exhausted, Trials, Variant};
use crate::finding::{Report, Rule, Severity, field_path};
use crate::kube::Kind;
use crate::yaml::{Node, Step};

/// The maps of a spec that give objects. Each comes before the one that holds it.
const SWITCHES: [&[&str]; 8] = [
    &["expose", "ingress"],
    &["expose", "route"],
    &["expose", "service"],
    &["expose"],
    &["metrics"],
    &["autoscaling"],
    &["disruptionBudget"],
    &["networkPolicy"],
];

pub(super) const CURE: &str = "delete it, or add `enabled: true` to say that it is meant; under Porch, write that upstream, or render the clone before the upgrade";

/// `root` gives `objects`. Where an update may or may not have come, only a lost host is refused.
pub(super) fn check(
    root: &Node,
    objects: &Snapshots,
    stored: &Snapshots,
    history: History,
    trials: &mut Trials<'_>,
    report: &mut Report<'_>,
) -> Result<(), Exhausted> {
    let is_suspect = |evidence: &Evidence<'_>, key| match (objects.get(key), stored.get(key)) {
        (Some(built), Some(found)) => {
            loses_its_host(built, found)
                || (history == History::Updated && found.is_as_rendered && evidence.has_more(built, found))
        }
        _ => history.is_update(),
    };
    let unfiltered = Evidence::new(stored, &Snapshots::default(), &Snapshots::default());
    let mut suspects: Vec<_> = objects.keys().filter(|key| is_suspect(&unfiltered, *key)).collect();
    let mut switches = switches(root);
    // Where a whole component is absent, that is the cause, and its own maps are not.
    switches.sort_by_key(|(keys, _)| !matches!(keys.as_slice(), [_, "components", _]));
    for (keys, map) in switches {
        if suspects.is_empty() {
            break;
        }
        let mut changed = root.clone();
        if let Some((last, above)) = keys.split_last() {
            changed.at_mut(above).and_then(|holder| holder.remove(last));
        }
        let Variant::Valid(without) = trials.run(changed)? else { continue };
        let evidence = Evidence::new(stored, objects, &without);
        let own: Vec<_> = objects.keys().filter(|key| !without.contains_key(*key)).collect();
        let is_deleted_here = own.iter().all(|key| !stored.contains_key(*key));
        // A component that is stored may gain or change an object through a map of its own.
        let is_component = matches!(keys.as_slice(), [_, "components", _]);
        let is_controller = |kind: &str| Kind::named(kind).is_some_and(|kind| kind.pod_template_path().is_some());
        let is_its_own = |key: &mut &(SmolStr, SmolStr)| {
            own.contains(key) && (is_deleted_here || !is_component || is_controller(&key.0))
        };
        let mut theirs: Vec<_> = suspects.extract_if(.., is_its_own).collect();
        theirs.retain(|key| is_suspect(&evidence, *key));
        if let (Some((kind, name)), None) = (theirs.into_iter().min(), map.get("enabled")) {
            let path = field_path(keys.iter().map(|key| Step::Key((*key).into())));
            let cause = if stored.contains_key(&(kind.clone(), name.clone())) {
                "it gives less than the stored"
            } else {
                "the package has no"
            };
            let message = format!(
                "after an update `{path}` may be what is left of a map that one side deleted and the other changed, since {cause} {kind} {name}; {CURE}"
            );
            report.add_at_key(Rule::UPDATE_LEFTOVER, map.place, message).severity(Severity::Error);
        }
    }
    Ok(())
}

fn loses_its_host(built: &Snapshot, found: &Snapshot) -> bool {
    built
        .mismatches(found)
        .iter()
        .any(|it| it.ours.is_none() && matches!(it.field.as_str(), "spec.rules[0].host" | "spec.hostnames"))
}

/// Each map that switches something on, with the keys that lead to it.
fn switches(root: &Node) -> Vec<(Vec<&str>, &Node)> {
    let components = root.at(&["spec", "components"]).map_or(&[][..], Node::entries);
    let components: Vec<_> = components.iter().map(|(name, _)| vec!["spec", "components", name]).collect();
    let mut paths = Vec::new();
    for spec in components.iter().cloned().chain([vec!["spec"]]) {
        let claims = root.at(&spec).and_then(|spec| spec.get("storage")).map_or(&[][..], Node::entries);
        paths.extend(SWITCHES.map(|keys| [&spec, keys].concat()));
        paths.extend(claims.iter().map(|(name, _)| [&spec[..], &["storage", name]].concat()));
    }
    paths.extend(components);
    let maps = paths.into_iter().filter_map(|keys| root.at(&keys).map(|map| (keys, map)));
    maps.filter(|(_, map)| !map.entries().is_empty()).collect()
}
