//! `check` and `render` on a repository, compared with what kpt and kubectl make of the same files.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::Value;

use crate::sandbox::{Run, Sandbox, assert_contains, repository};

const KPTFILE: &str = "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata:\n  name: app\n  annotations:\n    \
                       config.kubernetes.io/local-config: \"true\"\n";
const LOCAL: &str = "  annotations:\n    config.kubernetes.io/local-config: \"true\"\n";

fn workload(name: &str) -> String {
    format!(
        "apiVersion: fn.kpt.dev/v1alpha1\nkind: Workload\nmetadata:\n  name: {name}\n{LOCAL}spec:\n  image: example.com/web:1.2.0\n  \
         port: 8080\n  replicas: 2\n  disruptionBudget:\n    maxUnavailable: 1\n"
    )
}

fn kptfile(config: &str) -> String {
    format!("{KPTFILE}pipeline:\n  mutators:\n  - exec: krm-workload\n{config}")
}

/// Two siblings with one Workload name and other settings, one of them with two kinds of sub-package.
fn rendered_repository() -> Sandbox {
    let sandbox = Sandbox::new();
    let settings = format!(
        "apiVersion: fn.kpt.dev/v1alpha1\nkind: WorkloadSettings\nmetadata:\n  name: settings\n{LOCAL}spec:\n  images:\n  \
         - image: example.com/*\n    tags: [\"^1\"]\n"
    );
    for (path, text) in [
        (".github/workflows/ci.yaml", "on: push\n"),
        ("dev/Kptfile", &kptfile("    configMap:\n      kubeVersion: \"1.20\"\n")),
        ("dev/web.yaml", &workload("web")),
        ("dev/plain/Kptfile", KPTFILE),
        ("dev/plain/api.yaml", &workload("api")),
        ("dev/own/Kptfile", &kptfile("")),
        ("dev/own/.db.yaml", &workload("db")),
        ("prod/Kptfile", &kptfile("    configPath: settings.yaml\n")),
        ("prod/settings.yaml", &settings),
        ("prod/web.yaml", &workload("web")),
    ] {
        sandbox.write(&format!("repo/{path}"), text);
    }
    assert_contains(&sandbox.command("krm-workload check --strict repo").fails().stdout, "stale-output");
    for package in ["dev", "prod"] {
        sandbox.command(&format!("kpt fn render repo/{package} --allow-exec")).succeeds();
    }
    sandbox
}

/// The objects for the cluster, without the annotations that only say whose they are and where they lie.
fn objects(stream: &str) -> BTreeSet<String> {
    let documents = serde_yaml::Deserializer::from_str(stream).map(|document| Value::deserialize(document).unwrap());
    let for_cluster = |mut object: Value| {
        let annotations = object["metadata"].as_object_mut()?.remove("annotations").unwrap_or_default();
        object.sort_all_objects();
        annotations["config.kubernetes.io/local-config"].is_null().then(|| object.to_string())
    };
    documents.filter_map(for_cluster).collect()
}

#[test]
fn the_gate_passes_after_a_render_and_fails_after_each_kind_of_change() {
    let sandbox = rendered_repository();
    let gate = || sandbox.command("krm-workload check --strict repo");
    let service = "repo/dev/plain/generated/service_api.yaml";
    for (path, old, new, rule) in [
        ("repo/dev/web.yaml", "replicas: 2", "replicas: 3", "error[stale-output]"),
        ("repo/dev/own/.db.yaml", "  disruptionBudget:\n    maxUnavailable: 1\n", "", "is left over"),
        ("repo/prod/generated/deployment_web.yaml", "replicas: 2", "replicas: 5", "`spec.replicas`"),
        ("repo/prod/web.yaml", "web:1.2.0", "web:2.0.0", "error[image-tag-not-allowed]"),
    ] {
        assert_contains(&gate().succeeds().stdout, "; 0 errors, 0 warnings\n");
        let before = sandbox.read(path);
        sandbox.edit(path, old, new);
        assert_contains(&gate().fails().stdout, rule);
        sandbox.write(path, before);
    }
    sandbox.remove(service);
    assert_contains(&gate().fails().stdout, "lacks this Workload's Service api");
    sandbox.command("kpt fn render repo/dev --allow-exec").succeeds();
    gate().succeeds();
}

#[test]
fn render_gives_what_kpt_gave() {
    let sandbox = rendered_repository();
    for (package, count) in [("repo/dev", 12), ("repo/prod", 4)] {
        let stored = objects(&sandbox.command(&format!("kpt fn source {package} -o unwrap")).succeeds().stdout);
        let rendered = sandbox.command(&format!("krm-workload render {package}")).succeeds();
        assert_eq!((objects(&rendered.stdout), rendered.stderr.as_str()), (stored.clone(), ""));
        assert_eq!(stored.len(), count);
    }
}

