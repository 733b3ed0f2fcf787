//! The checks on other projects' applications, which run in real clusters: nearly any finding would be a false alarm.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::Value;

use crate::sandbox::{BINARY, Run, Sandbox, repository};

/// Each was read in the application's own manifests, and is a fault there.
const TRUE_FINDINGS: [&str; 1] = [
    // The autoscaler `frontend` targets the Deployment `backend`.
    "podinfo-webapp: competing-autoscaler at backend spec.autoscaling",
];

fn is_a_check(rule: &str) -> bool {
    repository().join(format!("src/checks/{}.rs", rule.replace('-', "_"))).exists()
}

/// The number of Workloads that an application gives, and what the checks find in them.
fn import_and_check(application: &Path) -> (usize, Vec<String>) {
    let (sandbox, name) = (Sandbox::new(), application.file_name().unwrap().display());
    let imported = Command::new(BINARY).arg("import").arg(application).succeeds().stdout;
    sandbox.write("imported.yaml", &imported);
    let report = Command::new(BINARY).args(["check", "--format", "json"]).arg(sandbox.path("imported.yaml")).succeeds();
    let results: Vec<Value> = serde_json::from_str(&report.stdout).unwrap();
    let findings = results.iter().filter_map(|result| {
        let [rule, resource, field] =
            [&result["tags"]["rule"], &result["resourceRef"]["name"], &result["field"]["path"]]
                .map(|part| part.as_str().unwrap());
        is_a_check(rule).then(|| format!("{name}: {rule} at {resource} {field}"))
    });
    (imported.lines().filter(|line| *line == "kind: Workload").count(), findings.collect())
}

#[test]
fn imported_applications_raise_no_false_alarm_with_real_files() {
    let real = PathBuf::from(env::var_os("KRM_WORKLOAD_REAL").expect("KRM_WORKLOAD_REAL is not set"));
    let entries = fs::read_dir(real.join("apps")).unwrap().map(|entry| entry.unwrap().path());
    let (counts, findings): (Vec<_>, Vec<_>) =
        entries.filter(|path| path.is_dir()).map(|path| import_and_check(&path)).unzip();
    assert!(counts.iter().sum::<usize>() >= 120, "too few Workloads to judge by: {counts:?}");
    assert_eq!(findings.concat(), TRUE_FINDINGS);
}
