//! Takes out of an object from `kubectl get` what the cluster added to it.

use serde_json::Value as Json;

use crate::kube::Kind;
use crate::yaml::{Node, Value};

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

const RECORDS: [&str; 8] = [
    "uid",
    "resourceVersion",
    "generation",
    "creationTimestamp",
    "deletionTimestamp",
    "deletionGracePeriodSeconds",
    "managedFields",
    "selfLink",
];

/// `kubectl.kubernetes.io/restartedAt` is not among these: taking it off a pod template restarts the pods.
const ANNOTATIONS: [&str; 11] = [
    LAST_APPLIED,
    "deployment.kubernetes.io/revision",
    "deprecated.daemonset.template.generation",
    "autoscaling.alpha.kubernetes.io/conditions",
    "autoscaling.alpha.kubernetes.io/current-metrics",
    "batch.kubernetes.io/job-tracking",
    "pv.kubernetes.io/bind-completed",
    "pv.kubernetes.io/bound-by-controller",
    "volume.beta.kubernetes.io/storage-provisioner",
    "volume.kubernetes.io/storage-provisioner",
    "volume.kubernetes.io/selected-node",
];

const FINALIZERS: [&str; 3] =
    ["kubernetes.io/pvc-protection", "kubernetes.io/pv-protection", "service.kubernetes.io/load-balancer-cleanup"];

const JOB_LABELS: [&str; 4] =
    ["controller-uid", "job-name", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-name"];

/// Whether a cluster has stored the object.
pub(super) fn is_live(object: &Node) -> bool {
    object.get("metadata").is_some_and(|metadata| RECORDS.iter().any(|key| metadata.get(key).is_some()))
}

/// Whether something in the cluster makes the object, and would make it again.
pub(super) fn is_owned(object: &Node) -> bool {
    let Some(metadata) = object.get("metadata") else { return false };
    let identity = (object.text("kind").unwrap_or_default(), metadata.text("name").unwrap_or_default());
    !metadata.list("ownerReferences").is_empty() || (is_live(object) && identity == ("ConfigMap", "kube-root-ca.crt"))
}

/// What `kubectl apply` last sent. The next apply removes a field that is in there and is no longer sent.
pub(super) struct LastApplied(Option<Json>);

impl LastApplied {
    pub(super) fn of(object: &Node) -> Self {
        let text = object.at(&["metadata", "annotations", LAST_APPLIED]).and_then(Node::as_str);
        Self(text.and_then(|text| serde_json::from_str(text).ok()))
    }

    /// A field of `spec`.
    pub(super) fn has(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| !value.is_null() && value != "")
    }

    /// Whether a field of this name is in it, at any depth.
    pub(super) fn mentions(&self, key: &str) -> bool {
        fn is_in(value: &Json, key: &str) -> bool {
            let fields = value.as_object().into_iter().flat_map(|fields| fields.values());
            value.get(key).is_some() || fields.chain(value.as_array().into_iter().flatten()).any(|it| is_in(it, key))
        }
        self.0.as_ref().is_some_and(|applied| is_in(applied, key))
    }

    fn get(&self, key: &str) -> Option<&Json> {
        self.0.as_ref()?.get("spec")?.get(key)
    }
}

pub(super) fn clean(object: &mut Node, applied: &LastApplied) {
    object.remove("status");
    if let Some(metadata) = object.get_mut("metadata") {
        remove_keys(metadata, &RECORDS);
        remove_within(metadata, "annotations", &ANNOTATIONS);
        retain_items(metadata, "finalizers", |name| name.as_str().is_none_or(|name| !FINALIZERS.contains(&name)));
    }
    let (api_version, kind) = (object.text("apiVersion").unwrap_or_default(), object.text("kind").unwrap_or_default());
    match Kind::of(api_version, kind) {
        Some(Kind::Service) => object.get_mut("spec").into_iter().for_each(|spec| clean_service(spec, applied)),
        Some(Kind::Job) => clean_job(object),
        Some(Kind::ServiceAccount) => {
            let token =
                format!("{}-token-", object.at(&["metadata", "name"]).and_then(Node::as_str).unwrap_or_default());
            retain_items(object, "secrets", |secret| secret.text("name").is_none_or(|name| !name.starts_with(&token)));
        }
        Some(Kind::ClusterRole) if object.get("aggregationRule").is_some() => drop(object.remove("rules")),
        Some(Kind::PersistentVolumeClaim) if applied.0.is_some() && !applied.has("volumeName") => {
            remove_within(object, "spec", &["volumeName"]);
        }
        None if (api_version, kind) == ("v1", "Namespace") => {
            remove_within(object, "spec", &["finalizers"]);
            if let Some(metadata) = object.get_mut("metadata") {
                remove_within(metadata, "labels", &["kubernetes.io/metadata.name"]);
            }
        }
        _ => {}
    }
}

fn clean_service(spec: &mut Node, applied: &LastApplied) {
    let is_headless = spec.text("clusterIP") == Some("None");
    for key in ["clusterIP", "clusterIPs", "ipFamilies", "healthCheckNodePort"] {
        if !(applied.has(key) || key == "clusterIP" && is_headless) {
            spec.remove(key);
        }
    }
    // Callers outside the cluster depend on a node port, so it stays unless it surely was the server's choice.
    let Some(asked) = applied.get("ports").and_then(Json::as_array) else { return };
    let asked: foldhash::HashSet<_> = asked.iter().filter_map(|port| Some(port.get("nodePort")?.to_string())).collect();
    for port in spec.list_mut("ports") {
        if port.text("nodePort").is_some_and(|number| !asked.contains(number)) {
            port.remove("nodePort");
        }
    }
}

fn clean_job(job: &mut Node) {
    if job.at(&["spec", "manualSelector"]).and_then(Node::as_str) == Some("true") {
        return;
    }
    remove_within(job, "spec", &["selector"]);
    for path in [&["metadata"][..], &["spec", "template", "metadata"]] {
        if let Some(metadata) = job.at_mut(path) {
            remove_within(metadata, "labels", &JOB_LABELS);
        }
    }
}

fn remove_keys(map: &mut Node, keys: &[&str]) {
    if let Value::Map(entries) = &mut map.value {
        entries.retain(|(key, _)| !keys.contains(&key.as_str()));
    }
}

/// A map that this leaves empty goes too.
fn remove_within(owner: &mut Node, field: &str, keys: &[&str]) {
    let Some(map) = owner.get_mut(field) else { return };
    remove_keys(map, keys);
    if map.entries().is_empty() {
        owner.remove(field);
    }
}

fn retain_items(owner: &mut Node, field: &str, keep: impl Fn(&Node) -> bool) {
    let Some(Node { value: Value::List(items), .. }) = owner.get_mut(field) else { return };
    items.retain(keep);
    if items.is_empty() {
        owner.remove(field);
    }
}
