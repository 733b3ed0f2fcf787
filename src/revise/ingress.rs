//! Keeps an update from opening an Ingress to every host.
//!
//! Where upstream deletes `expose.ingress`, a key that the clone added to it stays. The map is then not empty, and has
//! no host.

use super::snapshot::{Snapshots, widened};
use super::trials::{Exhausted, Outcome, Trials};
use crate::yaml::{Node, Place, Scalar, Value};

const SWITCH: &str = "enableIngress";

/// The keys that lead to each spec or component that asks for an Ingress and names no host, with the place that asks.
pub(super) fn without_host(root: &Node) -> Vec<(Vec<&str>, Place)> {
    let Some(spec) = root.get("spec") else { return Vec::new() };
    let components = spec.get("components").map_or(&[][..], Node::entries);
    let units = components.iter().map(|(name, component)| (vec!["spec", "components", name], component));
    let asking = units.chain([(vec!["spec"], spec)]).filter_map(|(keys, unit)| {
        let (ingress, switch) = (unit.at(&["expose", "ingress"]), unit.get(SWITCH));
        let has_host =
            ingress.is_some_and(|ingress| ingress.get("host").is_some() || !ingress.list("hosts").is_empty());
        let is_off = switch.and_then(Node::scalar) == Some(Scalar::Bool(false));
        ingress.or(switch).filter(|_| !has_host && !is_off).map(|asks| (keys, asks.place))
    });
    asking.collect()
}

/// Switches off each Ingress that would be widened, and returns the places that asked for them.
pub(super) fn switch_off_widened(
    root: &mut Node,
    objects: &Snapshots,
    at_hand: &Snapshots,
    trials: &mut Trials<'_>,
) -> Result<Vec<Place>, Exhausted> {
    let mut left = widened(at_hand, objects);
    let (before, mut places) = (root.clone(), Vec::new());
    for (keys, place) in without_host(&before) {
        if left == 0 {
            break;
        }
        let mut changed = root.clone();
        if let Some(unit) = changed.at_mut(&keys) {
            unit.set(SWITCH, Node::new(place, Value::Bool(false)));
        }
        if let Outcome::Valid(objects) = trials.run(changed.clone())?
            && widened(at_hand, &objects) < left
        {
            (*root, left) = (changed, widened(at_hand, &objects));
            places.push(place);
        }
    }
    Ok(places)
}
