//! `podTemplate` and `patches` merge as `kubectl patch --type strategic` does, list order aside.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::tools::{self, assert_none, expand, expand_valid, find, workload};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table<P> {
    /// A Workload's `spec`. Its own `podTemplate` gives the patches something of every kind to meet.
    base: Value,
    patches: BTreeMap<String, P>,
}

/// Lists whose order the merge may choose. Every other list must come out in kubectl's order.
const MERGED: [&str; 14] = [
    "containers",
    "env",
    "finalizers",
    "hostAliases",
    "imagePullSecrets",
    "initContainers",
    "ownerReferences",
    "ports",
    "resourceClaims",
    "schedulingGates",
    "topologySpreadConstraints",
    "volumeDevices",
    "volumeMounts",
    "volumes",
];

/// Sorts the merged lists and drops the empty ones, which mean the same as none.
fn normalize(value: &mut Value) {
    match value {
        Value::Array(entries) => entries.iter_mut().for_each(normalize),
        Value::Object(fields) => fields.retain(|key, field| {
            normalize(field);
            if let (Value::Array(entries), true) = (&mut *field, MERGED.contains(&key.as_str())) {
                entries.sort_by_key(Value::to_string);
            }
            *field != json!([])
        }),
        _ => {}
    }
}

fn template_of(deployment: &Value) -> Value {
    let mut template = deployment["spec"]["template"].clone();
    normalize(&mut template);
    template
}

#[test]
fn the_merge_agrees_with_kubectl() {
    let table: Table<Value> = serde_yaml::from_str(include_str!("patches.yaml")).unwrap();
    // A component's template applies after the shared one, so it is a patch on the whole base.
    let patched = |component: Value| {
        let mut spec = table.base.clone();
        spec["components"] = json!({"a": component});
        workload(spec)
    };
    let base = expand_valid(&patched(json!({})), "1.34");
    let base = find(&base, "Deployment");

    let mut failures = Vec::new();
    for (name, patch) in &table.patches {
        let whole = json!({"spec": {"template": patch}}).to_string();
        let theirs = tools::patch_locally(&base.to_string(), "strategic", &whole).succeeded();
        let theirs = template_of(&serde_json::from_str(&theirs).unwrap());
        let idle = theirs == template_of(base);
        assert_eq!(idle, name.starts_with("no change"), "{name}");

        match expand(&patched(json!({"podTemplate": patch})), "1.34") {
            Ok(objects) => {
                let ours = template_of(find(&objects, "Deployment"));
                let differences = tools::differences(&theirs, &ours).into_iter();
                failures.extend(differences.map(|found| format!("{name}: {found}")));
            }
            Err(faults) => failures.push(format!("{name}: {}", tools::describe(&faults))),
        }
    }
    assert_none(&failures);
    println!("{} patches", table.patches.len());
}

/// Leaves out what the function derives from the finished object.
fn content_of(object: &Value) -> Value {
    let mut object = object.clone();
    object["metadata"]["annotations"].as_object_mut().unwrap().retain(|key, _| !key.starts_with("fn.kpt.dev/"));
    if object["kind"] == "Job" {
        object["metadata"]["name"] = Value::Null;
    }
    normalize(&mut object);
    object
}

#[test]
fn a_patch_of_each_built_in_kind_agrees_with_kubectl() {
    let table: Table<Vec<Value>> = serde_yaml::from_str(include_str!("object_patches.yaml")).unwrap();
    let source = |patches: Value| {
        let mut source = workload(table.base.clone());
        source["metadata"]["namespace"] = "shop".into();
        source["spec"]["patches"] = patches;
        source
    };
    let objects = expand_valid(&source(json!({})), "1.34");
    let kinds: BTreeSet<_> = objects.iter().map(|object| tools::text(&object["kind"])).collect();
    assert_eq!((kinds.len(), kinds), (17, table.patches.keys().map(String::as_str).collect()));

    let mut failures = Vec::new();
    for (kind, patches) in &table.patches {
        let base = find(&objects, kind);
        for patch in patches {
            let theirs = tools::patch_locally(&base.to_string(), "strategic", &patch.to_string()).succeeded();
            let theirs = content_of(&serde_json::from_str(&theirs).unwrap());
            assert_ne!(theirs, content_of(base), "{patch} changes nothing");
            let found = match expand(&source(json!({kind: patch})), "1.34") {
                Ok(ours) => tools::differences(&theirs, &content_of(find(&ours, kind))),
                Err(faults) => vec![tools::describe(&faults)],
            };
            failures.extend(found.iter().map(|found| format!("{kind} {patch}: {found}")));
        }
    }
    assert_none(&failures);
}

/// kubectl takes such a patch and keeps one of the two entries, or mixes them.
#[test]
fn a_repeated_merge_key_is_an_error() {
    let spec = "image: app:1.0.0
env: {A: a}
podTemplate: {spec: {containers: [{name: main, env: [{name: A, value: b}, {name: A, value: c}]}]}}";
    let faults = expand(&workload(tools::yaml(spec)), "1.34").unwrap_err();
    let field = "spec.podTemplate.spec.containers[0].env[1]";
    let located = faults.iter().any(|fault| fault.field.starts_with(field));
    assert!(located, "{}", tools::describe(&faults));
}

/// kubectl pairs ports by their number alone, and would turn the TCP port into a UDP one.
#[test]
fn a_port_of_another_protocol_is_another_port() {
    let spec = "image: app:1.0.0
port: 53
podTemplate: {spec: {containers: [{name: main, ports: [{containerPort: 53, protocol: UDP}]}]}}";
    let objects = expand_valid(&workload(tools::yaml(spec)), "1.34");
    let ports = &find(&objects, "Deployment")["spec"]["template"]["spec"]["containers"][0]["ports"];
    assert_eq!(*ports, json!([{"name": "api", "containerPort": 53}, {"containerPort": 53, "protocol": "UDP"}]));
}
