//! `podTemplate` merges as `kubectl patch --type strategic` does, list order aside.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::tools::{self, assert_none, expand, expand_valid, find, workload};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    /// A Workload's `spec`. Its own `podTemplate` gives the patches something of every kind to meet.
    base: Value,
    patches: BTreeMap<String, Value>,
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
    let table: Table = serde_yaml::from_str(include_str!("patches.yaml")).unwrap();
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

/// kubectl takes such a patch and keeps one of the two entries, or mixes them.
#[test]
fn a_repeated_merge_key_is_an_error() {
    let spec = "image: app:1.0.0
podTemplate: {spec: {containers: [{name: main, env: [{name: A, value: b}, {name: A, value: c}]}]}}";
    let faults = expand(&workload(tools::yaml(spec)), "1.34").unwrap_err();
    let field = "spec.podTemplate.spec.containers[0].env[1]";
    let located = faults.iter().any(|fault| fault.field.starts_with(field));
    assert!(located, "{}", tools::describe(&faults));
}
