//! An upgrade leaves a rendered package as it is: no file moves, nothing is renamed and no pod restarts.

use std::path::Path;

use serde_yaml::Value;

use super::RELEASES;
use super::kpt::{Files, eval, render, stored};

const WITH_THEIR_WORKLOADS: [&str; 5] = ["examples", "takeover", "old-cluster", "sub-packages", "renamed"];

fn of_each_release(packages: &[&str]) -> Vec<Files> {
    RELEASES.iter().flat_map(|release| packages.iter().map(|package| stored(release, package))).collect()
}

/// Takes out the differences that mean nothing to a cluster, and the narrower rule for DNS that the changelog lists.
/// None is inside a pod template.
fn comparable(mut object: Value) -> Value {
    if let Some(annotations) = object["metadata"].get_mut("annotations").and_then(Value::as_mapping_mut) {
        annotations.remove("fn.kpt.dev/seal");
    }
    if let Some(rule) = object.get_mut("spec").and_then(|spec| spec.get_mut("egress")?.get_mut(0))
        && rule["ports"][0]["port"] == 53
    {
        rule.as_mapping_mut().unwrap().remove("to");
    }
    if object["kind"] == "RoleBinding" {
        let own = object["metadata"].get("namespace").cloned();
        for subject in object["subjects"].as_sequence_mut().unwrap() {
            if subject.get("namespace") == own.as_ref() {
                subject.as_mapping_mut().unwrap().remove("namespace");
            }
        }
    }
    object
}

#[track_caller]
fn assert_same(now: &Files, released: &Files) {
    assert_eq!(Vec::from_iter(now.keys()), Vec::from_iter(released.keys()));
    for (file, old) in released {
        let [new, old] = [&now[file], old].map(|object| comparable(object.clone()));
        let [new_text, old_text] = [&new, &old].map(|object| serde_yaml::to_string(object).unwrap());
        assert!(new == old, "{} was:\n{old_text}\nand is:\n{new_text}", file.display());
    }
}

fn without_objects(mut files: Files) -> Files {
    let before = files.len();
    files.retain(|file, _| !file.iter().any(|part| part == "generated"));
    assert!(files.len() < before);
    files
}

#[test]
fn a_released_package_stays_as_it_is() {
    for released in of_each_release(&WITH_THEIR_WORKLOADS) {
        let upgraded = render(released.clone());
        assert_same(&upgraded, &released);
        assert_eq!(render(upgraded.clone()), upgraded);
    }
}

#[test]
fn only_the_pods_that_a_listed_fix_concerns_change() {
    let released = stored("0.2.0", "fixed");
    let upgraded = render(released.clone());
    let pod = |files: &Files, name: &str| {
        files[Path::new(&format!("generated/deployment_web-{name}.yaml"))]["spec"]["template"].clone()
    };
    assert_eq!(pod(&upgraded, "reader"), pod(&released, "reader"));
    for (files, port, is_restricted) in [(&released, 8000, false), (&upgraded, 80, true)] {
        assert_eq!(pod(files, "api")["spec"]["containers"][0]["ports"][0]["containerPort"], port);
        assert_eq!(pod(files, "worker")["spec"]["securityContext"]["runAsNonRoot"] == true, is_restricted);
    }
}

#[test]
fn the_last_release_gives_the_same_objects_and_seals() {
    for package in WITH_THEIR_WORKLOADS.into_iter().chain(["layers"]) {
        let released = stored("0.3.0", package);
        assert_eq!(render(released.clone()), released);
        assert_eq!(render(without_objects(released.clone())), released);
    }
}

#[test]
fn its_workloads_alone_give_the_same_package() {
    for released in of_each_release(&WITH_THEIR_WORKLOADS) {
        assert_same(&render(without_objects(released.clone())), &released);
    }
}

#[test]
fn eval_leaves_it_alone_too() {
    for released in of_each_release(&["examples", "takeover", "sub-packages"]) {
        assert_same(&eval(released.clone(), None), &released);
    }
}

#[test]
fn the_objects_of_an_external_workload_stay() {
    for release in RELEASES {
        let released = stored(release, "external/package");
        let workload = stored(release, "external").remove(Path::new("web.yaml"));
        assert_same(&render(released.clone()), &released);
        assert_same(&eval(released.clone(), workload.clone()), &released);
        assert_same(&eval(without_objects(released.clone()), workload), &released);
    }
}

#[test]
fn released_objects_still_follow_their_workload() {
    let deployments = ["web", "eu-web"].into_iter().cycle();
    for (mut files, deployment) in of_each_release(&["old-cluster", "renamed"]).into_iter().zip(deployments) {
        files.get_mut(Path::new("web.yaml")).unwrap()["spec"]["image"] = "web:2.0.0".into();
        let object = &render(files.clone())[Path::new("generated/deployment_web.yaml")];
        assert_eq!(object["metadata"]["name"], deployment);
        assert_eq!(object["spec"]["template"]["spec"]["containers"][0]["image"], "web:2.0.0");

        files.remove(Path::new("web.yaml"));
        assert_eq!(Vec::from_iter(render(files).keys()), [Path::new("Kptfile")]);
    }
}

#[test]
fn no_other_difference_is_excused() {
    let same = |left: &str, right: &str| {
        let [left, right] = [left, right].map(|text| comparable(serde_yaml::from_str(text).unwrap()));
        left == right
    };
    let sealed = "{annotations: {a: b, fn.kpt.dev/seal: c}}";
    let plain = "{annotations: {a: b}}";
    let deployment =
        |own, pod| format!("{{kind: Deployment, metadata: {own}, spec: {{template: {{metadata: {pod}}}}}}}");
    assert!(same(&deployment(sealed, plain), &deployment(plain, plain)));
    assert!(!same(&deployment(plain, sealed), &deployment(plain, plain)));

    let binding = |subject| format!("{{kind: RoleBinding, metadata: {{namespace: a}}, subjects: [{subject}]}}");
    assert!(same(&binding("{name: s, namespace: a}"), &binding("{name: s}")));
    assert!(!same(&binding("{name: s, namespace: b}"), &binding("{name: s}")));
}
