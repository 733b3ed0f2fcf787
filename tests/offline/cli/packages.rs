//! A repository of several kpt packages.

use super::fixtures::{KPTFILE, WEB, call, directory, findings, kptfile, names, write};

const OURS: &str = "{exec: krm-workload}";
const BUDGET: &str = "  replicas: 2\n  disruptionBudget: {maxUnavailable: 1}\n";

fn settings(spec: &str) -> String {
    format!("apiVersion: fn.kpt.dev/v1alpha1\nkind: WorkloadSettings\nmetadata: {{name: s}}\nspec: {spec}\n")
}

/// These packages have not been rendered.
fn faults(files: &tempfile::TempDir, arguments: &str) -> Vec<String> {
    findings(files, arguments).into_iter().filter(|finding| !finding.starts_with("stale-output")).collect()
}

#[test]
fn siblings_collide_only_where_they_meet() {
    let files = directory(&[
        ("dev/Kptfile", KPTFILE),
        ("dev/web.yaml", WEB),
        ("prod/Kptfile", KPTFILE),
        ("prod/web.yaml", WEB),
    ]);
    assert_eq!(faults(&files, "."), [""; 0]);
    let rendered = call(&files, "render .");
    assert_eq!((rendered.code, rendered.stdout.as_str()), (1, ""));
    assert!(rendered.stderr.starts_with("error[name-collision]"), "{}", rendered.stderr);

    write(files.path(), "Kptfile", KPTFILE);
    assert_eq!(faults(&files, "."), [""; 0]);
    // Now one run of the function expands both.
    write(files.path(), "Kptfile", kptfile(OURS));
    assert_eq!(faults(&files, "."), ["name-collision prod/web.yaml:4"]);
    write(files.path(), "prod/Kptfile", kptfile(OURS));
    write(files.path(), "dev/Kptfile", kptfile(OURS));
    assert_eq!(faults(&files, "."), [""; 0]);
}

#[test]
fn a_parents_workload_collides_with_an_object_of_a_sub_package() {
    let files = directory(&[
        ("Kptfile", &kptfile(OURS)),
        ("web.yaml", WEB),
        ("sub/Kptfile", &kptfile(OURS)),
        ("sub/d.yaml", "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\n"),
    ]);
    assert_eq!(faults(&files, "."), ["missing-field sub/d.yaml:1", "name-collision web.yaml:4"]);
    assert_eq!(call(&files, "render .").stderr.matches("error[").count(), 1);
}

#[test]
fn each_package_has_the_settings_of_its_entry_and_flags_win() {
    let workload = |name: &str| format!("{}{BUDGET}", WEB.replace("name: web", &format!("name: {name}")));
    let files = directory(&[
        ("a/Kptfile", &kptfile("{image: 'example.com/krm-workload:v1', configMap: {kubeVersion: '1.20'}}")),
        ("a/web.yaml", &workload("a")),
        ("a/sub/Kptfile", KPTFILE),
        ("a/sub/web.yaml", &workload("sub")),
        ("b/Kptfile", &kptfile("{exec: krm-workload, configPath: ./config/s.yaml}")),
        ("b/.krmignore", "config/\n"),
        ("b/config/s.yaml", &settings("{kubeVersion: '1.20'}")),
        ("b/web.yaml", &workload("b")),
        ("c/Kptfile", &kptfile("{exec: krm-workload --kube-version=1.20}")),
        ("c/web.yaml", &workload("c")),
        ("d/Kptfile", &kptfile(OURS)),
        ("d/web.yaml", &workload("d")),
        (".new.yaml", &settings("{kubeVersion: '1.30'}")),
        (".other.yaml", &settings("{prune: false}")),
    ]);
    let old_budgets = |line: &str| {
        let run = call(&files, line);
        assert_eq!((names(&run).len(), run.stderr.as_str()), (10, ""));
        run.stdout.matches("policy/v1beta1").count()
    };
    assert_eq!(old_budgets("render ."), 4);
    assert_eq!(old_budgets("render . --fn-config .other.yaml"), 4);
    assert_eq!(old_budgets("render . --fn-config .new.yaml"), 0);
    assert_eq!(old_budgets("render . --kube-version 1.30"), 0);
}