#[test]
fn render_reads_the_files_that_kpt_reads() {
    let sandbox = Sandbox::new();
    let patterns = "x.yaml\nlisted/\n/top.yaml\n!keep1.yaml\nkeep*.yaml\na/**/r.yaml\n**/t.yaml\n{b1,b2}.yaml\no/u.yaml\n\
                    w/*\n!w/k.yaml\n  spaced.yaml  \r\n[\n# c.yaml\n\
                    p[!a].yaml\nq[^a].yaml\n\\!x.yaml\ne\\.yaml\nd[/]a.yaml\n\\!y*\nf\\.y*\n";
    sandbox.write("app/.krmignore", patterns);
    sandbox.write("app/plain/.krmignore", "y.yaml\n");
    sandbox.write("app/sub/.krmignore", "y.yaml\n");
    for package in ["app", "app/sub", "app/listed/deep", "app/.own"] {
        sandbox.write(&format!("{package}/Kptfile"), KPTFILE);
    }
    let files = ".w .hidden/a .own/x x sub/x sub/y plain/x plain/y listed/a listed/deep/a top plain/top keep1 keep2 a/r \
                 a/b/r a/b/c/r t n/t n/o/t b1 o/u n/o/u w/a w/k spaced c pa pb qa qb !x e d/a !y f";
    for (number, file) in files.split(' ').enumerate() {
        let text = format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: m{number}\ndata:\n  file: at-{file}\n");
        sandbox.write(&format!("app/{file}.yaml"), text);
    }
    sandbox.write("app/U.YAML", "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: upper\n");
    sandbox.link("app/dangling", "nowhere");
    sandbox.link("app/loop", ".");
    let by_kpt = objects(&sandbox.command("kpt fn render app -o unwrap").succeeds().stdout);
    assert_eq!(objects(&sandbox.command("krm-workload render app").succeeds().stdout), by_kpt);
    assert!((12..25).contains(&by_kpt.len()), "{by_kpt:?}");
}

#[test]
fn kubectl_reads_rendered_json_as_it_reads_the_file() {
    let sandbox = Sandbox::new();
    let object = |name: &str| {
        let data = r#"{"url":"http:\/\/a","face":"\ud83d\ude00","text":"\\\/ \u0085\u2028\u007f \u0022 #","on":"yes"}"#;
        format!(r#"{{"apiVersion":"v1","kind":"ConfigMap","metadata":{{"name":"{name}"}},"data":{data}}}"#)
    };
    sandbox.write("app/a.json", object("pretty").replace(",\"", ",\r\n\t\"").replace("\"kind\":", "\"kind\"\n:"));
    sandbox.write("app/b.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: beside}\n");
    sandbox.write("app/c.json", format!("{}\n{}\n", object("first"), object("second")));
    sandbox.write("out.yaml", sandbox.command("krm-workload render app").succeeds().stdout);
    let read = |path: &str| sandbox.command(&format!("kubectl label --local -o json -f {path} a=b")).succeeds().stdout;
    let direct = read("app");
    assert_eq!(direct.matches("😀").count(), 3);
    assert_eq!(read("out.yaml"), direct);
}

#[test]
fn the_sarif_is_valid_by_its_schema() {
    let sandbox = rendered_repository();
    let mut metadata = std::process::Command::new(env!("CARGO"));
    metadata
        .args(["metadata", "--format-version=1", "--locked", "--filter-platform=host-tuple"])
        .current_dir(repository());
    let metadata: Value = serde_json::from_str(&metadata.succeeds().stdout).unwrap();
    let package = metadata["packages"].as_array().unwrap().iter().find(|package| package["name"] == "serde-sarif");
    let manifest = std::path::Path::new(package.unwrap()["manifest_path"].as_str().unwrap());
    sandbox.link("schema.json", manifest.with_file_name("src/schema.json"));
    let validate = |log: &str, code| {
        sandbox.write("log.json", log);
        sandbox.command("/usr/bin/python3 -m jsonschema --instance log.json schema.json").exits(code);
    };
    validate(&sandbox.command("krm-workload check --format sarif repo").succeeds().stdout, 0);

    sandbox.edit("repo/dev/web.yaml", "replicas: 2", "replicas: 3");
    sandbox.write("repo/a file.yaml", "a: [");
    let log = sandbox.command("krm-workload check --format sarif repo").fails().stdout;
    assert_contains(&log, "relatedLocations");
    validate(&log, 0);
    validate(&log.replace("\"error\"", "\"caution\""), 1);
}
