//! Objects from `kubectl get -o yaml`. The tests in `tests/cluster` do the same with a real server.

use serde_json::{Value, json};

use super::meaning::documents;
use super::run::{DEPLOYMENT, SERVICE, assert_contains, command};

/// The object as a cluster holds it after `kubectl apply`, with `added` in its spec.
fn stored(applied: &str, added: Value) -> Value {
    let mut object = documents(applied).remove(0);
    let annotations = json!({"kubectl.kubernetes.io/last-applied-configuration": object.to_string()});
    object["metadata"]["annotations"] = annotations;
    object["metadata"]["uid"] = "1f".into();
    object["metadata"]["resourceVersion"] = "7".into();
    object["status"] = json!({"observedGeneration": 1});
    for (key, value) in added.as_object().unwrap() {
        object["spec"][key] = value.clone();
    }
    object
}

fn import(items: &[Value]) -> (Vec<Value>, String) {
    let list = serde_yaml::to_string(&json!({"apiVersion": "v1", "kind": "List", "items": items})).unwrap();
    let run = command("import", &list);
    assert_eq!(command("import", &run.stdout).stdout, run.stdout);
    (documents(&run.stdout), run.stderr)
}

#[test]
fn what_the_cluster_added_goes_and_so_do_owned_objects() {
    let deployment = stored(DEPLOYMENT, json!({"replicas": 1, "revisionHistoryLimit": 10}));
    let service = stored(SERVICE, json!({"clusterIP": "10.0.0.7", "clusterIPs": ["10.0.0.7"], "ipFamilies": ["IPv4"]}));
    let mut replica_set = stored(&DEPLOYMENT.replace("Deployment", "ReplicaSet"), json!({}));
    replica_set["metadata"]["ownerReferences"] = json!([{"kind": "Deployment", "name": "web"}]);
    let secret = "{apiVersion: v1, kind: Secret, metadata: {name: web}, data: {a: Yg==}}";

    let (output, stderr) = import(&[deployment, replica_set, service, stored(secret, json!({}))]);
    let spec = json!({"bare": true, "image": "web:1", "containerPorts": [], "port": 80, "selector": {"app": "web"}});
    assert_eq!((&output[0]["spec"], &output[1..]), (&spec, &documents(secret)[..]));
    assert_contains(&stderr, "1 owned object left out");
}

#[test]
fn an_address_that_was_asked_for_stays() {
    let allocated = json!({"type": "NodePort", "clusterIP": "10.0.0.7", "ports": [{"port": 80, "nodePort": 30080}]});
    let spec = |applied: &str| import(&[stored(applied, allocated.clone())]).0[0]["spec"].clone();
    let chosen = spec(&format!("{SERVICE}    nodePort: 30080\n  clusterIP: 10.0.0.7\n"));
    assert_eq!((&chosen["clusterIP"], &chosen["ports"][0]["nodePort"]), (&json!("10.0.0.7"), &json!(30080)));
    let given = spec(SERVICE);
    assert_eq!((&given["clusterIP"], &given["ports"][0]["nodePort"]), (&Value::Null, &Value::Null));
    assert_eq!(import(&[stored(SERVICE, json!({"clusterIP": "None"}))]).0[0]["spec"]["clusterIP"], "None");
}

#[test]
fn the_count_that_an_autoscaler_chose_is_not_written_down() {
    let deployment =
        stored(&format!("{DEPLOYMENT}        resources: {{requests: {{cpu: 1}}}}\n"), json!({"replicas": 5}));
    let autoscaler = "{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web},
        spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 9}}";
    assert_eq!(import(std::slice::from_ref(&deployment)).0[0]["spec"]["replicas"], 5);
    let spec = &import(&[deployment, stored(autoscaler, json!({}))]).0[0]["spec"];
    assert_eq!((&spec["replicas"], &spec["autoscaling"]), (&Value::Null, &json!({"maxReplicas": 9})));
}

#[test]
fn the_mark_of_a_restart_stays_on_the_pods() {
    let mut deployment = stored(DEPLOYMENT, json!({}));
    let mark = json!({"kubectl.kubernetes.io/restartedAt": "2025-01-02T03:04:05Z"});
    deployment["spec"]["template"]["metadata"]["annotations"] = mark.clone();
    assert_eq!(import(&[deployment]).0[0]["spec"]["podAnnotations"], mark);
}
