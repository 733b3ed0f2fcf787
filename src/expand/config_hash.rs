//! The pod annotation that changes with the pods' configuration, so that a change replaces them.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::context::Context;
use super::digest::Digest;
use super::files::config_map_name;
use super::unit::Unit;
use crate::finding::Rule;
use crate::kube::Kind;
use crate::kube::validate::pod::containers;
use crate::package::Built;
use crate::yaml::Node;

/// The hashes of the package's ConfigMaps or Secrets of a kind and name, or which of them can't be read.
pub(super) type Lookup<'a> = &'a dyn Fn(&str, &str) -> Result<Vec<String>, String>;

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

pub(super) fn annotate(
    unit: &Unit<'_>,
    template: &mut Node,
    own: &HashMap<SmolStr, String>,
    lookup: Lookup<'_>,
    cx: &mut Context<'_, '_>,
) {
    let mut hashes = Vec::new();
    if !unit.files.is_empty() {
        let name = config_map_name(unit.component).value;
        hashes.extend(own.get(&name).map(|hash| ("ConfigMap", name, hash.clone())));
    }
    if let Some(switch) = unit.component.get(|spec| &spec.roll_on_change).filter(|switch| switch.value) {
        for (kind, name) in template.get("spec").map(references).unwrap_or_default() {
            match own
                .get(name)
                .filter(|_| kind == "ConfigMap")
                .map_or_else(|| lookup(kind, name), |hash| Ok(vec![hash.clone()]))
            {
                Ok(found) => hashes.extend(found.into_iter().map(|hash| (kind, name.into(), hash))),
                Err(object) => {
                    let message = format!(
                        "{object} can't be read, so a change of it would go unseen; look there for a key that is written twice, or a tag"
                    );
                    cx.report.add(Rule::INVALID_VALUE, switch.place, message);
                }
            }
        }
    }
    hashes.sort_unstable();
    hashes.dedup();
    let place = unit.component.own.place;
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
fn references(spec: &Node) -> Vec<(&'static str, &str)> {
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
