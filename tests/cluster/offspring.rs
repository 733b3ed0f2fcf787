//! What a controller would ask the server to create. The server checks some fields only then.

use serde_json::{Value, json};

use crate::tools::{entries, text};

/// The object's Jobs, claims and pods, as far as they can be told from it.
pub(crate) fn of(object: &Value) -> Vec<Value> {
    let (name, spec) = (text(&object["metadata"]["name"]), &object["spec"]);
    let child = |api_version: &str, kind: &str, name: String, template: &Value| {
        let mut metadata = json!({"name": name, "namespace": object["metadata"]["namespace"]});
        for field in ["labels", "annotations", "finalizers"] {
            metadata[field] = template["metadata"][field].clone();
        }
        json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": template["spec"]})
    };
    // The server shortens the stem of a generated name, so any name will do.
    let mut pod = child("v1", "Pod", "pod".to_owned(), &spec["template"]);
    match text(&object["kind"]) {
        "CronJob" => {
            let job = child("batch/v1", "Job", format!("{name}-29000000"), &spec["jobTemplate"]);
            [vec![job.clone()], of(&job)].concat()
        }
        "Deployment" | "DaemonSet" | "Job" => vec![pod],
        "StatefulSet" if pod["spec"].is_object() && pod["metadata"]["labels"].is_object() => {
            let templates = entries(&spec["volumeClaimTemplates"]);
            let key = |template: &Value| text(&template["metadata"]["name"]).to_owned();
            let claimed =
                templates.iter().map(|claim| json!({"name": key(claim), "persistentVolumeClaim": {"claimName": "a"}}));
            let own = entries(&pod["spec"]["volumes"]).iter();
            let own = own.filter(|volume| templates.iter().all(|claim| volume["name"] != key(claim)));
            pod["spec"]["volumes"] = claimed.chain(own.cloned()).collect();
            pod["spec"]["hostname"] = format!("{name}-0").into();
            pod["spec"]["subdomain"] = spec["serviceName"].clone();
            pod["metadata"]["labels"]["controller-revision-hash"] = format!("{name}-5d8f7c9b64").into();
            let claims = templates
                .iter()
                .map(|claim| child("v1", "PersistentVolumeClaim", format!("{}-{name}-0", key(claim)), claim));
            claims.chain([pod]).collect()
        }
        _ => Vec::new(),
    }
}
