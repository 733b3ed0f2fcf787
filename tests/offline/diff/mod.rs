//! `diff` on files. Its tests with Git and with a server are in the other two crates.

mod effects;
mod formats;

use serde_json::Value;

use crate::cli::fixtures::{call, directory};
use crate::support::Run;

fn diff(old: &str, new: &str, flags: &str) -> Run {
    call(&directory(&[("old.yaml", old), ("new.yaml", new)]), format!("diff old.yaml new.yaml {flags}").trim_end())
}

/// `ACTION KIND EFFECT...` of each object that differs.
#[track_caller]
fn outcome(old: &str, new: &str) -> Vec<String> {
    let run = diff(old, new, "--format json");
    let report: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    let line = |object: &Value| {
        let words = [&object["action"], &object["kind"]].into_iter().chain(object["effects"].as_array().unwrap());
        words.map(|word| word.as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    report["objects"].as_array().unwrap().iter().map(line).collect()
}

/// An object named `a`. `kind` is `API_VERSION KIND`, or a kind of the core group.
fn object(kind: &str, body: &str) -> String {
    let (version, kind) = kind.split_once(' ').unwrap_or(("v1", kind));
    format!("---\n{{apiVersion: {version}, kind: {kind}, metadata: {{name: a}}, {body}}}\n")
}

/// A controller with these further fields in its spec, its pod and its container.
fn controller(kind: &str, [spec, pod, container]: [&str; 3]) -> String {
    let template = format!(
        "{{metadata: {{labels: {{app: a}}}}, spec: {{containers: [{{name: a, image: 'app:1', {container}}}], {pod}}}}}"
    );
    object(
        &format!("apps/v1 {kind}"),
        &format!("spec: {{selector: {{matchLabels: {{app: a}}}}, template: {template}, {spec}}}"),
    )
}
