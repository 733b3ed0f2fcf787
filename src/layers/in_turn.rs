//! `podTemplate` and `patches`, which don't merge: they become a list that expansion applies in turn.

use foldhash::HashMap;

use super::directive::{PATCH, fingerprint, is_deletion, is_list, is_map, starts_afresh};
use super::lists::into_items;
use super::merge::{Merger, place_of_both};
use super::shape::Shape;
use crate::kube::Kind;
use crate::kube::merge::merge_key;
use crate::yaml::{Node, Value};

impl Merger<'_> {
    pub(super) fn in_turn(&mut self, shape: Shape, lower: Option<Node>, higher: &Node) -> Option<Node> {
        let place = lower.as_ref().map_or(higher.place, |lower| place_of_both(lower.place, higher.place));
        let mut patches = lower.map(into_items).unwrap_or_default();
        for mut patch in into_items(higher.clone()) {
            // At the top of a Workload's own `podTemplate`, this replaces the pod, as in Kubernetes.
            if starts_afresh(&patch) && (shape == Shape::Patches || !patch.place.is_own()) {
                patches.drain(..).for_each(|old| self.discard(&old, patch.place));
                patch.remove(PATCH);
            }
            if shape == Shape::Patches {
                self.delete_targets(&mut patches, &mut patch);
            }
            if let Some(same_order) = self.same_order {
                for earlier in patches.iter().filter(|earlier| same_order(earlier.place, patch.place)) {
                    self.compare(earlier, &patch, Kind::Deployment, ("", ""));
                }
            }
            patches.push(patch);
        }
        if patches.len() == 1 { patches.pop() } else { Some(Node::new(place, Value::List(patches))) }
    }

    /// `KIND: {$patch: delete}` removes the lower patches under that key.
    fn delete_targets(&mut self, lower: &mut [Node], patches: &mut Node) {
        let Value::Map(targets) = &mut patches.value else { return };
        targets.retain_mut(|(target, patch)| {
            if !is_deletion(patch) {
                if !patch.place.is_own() {
                    patch.remove("enabled");
                }
                return true;
            }
            let removed: Vec<_> = lower.iter_mut().filter_map(|lower| lower.remove(target)).collect();
            removed.iter().for_each(|old| self.discard(old, patch.place));
            if removed.is_empty() {
                self.nothing_to_delete(patch.place, None);
            }
            // In a Workload it may be meant for the object, and expansion says that a patch can't remove one.
            removed.is_empty() && patch.place.is_own()
        });
    }

    /// Notes the fields to which two patches give different values. `under` has the last two keys above them.
    fn compare(&mut self, first: &Node, second: &Node, kind: Kind, under: (&str, &str)) {
        if is_map(first) && is_map(second) && is_deletion(first) == is_deletion(second) {
            let others: HashMap<_, _> = first.entries().iter().map(|(key, value)| (key, value)).collect();
            for (key, value) in second.entries() {
                let target = key.split('/').next().and_then(Kind::named).filter(|_| under == ("", ""));
                let under = if target.is_some() { under } else { (under.1, key.as_str()) };
                others.get(key).inspect(|other| self.compare(other, value, target.unwrap_or(kind), under));
            }
        } else if let Some(key) = merge_key(kind, under.0, under.1).filter(|_| is_list(first) && is_list(second)) {
            let identity = |entry: &Node| entry.get(key).map(fingerprint);
            let others: HashMap<_, _> = first.items().iter().map(|entry| (identity(entry), entry)).collect();
            for entry in second.items() {
                others.get(&identity(entry)).inspect(|other| self.compare(other, entry, kind, under));
            }
        } else {
            self.overwrite(first, second);
        }
    }
}
