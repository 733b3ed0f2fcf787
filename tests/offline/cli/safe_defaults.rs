//! Inputs that could give a wrong result, lose something or leak under the default settings.

use serde_json::Value;

use super::fixtures::{CONFIG_MAP, WEB, call, directory, findings, kptfile, write};

/// The rules that `check` reports for a Workload with these further lines of its `spec`.
fn rules(flags: &str, lines: &str) -> Vec<String> {
    let files = directory(&[("web.yaml", &format!("{WEB}  {}\n", lines.replace('\n', "\n  ")))]);
    let found = findings(&files, format!("{flags} web.yaml").trim());
    found.iter().map(|finding| finding.split(' ').next().unwrap().to_owned()).collect()
}

#[test]
fn a_blank_is_refused_where_absence_would_open_more() {
    for blank in [
        "networkPolicy:",
        "networkPolicy: {allowTo: }",
        "networkPolicy: {allowFrom: [{podSelector: }]}",
        "port: 80\nexpose: {ingress: {host: }}",
        "port: 80\nexpose: {ingress: {host: a.example.com, paths: }}",
        "port: 80\nexpose: {route: {gateway: g, hosts: []}}",
        "components: {a: {networkPolicy: {allowFrom: }}}",
    ] {
        assert!(rules("", blank).contains(&"missing-field".to_owned()), "{blank}: {:?}", rules("", blank));
    }
    assert_eq!(rules("", "networkPolicy: {allowFrom: []}\ncomponents: {a: {}, b: {networkPolicy: null}}"), [""; 0]);
}

#[test]
fn what_the_server_refuses_in_an_endpoint_or_a_pod_is_an_error() {
    for (lines, rule) in [
        ("port: 80\nmetrics: {endpoint: {schem: https}}", "unknown-field"),
        ("port: 80\nmetrics: {endpoint: {scheme: ftp}}", "invalid-value"),
        ("podTemplate: {spec: {resources: {claims: [{name: gpu}]}}}", "invalid-value"),
    ] {
        assert_eq!(rules("", lines), [rule], "{lines}");
    }
}

#[test]
fn a_field_is_known_from_its_version_on() {
    let (recent, future) = ("podTemplate: {spec: {hostnameOverride: a}}", "podTemplate: {spec: {ofTheFuture: a}}");
    assert_eq!(rules("", recent), ["cluster-too-old"]);
    assert_eq!(rules("--kube-version 1.35", recent), [""; 0]);
    assert_eq!(rules("--kube-version 1.37", future), ["unknown-field"]);
    assert_eq!(rules("--kube-version 1.38", future), ["newer-field"]);
    assert_eq!(rules("--kube-version 1.38", "podTemplate: {spec: {hostNetwrok: true}}"), ["unknown-field"]);
}

#[test]
fn keys_count_against_the_limit_of_a_workload() {
    let variables: String = (0..51_000).map(|index| format!("V{index}: a, ")).collect();
    let run = call(&directory(&[("web.yaml", &format!("{WEB}  env: {{{variables}}}\n"))]), "render web.yaml");
    assert!(run.code == 1 && run.stderr.contains("limit of 100000 nodes"), "{:.300}", run.stderr);
}

#[test]
fn check_passes_an_ordinary_repository_and_quotes_nothing_of_it() {
    let files = directory(&[
        ("package.json", r#"{"name": "shop"}"#),
        ("config/app.yaml", "password: hunter2\n"),
        ("config/broken.yaml", "password: hunter2: [\n"),
        ("chart/Chart.yaml", "apiVersion: v2\nname: chart\n"),
        ("chart/templates/web.yaml", "{{- if .Values.on }}\napiVersion: v1\nkind: Service\n{{- end }}\n"),
        (".gitignore", "build/\n"),
        ("build/old.yaml", &CONFIG_MAP.replace("mine", "Not_A_Name")),
        ("deploy/web.yaml", WEB),
    ]);
    assert_eq!(call(&files, "check --strict .").code, 0);
    for file in ["config/app.yaml", "config/broken.yaml"] {
        let run = call(&files, &format!("check {file}"));
        assert!(run.code == 1 && !(run.stdout.clone() + &run.stderr).contains("hunter2"), "{}", run.stdout);
    }
}

#[test]
fn one_file_of_a_package_is_rendered_with_its_kptfile() {
    let pipeline = kptfile("{image: 'set-namespace:v0.4.5', configMap: {namespace: prod}}, {exec: krm-workload}");
    let run = call(&directory(&[("pkg/Kptfile", &pipeline), ("pkg/web.yaml", WEB)]), "render pkg/web.yaml");
    assert!(run.stdout.contains("namespace: prod\n"), "{}", run.stderr);
}

#[cfg(unix)]
#[test]
fn sarif_has_what_github_requires() {
    let files = directory(&[("real/a.yaml", "apiVersion: v1\nkind: b\n c: d\n")]);
    std::os::unix::fs::symlink("real", files.path().join("link")).unwrap();
    let results = |path| {
        let log: Value = serde_json::from_str(&call(&files, &format!("check --format sarif {path}")).stdout).unwrap();
        log["runs"][0]["results"].as_array().unwrap().clone()
    };
    let location = &results("link/a.yaml")[0]["locations"][0]["physicalLocation"];
    assert_eq!(location["artifactLocation"]["uri"], "real/a.yaml");
    assert!(location["region"]["endLine"].is_u64() && location["region"]["endColumn"].is_u64(), "{location}");

    write(files.path(), "many.yaml", format!("---\n{}", CONFIG_MAP.replace("mine", "A")).repeat(25_001));
    assert_eq!(results("many.yaml").len(), 25_000);
}
