//! An independent validator agrees with `fn-config/schema.json`.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::{Value, json};

fn fn_config(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fn-config").join(path)
}

fn read(path: &Path) -> Value {
    serde_yaml::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

/// What Python's `jsonschema` has against a document; empty if it is valid.
fn objections(document: &Value) -> String {
    let mut validator = Command::new("/usr/bin/python3");
    validator.args(["-m", "jsonschema", "--error-format", "refused: {error.message}\n"]).arg(fn_config("schema.json"));
    let output = validator.write_stdin(document.to_string()).output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() || stderr.contains("refused: "), "the validator did not run: {stderr}");
    if output.status.success() { String::new() } else { stderr }
}

#[test]
fn every_example_is_accepted() {
    let mut files: Vec<_> = fs::read_dir(fn_config("examples"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_file())
        .collect();
    assert!(!files.is_empty());
    files.extend(
        [
            "settings.yaml",
            "kustomize/generator/exec.yaml",
            "kustomize/transformer/exec.yaml",
            "kustomize/transformer/workload.yaml",
        ]
        .map(fn_config),
    );

    for file in files {
        assert_eq!(objections(&read(&file)), "", "{}", file.display());
    }
}

#[test]
fn a_layer_is_accepted_with_its_edits_and_refused_with_a_typo() {
    for file in ["dev/overlay", "staging/overlay", "prod/overlay", "base/catalog", "../porch/blueprint/overlay"] {
        assert_eq!(objections(&read(&fn_config(&format!("environments/{file}.yaml")))), "", "{file}");
    }
    let layer = |kind: &str, spec: Value| json!({"apiVersion": "fn.kpt.dev/v1alpha1", "kind": kind, "metadata": {"name": "a"}, "spec": spec});
    for (fields, is_sound) in [
        (json!({"autoscaling": {"minReplicas": 2}, "sidecars": [{"name": "a", "$patch": "delete"}]}), true),
        (json!({"args": {"$append": ["a"]}, "env": [{"A": "b"}]}), true),
        (json!({"args": {"$apend": ["a"]}}), false),
        (json!({"replica": 2}), false),
        (json!({"serviceAccount": {"rules": [{"get list": ["pods"], "resourceNames": ["a"]}]}}), true),
        (json!({"serviceAccount": {"rules": [{"get lsit": ["pods"]}]}}), false),
    ] {
        for document in [
            layer("WorkloadDefaults", json!({"defaults": fields})),
            layer("WorkloadOverlay", json!({"workloads": {"a": fields}})),
        ] {
            assert_eq!(objections(&document).is_empty(), is_sound, "{document}");
        }
    }
}

#[test]
fn a_deletion_is_accepted_for_a_scalar_a_list_and_a_map() {
    let mut document = read(&fn_config("examples/web-and-database.yaml"));
    for field in ["replicas", "args", "probes", "port", "resources"] {
        document["spec"]["components"]["db"][field] = json!({"$patch": "delete"});
    }
    document["spec"]["podTemplate"] = json!({"spec": {"serviceAccountName": {"$patch": "delete"}}});
    assert_eq!(objections(&document), "");
}

#[test]
fn a_misspelt_field_is_refused_at_any_depth() {
    for (file, parent, field, typo) in [
        ("examples/web.yaml", "", "spec", "specs"),
        ("examples/web.yaml", "/spec", "probes", "probe"),
        ("examples/web.yaml", "/spec/resources", "limits", "limit"),
        ("examples/web.yaml", "/spec/expose/ingress", "className", "classname"),
        ("examples/web.yaml", "/spec/expose/service/ports/0", "targetPort", "target"),
        ("examples/grpc.yaml", "/spec/probes/readiness", "periodSeconds", "period"),
        ("examples/head-and-workers.yaml", "/spec/components/worker", "replicas", "replica"),
        ("settings.yaml", "/spec", "kubeVersion", "kubeversion"),
    ] {
        let mut document = read(&fn_config(file));
        let fields = document.pointer_mut(parent).unwrap().as_object_mut().unwrap();
        let value = fields.remove(field).unwrap();
        fields.insert(typo.to_owned(), value);
        assert_ne!(objections(&document), "", "{file}: {parent}/{typo}");
    }
}

#[test]
fn a_wrong_value_is_refused() {
    for (pointer, value) in [
        ("/kind", json!("Deployment")),
        ("/spec/security/profile", json!("strict")),
        ("/spec/expose/service/ports", json!({"api": 80})),
    ] {
        let mut document = read(&fn_config("examples/web.yaml"));
        *document.pointer_mut(pointer).unwrap() = value;
        assert_ne!(objections(&document), "", "{pointer}");
    }
}
