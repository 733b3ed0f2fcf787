//! The function's contract with its host: settings, results, stderr and reading YAML.

use crate::support::{HEADER, binary, function, resource_list, run, workload};

fn configured(spec: &str, config: &str) -> String {
    format!("{}functionConfig: {config}\n", resource_list(&[workload(spec)]))
}

fn config_map(data: &str) -> String {
    format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: c}}, data: {{{data}}}}}")
}

fn settings(spec: &str) -> String {
    format!("{{apiVersion: fn.kpt.dev/v1alpha1, kind: WorkloadSettings, metadata: {{name: s}}, spec: {{{spec}}}}}")
}

const HOSTLESS: &str = "{image: 'app:1', port: 80, enableIngress: true}";

#[test]
fn every_version_and_every_way_to_say_nothing_passes_through() {
    for version in ["v1", "v1beta1", "v1alpha1"] {
        for rest in
            ["", "items:\n", "items: null\n", "items: []\nfunctionConfig: {}\n", "functionConfig:\nresults: []\n"]
        {
            let input = format!("apiVersion: config.kubernetes.io/{version}\nkind: ResourceList\n{rest}");
            assert_eq!(function(&input).stdout, input);
        }
    }
}

#[test]
fn unreadable_or_misleading_input_is_refused_with_its_place() {
    let table = [
        (
            format!("{HEADER}Items: []\n"),
            "line 3, column 1: a ResourceList has no field `Items`; did you mean `items`?",
        ),
        (format!("{HEADER}items: []\nitems: []\n"), "line 4, column 1: this key is written twice"),
        (format!("{HEADER}items: {{a: b}}\n"), "line 3, column 8: `items` must be a list"),
        (format!("{HEADER}items: []\n---\nkind: Service\n"), "line 5, column 1: a second document"),
        (format!("{HEADER}<<: {{items: []}}\n"), "line 3, column 1: the keys of a ResourceList"),
        (format!("{HEADER}items: [\"\u{7f}\"]\n"), "write this control character as a `\\u` escape"),
        (HEADER.replace("/v1", "/v2"), "line 1, column 13: this version"),
    ];
    for (input, message) in table {
        let run = function(&input);
        assert_eq!((run.code, run.stdout.as_str()), (1, ""));
        assert!(run.stderr.contains(message), "{}", run.stderr);
    }
}

#[test]
fn other_functions_results_stay_and_stale_ones_go() {
    let theirs = "- message: theirs # kept\n  tags: {rule: no-host}\n";
    let warned = function(&format!("{}results:\n{theirs}", resource_list(&[workload(HOSTLESS)])));
    assert_eq!(warned.results().len(), 2);
    assert_eq!(function(&warned.stdout).stdout, warned.stdout);
    let mended = function(&warned.stdout.replace("enableIngress: true", "expose: {ingress: {host: a.example.com}}"));
    assert!(mended.stdout.ends_with(&format!("results:\n{theirs}")));
}

#[test]
fn stderr_gets_twenty_errors_and_a_count() {
    let fields: Vec<_> = (0..25).map(|n| format!("unknown{n}: 1")).collect();
    let run = function(&resource_list(&[workload(&format!("{{image: 'app:1', {}}}", fields.join(", ")))]));
    assert_eq!((run.results().len(), run.stderr.lines().count()), (25, 21));
    assert!(run.stderr.ends_with("and 5 more errors\n"));
}

#[test]
fn warnings_go_to_stderr_except_under_kpt() {
    let input = resource_list(&[workload(HOSTLESS)]);
    assert!(function(&input).stderr.starts_with("warning[no-host]"));
    let under_kpt =
        function(&input.replace("path: web.yaml", "path: web.yaml, internal.config.kubernetes.io/seqindent: compact"));
    assert_eq!((under_kpt.stderr.as_str(), under_kpt.results().len()), ("", 1));
}

#[test]
fn check_mode_reports_the_same_faults_and_changes_nothing() {
    for spec in [HOSTLESS, "{image: 'app:1', port: 0}"] {
        let (checked, expanded) =
            (function(&configured(spec, &settings("mode: check"))), function(&configured(spec, "null")));
        assert_eq!((checked.code, checked.findings()), (expanded.code, expanded.findings()));
        assert_eq!(checked.names(), ["Workload/web"]);
    }
}

#[test]
fn rules_change_severities_in_both_forms() {
    assert_eq!(
        function(&configured(HOSTLESS, &config_map("rules.no-host: error"))).findings(),
        ["error no-host spec.enableIngress"]
    );
    assert!(function(&configured(HOSTLESS, &settings("rules: {no-host: off}"))).findings().is_empty());
}

