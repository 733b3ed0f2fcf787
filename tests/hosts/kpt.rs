//! `kpt fn render` and `kpt fn eval`, with the function as an executable.

use crate::catalog::relocate;
use crate::sandbox::{Files, Run, Sandbox, assert_contains, assert_lacks, fn_config, repository};

pub(crate) const RENDER: &str = "kpt fn render --allow-exec --truncate-output=false";
pub(crate) const EVAL: &str = "kpt fn eval pkg --exec krm-workload --truncate-output=false";
/// The entry that closes a pipeline.
pub(crate) const SEAL: &str = "krm-workload\n      configMap: {mode: seal}";
pub(crate) const INGRESS: &str = "  expose:\n    ingress: {className: nginx, host: web.example.com}\n";

pub(crate) fn kptfile(name: &str, mutators: &[&str]) -> String {
    let mut text = format!(
        "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata:\n  name: {name}\n  annotations:\n    \
         config.kubernetes.io/local-config: \"true\"\n"
    );
    if !mutators.is_empty() {
        text += "pipeline:\n  mutators:\n";
    }
    for mutator in mutators {
        text += &format!("    - exec: {mutator}\n");
    }
    text
}

/// A Workload with one port. It ends inside `spec`, so a test can append fields.
pub(crate) fn workload(name: &str) -> String {
    format!(
        r#"# Owned by the storefront team.
apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: {name}
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  image: registry.example.com/app:1.0.0
  port: 8000 # the only port
"#
    )
}

/// A sandbox with the package `pkg`, which holds the Workload `web`.
pub(crate) fn package(mutators: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("pkg/Kptfile", kptfile("pkg", mutators));
    sandbox.write("pkg/web.yaml", workload("web"));
    sandbox
}

/// Runs a kpt command twice, and returns what the first run reported. The second may change nothing.
#[track_caller]
pub(crate) fn settle(sandbox: &Sandbox, line: &str, directory: &str) -> String {
    let report = sandbox.command(line).succeeds().stderr;
    let first = sandbox.files(directory);
    sandbox.command(line).succeeds();
    assert_same_files(&sandbox.files(directory), &first);
    report
}

#[track_caller]
pub(crate) fn render(sandbox: &Sandbox, directory: &str) -> String {
    settle(sandbox, &format!("{RENDER} {directory}"), directory)
}

/// Runs a kpt command that must fail and leave `pkg` alone, and returns what it reported.
#[track_caller]
pub(crate) fn refused(sandbox: &Sandbox, line: &str) -> String {
    let before = sandbox.files("pkg");
    let report = sandbox.command(line).fails().stderr;
    assert_same_files(&sandbox.files("pkg"), &before);
    report
}

#[track_caller]
pub(crate) fn assert_same_files(now: &Files, before: &Files) {
    assert_eq!(Vec::from_iter(now.keys()), Vec::from_iter(before.keys()));
    for (name, old) in before {
        let new = &now[name];
        assert!(new == old, "{name} changed from:\n{old}\nto:\n{new}");
    }
}

const WEB_FILES: [&str; 3] = ["deployment_web.yaml", "service_web.yaml", "serviceaccount_web.yaml"];

#[test]
fn the_exec_kptfile_renders_every_example_without_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.copy_fn_config("examples", "pkg");
    sandbox.write("pkg/Kptfile", fn_config("kpt/exec.yaml"));
    sandbox.write("pkg/settings.yaml", fn_config("settings.yaml"));
    let mut sources = sandbox.files("pkg");

    assert_lacks(&render(&sandbox, "pkg"), "[warning]");

    let committed = repository().join("fn-config/examples/generated");
    sandbox.link("committed", committed);
    sources.extend(sandbox.files("committed/").into_iter().map(|(name, text)| (format!("generated/{name}"), text)));
    assert_same_files(&sandbox.files("pkg"), &sources);
}

#[test]
fn the_example_settings_refuse_an_image_outside_their_range() {
    let sandbox = package(&[]);
    sandbox.write("pkg/Kptfile", fn_config("kpt/exec.yaml"));
    sandbox.write("pkg/settings.yaml", fn_config("settings.yaml"));
    sandbox.edit("pkg/web.yaml", "app:1.0.0", "shop:1.11.0");
    assert_contains(&refused(&sandbox, &format!("{RENDER} pkg")), "~1.10");
}

