//! Small files, and runs of the binary on them.

use std::fs;
use std::path::Path;

use serde::Deserialize;
use serde_yaml::Value;
use tempfile::TempDir;

use crate::support::{Run, binary, run};

pub(crate) const WEB: &str = "apiVersion: fn.kpt.dev/v1alpha1\nkind: Workload\nmetadata:\n  name: web\n  annotations:\n    \
                   config.kubernetes.io/local-config: \"true\"\nspec:\n  image: app:1\n  serviceAccount: shared\n";
pub(crate) const CONFIG_MAP: &str =
    "# a comment\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: mine}\ndata: {mode: '0644'}\n";
pub(crate) const KPTFILE: &str = "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata: {name: app}\n";

pub(crate) fn directory(files: &[(&str, &str)]) -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    for (name, text) in files {
        write(directory.path(), name, text);
    }
    directory
}

pub(crate) fn write(directory: &Path, name: &str, content: impl AsRef<[u8]>) {
    let path = directory.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

/// A command line, split at spaces.
pub(crate) fn call(directory: &TempDir, line: &str) -> Run {
    run(binary().current_dir(directory).args(line.split(' ')))
}

pub(crate) fn config_map(name: &str) -> String {
    CONFIG_MAP.replace("mine", name)
}

/// A Kptfile with these mutators.
pub(crate) fn kptfile(mutators: &str) -> String {
    format!("{KPTFILE}pipeline:\n  mutators: [{mutators}]\n")
}

/// `RULE FILE:LINE` of each finding of `check`.
pub(crate) fn findings(directory: &TempDir, arguments: &str) -> Vec<String> {
    let run = call(directory, &format!("check --format json {arguments}"));
    let findings: Vec<serde_json::Value> = serde_json::from_str(&run.stdout).expect(&run.stderr);
    let line = |finding: &serde_json::Value| {
        let [rule, file] = ["/tags/rule", "/file/path"].map(|at| finding.pointer(at).unwrap().as_str().unwrap());
        format!("{rule} {}:{}", file.trim_start_matches("./"), finding["line"])
    };
    findings.iter().map(line).collect()
}

pub(crate) fn run_in(files: &[(&str, &str)], arguments: &[&str]) -> Run {
    run(binary().current_dir(directory(files).path()).args(arguments))
}

pub(crate) fn names(run: &Run) -> Vec<String> {
    assert_eq!(run.code, 0, "{}", run.stderr);
    let documents =
        serde_yaml::Deserializer::from_str(&run.stdout).map(|document| Value::deserialize(document).unwrap());
    documents
        .map(|item| format!("{}/{}", item["kind"].as_str().unwrap(), item["metadata"]["name"].as_str().unwrap()))
        .collect()
}
