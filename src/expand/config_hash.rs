//! The pod annotation that changes with the pods' configuration, so that a change replaces them.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::components::Component;
use super::context::Context;
use super::digest::Digest;
use super::files::config_map_name;
use crate::finding::Rule;
use crate::kube::Kind;
use crate::kube::validate::pod::containers;
use crate::package::{Built, Item};
use crate::yaml::Node;

/// What stands for the content of the package's ConfigMaps or Secrets of a kind and name, or why nothing can.
pub(super) type Lookup<'a> = &'a dyn Fn(&str, &str) -> Result<Vec<String>, String>;

/// kustomize appends a hash of the whole object to the name of one that has this annotation.
pub(crate) const NEEDS_HASH_SUFFIX: &str = "internal.config.kubernetes.io/needsHashSuffix";
/// Stands for a Secret's values, which a hash of them would give away.
const REVISION: &str = "fn.kpt.dev/revision";

pub(super) fn is_hashed_by_kustomize(item: &Item, object: &Node) -> bool {
    let annotation = object.at(&["metadata", "annotations", NEEDS_HASH_SUFFIX]);
    item.marks.from_kustomize && annotation.and_then(Node::as_str) == Some("enabled")
}

/// What stands for the content of one of the package's objects. An error is the rest of a sentence about it.
pub(super) fn of_item(item: &Item, object: Option<&Node>) -> Result<String, &'static str> {
    let object = object.ok_or(
        "can't be read, so a change of it would go unseen; look there for a key that is written twice, or a tag",
    )?;
    // The name that kustomize gives a generated Secret shows as much as this hash does.
    if item.subject.kind != "Secret" || is_hashed_by_kustomize(item, object) {
        return Ok(of_data(object));
    }
    let revision =
        object.at(&["metadata", "annotations", REVISION]).and_then(Node::as_str).filter(|text| !text.is_empty());
    revision.map(|revision| Digest::default().text(revision).hex(16)).ok_or(
        "has no annotation `fn.kpt.dev/revision`, and a hash of its values would give them away; add that annotation, and change it whenever they change",
    )
}

/// The hash of what a ConfigMap or a Secret holds.
pub(super) fn of_data(object: &Node) -> String {
    let mut digest = Digest::default();
    for (field, data) in
        ["data", "binaryData", "stringData"].into_iter().filter_map(|field| Some((field, object.get(field)?)))
    {
        digest.text(field).node(data);
    }
    digest.hex(16)
}

/// The hash of each ConfigMap among a Workload's objects, by its name.
pub(super) fn of_own(objects: &[Built]) -> HashMap<SmolStr, String> {
    let config_maps = objects.iter().filter(|built| built.kind == Kind::ConfigMap);
    config_maps.map(|built| (built.given_name.clone(), of_data(&built.object))).collect()
}

/// `lookup` is absent in a kustomize generator.
pub(super) fn annotate(
    component: &Component<'_>,
    has_files: bool,
    template: &mut Node,
    own: &HashMap<SmolStr, String>,
    lookup: Option<Lookup<'_>>,
    cx: &mut Context<'_, '_>,
) {
    let mut hashes = Vec::new();
    if has_files {
        let name = config_map_name(component).value;
        hashes.extend(own.get(&name).map(|hash| ("ConfigMap", name, hash.clone())));
    }
    if let Some(switch) = component.get(|spec| &spec.roll_on_change).filter(|switch| switch.value) {
        let Some(lookup) = lookup else {
            let message = "a kustomize generator sees no ConfigMap or Secret, so this would do nothing; remove it and use `configMapGenerator`, or run the function from a Component";
            return cx.refuse(Rule::CONFLICTING_FIELDS, switch.place, message);
        };
        for (kind, name) in template.get("spec").map(references).unwrap_or_default() {
            match own
                .get(name)
                .filter(|_| kind == "ConfigMap")
                .map_or_else(|| lookup(kind, name), |hash| Ok(vec![hash.clone()]))
            {
                Ok(found) => hashes.extend(found.into_iter().map(|hash| (kind, name.into(), hash))),
                Err(message) => cx.report.check(switch.place, Err(message)),
            }
        }
    }
    hashes.sort_unstable();
    hashes.dedup();
    let place = component.own.place;
    if !hashes.is_empty()
        && let Some(annotations) = template.map_at(&["metadata", "annotations"])
    {
        let mut digest = Digest::default();
        for (kind, name, hash) in &hashes {
            digest.text(kind).text(name).text(hash);
        }
        annotations.set(crate::package::annotation::CONFIG_HASH, Node::string(place, digest.hex(8)));
    }
}

/// The kind and name of each ConfigMap and Secret whose data reaches a container.
pub(super) fn references(spec: &Node) -> Vec<(&'static str, &str)> {
    const NAMES: [(&str, [&str; 2]); 7] = [
        ("ConfigMap", ["configMapKeyRef", "name"]),
        ("ConfigMap", ["configMapRef", "name"]),
        ("ConfigMap", ["configMap", "name"]),
        ("Secret", ["secretKeyRef", "name"]),
        ("Secret", ["secretRef", "name"]),
        ("Secret", ["secret", "name"]),
        ("Secret", ["secret", "secretName"]),
    ];
    let of_containers = containers(spec).flat_map(|container| {
        container.list("env").iter().filter_map(|entry| entry.get("valueFrom")).chain(container.list("envFrom"))
    });
    let of_volumes = spec.list("volumes").iter().flat_map(|volume| {
        volume.get("projected").map_or(std::slice::from_ref(volume), |projected| projected.list("sources"))
    });
    let holders = of_containers.chain(of_volumes);
    holders
        .flat_map(|holder| NAMES.iter().filter_map(|(kind, path)| Some((*kind, holder.at(path)?.as_str()?))))
        .collect()
}
