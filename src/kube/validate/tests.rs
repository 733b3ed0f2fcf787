//! Compares the names that the rules go by with Kubernetes' schema. A misspelt one would switch its rule off.

use std::collections::{HashMap, HashSet};

use k8s_openapi::api::{apps, autoscaling, batch, core, networking, policy, rbac};
use serde_json::Value;

use super::ingress::BetaIngressSpec;
use super::{features, fields, required};

/// The schema of each struct that is read, by the name that serde gives it.
fn structs() -> HashMap<String, Value> {
    let schema = schemars::schema_for!((
        (apps::v1::Deployment, apps::v1::StatefulSet, apps::v1::DaemonSet, batch::v1::CronJob),
        (core::v1::ServiceAccount, core::v1::ConfigMap, core::v1::Service),
        (networking::v1::Ingress, BetaIngressSpec, networking::v1::NetworkPolicy),
        (autoscaling::v2::HorizontalPodAutoscaler, policy::v1::PodDisruptionBudget),
        (rbac::v1::Role, rbac::v1::ClusterRole, rbac::v1::RoleBinding, rbac::v1::ClusterRoleBinding),
    ));
    let definitions = schema.get("$defs").unwrap().as_object().unwrap();
    definitions.iter().map(|(name, schema)| (name.rsplit('.').next().unwrap().to_owned(), schema.clone())).collect()
}

#[test]
fn each_key_of_a_table_names_a_real_field() {
    let structs = structs();
    let checks: Vec<_> = fields::TABLES.iter().flat_map(|table| table.keys).copied().collect();
    for keys in [&checks[..], features::FIELDS_SINCE.keys, features::VALUES_SINCE.keys, features::GATES.keys] {
        let mut seen = HashSet::new();
        for (owners, fields) in keys {
            for (owner, field) in owners.iter().flat_map(|owner| fields.iter().map(move |field| (*owner, *field))) {
                let schema = structs.get(owner).and_then(|schema| schema["properties"].get(field));
                assert!(schema.is_some(), "{owner} has no {field}");
                assert!(seen.insert((owner, field)), "an earlier entry hides that of {owner} and {field}");
            }
        }
    }
}

fn source(file: &str) -> String {
    std::fs::read_to_string(format!("{}/src/kube/validate/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn literals(code: &str) -> impl Iterator<Item = &str> {
    code.split('"').skip(1).step_by(2)
}

#[test]
fn each_struct_that_has_a_rule_is_real() {
    let structs = structs();
    for file in ["structs.rs", "required.rs"] {
        let source = source(file);
        let arms = source.lines().map(str::trim).filter(|line| line.starts_with("| \"") || line.starts_with('"'));
        let owners: Vec<_> = arms.flat_map(|arm| literals(arm.split("=>").next().unwrap())).collect();
        assert!(owners.len() > 40, "{file}");
        for owner in owners {
            assert!(structs.contains_key(owner) || owner == "WithSpec", "{file} names {owner}");
        }
    }
}

#[test]
fn each_field_that_a_check_looks_up_is_real() {
    let structs = structs();
    let mut known: HashSet<_> = structs
        .values()
        .filter_map(|schema| schema["properties"].as_object())
        .flatten()
        .map(|(key, _)| &**key)
        .collect();
    // Fields of an HTTPRoute, and the names of two resources.
    known.extend(["parentRefs", "backendRefs", "memory", "storage"]);
    let mut count = 0;
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/kube/validate")).unwrap() {
        let file = file.unwrap().file_name().into_string().unwrap();
        let is_about_our_kinds = !["tests.rs", "other_kinds.rs", "plain.rs", "crd.rs"].contains(&file.as_str());
        let source = source(&file);
        let code = source.split("#[cfg(test)]\nmod").next().unwrap();
        for call in [".get(", ".at(", ".list(", ".text(", ".int(", ".flag(", "set_field(", "switched_on(", "_one(&"] {
            let arguments = code.split(call).skip(1).filter_map(|rest| rest.split(')').next());
            for key in arguments.flat_map(literals).filter(|key| is_about_our_kinds && !key.contains('/')) {
                assert!(known.contains(key), "{file} looks up {key}");
                count += 1;
            }
        }
    }
    assert!(count > 300, "{count}");
}

#[test]
fn the_required_fields_cover_those_of_the_schema() {
    // The server gives these a default, or takes their absence.
    let optional = [
        ("RoleRef", "apiGroup"),
        ("PodFailurePolicyOnPodConditionsPattern", "status"),
        ("PodFailurePolicy", "rules"),
        ("SleepAction", "seconds"),
        ("HTTPHeader", "value"),
        ("Sysctl", "value"),
        ("PreferredSchedulingTerm", "preference"),
        ("ISCSIVolumeSource", "lun"),
        ("LocalObjectReference", "name"),
    ];
    let mut missing = Vec::new();
    for (name, schema) in structs().iter().filter(|(name, _)| !name.contains("Status") && !name.ends_with("Condition"))
    {
        let ours = required::of(name);
        for field in schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str) {
            // An object is read as a `WithSpec`, not under the name of its kind.
            let is_of_object = schema["properties"].get("apiVersion").is_some() && matches!(field, "metadata" | "spec");
            let is_covered = ours.contains(&field) || optional.contains(&(name, field)) || is_of_object;
            missing.extend((!is_covered).then(|| format!("{name} needs {field}")));
        }
        assert!(ours.iter().all(|field| schema["properties"].get(field).is_some()), "{name}");
    }
    assert_eq!(missing, [""; 0]);
}