#[test]
fn an_image_is_held_to_its_own_packages_setting() {
    let entry = "{exec: krm-workload, configPath: s.yaml}";
    let images = |tags: &str| {
        settings(&format!(
            "{{images: [{{image: other, tags: [x]}}, {{image: 'a*', tags: [{tags}]}}, {{image: app, tags: [x]}}]}}"
        ))
    };
    let files = directory(&[
        ("dev/Kptfile", &kptfile(entry)),
        ("dev/s.yaml", &images("'1'")),
        ("dev/web.yaml", WEB),
        ("prod/Kptfile", &format!("{KPTFILE}pipeline: {{validators: [{entry}]}}\n")),
        ("prod/s.yaml", &images("stable")),
        ("prod/web.yaml", WEB),
    ]);
    assert_eq!(faults(&files, "."), ["image-tag-not-allowed prod/web.yaml:8"]);
    assert_eq!(faults(&files, "prod/Kptfile prod/web.yaml"), ["image-tag-not-allowed prod/web.yaml:8"]);
    assert_eq!(faults(&files, ". --fn-config dev/s.yaml"), [""; 0]);
}

#[test]
fn faults_in_an_entrys_settings_are_reported_once_where_they_are_written() {
    let files = directory(&[
        ("a/Kptfile", &kptfile("{exec: krm-workload, configMap: {prun: 'false'}}")),
        ("b/Kptfile", &kptfile("{exec: krm-workload, configPath: s.yaml}")),
        ("b/s.yaml", &settings("{prun: false}")),
        ("b/unused.yaml", &settings("{}")),
        ("c/Kptfile", &kptfile("{exec: krm-workload, configPath: absent.yaml}")),
        ("d/Kptfile", &kptfile("{exec: krm-workload, configPath: ../b/s.yaml}")),
    ]);
    let expected = [
        "unknown-field a/Kptfile:5",
        "unknown-field b/s.yaml:4",
        "settings-not-applied b/unused.yaml:3",
        "settings-not-applied c/Kptfile:5",
        "settings-not-applied d/Kptfile:5",
    ];
    assert_eq!(faults(&files, "."), expected);
}

#[test]
fn function_configs_hold_for_every_package() {
    let config = "apiVersion: config.porch.kpt.dev/v1alpha1\nkind: FunctionConfig\nmetadata: {name: f}\n\
                  spec: {image: f, prefixes: [''], podExecutor: {tags: [v1.0.0]}}\n";
    let files = directory(&[("app/Kptfile", &kptfile("{image: 'f:v2.0.0'}")), ("porch/f.yaml", config)]);
    assert_eq!(faults(&files, "app"), [""; 0]);
    let with_loose = faults(&files, "app porch");
    assert!(matches!(&with_loose[..], [only] if only.ends_with(" app/Kptfile:5")), "{with_loose:?}");
    write(files.path(), "porch/Kptfile", KPTFILE);
    assert_eq!(faults(&files, "."), with_loose);
}

#[test]
fn render_warns_of_a_parents_mutator_and_follows_a_packages_own() {
    let set_namespace = "{image: 'set-namespace:v0.4', configMap: {namespace: prod}}";
    let files = directory(&[("app/Kptfile", &kptfile(&format!("{OURS}, {set_namespace}"))), ("app/web.yaml", WEB)]);
    let run = call(&files, "render .");
    assert!(run.stdout.contains("namespace: prod") && run.stderr.is_empty(), "{}", run.stderr);
    write(files.path(), "Kptfile", kptfile(set_namespace));
    assert_eq!(call(&files, "render .").stderr.matches("error[pipeline-not-run]").count(), 1);
}
