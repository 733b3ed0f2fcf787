//! `fn-config/schema.json` is current, and an independent validator agrees with it.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::cargo::cargo_bin_cmd;
use jsonschema::Validator;
use serde_json::{Value, json};

fn fn_config(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fn-config").join(path)
}

fn read(path: &Path) -> Value {
    serde_yaml::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

fn validator() -> Validator {
    jsonschema::validator_for(&read(&fn_config("schema.json"))).unwrap()
}

#[test]
fn the_committed_schema_is_current() {
    let run = cargo_bin_cmd!("krm-workload").arg("schema").assert().success();
    assert!(
        run.get_output().stdout == fs::read(fn_config("schema.json")).unwrap(),
        "run `cargo run -- schema > fn-config/schema.json`"
    );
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

    let validator = validator();
    for file in files {
        if let Err(error) = validator.validate(&read(&file)) {
            panic!("{}: {error}", file.display());
        }
    }
}

#[test]
fn a_misspelt_field_is_refused_at_any_depth() {
    let validator = validator();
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
        assert!(!validator.is_valid(&document), "{file}: {parent}/{typo}");
    }
}

#[test]
fn a_wrong_value_is_refused() {
    let validator = validator();
    for (pointer, value) in [
        ("/kind", json!("Deployment")),
        ("/spec/security/profile", json!("strict")),
        ("/spec/expose/service/ports", json!({"api": 80})),
    ] {
        let mut document = read(&fn_config("examples/web.yaml"));
        *document.pointer_mut(pointer).unwrap() = value;
        assert!(!validator.is_valid(&document), "{pointer}");
    }
}