#[test]
fn a_users_files_keep_their_bytes() {
    let sandbox = package(&["krm-workload"]);
    let config_map = r#"# Head comment.
apiVersion: v1
kind: ConfigMap
metadata:
  name: tricky # line comment
  labels: &labels {tier: 'front', "on": "off"}
data:
  <<: *labels
  mode: 0644
  version: 1.10
  script: |
    echo "héllo"

    exit 0
# Foot comment.
"#;
    sandbox.write("pkg/tricky.yaml", config_map);
    sandbox
        .write("pkg/secret.json", "{\"apiVersion\": \"v1\", \"kind\": \"Secret\", \"metadata\": {\"name\": \"db\"}}\n");
    // kpt has habits of its own, so the yardstick is a function that changes nothing.
    sandbox.command("kpt fn eval pkg --exec cat").succeeds();
    let before = sandbox.files("pkg");
    assert_contains(&before["tricky.yaml"], "mode: 0644");

    render(&sandbox, "pkg");

    assert_eq!(sandbox.file_names("pkg/generated"), WEB_FILES);
    let mut after = sandbox.files("pkg");
    after.retain(|name, _| !name.starts_with("generated/"));
    assert_same_files(&after, &before);
}

#[test]
fn a_file_that_krmignore_hides_is_neither_overwritten_nor_taken_for_gone() {
    for (hidden, complaint, rule) in [
        ("web.yaml", "hides this object's Workload", "hidden-workload"),
        ("service_web.yaml", "would overwrite", "ignored-file-overwritten"),
    ] {
        let sandbox = package(&["krm-workload"]);
        render(&sandbox, "pkg");
        sandbox.write("pkg/.krmignore", hidden);
        let report = refused(&sandbox, &format!("{RENDER} pkg"));
        assert_contains(&report, complaint);
        assert_contains(&report, ".krmignore");
        assert_contains(&sandbox.command("krm-workload check pkg").fails().stdout, rule);
        assert_contains(&sandbox.command("krm-workload check pkg").fails().stdout, complaint);
    }
}

#[test]
fn a_generated_object_stays_in_the_file_that_it_was_moved_to() {
    let sandbox = package(&["krm-workload"]);
    render(&sandbox, "pkg");
    let service = sandbox.read("pkg/generated/service_web.yaml");
    sandbox.remove("pkg/generated/service_web.yaml");
    sandbox.append("pkg/web.yaml", &format!("---\n{service}"));
    let before = sandbox.files("pkg");
    render(&sandbox, "pkg");
    assert_same_files(&sandbox.files("pkg"), &before);
}

#[test]
fn a_later_function_may_rename_objects_and_change_their_namespace() {
    let sandbox = package(&["krm-workload"]);
    relocate(&sandbox, "pkg", "prod");
    sandbox.append("pkg/web.yaml", "  replicas: 2\n");
    render(&sandbox, "pkg");
    sandbox.edit("pkg/web.yaml", "replicas: 2", "replicas: 3");
    render(&sandbox, "pkg");

    assert_eq!(sandbox.file_names("pkg/generated"), WEB_FILES);
    let objects = sandbox.objects("pkg/generated");
    assert_eq!(objects.ids(), ["Deployment prod/eu-web", "Service prod/eu-web", "ServiceAccount prod/eu-web"]);
    assert_eq!(objects.get("Deployment prod/eu-web")["spec"]["replicas"], 3);
}

#[test]
fn renamed_objects_of_one_kind_are_told_apart() {
    let sandbox = package(&["krm-workload"]);
    relocate(&sandbox, "pkg", "prod");
    sandbox.write("pkg/web.yaml", fn_config("examples/grpc.yaml"));
    render(&sandbox, "pkg");
    let mut expected = sandbox.files("pkg/generated");
    let extra = "    extraServices:\n      - {name: payments-headless, headless: true}\n";
    sandbox.edit("pkg/web.yaml", extra, "");

    render(&sandbox, "pkg");

    expected.remove("service_payments-headless.yaml").unwrap();
    assert_same_files(&sandbox.files("pkg/generated"), &expected);
}

