//! Google's Online Boutique, said as Workloads, means what its own manifests mean.
//!
//! The manifests are not ours to copy, so the Workloads are derived from them here, as a person
//! would: a first-class field where one serves, and `podTemplate` for the rest.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_yaml::{Mapping, Value};

use crate::cluster::CURRENT;
use crate::tools::{self, documents, identify};

/// Moves a field out of a map; null if it is absent.
fn take(from: &mut Value, key: &str) -> Value {
    let taken = from.as_mapping_mut().and_then(|map| map.shift_remove(key));
    taken.unwrap_or_default()
}

/// Nothing, where leaving the field out says the same.
fn unless(value: Value, default: impl Into<Value>) -> Value {
    let default = default.into();
    if value == default { Value::Null } else { value }
}

/// A map of the fields that are not null; null if that leaves none.
fn map<const N: usize>(fields: [(&str, Value); N]) -> Value {
    let present = fields.into_iter().filter(|(_, value)| !value.is_null());
    let map: Mapping = present.map(|(key, value)| (key.into(), value)).collect();
    unless(map.into(), Mapping::new())
}

fn entries(list: Value) -> Vec<Value> {
    serde_yaml::from_value::<Option<_>>(list).unwrap().unwrap_or_default()
}

fn env(container: &mut Value) -> Value {
    let variables = entries(take(container, "env")).into_iter();
    let pairs = variables.map(|mut entry| (take(&mut entry, "name"), take(&mut entry, "value")));
    unless(pairs.collect::<Mapping>().into(), Mapping::new())
}

/// Each application has one port, so no probe needs to name it, nor a TCP probe its handler.
fn probes(container: &mut Value) -> Value {
    map(["readiness", "liveness", "startup"].map(|name| {
        let mut probe = take(container, &format!("{name}Probe"));
        take(&mut probe, "tcpSocket");
        for handler in ["httpGet", "grpc"] {
            probe.get_mut(handler).map(|handler| take(handler, "port"));
        }
        (name, probe)
    }))
}

fn volumes(pod: &mut Value, container: &mut Value) -> Value {
    let sources = entries(take(pod, "volumes"));
    let mut mounts = entries(take(container, "volumeMounts"));
    for mount in &mut mounts {
        let source = sources.iter().find(|s| s["name"] == mount["name"]).unwrap();
        let fields = source.as_mapping().unwrap().clone();
        mount.as_mapping_mut().unwrap().extend(fields);
    }
    unless(mounts.into(), Vec::<Value>::new())
}

/// The profile stands for the usual hardening, in init containers too.
fn security(pod: &mut Value, container: &mut Value) -> Value {
    let mut shared = take(pod, "securityContext");
    let mut own = take(container, "securityContext");
    let read_only = "readOnlyRootFilesystem";
    let others = pod.get_mut("initContainers").and_then(Value::as_sequence_mut);
    for other in others.into_iter().flatten() {
        let kept = take(&mut other["securityContext"], read_only);
        other["securityContext"] = map([(read_only, kept)]);
    }
    map([
        ("profile", "restricted".into()),
        ("runAsUser", take(&mut shared, "runAsUser")),
        ("runAsGroup", take(&mut shared, "runAsGroup")),
        ("fsGroup", take(&mut shared, "fsGroup")),
        (read_only, take(&mut own, read_only)),
    ])
}

fn expose(name: &Value, services: Vec<Value>) -> Value {
    let (mut main, mut extras) = (Value::Null, Vec::new());
    for mut service in services {
        let kind = unless(take(&mut service["spec"], "type"), "ClusterIP");
        let own_name = take(&mut service["metadata"], "name");
        if own_name != *name {
            extras.push(map([("name", own_name), ("type", kind)]));
            continue;
        }
        let mut ports = entries(take(&mut service["spec"], "ports"));
        for port in &mut ports {
            if port["port"] == port["targetPort"] {
                take(port, "targetPort");
            }
        }
        main = map([("type", kind), ("ports", ports.into())]);
    }
    let extras = unless(extras.into(), Vec::<Value>::new());
    map([("service", main), ("extraServices", extras)])
}

fn workload(mut deployment: Value, all: &[Value]) -> Value {
    let name = take(&mut deployment["metadata"], "name");
    let selector = take(&mut deployment["spec"]["selector"], "matchLabels");
    let mut template = take(&mut deployment["spec"], "template");
    let mut pod = take(&mut template, "spec");
    let [mut container] = entries(take(&mut pod, "containers")).try_into().unwrap();
    let services = all.iter().filter(|o| o["spec"]["selector"] == selector);
    let expose = expose(&name, services.cloned().collect());
    let account = match take(&mut pod, "serviceAccountName") {
        Value::Null => "default".into(),
        account => map([("name", unless(account, name.clone())), ("automountToken", true.into())]),
    };
    let grace = "terminationGracePeriodSeconds";
    let mut spec = map([
        ("image", take(&mut container, "image")),
        ("selector", selector),
        ("containerName", unless(take(&mut container, "name"), "main")),
        ("replicas", take(&mut deployment["spec"], "replicas")),
        ("env", env(&mut container)),
        ("resources", take(&mut container, "resources")),
        ("expose", expose),
        ("probes", probes(&mut container)),
        ("volumes", volumes(&mut pod, &mut container)),
        ("security", security(&mut pod, &mut container)),
        ("serviceAccount", account),
        (grace, take(&mut pod, grace)),
    ]);
    // Implied by the Service's ports, and the only policy of a Deployment. Whatever else is lost
    // with the rest of the container shows as a difference.
    take(&mut pod, "restartPolicy");
    let annotations = take(&mut template["metadata"], "annotations");
    let rest = map([("metadata", map([("annotations", annotations)])), ("spec", unless(pod, Mapping::new()))]);
    if !rest.is_null() {
        spec["podTemplate"] = rest;
    }
    map([
        ("apiVersion", "fn.kpt.dev/v1alpha1".into()),
        ("kind", "Workload".into()),
        ("metadata", map([("name", name)])),
        ("spec", spec),
    ])
}

