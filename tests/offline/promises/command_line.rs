//! The commands, flags, variables and exit codes that scripts rely on.

use std::fs;

use crate::support::{Run, binary, resource_list, run, workload};

const SPEC: &str = "{image: 'web:1.0.0', port: 80, expose: {ingress: {host: a.example.com}}}";
/// What a cluster of 1.18 gets.
const OLD_INGRESS: &str = "networking.k8s.io/v1beta1";

fn call(line: &str, variable: Option<(&str, &str)>, stdin: &str) -> Run {
    let directory = tempfile::tempdir().unwrap();
    let config = "{apiVersion: config.porch.kpt.dev/v1alpha1, kind: FunctionConfig, metadata: {name: f}, \
        spec: {image: f, prefixes: [''], podExecutor: {tags: [v1.0.0, '~1']}}}";
    fs::create_dir(directory.path().join("app")).unwrap();
    for (name, text) in [
        ("app/web.yaml", workload(SPEC).as_str()),
        ("faulty.yaml", &workload("{image: 'web:1.0.0', replica: 2}")),
        ("old.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: s}, data: {kubeVersion: '1.18'}}"),
        ("porch.yaml", config),
    ] {
        fs::write(directory.path().join(name), text).unwrap();
    }
    run(binary().current_dir(&directory).args(line.split_whitespace()).envs(variable).write_stdin(stdin))
}

#[test]
fn each_command_and_flag_keeps_its_output_and_exit_code() {
    let (sound, faulty) = (&*resource_list(&[workload(SPEC)]), &*resource_list(&[workload("{}")]));
    for (line, stdin, code, printed) in [
        ("", sound, 0, "Deployment"),
        ("", faulty, 1, "missing-field"),
        ("--kube-version 1.18", sound, 0, OLD_INGRESS),
        ("--fn-config old.yaml", sound, 0, OLD_INGRESS),
        ("render app", "", 0, "kind: Deployment"),
        ("render app/web.yaml porch.yaml", "", 0, "FunctionConfig"),
        ("render -", &workload(SPEC), 0, "kind: Deployment"),
        ("render app --kube-version 1.18", "", 0, OLD_INGRESS),
        ("--kube-version=v1.18.8 render app", "", 0, OLD_INGRESS),
        ("render --fn-config old.yaml app", "", 0, OLD_INGRESS),
        ("check app porch.yaml", "", 0, ""),
        ("check faulty.yaml", "", 1, "error[unknown-field]"),
        ("check --format text -", &workload("{}"), 1, "error[missing-field]"),
        ("explain f:v1.0.0 --configs porch.yaml", "", 0, "pod\n"),
        ("explain f --tag ~1.2 --configs porch.yaml --configs app", "", 0, "pod\n"),
        ("explain f:v2.0.0 --configs porch.yaml", "", 0, "none\n"),
        ("schema", "", 0, "WorkloadSettings"),
        ("completions bash", "", 0, "kube-version"),
        ("completions elvish", "", 0, "kube-version"),
        ("completions fish", "", 0, "kube-version"),
        ("completions powershell", "", 0, "kube-version"),
        ("completions zsh", "", 0, "kube-version"),
        ("--help", "", 0, "Usage"),
        ("-h", "", 0, "Usage"),
        ("help render", "", 0, "Usage"),
        ("--version", "", 0, "krm-workload "),
        ("-V", "", 0, "krm-workload "),
    ] {
        let run = call(line, None, stdin);
        assert!(
            run.code == code && run.stdout.contains(printed),
            "`{line}`: {}\n{}{}",
            run.code,
            run.stdout,
            run.stderr
        );
    }
}

#[test]
fn a_refusal_keeps_its_exit_code_and_prints_only_on_stderr() {
    for (line, stdin, code) in [
        ("", "items: [", 1),
        ("render faulty.yaml", "", 1),
        ("render absent.yaml", "", 1),
        ("render app --fn-config absent.yaml", "", 1),
        ("--no-such-flag", "", 2),
        ("render", "", 2),
        ("check app --format prose", "", 2),
        ("render app --kube-version soon", "", 2),
        ("explain f", "", 2),
        ("explain f --tag >>1 --configs porch.yaml", "", 2),
    ] {
        let run = call(line, None, stdin);
        assert_eq!((run.code, run.stdout.as_str(), run.stderr.is_empty()), (code, "", false), "`{line}`");
    }
}

#[test]
fn the_variables_are_still_read() {
    assert!(call("render app", Some(("KRM_WORKLOAD_KUBE_VERSION", "1.18")), "").stdout.contains(OLD_INGRESS));
    let plugin = call("app/web.yaml", Some(("KUSTOMIZE_PLUGIN_CONFIG_STRING", "set")), "");
    assert!(plugin.code == 0 && plugin.stdout.contains("kind: Deployment"), "{}", plugin.stderr);
}

#[test]
fn a_finding_in_json_keeps_its_fields() {
    let run = call("check --format json faulty.yaml", None, "");
    let findings: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    for (pointer, value) in [
        ("/0/severity", "error"),
        ("/0/resourceRef/kind", "Workload"),
        ("/0/resourceRef/name", "web"),
        ("/0/field/path", "spec.replica"),
        ("/0/file/path", "faulty.yaml"),
        ("/0/tags/rule", "unknown-field"),
        ("/0/tags/function", "krm-workload"),
    ] {
        assert_eq!(findings.pointer(pointer), Some(&value.into()), "{pointer}");
    }
    let finding = &findings[0];
    assert!(finding["message"].is_string() && finding["line"] == 1 && finding["column"].is_u64(), "{finding}");
}
