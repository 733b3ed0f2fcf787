//! The pod template of each controller of real applications renders as a `podTemplate`.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::strictness;
use crate::tools::{self, assert_none, entries, text};

fn manifests(directory: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    let below = paths.flat_map(|path| if path.is_dir() { manifests(&path) } else { vec![path] });
    below.filter(|path| path.extension().is_some_and(|extension| extension == "yaml" || extension == "yml")).collect()
}

/// The objects as kubectl reads them, for which `0644` is a number and a repeated key no error.
fn objects() -> Vec<Value> {
    let texts = manifests(&tools::path_in("KRM_WORKLOAD_REAL").join("apps")).into_iter().map(|path| tools::read(&path));
    let documents: String = texts.map(|text| format!("\n---\n{text}")).collect();
    let with_pods: Vec<_> = documents.split("\n---").filter(|document| document.contains("containers:")).collect();
    let stream = tools::patch_locally(&format!("---{}", with_pods.join("\n---")), "merge", "{}").succeeded();
    serde_json::Deserializer::from_str(&stream).into_iter().map(Result::unwrap).collect()
}

fn workload(controller: &Value) -> Option<Value> {
    let (kind, spec) = (text(&controller["kind"]), &controller["spec"]);
    let template = match kind {
        "Deployment" | "StatefulSet" | "DaemonSet" | "Job" => &spec["template"],
        "CronJob" => &spec["jobTemplate"]["spec"]["template"],
        _ => return None,
    };
    let main = &template["spec"]["containers"][0];
    let mut fields = json!({
        "kind": kind,
        "image": main["image"],
        "containerName": main["name"],
        "schedule": spec["schedule"],
        "podTemplate": template,
    });
    if let Some(labels) = spec["selector"]["matchLabels"].as_object() {
        fields["selector"] = labels.clone().into();
    } else if let Some(labels) = fields.pointer_mut("/podTemplate/metadata/labels").and_then(Value::as_object_mut) {
        // With no selector to take over, these labels are the Workload's to set.
        labels.retain(|key, _| !key.starts_with("app.kubernetes.io/"));
    }
    let claims = entries(&spec["volumeClaimTemplates"]);
    if !claims.is_empty() {
        let volume =
            |claim: &Value| json!({"name": claim["metadata"]["name"], "persistentVolumeClaim": {"claimName": "a"}});
        let own = entries(&template["spec"]["volumes"]).iter();
        let own = own.filter(|own| claims.iter().all(|claim| claim["metadata"]["name"] != own["name"]));
        fields["podTemplate"]["spec"]["volumes"] = own.cloned().chain(claims.iter().map(volume)).collect();
    }
    Some(tools::workload(fields))
}

#[test]
fn each_real_pod_template_renders_or_is_on_the_list_with_real_files() {
    let (mut failures, mut rendered, mut listed) = (Vec::new(), 0, 0);
    for object in objects() {
        let Some(workload) = workload(&object) else { continue };
        let Err(faults) = tools::expand(&workload, "1.34") else {
            rendered += 1;
            continue;
        };
        let line = format!("{}: {}", tools::identify(&object), tools::describe(&faults));
        if faults.iter().all(|fault| strictness::entry_for(fault).is_some()) {
            println!("on the list: {line}");
            listed += 1;
        } else {
            failures.push(line);
        }
    }
    assert_none(&failures);
    println!("{rendered} pod templates render, and {listed} are on the list");
    assert!(rendered >= 120, "only {rendered} render");
}
