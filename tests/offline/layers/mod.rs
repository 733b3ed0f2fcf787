//! `WorkloadDefaults` and `WorkloadOverlay`.

mod faults;
mod merge;
mod split;

use serde_json::Value;

use crate::import::meaning::documents;
use crate::support::{Run, binary, run};

fn resource(kind: &str, name: &str, spec: &str) -> String {
    format!("---\n{{apiVersion: fn.kpt.dev/v1alpha1, kind: {kind}, metadata: {{name: {name}}}, spec: {{{spec}}}}}\n")
}

fn web(fields: &str) -> String {
    resource("Workload", "web", &format!("image: 'app:1', {fields}"))
}

fn defaults(fields: &str) -> String {
    resource("WorkloadDefaults", "platform", &format!("defaults: {{{fields}}}"))
}

fn overlay(fields: &str) -> String {
    resource("WorkloadOverlay", "prod", &format!("workloads: {{web: {{{fields}}}}}"))
}

fn call(arguments: &str, input: &str) -> Run {
    run(binary().args(arguments.split(' ')).write_stdin(input))
}

/// Sorted by kind and name.
#[track_caller]
fn objects(input: &str) -> Vec<Value> {
    let run = call("render -", input);
    assert_eq!(run.code, 0, "{input}{}", run.stderr);
    let mut objects = documents(&run.stdout);
    objects.sort_by_key(|object| format!("{} {}", object["kind"], object["metadata"]["name"]));
    objects
}
