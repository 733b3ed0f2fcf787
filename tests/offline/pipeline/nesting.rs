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
    assert_eq!(findings("true", &[US, STAGING], &[US]), ["error parent-mutator-undone pipeline.mutators[1].image"]);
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

/// Runs a command on a package of files in flow style, and returns what it printed about it.
fn report(command: &str, files: &[(&str, String)]) -> String {
    let directory = tempfile::tempdir().unwrap();
    std::fs::create_dir(directory.path().join("sub")).unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(directory.path().join(name), text).unwrap());
    let run = support::run(binary().current_dir(&directory).args([command, "."]));
    if command == "render" { run.stderr } else { run.stdout }
}

fn on_disk(mutators: &[&str]) -> String {
    format!(
        "{{apiVersion: kpt.dev/v1, kind: Kptfile, metadata: {{name: p}}, pipeline: {{mutators: [{}]}}}}",
        mutators.join(", ")
    )
}

const WEB: &str = "apiVersion: fn.kpt.dev/v1alpha1\nkind: Workload\nmetadata: {name: web}\nspec:\n  \
                   image: app:1 # kpt-set: app:${tag}\n  port: 80\n";

#[test]
fn check_refuses_a_parents_namespace_that_would_skip_an_object() {
    let (monitored, elsewhere) = (format!("{WEB}  metrics: {{}}\n"), STAGING.replace("}}", ", namespaceMatcher: b}}"));
    let services = STAGING.replace("}}", "}, selectors: [{kind: Service}]}");
    for (parent, sub, workload, is_refused) in [
        (&[STAGING][..], &[US][..], monitored.as_str(), true),
        (&[US, STAGING], &[US], &monitored, true),
        (&[STAGING], &[US], WEB, false),
        (&[STAGING], &[US], &monitored.replace("name: web", "name: web, namespace: a"), false),
        (&[STAGING], &[US, STAGING], &monitored, false),
        (&[US, STAGING], &[], &monitored, false),
        (&[&elsewhere], &[US], &monitored, false),
        (&[&services], &[US], &monitored, false),
    ] {
        let files =
            [("Kptfile", on_disk(parent)), ("sub/Kptfile", on_disk(sub)), ("sub/web.yaml", workload.to_owned())];
        let report = report("check", &files);
        assert_eq!(report.contains("error[namespace-not-set]"), is_refused, "{parent:?} {sub:?}\n{report}");
    }
}

#[test]
fn render_names_only_a_mutator_that_would_change_its_output() {
    for (before, after, is_missed) in [
        ("{image: apply-setters, configMap: {tag: '1'}}", "", false),
        ("{image: apply-setters, configMap: {tag: '2'}}", "", true),
        ("{image: ensure-name-substring, configMap: {append: eb}}", "", false),
        ("{image: ensure-name-substring, configMap: {append: -dev}}", "", true),
        ("", "{image: starlark, selectors: [{kind: Secret}]}", false),
        ("", "{image: starlark, selectors: [{kind: Service}]}", true),
        ("", "{image: krm-workload, configMap: {mode: seal}}", false),
        ("", "{image: starlark}", true),
    ] {
        let mutators: Vec<_> = [before, US, after].into_iter().filter(|entry| !entry.is_empty()).collect();
        let report = report("render", &[("Kptfile", on_disk(&mutators)), ("web.yaml", WEB.to_owned())]);
        assert_eq!(report.contains("[pipeline-not-run]"), is_missed, "{mutators:?}\n{report}");
    }
}
