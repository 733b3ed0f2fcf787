//! A package that was fetched with `kpt pkg get`, changed on both sides, and updated.

use crate::kpt::{INGRESS, assert_same_files, package, render};
use crate::sandbox::{Run, Sandbox, assert_contains, assert_lacks};

/// Renders and publishes the upstream `pkg`, with `spec` added to its Workload, and fetches it as `mine`.
fn fetched(spec: &str) -> Sandbox {
    let sandbox = package(&["krm-workload"]);
    sandbox.append("pkg/web.yaml", spec);
    publish(&sandbox);
    let url = format!("file://{}/@main", sandbox.path("pkg/.git").display());
    sandbox.command("kpt pkg get").args([&url, "mine"]).succeeds();
    sandbox
}

fn publish(sandbox: &Sandbox) {
    render(sandbox, "pkg");
    sandbox.commit("pkg");
}

/// Renders both sides as their owners would, merges, and returns the report of the next render.
fn update(sandbox: &Sandbox) -> String {
    publish(sandbox);
    render(sandbox, "mine");
    sandbox.command("kpt pkg update mine").succeeds();
    render(sandbox, "mine")
}

#[test]
fn rendering_a_fetched_package_changes_nothing() {
    let sandbox = fetched("");
    let before = sandbox.files("mine");
    render(&sandbox, "mine");
    assert_same_files(&sandbox.files("mine"), &before);
}

#[test]
fn an_update_merges_both_sides_and_keeps_comments() {
    let sandbox = fetched("  serviceAccount: shared\n");
    sandbox.append("mine/web.yaml", "  # Sized for the sale.\n  replicas: 5\n");
    let service = "mine/generated/service_web.yaml";
    sandbox.edit(service, "\nspec:\n", "\n# The mobile app calls this.\nspec:\n");
    sandbox.edit("pkg/web.yaml", "app:1.0.0", "app:1.1.0");
    let ingress = "expose:\n    ingress: {host: web.example.com}";
    sandbox.edit("pkg/web.yaml", "serviceAccount: shared", ingress);

    update(&sandbox);

    let objects = sandbox.objects("mine/generated");
    assert_eq!(objects.ids(), ["Deployment web", "Ingress web", "Service web", "ServiceAccount web"]);
    assert_eq!(objects.get("Deployment web")["spec"]["replicas"], 5);
    assert_eq!(objects.container("web")["image"], "registry.example.com/app:1.1.0");
    assert_contains(&sandbox.read("mine/web.yaml"), "# Sized for the sale.");
    assert_contains(&sandbox.read("mine/web.yaml"), "# the only port");
    assert_contains(&sandbox.read(service), "# The mobile app calls this.");
}

#[test]
fn a_feature_that_both_sides_add_gives_one_object() {
    let sandbox = fetched("");
    sandbox.edit("mine/Kptfile", "- exec: krm-workload\n", "- exec: krm-workload\n    - exec: relocate prod eu-\n");
    sandbox.append("mine/web.yaml", "  metrics: {}\n");
    sandbox.append("pkg/web.yaml", "  metrics: {}\n");

    update(&sandbox);

    assert_eq!(
        sandbox.objects("mine/generated").ids(),
        ["Deployment prod/eu-web", "Service prod/eu-web", "ServiceAccount prod/eu-web", "ServiceMonitor prod/eu-web"]
    );
}

#[test]
fn as_the_manual_warns_an_update_drops_nulls_and_takes_upstreams_list() {
    let sandbox = fetched("  args: [serve]\n");
    sandbox.edit("mine/web.yaml", "[serve]", "[serve, --mine]");
    let overlay = "  podTemplate:\n    spec:\n      hostname: web\n      serviceAccountName: null\n";
    sandbox.append("mine/web.yaml", overlay);
    sandbox.edit("pkg/web.yaml", "[serve]", "[serve, --theirs]");

    update(&sandbox);

    let workload = sandbox.read("mine/web.yaml");
    assert_contains(&workload, "[serve, --theirs]");
    assert_contains(&workload, "hostname: web");
    assert_lacks(&workload, "serviceAccountName");
}

#[test]
fn as_the_manual_warns_a_map_that_upstream_deletes_stays_as_an_empty_one() {
    let sandbox = fetched(INGRESS);
    sandbox.edit("pkg/web.yaml", INGRESS, "");

    let report = update(&sandbox);

    assert_contains(&sandbox.read("mine/web.yaml"), "ingress: {}");
    assert_contains(&report, "[warning] fn.kpt.dev/v1alpha1/Workload/web spec.expose.ingress");
}

#[test]
fn upstream_can_switch_an_ingress_off() {
    let sandbox = fetched(INGRESS);
    sandbox.append("pkg/web.yaml", "  enableIngress: false\n");
    update(&sandbox);
    assert_eq!(sandbox.objects("mine/generated").ids(), ["Deployment web", "Service web", "ServiceAccount web"]);
}
