//! The claims of a component, as its pod sees them.

use smol_str::{SmolStr, format_smolstr};

use super::components::Component;
use super::context::Context;
use super::parts::map;
use super::spec::Storage;
use crate::kube::{Kind, format};
use crate::read::At;
use crate::yaml::Node;

/// In the order of their names, since kustomize sorts maps and claim templates can never change.
pub(super) fn entries<'s>(component: &Component<'s>, cx: &Context<'_, '_>) -> Vec<&'s (SmolStr, At<Storage>)> {
    let mut entries: Vec<_> = component.own.storage.iter().flat_map(|storage| &storage.0).collect();
    if !cx.is_bare {
        entries.sort_unstable_by_key(|(name, _)| name);
    }
    entries
}

pub(super) fn claim_name(component: &Component<'_>, name: &str) -> SmolStr {
    format_smolstr!("{}-{name}", component.object_name.value)
}

/// A StatefulSet's pods get these volumes from its claim templates.
pub(super) fn volumes(component: &Component<'_>, cx: &Context<'_, '_>) -> Vec<Node> {
    let own = entries(component, cx).into_iter().filter(|_| component.kind != Kind::StatefulSet);
    // A key that can't be a volume's name is reported as that, and not again for its claim.
    let claim = |name| claim_name(component, if format::dns_label(name).is_ok() { name } else { "unnamed" });
    own.map(|(name, storage)| volume(At { place: storage.place, value: name }, &claim(name))).collect()
}

/// The volumes that a StatefulSet's controller will add, and that its containers may therefore mount.
pub(super) fn template_volumes(component: &Component<'_>, cx: &Context<'_, '_>) -> Vec<Node> {
    if component.kind != Kind::StatefulSet {
        return Vec::new();
    }
    let first_class = entries(component, cx).into_iter().map(|(name, storage)| (storage.place, name.as_str()));
    let written = component
        .get(|spec| &spec.stateful_set)
        .map_or(&[][..], |spec| cx.node(spec.place).list("volumeClaimTemplates"));
    let written = written.iter().filter_map(|claim| Some((claim.place, claim.at(&["metadata", "name"])?.as_str()?)));
    first_class.chain(written).map(|(place, name)| volume(At { place, value: &name.into() }, "template")).collect()
}

fn volume(name: At<&SmolStr>, claim: &str) -> Node {
    map!(name.place; "name": name.value, "persistentVolumeClaim": map!(name.place; "claimName": claim))
}

pub(super) fn mounts(component: &Component<'_>, cx: &Context<'_, '_>) -> Vec<Node> {
    let mounts = entries(component, cx).into_iter().filter_map(|(name, storage)| {
        let path = storage.mount_path.as_ref()?;
        Some(map!(storage.place; "name": name, "mountPath": path, "subPath": storage.sub_path.as_ref(), "readOnly": storage.read_only))
    });
    mounts.collect()
}

/// Whether a new pod on another node would wait for the old one to let go of a claim.
pub(super) fn is_held_by_one_node(component: &Component<'_>, cx: &Context<'_, '_>) -> bool {
    let is_shared = |mode: &Node| matches!(mode.as_str(), Some("ReadWriteMany" | "ReadOnlyMany"));
    entries(component, cx).iter().any(|(_, storage)| !cx.node(storage.place).list("accessModes").iter().any(is_shared))
}
