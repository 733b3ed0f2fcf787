//! The rule ids, fields and enum values that users have written into their files.

use std::fs;

use serde_json::{Value, json};

use super::{RELEASED, RELEASES};
use crate::support::{binary, run};

fn record(file: &str) -> Vec<(String, String)> {
    let text = RELEASES.map(|release| fs::read_to_string(format!("{RELEASED}/{release}/{file}")).unwrap()).concat();
    text.lines().map(|line| line.split_once(' ').unwrap()).map(|(left, right)| (left.into(), right.into())).collect()
}

/// The results of a run whose functionConfig is of this kind.
fn results(kind: &str, mut config: Value) -> Vec<Value> {
    config["apiVersion"] = "fn.kpt.dev/v1alpha1".into();
    config["kind"] = kind.into();
    config["metadata"] = json!({"name": "web"});
    let list =
        json!({"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList", "items": [], "functionConfig": config});
    let output = krm_workload::process(list.to_string().as_bytes()).unwrap().to_string();
    serde_json::from_str::<Value>(&output).unwrap()["results"].as_array().cloned().unwrap_or_default()
}

#[test]
fn each_rule_id_takes_the_severities_that_it_took() {
    let is_taken =
        |id: &str, severity: &str| results("WorkloadSettings", json!({"spec": {"rules": {id: severity}}})).is_empty();
    let rules = record("rules.txt");
    assert_eq!(rules.len(), 56 + 119 + 152);
    for (id, severities) in rules {
        for severity in severities.split(' ') {
            assert!(is_taken(&id, severity), "{id}: {severity}");
        }
    }
    assert!(!is_taken("no-such-rule", "error"));
}

/// The steps of a line of `fields.txt`, and its enum value.
fn steps(field: &str) -> (Vec<&str>, Option<&str>) {
    let (path, value) = field.split_once('=').map_or((field, None), |(path, value)| (path, Some(value)));
    (path.split('.').collect(), value)
}

/// Whether the function knows a field. Its other complaints about so bare an object don't count.
fn is_read(kind: &str, field: &str) -> bool {
    let (steps, value) = steps(field);
    let object = steps.iter().rev().fold(json!(value.unwrap_or("text")), |inner, step| match *step {
        "[]" => json!([inner]),
        "*" => json!({"any": inner}),
        key => json!({key: inner}),
    });
    let path = steps.join(".").replace(".[]", "[0]").replace('*', "any");
    !results(kind, object).iter().any(|result| {
        let (rule, at) = (&result["tags"]["rule"], result["field"]["path"].as_str().unwrap_or_default());
        let refuses_value = value.is_some() && at == path && (rule == "invalid-value" || rule == "wrong-type");
        let refuses_parent = rule == "wrong-type" && at != path && path.starts_with(at);
        rule == "unknown-field" || refuses_value || refuses_parent
    })
}

fn is_in_schema(root: &Value, schema: &Value, steps: &[&str], value: Option<&str>) -> bool {
    let referred = schema["$ref"].as_str().and_then(|target| root.pointer(target.strip_prefix('#')?));
    let alternatives = ["anyOf", "allOf", "oneOf"].into_iter().filter_map(|key| schema[key].as_array()).flatten();
    if referred.into_iter().chain(alternatives).any(|schema| is_in_schema(root, schema, steps, value)) {
        return true;
    }
    let Some((step, rest)) = steps.split_first() else {
        let lists = |value| schema["enum"].as_array().is_some_and(|values| values.contains(&json!(value)));
        return value.is_none_or(|value| schema["const"] == value || lists(value));
    };
    let inner = match *step {
        "[]" => &schema["items"],
        "*" => &schema["additionalProperties"],
        key => &schema["properties"][key],
    };
    inner.is_object() && is_in_schema(root, inner, rest, value)
}

#[test]
fn each_field_and_value_is_still_read_and_in_the_schema() {
    let root: Value = serde_json::from_str(&run(binary().arg("schema")).stdout).unwrap();
    let is_known = |kind: &str, field: &str| {
        let (steps, value) = steps(field);
        (is_read(kind, field), is_in_schema(&root, &root["definitions"][kind], &steps, value))
    };
    let fields = record("fields.txt");
    assert_eq!(fields.len(), 249 + 376 + 578);
    let lost: Vec<_> = fields.iter().filter(|(kind, field)| is_known(kind, field) != (true, true)).collect();
    assert!(lost.is_empty(), "{lost:#?}");

    for made_up in ["spec.expose.service.colour", "spec.expose.service.type=Blue", "spec.replicas.[].port"] {
        assert_eq!(is_known("Workload", made_up), (false, false), "{made_up}");
    }
}
