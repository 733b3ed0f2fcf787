//! `import --env --out`.

use std::fs;

use super::meaning::documents;
use super::mutation;
use super::run::{DEPLOYMENT, SERVICE};
use crate::cli::fixtures::{call, directory};

const IMPORT: &str = "import --env dev=dev.yaml --env prod=prod.yaml --out shop";

#[test]
fn an_overlay_holds_only_what_differs() {
    let dev = format!(
        "{DEPLOYMENT}        args: [--a, --b=1, --c, --d]\n        env: [{{name: A, value: a}}, {{name: B, value: b}}]\n{SERVICE}"
    );
    let prod = dev.replace("web:1", "web:2").replace("b=1", "b=2").replace("value: b", "value: z");
    let files = directory(&[("dev.yaml", &dev), ("prod.yaml", &prod)]);
    assert_eq!(call(&files, IMPORT).code, 0);
    let overlay = documents(&fs::read_to_string(files.path().join("shop/prod/overlay.yaml")).unwrap()).remove(0);
    let expected = "{imageTag: '2', args: {$replace: {--b=1: --b=2}}, env: {B: z}}";
    assert_eq!(overlay["spec"]["workloads"]["web"], documents(expected)[0]);
    assert_eq!(call(&files, "check --strict shop").code, 0);
}

#[test]
fn a_failure_leaves_the_output_directory_as_it_was() {
    let entries = |files: &tempfile::TempDir, path| fs::read_dir(files.path().join(path)).unwrap().count();
    let files = directory(&[("dev.yaml", DEPLOYMENT), ("prod.yaml", "kind: [")]);
    assert_eq!((call(&files, IMPORT).code, entries(&files, "")), (1, 2));
    fs::create_dir(files.path().join("shop")).unwrap();
    assert_eq!((call(&files, IMPORT).code, entries(&files, ""), entries(&files, "shop")), (1, 3, 0));

    let files = directory(&[("dev.yaml", DEPLOYMENT), ("prod.yaml", DEPLOYMENT), ("shop/notes.txt", "mine")]);
    let run = call(&files, IMPORT);
    assert!(run.code != 0 && run.stderr.contains("empty"), "{}", run.stderr);
    assert_eq!((entries(&files, ""), entries(&files, "shop")), (3, 1));
}

#[test]
fn annotations_that_kustomize_would_drop_are_named() {
    let odd = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, annotations: none}}";
    let run = call(&directory(&[("dev.yaml", DEPLOYMENT), ("prod.yaml", odd)]), IMPORT);
    assert!(run.code == 1 && run.stderr.contains("`metadata.annotations`, which is no map"), "{}", run.stderr);
}

#[test]
fn changed_environments_are_reproduced_exactly() {
    let applications =
        [include_str!("apps/plain.yaml"), include_str!("apps/chart.yaml"), include_str!("apps/kinds.yaml")];
    mutation::check_environments(&applications.map(documents), 45);
}

#[test]
fn what_is_new_in_the_middle_of_a_list_repeats_little_of_it() {
    let variables = |names: &str| names.chars().map(|name| format!("{{name: {name}, value: a}}, ")).collect::<String>();
    let [dev, prod] = [("", "CBDEFG"), ("--json, ", "CBDEFAG")].map(|(argument, names)| {
        format!(
            "{DEPLOYMENT}        args: [-a, -b, -c, {argument}-d, -e, -f, -g]\n        env: [{}]\n",
            variables(names)
        )
    });
    let files = directory(&[("dev.yaml", &dev), ("prod.yaml", &prod)]);
    assert_eq!(call(&files, IMPORT).code, 0);
    let overlay = documents(&fs::read_to_string(files.path().join("shop/prod/overlay.yaml")).unwrap()).remove(0);
    let expected = "{args: {$replace: {-d: [--json, -d]}}, env: {A: a, G: a}}";
    assert_eq!(overlay["spec"]["workloads"]["web"], documents(expected)[0]);
}
