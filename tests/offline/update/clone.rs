//! A clone with one Workload, as a ResourceList.

use serde_yaml::Value;

use crate::support::{Run, binary, function, resource_list, run, workload};

const BASE: &str = "image: 'app:1', port: 80";

pub(crate) struct Package {
    pub kptfile: Value,
    pub objects: Vec<Value>,
}

pub(crate) fn yaml(text: &str) -> Value {
    serde_yaml::from_str(text).unwrap()
}

/// `{BASE, MORE}`
pub(crate) fn spec(more: &str) -> String {
    format!("{{{BASE}, {more}}}")
}

pub(crate) fn objects_of(more: &str) -> Vec<Value> {
    let run = run(binary().write_stdin(resource_list(&[workload(&spec(more))])));
    assert_eq!(run.code, 0, "{}", run.stderr);
    run.items().into_iter().filter(|item| item["kind"] != "Workload").collect()
}

impl Package {
    /// Fetched and never rendered, with the objects of a Workload.
    pub(crate) fn fetched(more: &str) -> Self {
        let kptfile = "{apiVersion: kpt.dev/v1, kind: Kptfile, \
            metadata: {name: p, annotations: {internal.config.kubernetes.io/path: Kptfile}}, upstream: {type: git}, \
            upstreamLock: {type: git, git: {repo: 'https://git.example.com/r.git', directory: p, commit: aaa}}}";
        Self { kptfile: yaml(kptfile), objects: objects_of(more) }
    }

    /// Rendered at its commit.
    pub(crate) fn rendered(more: &str) -> Self {
        let package = Self::fetched(more);
        Self { kptfile: package.render(more).item("Kptfile"), ..package }
    }

    /// Rendered at an earlier commit, and now with the objects of a Workload.
    pub(crate) fn updated(more: &str) -> Self {
        let mut package = Self::rendered(more);
        package.kptfile["upstreamLock"]["git"]["commit"] = "bbb".into();
        package
    }

    pub(crate) fn object(&mut self, kind: &str, name: &str) -> &mut Value {
        self.objects.iter_mut().find(|object| object["kind"] == kind && object["metadata"]["name"] == name).unwrap()
    }

    pub(crate) fn input(&self, workload: &str) -> String {
        let others = [&self.kptfile].into_iter().chain(&self.objects).map(|item| serde_json::to_string(item).unwrap());
        resource_list(&others.chain([workload.to_owned()]).collect::<Vec<_>>())
    }

    #[track_caller]
    pub(crate) fn render(&self, more: &str) -> Run {
        function(&self.input(&workload(&spec(more))))
    }
}

/// `SEVERITY PATH` of each `update-leftover`.
pub(crate) fn leftovers(run: &Run) -> Vec<String> {
    let findings = run.findings().into_iter().filter(|finding| finding.contains(" update-leftover "));
    findings.map(|finding| finding.replace(" update-leftover", "")).collect()
}

#[track_caller]
pub(crate) fn assert_spec(run: &Run, more: &str) {
    assert_eq!(run.code, 0, "{}", run.stderr);
    assert_eq!(run.item("Workload")["spec"], yaml(&spec(more)));
}
