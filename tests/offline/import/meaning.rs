//! A comparison of objects that shares no code with the importer's own, and knows only a few defaults.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::{Value, json};

pub(crate) fn documents(stream: &str) -> Vec<Value> {
    let read = serde_yaml::Deserializer::from_str(stream).map(|document| {
        let mut value = serde_yaml::Value::deserialize(document).unwrap_or_else(|error| panic!("{error}:\n{stream}"));
        value.apply_merge().unwrap();
        serde_json::to_value(value).unwrap()
    });
    let listed = |document: Value| match document["items"].as_array() {
        Some(items) => items.clone(),
        None => vec![document],
    };
    read.filter(|document| !document.is_null()).flat_map(listed).collect()
}

pub(crate) fn stream(objects: &[Value]) -> String {
    objects.iter().map(|object| format!("---\n{}", serde_yaml::to_string(object).unwrap())).collect()
}

pub(crate) fn identify(object: &Value) -> String {
    let kind = object["kind"].as_str().unwrap_or_default();
    let namespace = if kind.starts_with("Cluster") { &Value::Null } else { &object["metadata"]["namespace"] };
    format!(
        "{kind} {}/{}",
        namespace.as_str().unwrap_or_default(),
        object["metadata"]["name"].as_str().unwrap_or_default()
    )
}

/// Each object that only one side has, and each field that differs.
pub(crate) fn differences(before: &[Value], after: &[Value]) -> Vec<String> {
    let [before, after] = [before, after].map(|objects| {
        let mut by_id: BTreeMap<String, Vec<Value>> = BTreeMap::new();
        objects.iter().for_each(|object| by_id.entry(identify(object)).or_default().push(plain(object)));
        json!(by_id)
    });
    let mut found = Vec::new();
    compare("", &before, &after, &mut found);
    found
}

fn compare(path: &str, before: &Value, after: &Value, found: &mut Vec<String>) {
    match (before, after) {
        (Value::Object(old), Value::Object(new)) => {
            for key in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
                compare(&format!("{path}.{key}"), &before[key], &after[key], found);
            }
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).for_each(|(old, new)| compare(&format!("{path}[]"), old, new, found));
        }
        _ if before == after => {}
        // A quantity may be a number or a string.
        (Value::Number(number), Value::String(text)) if path.contains(".resources.") && number.to_string() == *text => {
        }
        _ => found.push(format!("{path}: {before} -> {after}")),
    }
}

/// The value without the fields that say nothing.
fn plain(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(plain).collect(),
        Value::Object(fields) => {
            let mut fields: serde_json::Map<_, _> =
                fields.iter().map(|(key, field)| (key.clone(), plain(field))).collect();
            if let Some(account) = fields.remove("serviceAccount") {
                fields.entry("serviceAccountName").or_insert(account);
            }
            fields.into_iter().filter(|(key, field)| !is_default(value, key, field)).collect()
        }
        // This library reads `0644` as a string, and kubectl as a number.
        Value::String(text)
            if text.len() == 4
                && let Some(Ok(mode)) = text.strip_prefix('0').map(|digits| u16::from_str_radix(digits, 8)) =>
        {
            mode.into()
        }
        scalar => scalar.clone(),
    }
}

fn is_default(owner: &Value, key: &str, value: &Value) -> bool {
    let default = match key {
        _ if value.is_null() || *value == json!([]) => return true,
        "status" => return true,
        "annotations"
        | "labels"
        | "metadata"
        | "resources"
        | "limits"
        | "requests"
        | "strategy"
        | "rollingUpdate"
        | "updateStrategy"
        | "nodeSelector"
        | "matchLabels"
        | "persistentVolumeClaimRetentionPolicy" => json!({}),
        "data" | "binaryData" | "stringData" if owner.get("kind").is_some() => json!({}),
        "securityContext" if owner.get("containers").is_some() => json!({}),
        "selector" if owner.get("ports").is_some() => json!({}),
        "emptyDir" if owner.as_object().is_some_and(|volume| volume.len() == 2) => json!({}),
        "value" if *value == "/" && owner.get("name").is_none() => return true,
        "path" | "matches" if [json!({}), json!([{}])].contains(value) => return true,
        "targetPort" if *value == 0 => return true,
        "targetPort" => owner["port"].clone(),
        "imagePullPolicy" => {
            let name = owner["image"].as_str().unwrap_or_default().rsplit('/').next().unwrap();
            let is_latest = name.split('@').next().unwrap().ends_with(":latest") || !name.contains(':');
            json!(if is_latest { "Always" } else { "IfNotPresent" })
        }
        "type" => return ["ClusterIP", "RollingUpdate", "PathPrefix", ""].map(Value::from).contains(value),
        "apiGroup" => return ["", "rbac.authorization.k8s.io"].map(Value::from).contains(value),
        "replicas" | "minReplicas" | "timeoutSeconds" | "successThreshold" | "failedJobsHistoryLimit" => json!(1),
        "initialDelaySeconds" | "minReadySeconds" | "partition" | "hostPort" => json!(0),
        "failureThreshold" | "successfulJobsHistoryLimit" => json!(3),
        "periodSeconds" | "revisionHistoryLimit" => json!(10),
        "terminationGracePeriodSeconds" => json!(30),
        "progressDeadlineSeconds" => json!(600),
        "defaultMode" => json!(420),
        "expirationSeconds" => json!(3600),
        "maxSurge" | "maxUnavailable" if *value == "25%" => return true,
        "maxUnavailable" if owner.get("selector").is_none() => json!(1),
        "readOnly"
        | "hostNetwork"
        | "hostPID"
        | "hostIPC"
        | "suspend"
        | "publishNotReadyAddresses"
        | "tty"
        | "stdin" => json!(false),
        "value" | "name" | "namespace" | "subPath" | "medium" | "serviceAccountName" | "priorityClassName"
        | "workingDir" | "serviceName" | "clusterIP" | "key" | "operator" | "effect" | "host" | "service" => json!(""),
        "apiVersion" if owner.get("metadata").is_none() || owner["kind"] == "PersistentVolumeClaim" => json!("v1"),
        "kind" => json!("PersistentVolumeClaim"),
        "path" => json!("/"),
        "protocol" => json!("TCP"),
        "scheme" => json!("HTTP"),
        "action" => json!("replace"),
        "restartPolicy" if owner.get("containers").is_some() => json!("Always"),
        "dnsPolicy" => json!("ClusterFirst"),
        "sessionAffinity" => json!("None"),
        "internalTrafficPolicy" | "externalTrafficPolicy" => json!("Cluster"),
        "ipFamilyPolicy" => json!("SingleStack"),
        "concurrencyPolicy" => json!("Allow"),
        "podManagementPolicy" => json!("OrderedReady"),
        "whenDeleted" | "whenScaled" => json!("Retain"),
        "volumeMode" => json!("Filesystem"),
        "terminationMessagePath" => json!("/dev/termination-log"),
        "terminationMessagePolicy" => json!("File"),
        _ => return false,
    };
    *value == default
}
