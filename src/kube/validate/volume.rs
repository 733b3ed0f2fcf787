//! Volumes: their sources, and how containers use them.

use std::collections::{HashMap, HashSet};

use super::pod::{containers, unique};
use super::resources::positive_amount;
use super::structs::{at_most_one, exactly_one, field_path, needs};
use crate::finding::Report;
use crate::finding::Rule;
use crate::finding::wording::{quoted, suggestion};
use crate::kube::format::{self, Outcome};
use crate::yaml::Node;

/// The common ones come first, since messages cut the list short.
pub const VOLUME_SOURCES: &[&str] = &[
    "emptyDir",
    "configMap",
    "secret",
    "persistentVolumeClaim",
    "projected",
    "downwardAPI",
    "csi",
    "ephemeral",
    "hostPath",
    "nfs",
    "image",
    "iscsi",
    "awsElasticBlockStore",
    "azureDisk",
    "azureFile",
    "cephfs",
    "cinder",
    "fc",
    "flexVolume",
    "flocker",
    "gcePersistentDisk",
    "gitRepo",
    "glusterfs",
    "photonPersistentDisk",
    "portworxVolume",
    "quobyte",
    "rbd",
    "scaleIO",
    "storageos",
    "vsphereVolume",
];

pub fn check(owner: &str, node: &Node, report: &mut Report<'_>) {
    match owner {
        "DownwardAPIVolumeFile" => {
            exactly_one(&["fieldRef", "resourceFieldRef"], node, report);
            field_path(&["metadata.labels", "metadata.annotations"], node, report);
            if let Some(selector) = node.get("resourceFieldRef") {
                needs("containerName", "a volume", selector, report);
            }
        }
        "Volume" => exactly_one(VOLUME_SOURCES, node, report),
        "VolumeProjection" => {
            exactly_one(
                &["configMap", "secret", "downwardAPI", "serviceAccountToken", "clusterTrustBundle", "podCertificate"],
                node,
                report,
            );
        }
        "ProjectedVolumeSource" => projected_paths(node, report),
        "VolumeMount" => mount(node, report),
        "EphemeralVolumeSource" => needs("volumeClaimTemplate", "an ephemeral volume", node, report),
        "VolumeResourceRequirements" => storage_request(node, report),
        "PersistentVolumeClaimTemplate" => claim_metadata(node, report),
        "PersistentVolumeClaimSpec" => access_modes(node, report),
        "TypedLocalObjectReference" | "TypedObjectReference" if node.text("kind") != Some("PersistentVolumeClaim") => {
            needs("apiGroup", "a source that is no `PersistentVolumeClaim`", node, report);
        }
        "AzureDiskVolumeSource" => disk_uri(node, report),
        "FlockerVolumeSource" => exactly_one(&["datasetName", "datasetUUID"], node, report),
        "FCVolumeSource" => {
            exactly_one(&["targetWWNs", "wwids"], node, report);
            for list in ["targetWWNs", "wwids"]
                .iter()
                .filter_map(|field| node.get(field))
                .filter(|list| list.items().is_empty())
            {
                report.add(Rule::MISSING_FIELD, list.place, "this list is empty; add an entry");
            }
            if node.get("targetWWNs").is_some() {
                needs("lun", "`targetWWNs`", node, report);
            }
        }
        "ISCSIVolumeSource"
            if ["chapAuthDiscovery", "chapAuthSession"].iter().any(|field| node.flag(field) == Some(true)) =>
        {
            needs("secretRef", "CHAP", node, report);
        }
        _ => {}
    }
}

/// Checks the mounts and devices of a pod's containers against its volumes.
pub fn uses(spec: &Node, report: &mut Report<'_>) {
    let volumes = spec.list("volumes");
    let names = volumes.iter().filter_map(|volume| volume.text("name"));
    let declared: HashMap<_, _> = volumes.iter().filter_map(|volume| Some((volume.text("name")?, volume))).collect();
    for container in containers(spec) {
        let (mounts, devices) = (container.list("volumeMounts"), container.list("volumeDevices"));
        for name in mounts.iter().chain(devices).filter_map(|mount| mount.get("name")) {
            let Some(text) = name.as_str().filter(|text| !declared.contains_key(text)) else { continue };
            let cure = if declared.is_empty() {
                "declare it under `volumes`".to_owned()
            } else {
                suggestion(text, names.clone())
            };
            report.add(Rule::UNKNOWN_REFERENCE, name.place, format!("no volume is named {}; {cure}", quoted(text)));
        }
        if !devices.is_empty() {
            block_devices(devices, mounts, &declared, report);
        }
    }
}

