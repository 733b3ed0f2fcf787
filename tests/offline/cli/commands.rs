//! The commands and their flags, and kustomize's legacy plugin protocol.

use std::fs;

use super::fixtures::{CONFIG_MAP, KPTFILE, WEB, directory, names, run_in};
use crate::support::{self, binary, run};

#[test]
fn render_prints_only_what_the_cluster_should_get() {
    let local =
        CONFIG_MAP.replace("{name: mine}", "{name: local, annotations: {config.kubernetes.io/local-config: 'true'}}");
    let files = [
        (".github/ci.yaml", "on: push\n"),
        (".krmignore", "chart/\n"),
        ("Kptfile", KPTFILE),
        ("a.json", r#"{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "json"}}"#),
        ("b.yml", &format!("---\n{CONFIG_MAP}---\n---\n{WEB}...\n--- # last\n{local}")),
        ("chart/values.yaml", "{{ broken"),
        ("notes.md", "text"),
    ];
    let run = run_in(&files, &["render", ".", "b.yml"]);
    assert_eq!(names(&run), ["Secret/json", "ConfigMap/mine", "Deployment/web"]);
    assert!(run.stdout.starts_with("---\n{") && run.stdout.contains(&format!("---\n{CONFIG_MAP}---\n")));
    assert!(!run.stdout.contains("annotations"));
    assert_eq!(run.stderr, "");
}

#[test]
fn render_rebuilds_what_kpt_generated_and_writes_no_file() {
    let old =
        |kind| format!("apiVersion: {kind}\nmetadata: {{name: web, annotations: {{fn.kpt.dev/workload: web}}}}\n");
    let (deployment, service) = (old("apps/v1\nkind: Deployment"), old("v1\nkind: Service"));
    let package = directory(&[("web.yaml", WEB), ("generated/d.yaml", &deployment), ("generated/s.yaml", &service)]);
    assert_eq!(names(&run(binary().arg("render").arg(package.path()))), ["Deployment/web"]);
    assert_eq!(fs::read_to_string(package.path().join("generated/s.yaml")).unwrap(), service);
}

#[test]
fn render_reads_stdin_and_prints_nothing_when_it_fails() {
    assert_eq!(names(&run(binary().args(["render", "-"]).write_stdin(WEB))), ["Deployment/web"]);
    let failed = run(binary().args(["render", "-"]).write_stdin(format!("{CONFIG_MAP}---\n{WEB}  port: 0\n")));
    assert_eq!((failed.code, failed.stdout.as_str()), (1, ""));
    assert!(failed.stderr.contains("<stdin>:16:9"), "{}", failed.stderr);
}

#[test]
fn render_refuses_what_it_does_not_run() {
    let kptfile =
        format!("{KPTFILE}pipeline: {{mutators: [{{image: 'set-namespace:v0.4'}}, {{image: 'krm-workload:v1'}}]}}\n");
    let files = [("web.yaml", WEB), ("Kptfile", &kptfile), ("kustomization.yaml", "resources: [web.yaml]\n")];
    let rendered = run_in(&files, &["render", "."]);
    assert_eq!((rendered.code, rendered.stdout.as_str()), (1, ""));
    assert_eq!(rendered.stderr.matches("error[pipeline-not-run]").count(), 2);
    let checked = run_in(&files, &["check", "."]);
    assert!(
        checked.stdout.starts_with("error[mutator-order]") && checked.stdout.ends_with("2 errors, 0 warnings\n"),
        "{}",
        checked.stdout
    );
}

#[test]
fn check_points_at_the_line_and_column_in_a_file_of_several_documents() {
    let text = format!("{CONFIG_MAP}---\n{WEB}  env: {{A: é, B: [x]}}\n  replica: 2\n");
    let run = run_in(&[("app/all.yaml", &text)], &["check", "app"]);
    let expected = "\
error[wrong-type]: this is a list; write a string or a map
  --> app/all.yaml:16:15
   |
16 |   env: {A: é, B: [x]}
   |               ^ spec.env.B of Workload web

error[unknown-field]: unknown field `replica`; did you mean `replicas`?
  --> app/all.yaml:17:3
   |
17 |   replica: 2
   |   ^^^^^^^ spec.replica of Workload web

1 object checked, 0 without a schema; 2 errors, 0 warnings
";
    assert_eq!((run.code, run.stdout.as_str()), (1, expected));
}

#[test]
fn check_gives_programs_json() {
    let run = run_in(&[("web.yaml", &format!("{WEB}  port: 70000\n"))], &["check", "--format", "json", "web.yaml"]);
    let findings: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    let finding = &findings[0];
    assert_eq!((run.code, findings.as_array().unwrap().len()), (1, 1));
    assert_eq!(
        (&finding["file"]["path"], &finding["line"], &finding["column"]),
        (&"web.yaml".into(), &10.into(), &9.into())
    );
    assert_eq!((&finding["tags"]["rule"], &finding["field"]["path"]), (&"invalid-value".into(), &"spec.port".into()));
    assert_eq!(run_in(&[("web.yaml", WEB)], &["check", "--format", "json", "."]).stdout, "[]\n");
}

#[test]
fn unreadable_files_are_named_with_the_cause() {
    let table =
        [("a: [\n", "bad.yaml:"), ("replicas: 2\n", "error[not-a-resource]"), ("# nothing\n", "the input is empty")];
    for (text, message) in table {
        let run = run_in(&[("bad.yaml", text)], &["render", "bad.yaml"]);
        assert_eq!((run.code, run.stdout.as_str()), (1, ""));
        assert!(run.stderr.contains(message), "{}", run.stderr);
    }
    assert!(run_in(&[], &["check", "absent.yaml"]).stderr.starts_with("error: cannot read absent.yaml"));
}

#[test]
fn a_settings_file_serves_render_and_the_function() {
    let settings =
        "apiVersion: fn.kpt.dev/v1alpha1\nkind: WorkloadSettings\nmetadata: {name: s}\nspec: {kubeVersion: 1.20}\n";
    let web = format!("{WEB}  disruptionBudget: {{maxUnavailable: 1}}\n");
    let files = [("web.yaml", web.as_str()), ("settings.yaml", settings)];
    assert!(run_in(&files, &["render", ".", "--fn-config", "settings.yaml"]).stdout.contains("policy/v1beta1"));
    assert!(run_in(&files, &["render", "."]).stderr.starts_with("warning[settings-not-applied]"));

    let input = format!("{}functionConfig:\n  {}", support::HEADER, web.replace('\n', "\n  "));
    let run =
        run(binary().current_dir(directory(&files).path()).args(["--fn-config", "settings.yaml"]).write_stdin(input));
    assert_eq!(run.item("PodDisruptionBudget")["apiVersion"], "policy/v1beta1");
}

#[test]
fn the_legacy_plugin_generates_and_transforms_plain_documents() {
    let files = directory(&[("config", WEB)]);
    let plugin = |stdin: String| {
        run(binary().arg(files.path().join("config")).env("KUSTOMIZE_PLUGIN_CONFIG_STRING", WEB).write_stdin(stdin))
    };
    assert_eq!(names(&plugin(String::new())), ["Deployment/web"]);
    let resources = format!("{KPTFILE}---\n{}", WEB.replace("name: web", "name: api"));
    assert_eq!(names(&plugin(resources)), ["Kptfile/app", "Deployment/api", "Deployment/web"]);
}

#[test]
fn usage_errors_exit_with_two() {
    for arguments in
        [&["rendr"][..], &["render"], &["web.yaml"], &["--kube-version", "1.2"], &["check", "--format", "xml", "."]]
    {
        let run = run_in(&[("web.yaml", WEB)], arguments);
        assert_eq!((run.code, run.stdout.as_str()), (2, ""), "{arguments:?}");
    }
    assert_eq!(run(binary().env("KRM_WORKLOAD_KUBE_VERSION", "new")).code, 2);
}

#[test]
fn help_version_and_completions_print() {
    assert!(run_in(&[], &["--help"]).stdout.contains("krm-workload render app/ | kubectl apply -f -"));
    assert_eq!(run_in(&[], &["--version"]).stdout, format!("krm-workload {}\n", env!("CARGO_PKG_VERSION")));
    assert!(run_in(&[], &["completions", "bash"]).stdout.contains("--kube-version"));
}

#[test]
fn every_example_renders_without_a_warning() {
    let run = run(binary().current_dir(env!("CARGO_MANIFEST_DIR")).args(["render", "fn-config/examples"]));
    assert_eq!(names(&run).iter().filter(|name| name.starts_with("Deployment/")).count(), 10);
    assert_eq!(run.stderr, "");
}

#[test]
fn schema_prints_the_committed_file() {
    assert!(run_in(&[], &["schema"]).stdout == include_str!("../../../fn-config/schema.json"));
}
