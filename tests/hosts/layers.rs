//! Layers under real kpt.

use crate::kpt::{RENDER, package, refused, render};
use crate::kpt_update::{get, publish, update};
use crate::sandbox::{Sandbox, assert_contains, assert_lacks, fn_config};

const OVERLAY: &str = r#"apiVersion: fn.kpt.dev/v1alpha1
kind: WorkloadOverlay
metadata:
  name: mine
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  workloads:
    web: {replicas: 5, imageTag: 1.0.7}
"#;

#[test]
fn a_clones_overlay_survives_an_update_that_changes_the_same_fields() {
    let sandbox = package(&["krm-workload"]);
    sandbox.append("pkg/web.yaml", "  replicas: 2\n  env:\n    A: a\n");
    publish(&sandbox);
    get(&sandbox, "pkg", "mine", "resource-merge");
    sandbox.write("mine/overlay.yaml", OVERLAY);
    for (old, new) in [("replicas: 2", "replicas: 3"), ("1.0.0", "2.0.0"), ("A: a", "A: b\n  args: [--new]")] {
        sandbox.edit("pkg/web.yaml", old, new);
    }

    assert_lacks(&update(&sandbox), "[warning]");

    let objects = sandbox.objects("mine/generated");
    let container = objects.container("web");
    assert_eq!(objects.get("Deployment web")["spec"]["replicas"], 5);
    assert_eq!(container["image"], "registry.example.com/app:1.0.7");
    assert_eq!([&container["env"][0]["value"], &container["args"][0]], ["b", "--new"]);
}

#[test]
fn an_edit_of_an_overlays_value_is_not_kept_in_the_workload() {
    let sandbox = package(&["krm-workload\n      configMap: {edits: keep}"]);
    sandbox.write("pkg/overlay.yaml", OVERLAY);
    render(&sandbox, "pkg");
    sandbox.edit("pkg/generated/deployment_web.yaml", "replicas: 5", "replicas: 6");
    assert_contains(&refused(&sandbox, &format!("{RENDER} pkg")), "comes from WorkloadOverlay mine");
}

/// Porch itself is not run. The test copies the `spec`, as its injection does.
#[test]
fn the_blueprint_renders_before_and_after_an_injection() {
    let sandbox = Sandbox::new();
    sandbox.copy_fn_config("porch/blueprint", "pkg");
    sandbox.remove("pkg/Kptfile.yaml");
    sandbox.write("pkg/Kptfile", crate::kpt::kptfile("shop", &["krm-workload"]));
    render(&sandbox, "pkg");
    assert_eq!(sandbox.objects("pkg/generated").get("HorizontalPodAutoscaler shop")["spec"]["maxReplicas"], 6);

    let injected = fn_config("porch/injection.yaml");
    let overlay = injected.split("---\n").nth(1).unwrap();
    sandbox.append("pkg/overlay.yaml", &overlay[overlay.find("spec:").unwrap()..]);
    assert_lacks(&render(&sandbox, "pkg"), "[warning]");
    let objects = sandbox.objects("pkg/generated");
    assert_eq!(objects.get("HorizontalPodAutoscaler shop-prod/shop")["spec"]["maxReplicas"], 20);
    assert_eq!(objects.container("shop-prod/shop")["args"][0], "--cache=on");
}
