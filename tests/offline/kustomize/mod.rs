//! `render` and `check` on kustomize trees. The crate `hosts` compares them with kustomize itself.

use tempfile::TempDir;

use crate::cli::fixtures::{call, directory, findings, write};

const WEB: &str = "apiVersion: fn.kpt.dev/v1alpha1\nkind: Workload\nmetadata:\n  name: web\nspec:\n  image: app:1\n";
const ENVIRONMENT: &str = "resources: [../base]\ncomponents: [../function]\n";

/// A repository with a base and the environments `dev` and `prod`.
fn tree() -> TempDir {
    directory(&[
        (".git/HEAD", ""),
        ("function/kustomization.yaml", include_str!("../../../fn-config/kustomize/component/kustomization.yaml")),
        ("function/settings.yaml", include_str!("../../../fn-config/kustomize/component/settings.yaml")),
        ("function/field-specs.yaml", include_str!("../../../fn-config/kustomize/component/field-specs.yaml")),
        ("base/kustomization.yaml", "resources: [web.yaml]\n"),
        ("base/web.yaml", WEB),
        ("dev/kustomization.yaml", ENVIRONMENT),
        ("prod/kustomization.yaml", ENVIRONMENT),
    ])
}

fn with(path: &str, text: &str) -> TempDir {
    let files = tree();
    write(files.path(), path, text);
    files
}

#[test]
fn every_shipped_tree_passes_a_strict_check() {
    let mut check = crate::support::binary();
    check.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/fn-config"));
    let run = crate::support::run(check.args(["check", "--strict", "environments", "kustomize", "flux"]));
    assert!(run.code == 0 && run.stdout.ends_with("0 errors, 0 warnings\n"), "{}", run.stdout);
}

#[test]
fn environments_do_not_collide_and_a_fault_of_their_base_is_reported_once() {
    assert_eq!(findings(&tree(), "."), [""; 0]);
    assert_eq!(
        findings(&with("base/web.yaml", &format!("{WEB}  replica: 2\n")), "."),
        ["unknown-field base/web.yaml:7"]
    );
    assert_eq!(
        findings(&with("base/web.yaml", &format!("{WEB}  env: {{PIN: 01234}}\n")), "."),
        ["unquoted-scalar base/web.yaml:7"]
    );
}

#[test]
fn a_broken_kustomization_gets_a_message_at_its_entry() {
    let outside = directory(&[("kustomization.yaml", "resources: []\n")]);
    let way_out = format!("../../{}", outside.path().file_name().unwrap().display());
    for (entry, rule, words) in [
        ("../prod", "broken-kustomization", "includes this kustomization"),
        ("absent.yaml", "broken-kustomization", "there is no file"),
        (&way_out, "broken-kustomization", "out of the repository"),
        ("https://example.com/base.yaml", "remote-base", "not judged"),
    ] {
        let files = with("base/kustomization.yaml", &format!("resources:\n- web.yaml\n- {entry}\n"));
        assert_eq!(findings(&files, "prod"), [format!("{rule} base/kustomization.yaml:3")]);
        assert!(call(&files, "check prod").stdout.contains(words), "{entry}");
        let run = call(&files, "render prod");
        assert_eq!((run.code, run.stdout.as_str()), (1, ""));
    }
}

#[test]
fn a_workload_that_could_vanish_or_stay_unexpanded_is_an_error() {
    let local = WEB.replace("  name:", "  annotations: {config.kubernetes.io/local-config: 'true'}\n  name:");
    assert!(findings(&with("base/web.yaml", &local), ".")[0].starts_with("local-config-workload base/web.yaml"));
    assert_eq!(
        findings(&with("dev/kustomization.yaml", "resources: [../base]\n"), "."),
        ["function-not-listed dev/kustomization.yaml:1"]
    );
}

#[test]
fn a_patch_is_no_resource_and_render_leaves_it_to_kustomize() {
    let files = with("prod/kustomization.yaml", &format!("{ENVIRONMENT}patches: [{{path: more.yaml}}]\n"));
    write(
        files.path(),
        "prod/more.yaml",
        "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec: {replicas: 3}\n",
    );
    assert_eq!(findings(&files, "."), [""; 0]);
    let run = call(&files, "render prod");
    assert!(run.code == 1 && run.stdout.is_empty() && run.stderr.contains("`patches`"), "{}", run.stderr);
    assert!(call(&files, "render dev").stdout.contains("kind: Deployment"));
}

#[test]
fn cluster_wide_rights_need_the_overlays_namespace() {
    let files = with("base/web.yaml", &format!("{WEB}  serviceAccount: {{clusterRoles: [view]}}\n"));
    write(files.path(), "prod/kustomization.yaml", format!("{ENVIRONMENT}namespace: prod\n"));
    let run = call(&files, "render prod");
    assert!(run.code == 1 && run.stderr.contains("WorkloadOverlay"), "{}", run.stderr);
}

#[test]
fn a_generator_cannot_roll_on_a_change() {
    let generator = include_str!("../../../fn-config/kustomize/generator/exec.yaml");
    let files = directory(&[("kustomization.yaml", "generators: [web.yaml]\n"), ("web.yaml", generator)]);
    assert_eq!(call(&files, "check .").code, 0);
    write(files.path(), "web.yaml", format!("{generator}  rollOnChange: true\n"));
    let run = call(&files, "check .");
    assert!(run.code == 1 && run.stdout.contains("generator"), "{}", run.stdout);
}

#[test]
fn a_patch_or_a_component_that_is_checked_by_itself_is_no_fault() {
    let files = with("prod/kustomization.yaml", &format!("{ENVIRONMENT}patches: [{{path: more.yaml}}]\n"));
    write(
        files.path(),
        "prod/more.yaml",
        "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2}}",
    );
    write(files.path(), "dev/empty.yaml", "");
    for (path, code) in [("prod/more.yaml", 0), ("function", 0), ("dev/empty.yaml", 1)] {
        assert_eq!(call(&files, &format!("check --strict {path}")).code, code, "{path}");
    }
}
