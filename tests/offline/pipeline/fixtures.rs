//! Packages as `kpt fn render` sends them.

use serde_yaml::Value;

use crate::support::{Run, function, resource_list};

pub(crate) const US: &str = "{image: 'registry.example.com/krm-workload:v1'}";
pub(crate) const STAGING: &str = "{image: 'set-namespace:v0.4.5', configMap: {namespace: staging}}";
pub(crate) const SERVED: &str = "{image: 'acme.io/app:1.0.0', port: 80}";

/// The annotations of local config in a file. All before the last `/` is the directory of its package.
pub(crate) fn local(file: &str) -> String {
    format!("config.kubernetes.io/local-config: 'true', {}", at(file))
}

pub(crate) fn at(file: &str) -> String {
    let (package, file) = file.rsplit_once('/').unwrap_or(("", file));
    format!("internal.config.kubernetes.io/path: {file}, internal.config.kubernetes.io/package-path: /repo/{package}")
}

pub(crate) fn kptfile(file: &str, mutators: &[&str]) -> String {
    let (annotations, mutators) = (local(file), mutators.join(", "));
    format!(
        "{{apiVersion: kpt.dev/v1, kind: Kptfile, metadata: {{name: p, annotations: {{{annotations}}}}}, \
         pipeline: {{mutators: [{mutators}]}}}}"
    )
}

pub(crate) fn workload(file: &str, spec: &str) -> String {
    config(file, "Workload", &format!("spec: {spec}")).replace("name: config", "name: web")
}

pub(crate) fn in_namespace(workload: &str, namespace: &str) -> String {
    workload.replacen("name: web", &format!("name: web, namespace: {namespace}"), 1)
}

pub(crate) fn config(file: &str, kind: &str, fields: &str) -> String {
    let api_version = if kind == "ConfigMap" { "v1" } else { "fn.kpt.dev/v1alpha1" };
    let metadata = format!("name: config, annotations: {{{}}}", local(file));
    format!("{{apiVersion: {api_version}, kind: {kind}, metadata: {{{metadata}}}, {fields}}}")
}

/// A run on one package with the Workload `web`.
#[track_caller]
pub(crate) fn run(mutators: &[&str], spec: &str, others: &[String]) -> Run {
    run_on(&[&[kptfile("Kptfile", mutators), workload("web.yaml", spec)], others].concat())
}

#[track_caller]
pub(crate) fn run_on(items: &[String]) -> Run {
    function(&resource_list(items))
}

/// A run with the entries after this function, which must give the objects that they give before it.
#[track_caller]
pub(crate) fn followed(entries: &[&str], spec: &str, others: &[String]) -> Run {
    let [before, after] = [[entries, &[US]], [&[US], entries]].map(|order| run(&order.concat(), spec, others));
    assert_eq!((before.code, after.code), (0, 0), "{}{}", before.stderr, after.stderr);
    assert_eq!(generated(&before), generated(&after));
    after
}

pub(crate) fn generated(run: &Run) -> Vec<Value> {
    run.items().into_iter().filter(|item| item["metadata"]["annotations"]["fn.kpt.dev/workload"].is_string()).collect()
}

/// The findings about Kptfiles.
pub(crate) fn about_pipelines(run: &Run) -> Vec<String> {
    run.findings().into_iter().filter(|finding| finding.contains(" pipeline.")).collect()
}

pub(crate) fn yaml(text: &str) -> Value {
    serde_yaml::from_str(text).unwrap()
}
