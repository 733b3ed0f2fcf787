//! The kinds of controller, files, storage, rights, policies and patches.

mod bare;
mod files;
mod kinds;
mod patches;
mod pod;
mod policies;
mod rights;
mod storage;

use crate::support::{Run, function, resource_list, workload};
use serde_yaml::Value;

fn yaml(text: &str) -> Value {
    serde_yaml::from_str(text).unwrap()
}

fn web(fields: &str) -> String {
    workload(&format!("{{image: 'app:1.0.0', {fields}}}"))
}

fn other(metadata: &str, fields: &str) -> String {
    web(fields).replacen("name: web", metadata, 1).replace("web.yaml", "other.yaml")
}

/// Expands a Workload that has no finding.
#[track_caller]
fn expand(fields: &str) -> Run {
    expand_all(&[web(fields)])
}

#[track_caller]
fn expand_all(items: &[String]) -> Run {
    let run = function(&resource_list(items));
    assert_eq!(run.findings(), [""; 0], "{}", run.stdout);
    run
}

/// Each row is some fields, and the only finding that they get.
#[track_caller]
fn each_finds(rows: &[(&str, &str)]) {
    for (fields, finding) in rows {
        let run = function(&resource_list(&[web(fields)]));
        assert_eq!(run.findings(), [*finding], "{fields}\n{}", run.stderr);
    }
}

#[track_caller]
fn named(run: &Run, name: &str) -> Value {
    let position = run.names().iter().position(|other| other == name);
    run.items().remove(position.unwrap_or_else(|| panic!("no {name} in {:?}", run.names())))
}

fn pod(controller: &Value) -> &Value {
    let spec = &controller["spec"];
    &spec.get("jobTemplate").map_or(spec, |job| &job["spec"])["template"]["spec"]
}
