//! The field `namespace` of a kustomization.

use foldhash::HashSet;
use smol_str::SmolStr;

use crate::yaml::{Node, Value};

/// The kinds that kustomize 5.8 knows to have no namespace. It gives one to any other.
const CLUSTER_WIDE: [&str; 19] = [
    "APIService",
    "CSIDriver",
    "CSINode",
    "CertificateSigningRequest",
    "ClusterRole",
    "ClusterRoleBinding",
    "ComponentStatus",
    "CustomResourceDefinition",
    "IngressClass",
    "MutatingWebhookConfiguration",
    "Namespace",
    "Node",
    "PersistentVolume",
    "PodSecurityPolicy",
    "PriorityClass",
    "RuntimeClass",
    "StorageClass",
    "ValidatingWebhookConfiguration",
    "VolumeAttachment",
];

/// Moves the objects, and what refers to an account or a Service among them.
pub(crate) fn set_namespace(objects: &mut [&mut Node], namespace: &str) {
    let moved: HashSet<_> = objects
        .iter()
        .flat_map(|object| {
            let [kind, name, old] =
                [&["kind"][..], &["metadata", "name"], &["metadata", "namespace"]].map(|keys| text_at(object, keys));
            let old = if old.is_empty() { SmolStr::new_static("default") } else { old };
            [SmolStr::default(), old].map(|old| (kind.clone(), name.clone(), old))
        })
        .collect();
    let is_moved = |kind: &str, reference: &Node| {
        moved.contains(&(kind.into(), text_at(reference, &["name"]), text_at(reference, &["namespace"])))
    };
    let set = |holder: &mut Node, key: &str| {
        holder.set(key, Node::string(holder.get(key).unwrap_or(holder).place, namespace))
    };
    for object in objects {
        let (kind, api_version) = (text_at(object, &["kind"]), text_at(object, &["apiVersion"]));
        let is_cluster_wide =
            CLUSTER_WIDE.contains(&kind.as_str()) && crate::kube::BuiltIn::of(&api_version, &kind).is_some();
        match object.get_mut("metadata") {
            Some(metadata) if !is_cluster_wide => set(metadata, "namespace"),
            Some(metadata) if kind == "Namespace" => set(metadata, "name"),
            _ => {}
        }
        match kind.as_str() {
            "RoleBinding" | "ClusterRoleBinding" => {
                let follows = |subject: &&mut Node| {
                    subject.text("kind") == Some("ServiceAccount")
                        && (subject.text("name") == Some("default") || is_moved("ServiceAccount", subject))
                };
                object.list_mut("subjects").iter_mut().filter(follows).for_each(|subject| set(subject, "namespace"));
            }
            "MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration" => {
                let services =
                    object.list_mut("webhooks").iter_mut().filter_map(|hook| hook.at_mut(&["clientConfig", "service"]));
                services.filter(|service| is_moved("Service", service)).for_each(|service| set(service, "namespace"));
            }
            "APIService" => {
                object.map_at(&["spec", "service"]).into_iter().for_each(|service| set(service, "namespace"))
            }
            "CustomResourceDefinition" => {
                let service = object.at_mut(&["spec", "conversion", "webhook", "clientConfig", "service"]);
                service
                    .filter(|service| service.get("namespace").is_some())
                    .into_iter()
                    .for_each(|service| set(service, "namespace"));
            }
            _ => {}
        }
    }
}

fn text_at(node: &Node, keys: &[&str]) -> SmolStr {
    match node.at(keys).map(|node| &node.value) {
        Some(Value::Plain(text) | Value::Text(text)) => text.clone(),
        _ => SmolStr::default(),
    }
}