fn stream(objects: &[Value]) -> String {
    let texts = objects.iter().map(|o| serde_yaml::to_string(o).unwrap());
    texts.collect::<Vec<_>>().join("---\n")
}

/// The objects after the server's defaulting, without what it draws or counts for each request.
fn stored(manifests: &str) -> BTreeMap<String, serde_json::Value> {
    let store = |object: &serde_json::Value| {
        let mut stored = CURRENT.dry_run(object).unwrap().object;
        for field in ["uid", "creationTimestamp", "managedFields"] {
            stored["metadata"][field].take();
        }
        if stored["kind"] == "Service" {
            for field in ["clusterIP", "clusterIPs"] {
                stored["spec"][field].take();
            }
            for port in stored["spec"]["ports"].as_array_mut().unwrap() {
                port["nodePort"].take();
            }
        }
        (identify(object), stored)
    };
    documents(manifests).iter().map(store).collect()
}

/// Writes each reference to a container port as its number, and then forgets the names.
fn resolve_port_names(objects: &mut BTreeMap<String, serde_json::Value>) {
    let mut numbers = BTreeMap::new();
    for object in objects.values_mut().filter(|o| o["kind"] == "Deployment") {
        let selector = object["spec"]["selector"]["matchLabels"].to_string();
        let container = &mut object["spec"]["template"]["spec"]["containers"][0];
        let ports = container.get_mut("ports").and_then(|p| p.as_array_mut());
        for port in ports.into_iter().flatten() {
            let key = (selector.clone(), port["name"].take().to_string());
            numbers.insert(key, port["containerPort"].clone());
        }
    }
    for object in objects.values_mut() {
        let selector = &object["spec"]["selector"];
        let selector = selector.get("matchLabels").unwrap_or(selector).to_string();
        let mut pointers = vec!["/spec/ports/0/targetPort".to_owned()];
        for probe in ["readinessProbe", "livenessProbe"] {
            let probe = format!("/spec/template/spec/containers/0/{probe}");
            pointers.extend(["httpGet", "tcpSocket"].map(|h| format!("{probe}/{h}/port")));
        }
        for pointer in pointers {
            if let Some(port) = object.pointer_mut(&pointer).filter(|port| port.is_string()) {
                *port = numbers[&(selector.clone(), port.to_string())].clone();
            }
        }
    }
}

/// Every difference that remains beside the names of container ports, and in how many objects.
const DIFFERENCES: &[(usize, &str)] = &[
    (12, "Deployment.metadata.labels.app.kubernetes.io/managed-by: null -> krm-workload"),
    (12, "Deployment.spec.template.metadata.labels.app.kubernetes.io/managed-by: null -> krm-workload"),
    // Absent means false.
    (12, "Deployment.spec.template.spec.containers[0].securityContext.privileged: false -> null"),
    (1, "Deployment.spec.template.spec.initContainers[0].securityContext.privileged: false -> null"),
    // The only change in meaning: the one setting of the restricted level that the originals lack.
    (12, "Deployment.spec.template.spec.securityContext.seccompProfile.type: null -> RuntimeDefault"),
    // Absent means `default`.
    (1, "Deployment.spec.template.spec.serviceAccount: null -> default"),
    (1, "Deployment.spec.template.spec.serviceAccountName: null -> default"),
    (12, "Service.metadata.labels.app.kubernetes.io/managed-by: null -> krm-workload"),
    // Absent means true.
    (11, "ServiceAccount.automountServiceAccountToken: null -> true"),
    (11, "ServiceAccount.metadata.labels.app.kubernetes.io/managed-by: null -> krm-workload"),
    (11, "ServiceAccount.metadata.labels.app: null -> NAME"),
];

#[test]
fn online_boutique_can_be_said_as_workloads_with_real_files() {
    let manifests = tools::real("online-boutique.yaml");
    let originals: Vec<_> = serde_yaml::Deserializer::from_str(&manifests)
        .map(|document| Value::deserialize(document).unwrap())
        .filter(|document| !document.is_null())
        .collect();
    let deployments = originals.iter().filter(|o| o["kind"] == "Deployment");
    let workloads: Vec<_> = deployments.map(|d| workload(d.clone(), &originals)).collect();
    assert_eq!(workloads.len(), 12);

    let source = stream(&workloads);
    let rendered = tools::krm_workload(&["render", "-"], &source).succeeded();
    let [theirs, ours] = [&manifests, &rendered].map(|text| {
        let mut objects = stored(text);
        resolve_port_names(&mut objects);
        objects
    });
    let [wanted, made] = [&theirs, &ours].map(|objects| objects.keys().collect::<BTreeSet<_>>());
    assert_eq!(wanted, made);

    let mut found = BTreeMap::<String, usize>::new();
    for (name, original) in &theirs {
        let [kind, own] = [&original["kind"], &original["metadata"]["name"]].map(tools::text);
        for difference in tools::differences(original, &ours[name]) {
            let difference = difference.replace(&format!("\"{own}\""), "NAME").replace('"', "");
            *found.entry(format!("{kind}{difference}")).or_default() += 1;
        }
    }
    let found: Vec<_> = found.iter().map(|(what, n)| (*n, what.as_str())).collect();
    assert_eq!(found, DIFFERENCES);

    let [before, after] = [stream(&originals), source].map(|text| text.lines().count());
    println!("{after} lines of Workloads for {before} lines of manifests");
}
