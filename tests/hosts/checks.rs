//! The checks on other projects' applications, which run in real clusters: nearly any finding would be a false alarm.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::Value;

use crate::sandbox::{BINARY, Run, Sandbox};

/// Each was read in the application's own manifests, and is a fault there.
const TRUE_FINDINGS: [&str; 7] = [
    // These three Ingresses have no host.
    "aks-store-demo: no-host at store-front spec.expose.ingress",
    "bookinfo: no-host at productpage-v1 spec.expose.ingress",
    "tensorflow-serving: no-host at tf-serving spec.expose.ingress",
    // Each names one account in the deprecated field, and runs as another.
    "bank-of-anthos: ignored-field at accounts-db spec.podTemplate.spec.serviceAccount",
    "bank-of-anthos: ignored-field at ledger-db spec.podTemplate.spec.serviceAccount",
    // The autoscaler `frontend` targets the Deployment `backend`.
    "podinfo-webapp: competing-autoscaler at backend spec.autoscaling",
    // A regular expression under `pathType: Prefix`, which few controllers take.
    "tensorflow-serving: regex-path at tf-serving spec.expose.ingress.path",
];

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
        (result["severity"] != "info").then(|| format!("{name}: {rule} at {resource} {field}"))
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
    assert_eq!(BTreeSet::from_iter(findings.concat()), BTreeSet::from(TRUE_FINDINGS.map(String::from)));
}