fn block_devices(devices: &[Node], mounts: &[Node], volumes: &HashMap<&str, &Node>, report: &mut Report<'_>) {
    unique(devices, "name", report);
    unique(devices, "devicePath", report);
    let [names, paths]: [HashSet<_>; 2] =
        ["name", "mountPath"].map(|key| mounts.iter().filter_map(|mount| mount.text(key)).collect());
    for device in devices {
        let Some((name, volume)) = device.text("name").and_then(|name| volumes.get_key_value(name)) else { continue };
        let message = if volume.get("persistentVolumeClaim").or(volume.get("ephemeral")).is_none() {
            "only a `persistentVolumeClaim` or an `ephemeral` volume can be a device; mount this one instead"
        } else if names.contains(name) || device.text("devicePath").is_some_and(|path| paths.contains(path)) {
            "a mount of this container has the same volume or path; keep the mount or the device"
        } else {
            continue;
        };
        report.add(Rule::CONFLICTING_FIELDS, device.place, message);
    }
}

fn mount(node: &Node, report: &mut Report<'_>) {
    if ["subPath", "subPathExpr"].iter().all(|field| node.text(field) != Some("")) {
        at_most_one(&["subPath", "subPathExpr"], node, report);
    }
    let Some(recursive) = node.get("recursiveReadOnly").filter(|mode| mode.as_str() != Some("Disabled")) else {
        return;
    };
    if node.flag("readOnly") != Some(true) || node.text("mountPropagation").is_some_and(|mode| mode != "None") {
        let message = "this needs `readOnly: true` and no `mountPropagation`; change those, or remove this";
        report.add(Rule::CONFLICTING_FIELDS, recursive.place, message);
    }
}

fn projected_paths(node: &Node, report: &mut Report<'_>) {
    let sources = node.list("sources").iter().flat_map(Node::entries).map(|(_, source)| source);
    unique(sources.flat_map(|source| source.list("items").iter().chain([source])), "path", report);
}

fn claim_metadata(template: &Node, report: &mut Report<'_>) {
    for (key, value) in template.get("metadata").map_or(&[][..], Node::entries) {
        if key != "labels" && key != "annotations" && !value.is_null() {
            let message = "a claim's template takes only `labels` and `annotations`; remove this";
            report.add_at_key(Rule::INVALID_VALUE, value.place, message);
        }
    }
}

fn access_modes(claim: &Node, report: &mut Report<'_>) {
    let (exclusive, others): (Vec<_>, Vec<_>) =
        claim.list("accessModes").iter().partition(|mode| mode.as_str() == Some("ReadWriteOncePod"));
    if let Some(mode) = exclusive.first().filter(|_| !others.is_empty()) {
        report.add(Rule::CONFLICTING_FIELDS, mode.place, "`ReadWriteOncePod` excludes the other modes; keep one kind");
    }
}

fn storage_request(node: &Node, report: &mut Report<'_>) {
    let Some(requests) = node.get("requests") else { return };
    needs("storage", "a claim", requests, report);
    for (_, amount) in requests.entries().iter().chain(node.get("limits").map_or(&[][..], Node::entries)) {
        report.check(amount.place, amount.as_str().map_or(Ok(()), positive_amount));
    }
}

fn disk_uri(disk: &Node, report: &mut Report<'_>) {
    let start = if disk.text("kind") == Some("Managed") { "/subscriptions/" } else { "https://" };
    if let Some(uri) = disk.get("diskURI").filter(|uri| uri.as_str().is_some_and(|uri| !uri.starts_with(start))) {
        report.check(uri.place, Err(format!("this does not fit the disk's `kind`; start it with `{start}`")));
    }
}

pub fn medium(text: &str) -> Outcome {
    if text == "Memory" || text.starts_with("HugePages") {
        Ok(())
    } else {
        Err(format!("{} is no medium; write `Memory` or `HugePages`, or remove it", quoted(text)))
    }
}

pub fn csi_driver(text: &str) -> Outcome {
    format::dns_subdomain(&text.to_ascii_lowercase())?;
    format::at_most(63, text, "driver's name")
}

pub fn iscsi_name(text: &str) -> Outcome {
    let is_number = |part: &str, digits| part.len() == digits && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_id = |id: &str, length| id.len() == length && id.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let is_qualified = |rest: &str| {
        let ((date, rest), forbidden) = (rest.split_once('.')?, [',', ';', '*', '&', '$', '|', ' ']);
        let ((year, month), (domain, target)) = (date.split_once('-')?, rest.split_once(':')?);
        let is_domain =
            !domain.is_empty() && domain.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-.".contains(&byte));
        Some(
            is_number(year, 4) && is_number(month, 2) && is_domain && !target.is_empty() && !target.contains(forbidden),
        )
    };
    let valid = match text.split_once('.') {
        Some(("iqn", rest)) => is_qualified(rest) == Some(true),
        Some(("eui", id)) => is_id(id, 16),
        Some(("naa", id)) => is_id(id, 32),
        _ => false,
    };
    format::demand(valid, text, "iSCSI name", "write one such as `iqn.2001-04.com.example:disk`")
}

#[cfg(test)]
mod tests {
    #[test]
    fn knows_every_volume_source() {
        let schema = schemars::schema_for!(k8s_openapi::api::core::v1::Volume);
        let fields: Vec<_> =
            schema.get("properties").unwrap().as_object().unwrap().keys().filter(|key| *key != "name").collect();
        let mut ours = super::VOLUME_SOURCES.to_vec();
        ours.sort_unstable();
        assert_eq!(fields, ours);
    }
}
