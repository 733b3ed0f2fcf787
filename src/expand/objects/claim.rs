//! PersistentVolumeClaims, and a StatefulSet's claim templates.

use smol_str::SmolStr;

use super::metadata::Metadata;
use crate::expand::components::Component;
use crate::expand::context::Context;
use crate::expand::parts::{Part, map};
use crate::expand::spec::Storage;
use crate::expand::storage;
use crate::expand::unit::Unit;
use crate::kube::{Kind, format};
use crate::package::Built;
use crate::read::At;
use crate::yaml::{Node, Value};

/// What keeps kpt, Flux and Argo CD from deleting an object that is no longer in their source.
const KEEP: [(&str, &str); 3] = [
    ("cli-utils.sigs.k8s.io/on-remove", "keep"),
    ("kustomize.toolkit.fluxcd.io/prune", "disabled"),
    ("argocd.argoproj.io/sync-options", "Prune=false,Delete=false"),
];

pub(super) fn build(unit: &Unit<'_>, cx: &mut Context<'_, '_>) -> Vec<Built> {
    if unit.component.kind == Kind::StatefulSet {
        return Vec::new();
    }
    // The pod's check has reported a key that can't be a volume's name.
    let entries = storage::entries(unit.component, cx).into_iter().filter(|(name, _)| format::dns_label(name).is_ok());
    let claims = entries.map(|(name, storage)| {
        let at = |value: SmolStr| At { place: storage.place, value };
        let metadata = Metadata {
            name: at(storage::claim_name(unit.component, name)),
            labels: unit.labels.of_object(&[], cx.report),
            annotations: KEEP.iter().map(|&(key, value)| (key.into(), at(value.into()))).collect(),
        };
        metadata.with_spec(Kind::PersistentVolumeClaim, spec(storage, cx), cx)
    });
    claims.collect()
}

/// They have no labels, since nothing in them can ever change.
pub(super) fn templates(component: &Component<'_>, cx: &mut Context<'_, '_>) -> Vec<Node> {
    let entries = storage::entries(component, cx).into_iter();
    entries.map(|(name, storage)| map!(storage.place; "metadata": map!(storage.place; "name": name), "spec": spec(storage, cx))).collect()
}

fn spec(storage: &At<Storage>, cx: &mut Context<'_, '_>) -> Node {
    let place = storage.place;
    let size = cx.required(&storage.size, "size", place);
    map!(place;
        "accessModes": cx.copy(storage.access_modes.as_ref()).or_else(|| vec!["ReadWriteOnce"].node(place)),
        "storageClassName": storage.storage_class.as_ref(),
        "resources": map!(place; "requests": map!(place; "storage": cx.copy(size).unwrap_or(Node::new(place, Value::Broken)))),
    )
}
