//! The servers accept every example and every golden output.

use std::path::Path;

use serde_json::{Value, json};

use crate::cluster::{CURRENT, Cluster, OLDEST};
use crate::tools::{self, assert_none, documents, entries, expand_valid, find, workload, yaml};

/// What the server has against objects made from `sources`, Pod Security included.
fn objections(cluster: &Cluster, sources: &[Value], objects: &[Value]) -> Vec<String> {
    let mut found: Vec<_> = objects.iter().filter_map(|object| cluster.objection(object)).collect();
    if cluster.has_pod_security() {
        found.extend(restricted(sources, objects).flat_map(|d| cluster.security_objections(d)));
    }
    found
}

fn restricted<'a>(sources: &'a [Value], objects: &'a [Value]) -> impl Iterator<Item = &'a Value> {
    objects.iter().filter(|object| {
        let mut workloads = sources.iter().filter(|item| item["kind"] == "Workload");
        workloads.any(|workload| tools::promises_restricted(workload, object))
    })
}

#[test]
fn every_example_is_accepted_with_real_files() {
    let (mut failures, mut made, mut hardened) = (Vec::new(), 0, 0);
    for path in tools::list("fn-config/examples") {
        if path.extension().is_none_or(|extension| extension != "yaml") {
            continue;
        }
        let sources = documents(&tools::read(&path));
        let rendered = tools::krm_workload(&["render", path.to_str().unwrap()], "");
        let objects = documents(&rendered.succeeded());
        made += objects.len();
        hardened += restricted(&sources, &objects).count();
        let found = objections(&CURRENT, &sources, &objects).into_iter();
        failures.extend(found.map(|objection| format!("{}: {objection}", path.display())));
    }
    assert_none(&failures);
    assert!(hardened > 0, "no example asks for the restricted profile");
    println!("{made} objects from examples, {hardened} of them restricted Deployments");
}

/// Tries what the golden cases add or rebuild. Their input holds stubs, which no server would take.
fn golden_output_is_accepted(cluster: &Cluster, is_chosen: impl Fn(&str) -> bool) {
    let (mut failures, mut made) = (Vec::new(), 0);
    for case in tools::list("testdata/cases") {
        let name = case.file_name().unwrap().to_str().unwrap();
        if !is_chosen(name) || !renders(&case) {
            continue;
        }
        let [input, output] = ["input.yaml", "expected.yaml"].map(|file| resource_list(&case.join(file)));
        let mut sources = entries(&input["items"]).to_vec();
        sources.push(input["functionConfig"].clone());
        let objects: Vec<_> = entries(&output["items"])
            .iter()
            .filter(|item| !sources.contains(item) && item["kind"] != "FunctionConfig")
            .cloned()
            .collect();
        made += objects.len();
        let found = objections(cluster, &sources, &objects).into_iter();
        failures.extend(found.map(|objection| format!("{name}: {objection}")));
    }
    assert_none(&failures);
    assert!(made > 0, "no golden output for {}", cluster.version);
    println!("{made} golden objects for {}", cluster.version);
}

fn renders(case: &Path) -> bool {
    let input = tools::read(&case.join("input.yaml"));
    tools::krm_workload(&[], &input).code == Some(0)
}

fn resource_list(path: &Path) -> Value {
    yaml(tools::read(path).trim_start_matches('\u{feff}'))
}

#[test]
fn every_golden_output_is_accepted_with_real_files() {
    golden_output_is_accepted(&CURRENT, |name| !name.starts_with("kube-1.18"));
}

#[test]
fn golden_output_for_1_18_is_accepted_by_1_18_with_real_files() {
    golden_output_is_accepted(&OLDEST, |name| name.starts_with("kube-1.18"));
}

/// Asks for each kind whose API changed after 1.18.
fn versioned() -> Value {
    workload(yaml(
        "image: app:1.0.0
port: 8080
expose: {ingress: {className: nginx, host: a.example.com, tlsSecretName: tls}}
resources: {requests: {cpu: 100m}}
autoscaling: {minReplicas: 2, maxReplicas: 4, cpu: 70, behavior: {scaleDown: {selectPolicy: Min}}}
disruptionBudget: {maxUnavailable: 1}
security: {runAsUser: 1000, readOnlyRootFilesystem: true}",
    ))
}

#[test]
fn each_server_accepts_the_output_for_its_version_and_not_the_other() {
    let source = [versioned()];
    for (own, other) in [(&CURRENT, &OLDEST), (&OLDEST, &CURRENT)] {
        let objects = expand_valid(&source[0], own.version);
        assert_none(&objections(own, &source, &objects));
        for kind in ["Ingress", "PodDisruptionBudget", "HorizontalPodAutoscaler"] {
            let objection = other.objection(find(&objects, kind));
            assert!(objection.is_some(), "{} serves that {kind}", other.version);
        }
    }
}

#[test]
fn the_restricted_profile_is_refused_for_1_18_which_would_drop_a_part_of_it() {
    let source = workload(yaml("{image: 'app:1.0.0', security: {profile: restricted}}"));
    let faults = tools::describe(&tools::expand(&source, OLDEST.version).unwrap_err());
    assert!(faults.starts_with("spec.security.profile: ") && faults.contains("1.19"), "{faults}");
    let objects = expand_valid(&source, "1.19");
    let objection = OLDEST.objection(find(&objects, "Deployment")).unwrap();
    assert!(objection.contains("drops .spec.template.spec.securityContext.seccompProfile"), "{objection}");
}

#[test]
fn pod_security_objects_without_the_profile() {
    let objects = expand_valid(&workload(json!({"image": "app:1.0.0"})), CURRENT.version);
    let found = CURRENT.security_objections(find(&objects, "Deployment"));
    let [warning, refusal] = &found[..] else {
        panic!("{found:?}");
    };
    assert!(warning.contains("would violate PodSecurity"), "{warning}");
    assert!(refusal.contains("violates PodSecurity"), "{refusal}");
}

#[test]
fn the_servers_object_to_unknown_fields_and_to_broken_pods() {
    let deployment = |container: &str| {
        yaml(&format!(
            "apiVersion: apps/v1
kind: Deployment
metadata: {{name: web}}
spec:
  selector: {{matchLabels: {{app: web}}}}
  template: {{metadata: {{labels: {{app: web}}}}, spec: {{containers: [{container}]}}}}"
        ))
    };
    for cluster in [&CURRENT, &OLDEST] {
        let objection = |container| cluster.objection(&deployment(container));
        assert_eq!(objection("{name: main, image: app}"), None);
        let unknown = objection("{name: main, image: app, colour: red}").unwrap();
        assert!(unknown.contains("containers[0].colour"), "{unknown}");
        let broken = objection("{name: main, image: ' app'}").unwrap();
        assert!(broken.contains("on Pod/"), "{broken}");
    }
}