#[test]
fn a_new_job_takes_the_file_of_the_old_one() {
    let sandbox = package(&["krm-workload"]);
    sandbox.write("pkg/web.yaml", fn_config("examples/web-and-database.yaml"));
    let jobs = || Vec::from_iter(sandbox.objects("pkg").ids().into_iter().filter(|id| id.starts_with("Job ")));
    render(&sandbox, "pkg");
    let (files, old) = (sandbox.file_names("pkg"), jobs());
    sandbox.edit("pkg/web.yaml", "wiki:2.4.0", "wiki:2.5.0");

    assert_lacks(&render(&sandbox, "pkg"), "[warning]");

    assert_eq!(sandbox.file_names("pkg"), files);
    assert!(jobs().len() == 1 && jobs() != old, "{:?}", jobs());
    assert_contains(&sandbox.read("pkg/generated/job_wiki-migrate.yaml"), "wiki:2.5.0");
}

#[test]
fn a_copy_that_was_made_into_another_object_stays() {
    let sandbox = package(&["krm-workload"]);
    render(&sandbox, "pkg");
    sandbox.write("pkg/db.yaml", sandbox.read("pkg/generated/deployment_web.yaml"));
    sandbox.edit("pkg/db.yaml", "kind: Deployment\nmetadata:\n  name: web", "kind: StatefulSet\nmetadata:\n  name: db");
    let before = sandbox.files("pkg");

    assert_contains(&render(&sandbox, "pkg"), "fn.kpt.dev/workload");

    assert_same_files(&sandbox.files("pkg"), &before);
}

#[test]
fn removing_a_feature_removes_its_file() {
    let sandbox = package(&["krm-workload"]);
    sandbox.append("pkg/web.yaml", INGRESS);
    render(&sandbox, "pkg");
    assert!(sandbox.path("pkg/generated/ingress_web.yaml").exists());

    sandbox.edit("pkg/web.yaml", INGRESS, "");

    assert_contains(&render(&sandbox, "pkg"), "Ingress");
    assert_eq!(sandbox.file_names("pkg/generated"), WEB_FILES);
}

#[test]
fn removing_a_workload_removes_its_files_and_no_others() {
    let sandbox = package(&["krm-workload"]);
    render(&sandbox, "pkg");
    let before = sandbox.files("pkg");
    sandbox.write("pkg/api.yaml", workload("api"));
    render(&sandbox, "pkg");
    assert_eq!(sandbox.file_names("pkg/generated").len(), 6);

    sandbox.remove("pkg/api.yaml");
    render(&sandbox, "pkg");
    assert_same_files(&sandbox.files("pkg"), &before);

    sandbox.remove("pkg/web.yaml");
    render(&sandbox, "pkg");
    assert_eq!(sandbox.file_names("pkg"), ["Kptfile"]);
}

#[test]
fn the_objects_of_a_workload_in_krmignore_stay_if_pruning_is_off() {
    let sandbox = package(&["krm-workload"]);
    render(&sandbox, "pkg");
    sandbox.write("pkg/.krmignore", "/web.yaml\n");

    settle(&sandbox, &format!("{EVAL} -- prune=false"), "pkg");
    assert_eq!(sandbox.file_names("pkg/generated"), WEB_FILES);
}

#[test]
fn a_sub_package_with_its_own_pipeline_is_left_alone_by_its_parent() {
    let sandbox = package(&["krm-workload"]);
    sandbox.write("pkg/db/Kptfile", kptfile("db", &["krm-workload"]));
    relocate(&sandbox, "pkg/db", "data");
    sandbox.write("pkg/db/web.yaml", workload("web"));

    render(&sandbox, "pkg");

    assert_eq!(sandbox.file_names("pkg/generated"), WEB_FILES);
    assert_eq!(sandbox.file_names("pkg/db/generated"), WEB_FILES);
    assert_eq!(sandbox.objects("pkg/db/generated").ids()[0], "Deployment data/eu-web");
    let rendered = sandbox.files("pkg");
    settle(&sandbox, EVAL, "pkg");
    assert_same_files(&sandbox.files("pkg"), &rendered);
}

#[test]
fn a_parent_may_rename_what_a_sub_package_generated() {
    let sandbox = package(&["krm-workload"]);
    relocate(&sandbox, "pkg", "prod");
    sandbox.write("pkg/db/Kptfile", kptfile("db", &["krm-workload"]));
    sandbox.write("pkg/db/db.yaml", workload("db"));
    render(&sandbox, "pkg");
    assert_eq!(
        sandbox.objects("pkg/db/generated").ids(),
        ["Deployment prod/eu-db", "Service prod/eu-db", "ServiceAccount prod/eu-db"]
    );
}

