//! Merges the top level into those fields of a component that merge, and takes out the merge's directives.
//!
//! This works on the nodes before they are read, since no field's type knows a directive.

use foldhash::HashSet;
use smol_str::SmolStr;

use crate::finding::Report;
use crate::kube::merge::is_deletion;
use crate::layers::{MERGED_IN_COMPONENTS, MERGED_MAPS, WORKLOADS_OWN, edits_list, has_directive, merge_field};
use crate::yaml::{Node, Place, Value};

/// Their directives are those of a strategic merge patch.
const PATCHES: [&str; 2] = ["podTemplate", "patches"];

#[derive(Default)]
pub(super) struct Inherited {
    /// The entries of [`MERGED_MAPS`] that said `{$patch: delete}`, and are now an empty text.
    pub deletions: HashSet<Place>,
    /// The fields that now hold all that they inherit.
    pub merged: HashSet<Place>,
}

/// How many further copies of the defaults the components get, and the size of one.
pub(super) fn copies(workload: &Node) -> (usize, (usize, usize)) {
    let components = workload.at(&["spec", "components"]).map_or(0, |components| components.entries().len());
    if components < 2 {
        return (0, (0, 0));
    }
    let [defaults, labels] =
        [&["spec"][..], &["metadata", "labels"]].map(|path| workload.at(path).map_or(&[][..], Node::entries));
    let shared = defaults.iter().filter(|(key, _)| !WORKLOADS_OWN.contains(&key.as_str())).chain(labels);
    let size = shared.fold((0, 0), |sum, (key, node)| {
        let (nodes, bytes) = node.size();
        (sum.0 + nodes, sum.1 + bytes + key.len())
    });
    (components - 1, size)
}

/// A deleted field becomes null. `kpt pkg update` drops a written null, and keeps `{$patch: delete}`.
pub(super) fn apply(spec: &mut Node, report: &mut Report<'_>) -> Inherited {
    let mut inherited = Inherited::default();
    // With no shared defaults below it, a Workload's own directives have nothing to act on.
    for (field, value) in spec.entries_mut() {
        if field != "components" && !PATCHES.contains(&field.as_str()) && has_directive(value) {
            merge(field, None, value, report);
        }
    }
    let Some(slot) = spec.get_mut("components") else { return inherited };
    let mut components = std::mem::replace(slot, Node::new(slot.place, Value::Null));
    for (field, value) in components.entries_mut().iter_mut().flat_map(|(_, component)| component.entries_mut()) {
        inherited.field(field, spec.get(field), value, report);
    }
    spec.set("components", components);
    inherited
}

impl Inherited {
    fn field(&mut self, field: &str, default: Option<&Node>, own: &mut Node, report: &mut Report<'_>) {
        let is_merged_map = MERGED_MAPS.contains(&field);
        if is_deletion(own) {
            own.value = Value::Null;
        } else if own.is_null() || PATCHES.contains(&field) || WORKLOADS_OWN.contains(&field) {
        } else if is_merged_map && only_deletes_entries(own) {
            for (_, entry) in own.entries_mut().iter_mut().filter(|(_, entry)| is_deletion(entry)) {
                entry.value = Value::Text(SmolStr::default());
                self.deletions.insert(entry.place);
            }
        } else if is_merged_map || MERGED_IN_COMPONENTS.contains(&field) || edits_list(own) {
            let mut default = default.cloned();
            // A component that writes a policy has one, even if the shared one is switched off.
            if let Some(policy) = default.as_mut().filter(|_| field == "networkPolicy") {
                policy.remove("enabled");
            }
            merge(field, default, own, report);
            self.merged.insert(own.place);
        } else if has_directive(own) {
            merge(field, None, own, report);
        }
    }
}

fn only_deletes_entries(map: &Node) -> bool {
    let is_plain =
        |(key, value): &(SmolStr, Node)| !key.starts_with('$') && (is_deletion(value) || !has_directive(value));
    !has_directive(map) || (matches!(map.value, Value::Map(_)) && map.entries().iter().all(is_plain))
}

fn merge(field: &str, lower: Option<Node>, higher: &mut Node, report: &mut Report<'_>) {
    higher.value = merge_field(field, lower, higher, report).map_or(Value::Null, |merged| merged.value);
}
