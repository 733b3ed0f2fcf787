//! `volumes` and `storage`. A Workload lists their mounts in that order and those of `podTemplate` last, so each takes
//! only the mount that comes next.

use std::collections::VecDeque;

use foldhash::HashSet;
use smol_str::SmolStr;

use super::nodes::{Comparer, NEW, fields, has_only, joined, list, map, text};
use crate::kube::validate::pod::containers;
use crate::yaml::{Node, Value};

pub(super) struct Mounts {
    /// The main container's that no field has taken.
    waiting: VecDeque<Node>,
    /// The volumes that any container uses. A Workload refuses others under `volumes`.
    used: HashSet<SmolStr>,
}

impl Mounts {
    /// `pod` still has its main container. Nothing is taken from a list that a setter gives.
    pub(super) fn of(pod: &Node, main: usize, compare: Comparer<'_>) -> Self {
        let uses = containers(pod)
            .flat_map(|container| container.list("volumeMounts").iter().chain(container.list("volumeDevices")));
        let own = pod
            .list("containers")
            .get(main)
            .and_then(|main| main.get("volumeMounts"))
            .filter(|mounts| compare.setter(mounts).is_none());
        Self {
            waiting: own.map_or(&[][..], Node::items).iter().cloned().collect(),
            used: uses.filter_map(|mount| mount.text("name")).map(SmolStr::from).collect(),
        }
    }

    /// The next mount without its name, if it is this volume's and a first-class field can say it.
    fn take(&mut self, name: &Node, compare: Comparer<'_>) -> Option<Node> {
        let fits = |mount: &mut Node| {
            compare.agree(mount.get("name"), Some(name))
                && has_only(mount, &["name", "mountPath", "readOnly", "subPath"])
        };
        let mut mount = self.waiting.pop_front_if(fits)?;
        mount.remove("name");
        Some(mount)
    }

    fn is_used(&self, name: Option<&Node>) -> bool {
        name.and_then(Node::as_str).is_some_and(|name| self.used.contains(name))
    }

    /// Leaves in the container the mounts that no field took.
    pub(super) fn leave_rest(self, container: &mut Node, compare: Comparer<'_>) {
        let Some(mounts) = container.get_mut("volumeMounts").filter(|mounts| compare.setter(mounts).is_none()) else {
            return;
        };
        if self.waiting.is_empty() {
            container.remove("volumeMounts");
        } else {
            mounts.value = Value::List(self.waiting.into());
        }
    }
}

/// Takes volumes out of the pod, up to the first that nothing mounts.
pub(super) fn volumes(pod: &mut Node, mounts: &mut Mounts, compare: Comparer<'_>) -> Option<Node> {
    let all = pod.get("volumes").filter(|volumes| compare.setter(volumes).is_none())?;
    let count = all.items().iter().take_while(|volume| mounts.is_used(volume.get("name"))).count();
    let (taken, rest) = all.items().split_at_checked(count)?;
    let entries = taken.iter().filter_map(|volume| {
        let mut source = volume.clone();
        let name = source.remove("name")?;
        let mount = mounts.take(&name, compare);
        Some(Node { place: volume.place, ..joined(fields([("name", Some(name))]), joined(mount, Some(source)))? })
    });
    let (entries, rest) = (list(all.place, entries.collect()), list(all.place, rest.to_vec()));
    match rest {
        Some(rest) => pod.set("volumes", rest),
        None => drop(pod.remove("volumes")),
    }
    entries
}

/// Takes the claim templates out of a StatefulSet's spec, if `storage` can say all of them.
pub(super) fn storage(spec: &mut Node, mounts: &mut Mounts, compare: Comparer<'_>) -> Option<Node> {
    let is_simple = |claim: &Node| {
        let only = |path: &[&str], keys| claim.at(path).is_some_and(|map| has_only(map, keys));
        let name = claim.at(&["metadata", "name"]).filter(|name| compare.setter(name).is_none());
        has_only(claim, &["metadata", "spec"])
            && only(&["metadata"], &["name"])
            && only(&["spec"], &["accessModes", "resources", "storageClassName"])
            && only(&["spec", "resources"], &["requests"])
            && only(&["spec", "resources", "requests"], &["storage"])
            && claim.at(&["spec", "accessModes"]).is_some()
            && mounts.is_used(name)
    };
    // kustomize sorts the map, and a cluster refuses another order.
    let names = spec.list("volumeClaimTemplates").iter().filter_map(|claim| claim.get("metadata")?.text("name"));
    if !spec.list("volumeClaimTemplates").iter().all(is_simple) || !crate::kustomize::are_sorted(names) {
        return None;
    }
    let claims = spec.remove("volumeClaimTemplates")?;
    let usual_modes = Node::new(NEW, Value::List(vec![text("ReadWriteOnce")]));
    let entries = claims.items().iter().filter_map(|claim| {
        let (name, spec) = (claim.at(&["metadata", "name"])?, claim.get("spec")?);
        let own = fields([
            ("size", spec.at(&["resources", "requests", "storage"]).cloned()),
            ("storageClass", spec.get("storageClassName").cloned()),
            ("accessModes", compare.unless(spec.get("accessModes"), &usual_modes)),
        ]);
        Some((name.as_str()?.into(), Node { place: name.place, ..joined(mounts.take(name, compare), own)? }))
    });
    map(claims.place, entries.collect())
}