#[test]
fn a_sub_package_without_a_pipeline_is_expanded_into_itself() {
    let sandbox = package(&["krm-workload"]);
    sandbox.remove("pkg/web.yaml");
    sandbox.write("pkg/app/Kptfile", kptfile("app", &[]));
    sandbox.write("pkg/app/web.yaml", workload("web"));

    render(&sandbox, "pkg");

    assert_eq!(sandbox.file_names("pkg/app/generated"), WEB_FILES);
    assert!(!sandbox.path("pkg/generated").exists());
    let rendered = sandbox.files("pkg");
    settle(&sandbox, EVAL, "pkg");
    assert_same_files(&sandbox.files("pkg"), &rendered);
}

#[test]
fn a_sub_package_whose_pipeline_lacks_the_function_is_refused() {
    let sandbox = package(&["krm-workload"]);
    sandbox.write("pkg/db/Kptfile", kptfile("db", &["cat"]));
    sandbox.write("pkg/db/db.yaml", workload("db"));
    assert_contains(&refused(&sandbox, &format!("{RENDER} pkg")), "has mutators of its own");
    assert_eq!(sandbox.file_names("pkg/db"), ["Kptfile", "db.yaml"]);
}

#[test]
fn eval_expands_a_directory_that_has_no_kptfile() {
    let sandbox = Sandbox::new();
    sandbox.write("pkg/web.yaml", workload("web") + INGRESS);
    settle(&sandbox, &format!("{EVAL} -- kubeVersion=1.18"), "pkg");
    assert_eq!(sandbox.objects("pkg").get("Ingress web")["apiVersion"], "networking.k8s.io/v1beta1");
}

#[test]
fn objects_of_a_workload_outside_the_package_survive_a_render() {
    let sandbox = package(&["krm-workload"]);
    sandbox.remove("pkg/web.yaml");
    sandbox.write("web.yaml", workload("web"));
    settle(&sandbox, &format!("{EVAL} --fn-config web.yaml"), "pkg");
    render(&sandbox, "pkg");
    assert_eq!(sandbox.file_names("pkg/generated"), WEB_FILES);
}

#[test]
fn a_workload_that_is_also_the_config_is_expanded_once() {
    let sandbox = package(&["krm-workload"]);
    sandbox.append("pkg/Kptfile", "      configPath: web.yaml\n");
    render(&sandbox, "pkg");
    assert_eq!(sandbox.objects("pkg/generated").ids().len(), 3);
    assert_eq!(sandbox.read("pkg/web.yaml"), workload("web"));
}

#[test]
fn a_selector_is_refused() {
    let sandbox = package(&["krm-workload"]);
    render(&sandbox, "pkg");
    let report = refused(&sandbox, &format!("{EVAL} --match-kind Workload"));
    assert_contains(&report, "selector");

    sandbox.append("pkg/Kptfile", "      selectors:\n        - kind: Workload\n");
    assert_contains(&refused(&sandbox, &format!("{RENDER} pkg")), "selector");
}

#[test]
fn a_selector_that_hides_the_workload_prunes_nothing() {
    let sandbox = package(&["krm-workload"]);
    render(&sandbox, "pkg");
    let before = sandbox.files("pkg");
    settle(&sandbox, &format!("{EVAL} --exclude-kind Workload"), "pkg");
    assert_same_files(&sandbox.files("pkg"), &before);
}

#[test]
fn a_failing_render_names_the_field_and_changes_no_file() {
    let sandbox = package(&["krm-workload"]);
    render(&sandbox, "pkg");
    // A valid change waits beside the mistake, and may not be written either.
    sandbox.write("pkg/api.yaml", workload("api"));
    sandbox.append("pkg/web.yaml", "  replica: 2\n");

    let report = refused(&sandbox, &format!("{RENDER} pkg"));

    assert_contains(&report, "Workload/web spec.replica:");
    assert_contains(&report, "replicas");
}

#[test]
fn a_users_object_of_the_same_name_is_never_overwritten() {
    let sandbox = package(&["krm-workload"]);
    let account = "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: web\n";
    sandbox.write("pkg/account.yaml", account);
    assert_contains(&refused(&sandbox, &format!("{RENDER} pkg")), "account.yaml");
}

#[test]
fn a_line_separator_that_would_hide_a_workload_prunes_nothing() {
    let sandbox = package(&["krm-workload"]);
    render(&sandbox, "pkg");
    // kpt starts the next item, the Workload, right after the separator.
    sandbox.write("pkg/v.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: v\ndata:\n  a: |\n    a\u{2028}");
    assert_contains(&refused(&sandbox, &format!("{RENDER} pkg")), "U+2028");
}
