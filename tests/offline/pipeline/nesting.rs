//! Which pipeline is followed for a sub-package, by a host and on the command line.

use super::fixtures::*;
use crate::support::{self, binary};

#[test]
fn a_sub_package_without_mutators_follows_its_parents() {
    let run =
        run_on(&[kptfile("Kptfile", &[STAGING, US]), kptfile("sub/Kptfile", &[]), workload("sub/web.yaml", SERVED)]);
    assert_eq!(run.item("Service")["metadata"]["namespace"], "staging");
}

#[test]
fn a_config_path_starts_at_its_own_package() {
    let entry = "{image: set-namespace, configPath: ns.yaml}";
    let [own, subs] = [("ns.yaml", "own"), ("sub/ns.yaml", "subs")]
        .map(|(file, namespace)| config(file, "SetNamespace", &format!("namespace: {namespace}")));
    let run = run(&[entry, US], SERVED, &[subs, kptfile("sub/Kptfile", &[]), own]);
    assert_eq!(run.item("Service")["metadata"]["namespace"], "own");
}

#[test]
fn render_follows_the_pipeline_of_each_workloads_own_package() {
    let directory = tempfile::tempdir().unwrap();
    for name in ["blue", "green"] {
        let package = directory.path().join(name);
        std::fs::create_dir(&package).unwrap();
        let mutators = format!("pipeline: {{mutators: [{}, {US}]}}", STAGING.replace("staging", name));
        for (file, head, body) in [
            ("Kptfile", "kpt.dev/v1, kind: Kptfile", mutators),
            ("web.yaml", "fn.kpt.dev/v1alpha1, kind: Workload", format!("spec: {SERVED}")),
        ] {
            std::fs::write(package.join(file), format!("{{apiVersion: {head}, metadata: {{name: web}}, {body}}}\n"))
                .unwrap();
        }
    }
    let run = support::run(binary().current_dir(&directory).args(["render", "."]));
    let namespaces: Vec<_> = run.stdout.lines().filter_map(|line| line.strip_prefix("  namespace: ")).collect();
    assert_eq!(namespaces, [["blue"; 3], ["green"; 3]].concat(), "{}", run.stderr);
}

#[test]
fn where_parents_run_first_a_sub_packages_run_undoes_their_work() {
    let findings = |flag: &str, parent: &[&str], sub: &[&str]| {
        let annotations = format!("annotations: {{kpt.dev/bfs-rendering: '{flag}', ");
        let root = kptfile("Kptfile", parent).replace("annotations: {", &annotations);
        about_pipelines(&run_on(&[root, kptfile("sub/Kptfile", sub), workload("sub/web.yaml", SERVED)]))
    };
    assert_eq!(findings("true", &[US, STAGING], &[US]), ["warning parent-mutator-undone pipeline.mutators[1].image"]);
    let secrets = STAGING.replace("}}", "}, selectors: [{kind: Secret}]}");
    for (flag, parent, sub) in [
        ("false", &[US, STAGING][..], &[US][..]),
        ("true", &[US], &[US]),
        ("true", &[US, STAGING], &[]),
        ("true", &[US, STAGING], &[STAGING, US]),
        ("true", &[US, &secrets], &[US]),
    ] {
        assert_eq!(findings(flag, parent, sub), [""; 0], "{flag} {parent:?} {sub:?}");
    }
}
