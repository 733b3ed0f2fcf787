//! The image under kpt, kustomize and kubectl, which all run it as `nobody` with no network.

use serde_json::{Value, json};

use crate::image::{is_optimised, with_image};
use crate::kpt::{assert_same_files, package, render};
use crate::kustomize::{assert_generated, assert_transformed, wired};
use crate::sandbox::{IMAGE, Run, Sandbox, assert_contains, fn_config};

const RENDER: &str = "kpt fn render --image-pull-policy never --truncate-output=false pkg";

fn image_package() -> Sandbox {
    let sandbox = package(&[]);
    sandbox.write("pkg/Kptfile", fn_config("kpt/image.yaml"));
    sandbox.write("pkg/settings.yaml", fn_config("settings.yaml"));
    sandbox
}

/// What `builder` prints for the container form of `fn-config/kustomize/MODE`.
fn build(builder: &str, mode: &str) -> String {
    let sandbox = wired(mode);
    sandbox.edit("app/kustomization.yaml", "- exec.yaml", "- container.yaml");
    let line = format!("{builder} --enable-alpha-plugins app");
    with_image(&sandbox, &line).succeeds().stdout
}

#[test]
fn the_image_is_small_labelled_and_unprivileged() {
    let sandbox = Sandbox::new();
    let inspected = with_image(&sandbox, &format!("podman image inspect {IMAGE}")).succeeds();
    let image: Value = serde_json::from_str(&inspected.stdout).unwrap();
    let (size, config) = (image[0]["Size"].as_u64().unwrap(), &image[0]["Config"]);

    // Even the larger bound leaves no room for the builder's files.
    assert!(size < if is_optimised() { 14_000_000 } else { 40_000_000 }, "the image has {size} bytes");
    assert_eq!(config["User"], "65534:65534");
    assert_eq!(config["Entrypoint"], json!(["/krm-workload"]));
    assert_eq!(config["Cmd"], Value::Null);
    let label = |name| &config["Labels"][format!("org.opencontainers.image.{name}")];
    assert_eq!(label("version"), env!("CARGO_PKG_VERSION"));
    assert_eq!(label("licenses"), env!("CARGO_PKG_LICENSE"));
}

#[test]
fn kpt_gets_the_same_files_from_the_image_as_from_the_executable() {
    let by_image = image_package();
    with_image(&by_image, RENDER).succeeds();
    let by_exec = package(&["krm-workload"]);
    render(&by_exec, "pkg");
    assert_same_files(&by_image.files("pkg/generated"), &by_exec.files("pkg/generated"));
}

#[test]
fn kpt_shows_an_error_from_the_image() {
    let sandbox = image_package();
    sandbox.append("pkg/web.yaml", "  replica: 2\n");
    let before = sandbox.files("pkg");
    assert_contains(&with_image(&sandbox, RENDER).fails().stderr, "replicas");
    assert_same_files(&sandbox.files("pkg"), &before);
}

#[test]
fn kustomize_runs_the_image() {
    assert_generated(&build("kustomize build", "generator"));
    assert_transformed(&build("kustomize build", "transformer"));
}

#[test]
fn kubectl_runs_the_image() {
    assert_generated(&build("kubectl kustomize", "generator"));
    assert_transformed(&build("kubectl kustomize", "transformer"));
}