#[test]
fn faulty_settings_are_errors_at_their_field() {
    let table = [
        (config_map("kubeversion: 1.30"), "unknown-field data.kubeversion", "`kubeVersion`"),
        (config_map("rules.no-hosts: info"), "unknown-field data[\"rules.no-hosts\"]", "`no-host`"),
        (config_map("kubeVersion: 1.2"), "invalid-value data.kubeVersion", "quotes"),
        (settings("mode: Check"), "invalid-value spec.mode", "`check`"),
        (settings("prune: maybe"), "wrong-type spec.prune", "`false`"),
        (settings("rules: {no-host: warn}"), "invalid-value spec.rules.no-host", "`warning`"),
        (settings("rules: {unknown-port: warning}"), "invalid-value spec.rules.unknown-port", "can't be lowered"),
        (settings("images: [{tags: ['^1']}]"), "missing-field spec.images[0]", "`image`"),
        (settings("images: [{image: other, tags: ['>> 1']}]"), "invalid-tag spec.images[0].tags[0]", ">> 1"),
        ("{apiVersion: v1, kind: Secret, metadata: {name: s}}".to_owned(), "wrong-kind kind", "WorkloadSettings"),
    ];
    for (config, finding, cure) in table {
        let run = function(&configured("{image: 'app:1'}", &config));
        assert_eq!(run.findings(), [format!("error {finding}")]);
        assert!(run.stderr.contains(cure), "{}", run.stderr);
    }
}

#[test]
fn the_first_images_entry_that_matches_holds_every_container() {
    let images = settings("images: [{image: nginx, tags: ['~1.27', stable]}, {image: 'docker.io/*', tags: ['>=2']}]");
    let findings = |main: &str, init: &str| {
        let spec = format!(
            "{{image: '{main}', podTemplate: {{spec: {{initContainers: [{{name: init, image: '{init}'}}]}}}}}}"
        );
        function(&configured(&spec, &images)).findings()
    };
    assert!(findings("docker.io/library/nginx:1.27.3", "example.com/other:0.1").is_empty());
    assert!(findings("nginx:stable", "busybox:2").is_empty());
    let both = ["spec.image", "spec.podTemplate.spec.initContainers[0].image"]
        .map(|path| format!("error image-tag-not-allowed {path}"));
    assert_eq!(findings("nginx:2.0.0", "busybox"), both);
}

#[test]
fn the_version_comes_from_the_flag_then_the_settings_then_the_environment() {
    let ingress_version = |flag: &[&str], config: &str| {
        let run =
            run(binary().args(flag).env("KRM_WORKLOAD_KUBE_VERSION", "1.18").write_stdin(configured(HOSTLESS, config)));
        run.item("Ingress")["apiVersion"].as_str().unwrap().replace("networking.k8s.io/", "")
    };
    assert_eq!(ingress_version(&[], "null"), "v1beta1");
    assert_eq!(ingress_version(&[], &config_map("kubeVersion: 1.20")), "v1");
    assert_eq!(ingress_version(&["--kube-version", "v1.18.8"], &config_map("kubeVersion: 1.20")), "v1beta1");
}

#[test]
fn anchors_and_merge_keys_are_read_also_across_items_and_never_written() {
    let shared = "{apiVersion: v1, kind: ConfigMap, data: &a {A: first, B: first}, more: &b {B: second, C: second}}";
    let run = function(&resource_list(&[
        shared.to_owned(),
        workload("{image: 'app:1', env: {!!merge <<: [*a, *b], A: own}}"),
    ]));
    let env: serde_yaml::Value =
        serde_yaml::from_str("[{name: B, value: first}, {name: C, value: second}, {name: A, value: own}]").unwrap();
    assert_eq!(run.item("Deployment")["spec"]["template"]["spec"]["containers"][0]["env"], env);
    assert_eq!(run.stdout.matches('*').count(), 2);
}

#[test]
fn what_yaml_leaves_unclear_in_a_workload_is_an_error() {
    let table = [
        ("{image: 'app:1', image: 'app:2'}", "duplicate-key spec.image"),
        ("{image: 'app:1', env: {A: !secret x}}", "wrong-type spec.env.A"),
        ("{image: 'app:1', env: {A: }}", "wrong-type spec.env.A"),
        ("{image: 'app:1', env: {<<: 1}}", "wrong-type spec.env[\"<<\"]"),
        ("{image: 'app:1', replicas: '010'}", "wrong-type spec.replicas"),
    ];
    for (spec, finding) in table {
        assert_eq!(function(&resource_list(&[workload(spec)])).findings(), [format!("error {finding}")]);
    }
}

#[test]
fn a_workload_inside_a_list_does_not_pass_silently() {
    let list = format!("{{apiVersion: v1, kind: List, items: [{}]}}", workload("{image: 'app:1'}"));
    assert_eq!(function(&resource_list(&[list])).findings(), ["error workload-in-list items[0]"]);
}

#[test]
fn a_kptfile_is_read_leniently_but_for_duplicate_keys() {
    let kptfile = |rest: &str| resource_list(&[format!("{{apiVersion: kpt.dev/v1, kind: Kptfile, {rest}}}")]);
    let odd = kptfile("status: {stderr: !!binary /w==, results: 1}, pipeline: {mutators: [null, {image: [a]}]}");
    assert_eq!(run(binary().write_stdin(odd.clone())).stdout, odd);
    assert_eq!(function(&kptfile("pipeline: {}, pipeline: {}")).findings(), ["error duplicate-key pipeline"]);
}

#[test]
fn results_come_after_last_items_that_have_no_content() {
    for tail in ["-", "-\n", "- # nothing\n# more\n- !!null\n", "- |\n"] {
        let input = format!("{}{tail}", resource_list(&[workload("{image: 'app:1', port: 0}")]));
        assert_eq!(function(&input).findings(), ["error invalid-value spec.port"], "{tail:?}");
    }
}
