//! Volumes: their sources, and how containers use them.

use std::collections::{HashMap, HashSet};

use super::check::Check::{self, Among, Between, OptionalText, Text};
use super::containers::containers;
use super::downward::field_path;
use super::relations::{at_most_one, exactly_one, needs, repeats, set_field, unique};
use super::required;
use super::resources::{amount, size_without_unit};
use super::table::{Table, table};
use crate::finding::wording::{quoted, suggestion};
use crate::finding::{Report, Rule, rules};
use crate::kube::format::{self, Outcome};
use crate::yaml::Node;

rules! {
    VOLUME_WITHOUT_SOURCE = "volume-without-source", Warning,
        when "a volume has no source, which makes it an `emptyDir`",
        cure "name the source",
        example "volumes: [{name: config}]",
        source "https://kubernetes.io/docs/concepts/storage/volumes/";
}

/// The common ones come first, since messages cut the list short.
pub(crate) const VOLUME_SOURCES: &[&str] = &[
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

pub(super) const FIELDS: Table<Check> = table! {
    ("Volume", "name") => Text(format::dns_label),
    ("VolumeMount", "subPath" | "subPathExpr") | ("GitRepoVolumeSource", "directory") => Text(format::relative_path),
    ("VolumeMount", "mountPropagation") => Among(&["None", "HostToContainer", "Bidirectional"]),
    ("VolumeMount", "recursiveReadOnly") => Among(&["Disabled", "IfPossible", "Enabled"]),
    ("ConfigMapVolumeSource" | "SecretProjection" | "ConfigMapProjection", "name")
    | ("SecretVolumeSource", "secretName")
    | ("PersistentVolumeClaimVolumeSource", "claimName") => Check::Reference(format::dns_subdomain),
    ("KeyToPath", "key") => Check::Reference(format::data_key),
    ("KeyToPath" | "DownwardAPIVolumeFile" | "ServiceAccountTokenProjection", "path") => Text(format::projected_path),
    ("ConfigMapVolumeSource" | "SecretVolumeSource" | "DownwardAPIVolumeSource" | "ProjectedVolumeSource", "defaultMode")
    | ("KeyToPath" | "DownwardAPIVolumeFile", "mode") => Between(0, 0o777),
    ("ServiceAccountTokenProjection", "expirationSeconds") => Between(600, 1 << 32),
    ("EmptyDirVolumeSource", "medium") => Check::Node(|node, report| {
        report.check_strictly(node.place, node.as_str().filter(|text| !text.is_empty()).map_or(Ok(()), medium));
    }),
    ("EmptyDirVolumeSource", "sizeLimit") => Text(|text| amount(text).map(drop)),
    ("HostPathVolumeSource", "path") | ("VolumeDevice", "devicePath") => Text(format::no_backsteps),
    ("HostPathVolumeSource", "type") => {
        Among(&["Directory", "DirectoryOrCreate", "File", "FileOrCreate", "Socket", "CharDevice", "BlockDevice", ""])
    },
    ("ImageVolumeSource", "reference") => Text(format::image),
    ("ImageVolumeSource", "pullPolicy") => Among(&["Always", "IfNotPresent", "Never", ""]),
    ("NFSVolumeSource", "path") => Text(format::url_path),
    ("CSIVolumeSource", "driver") => Text(csi_driver),
    ("CSIVolumeSource", "nodePublishSecretRef") | ("CinderVolumeSource" | "StorageOSVolumeSource", "secretRef") => {
        Check::Node(required_secret)
    },
    ("AWSElasticBlockStoreVolumeSource" | "GCEPersistentDiskVolumeSource", "partition")
    | ("FCVolumeSource" | "ISCSIVolumeSource", "lun") => Between(0, 255),
    ("AzureDiskVolumeSource", "cachingMode") => Among(&["None", "ReadOnly", "ReadWrite"]),
    ("AzureDiskVolumeSource", "kind") => Among(&["Shared", "Dedicated", "Managed"]),
    ("FlockerVolumeSource", "datasetName") => Text(format::path_segment),
    ("ISCSIVolumeSource", "iqn" | "initiatorName") => Text(iscsi_name),
    ("StorageOSVolumeSource", "volumeName" | "volumeNamespace") => OptionalText(format::dns_label),
};

pub(super) fn source(volume: &Node, report: &mut Report<'_>) {
    at_most_one(VOLUME_SOURCES, volume, report);
    if let Some(limit) = volume.at(&["emptyDir", "sizeLimit"]) {
        size_without_unit(limit, report);
    }
    let mut sources = volume.entries().iter().filter(|(key, _)| VOLUME_SOURCES.contains(&key.as_str()));
    if sources.clone().any(|(_, source)| !source.is_null()) || report.is_faulty(volume.place) {
        return;
    }
    let message = match sources.find(|(key, _)| key != "emptyDir") {
        Some((null, _)) => {
            format!("`{null}` is null, so the volume is an `emptyDir`; give it fields, or write `emptyDir: {{}}`")
        }
        // Charts often write `emptyDir:` alone, and get what they mean.
        None if volume.entries().iter().any(|(key, _)| key == "emptyDir") => return,
        None => "a volume with no source is an `emptyDir`; write `emptyDir: {}`, or add the source that you meant"
            .to_owned(),
    };
    report.add(Rule::VOLUME_WITHOUT_SOURCE, volume.place, message);
}

pub(super) fn projection(source: &Node, report: &mut Report<'_>) {
    const SOURCES: [&str; 6] =
        ["configMap", "secret", "downwardAPI", "serviceAccountToken", "clusterTrustBundle", "podCertificate"];
    at_most_one(&SOURCES, source, report);
}

/// A pod runs without a pull secret that is not there, as long as it can do without.
pub(super) fn secret_reference(reference: &Node, report: &mut Report<'_>) {
    let name = reference.get("name").unwrap_or(reference);
    if !report.is_faulty(reference.place)
        && let Err(cause) = format::dns_subdomain(name.as_str().unwrap_or_default())
    {
        report.add(Rule::IGNORED_FIELD, name.place, format!("this can refer to no Secret: {cause}"));
    }
}

fn required_secret(reference: &Node, report: &mut Report<'_>) {
    required::fields(&["name"], reference, report);
    if let Some((node, name)) = set_field(reference, "name").zip(reference.text("name")) {
        report.check_strictly(node.place, format::dns_subdomain(name));
    }
}

pub(super) fn downward_file(file: &Node, report: &mut Report<'_>) {
    exactly_one(&["fieldRef", "resourceFieldRef"], file, report);
    field_path(&["metadata.labels", "metadata.annotations"], file, report);
    if let Some(selector) = file.get("resourceFieldRef") {
        needs("containerName", "a volume", selector, report);
    }
}

pub(super) fn fibre_channel(source: &Node, report: &mut Report<'_>) {
    exactly_one(&["targetWWNs", "wwids"], source, report);
    if set_field(source, "targetWWNs").is_some() {
        needs("lun", "`targetWWNs`", source, report);
    }
}

pub(super) fn iscsi(source: &Node, report: &mut Report<'_>) {
    if ["chapAuthDiscovery", "chapAuthSession"].iter().any(|field| source.flag(field) == Some(true)) {
        needs("secretRef", "CHAP", source, report);
    }
}

/// Checks the mounts and devices of a pod's containers against its volumes and a StatefulSet's claim templates.
pub(super) fn uses(spec: &Node, claims: &[Node], report: &mut Report<'_>) {
    let volumes = spec.list("volumes").iter().filter_map(|volume| {
        Some((volume.text("name")?, volume.get("persistentVolumeClaim").or(volume.get("ephemeral")).is_some()))
    });
    let all = volumes.chain(claims.iter().filter_map(|claim| Some((claim.get("metadata")?.text("name")?, true))));
    let names = all.clone().map(|(name, _)| name);
    let declared: HashMap<_, _> = all.collect();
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

/// `volumes` says of each volume whether it is a claim.
fn block_devices(devices: &[Node], mounts: &[Node], volumes: &HashMap<&str, bool>, report: &mut Report<'_>) {
    unique(devices, "name", report);
    unique(devices, "devicePath", report);
    let [names, paths]: [HashSet<_>; 2] =
        ["name", "mountPath"].map(|key| mounts.iter().filter_map(|mount| mount.text(key)).collect());
    for device in devices {
        let Some((name, is_claim)) = device.text("name").and_then(|name| volumes.get_key_value(name)) else { continue };
        let message = if !is_claim {
            "only a `persistentVolumeClaim` or an `ephemeral` volume can be a device; mount this one instead"
        } else if names.contains(name) || device.text("devicePath").is_some_and(|path| paths.contains(path)) {
            "a mount of this container has the same volume or path; keep the mount or the device"
        } else {
            continue;
        };
        report.add(Rule::CONFLICTING_FIELDS, device.place, message);
    }
}

pub(super) fn mount(node: &Node, report: &mut Report<'_>) {
    at_most_one(&["subPath", "subPathExpr"], node, report);
    let Some(recursive) = node.get("recursiveReadOnly").filter(|mode| mode.as_str() != Some("Disabled")) else {
        return;
    };
    if node.flag("readOnly") != Some(true) || node.text("mountPropagation").is_some_and(|mode| mode != "None") {
        let message = "this needs `readOnly: true` and no `mountPropagation`; change those, or remove this";
        report.add(Rule::CONFLICTING_FIELDS, recursive.place, message);
    }
}

pub(super) fn projected_paths(node: &Node, report: &mut Report<'_>) {
    let sources = node.list("sources").iter().flat_map(Node::entries).map(|(_, source)| source);
    unique(sources.clone().flat_map(|source| source.list("items")), "path", report);
    // The server leaves a token's path out of that comparison.
    for (path, _) in repeats(sources.flat_map(|source| source.list("items").iter().chain([source])), "path") {
        if !report.is_faulty(path.place) {
            report.add(
                Rule::IGNORED_FIELD,
                path.place,
                "an earlier source has this path, and only one file stays; give each its own",
            );
        }
    }
}

pub(super) fn azure_disk(disk: &Node, report: &mut Report<'_>) {
    let start = if disk.text("kind") == Some("Managed") { "/subscriptions/" } else { "https://" };
    if let Some(uri) = disk.get("diskURI").filter(|uri| uri.as_str().is_some_and(|uri| !uri.starts_with(start))) {
        report.check(uri.place, Err(format!("this does not fit the disk's `kind`; start it with `{start}`")));
    }
}

fn medium(text: &str) -> Outcome {
    if text == "Memory" || text.starts_with("HugePages") {
        Ok(())
    } else {
        Err(format!("{} is no medium; write `Memory` or `HugePages`, or remove it", quoted(text)))
    }
}

fn csi_driver(text: &str) -> Outcome {
    format::dns_subdomain(&text.to_ascii_lowercase())?;
    format::at_most(63, text, "driver's name")
}

fn iscsi_name(text: &str) -> Outcome {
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
