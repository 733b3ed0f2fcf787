//! A package that was fetched with `kpt pkg get`, changed on both sides, and updated.

mod every_map;
mod merging;
mod sequences;

use crate::kpt::{INGRESS, RENDER, assert_same_files, kptfile, package, render, workload};
use crate::sandbox::{Run, Sandbox, assert_contains, assert_lacks};

/// A Workload named `web` with a map of every sort that a whole application needs.
const APPLICATION: &str = r#"apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: web
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  image: registry.example.com/app:1.0.0
  labels: {team: storefront}
  files: {/etc/app.conf: "workers = 4"}
  components:
    report:
      schedule: "0 3 * * *"
      cronJob: {startingDeadlineSeconds: 60}
      job: {backoffLimit: 2}
    db:
      kind: StatefulSet
      statefulSet: {podManagementPolicy: Parallel}
      storage: {data: {mountPath: /data, size: 1Gi}}
      networkPolicy: {allowFrom: []}
  patches: {ServiceAccount: {metadata: {annotations: {example.com/role: app}}}}
"#;
const NOTE: &str = "fn.kpt.dev/rendered-";
const PLAIN: [&str; 3] = ["Deployment web", "Service web", "ServiceAccount web"];

/// Renders and publishes the upstream `pkg`, with `spec` added to its Workload, and fetches it as `mine`.
fn fetched(spec: &str) -> Sandbox {
    let sandbox = package(&["krm-workload"]);
    sandbox.append("pkg/web.yaml", spec);
    publish(&sandbox);
    get(&sandbox, "pkg", "mine", "resource-merge");
    sandbox
}

pub(crate) fn get(sandbox: &Sandbox, upstream: &str, clone: &str, strategy: &str) {
    let url = format!("file://{}/.git/@main", sandbox.path(upstream).display());
    sandbox.command("kpt pkg get --strategy").args([strategy, &url, clone]).succeeds();
}

pub(crate) fn publish(sandbox: &Sandbox) {
    render(sandbox, "pkg");
    sandbox.commit("pkg");
}

/// Renders both sides as their owners would, merges, and returns the report of the next render.
pub(crate) fn update(sandbox: &Sandbox) -> String {
    publish(sandbox);
    render(sandbox, "mine");
    sandbox.command("kpt pkg update mine").succeeds();
    render(sandbox, "mine")
}

#[test]
fn rendering_a_fetched_package_only_adds_the_note() {
    let sandbox = fetched("  metrics: {}\n");
    let mut expected = sandbox.files("mine");

    assert_lacks(&render(&sandbox, "mine"), "[warning]");

    let kptfile = sandbox.read("mine/Kptfile");
    let (note, rest): (Vec<_>, Vec<_>) = kptfile.lines().partition(|line| line.contains(NOTE));
    assert_contains(note[0], sandbox.command("git -C pkg rev-parse HEAD").succeeds().stdout.trim());
    assert_eq!(rest, expected["Kptfile"].lines().collect::<Vec<_>>());
    expected.insert("Kptfile".to_owned(), kptfile);
    assert_same_files(&sandbox.files("mine"), &expected);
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
    crate::catalog::relocate(&sandbox, "mine", "prod");
    render(&sandbox, "mine");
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
fn a_map_that_upstream_deletes_leaves_no_trace() {
    let sandbox = fetched(INGRESS);
    let expected = sandbox.read("mine/web.yaml").replace(INGRESS, "");
    sandbox.edit("pkg/web.yaml", INGRESS, "");

    let report = update(&sandbox);

    assert_contains(&report, "[info] fn.kpt.dev/v1alpha1/Workload/web spec.expose.ingress");
    assert_eq!(sandbox.read("mine/web.yaml"), expected);
    assert_eq!(sandbox.objects("mine/generated").ids(), PLAIN);
}

#[test]
fn upstream_can_switch_an_ingress_off() {
    let sandbox = fetched(INGRESS);
    sandbox.append("pkg/web.yaml", "  enableIngress: false\n");
    update(&sandbox);
    assert_eq!(sandbox.objects("mine/generated").ids(), PLAIN);
}

#[test]
fn a_key_that_the_clone_added_to_a_deleted_ingress_does_not_open_it_to_every_host() {
    let sandbox = fetched(INGRESS);
    sandbox.edit("mine/web.yaml", "className: nginx", "className: nginx, tlsSecretName: mine");
    sandbox.edit("pkg/web.yaml", INGRESS, "");

    assert_contains(&refused_update(&sandbox), "[error] fn.kpt.dev/v1alpha1/Workload/web spec.expose.ingress");
}

#[test]
fn what_a_clone_deleted_does_not_come_back_as_a_fragment() {
    let route = "  expose:\n    route: {gateway: main, host: web.example.com}\n";
    let component = "    report: {schedule: '0 3 * * *', args: [a]}\n";
    let components = format!("  components:\n    api: {{args: [api]}}\n{component}");
    for (spec, deleted, old, new) in [
        (INGRESS, INGRESS, "nginx", "traefik"),
        (route, route, "main", "other"),
        (&components, component, "[a]", "[b]"),
    ] {
        let sandbox = fetched(spec);
        sandbox.edit("mine/web.yaml", deleted, "");
        sandbox.edit("pkg/web.yaml", old, new);
        assert_contains(&refused_update(&sandbox), "one side deleted");
    }
}

#[test]
fn both_sides_may_change_a_list_of_variables() {
    let sandbox = fetched("  env:\n    - {name: A, value: a}\n    - {name: B, value: b}\n");
    sandbox.append("mine/web.yaml", "    - {name: MINE, value: x}\n");
    sandbox.edit("pkg/web.yaml", "value: a}", "value: new}");
    assert_lacks(&update(&sandbox), "[warning]");
}

fn refused_update(sandbox: &Sandbox) -> String {
    publish(sandbox);
    render(sandbox, "mine");
    sandbox.command("kpt pkg update mine").succeeds();
    sandbox.command(&format!("{RENDER} mine")).fails().stderr
}

#[test]
fn empty_maps_that_upstream_adds_keep_their_meaning_beside_local_changes() {
    let sandbox = fetched("  components:\n    api: {args: [api]}\n");
    sandbox.edit("mine/web.yaml", "app:1.0.0", "app:mine\n  replicas: 5");
    sandbox.edit("mine/web.yaml", "port: 8000", "port: 9000");
    let added = "    api: {args: [api], metrics: {}, probes: {liveness: {grpc: {}}}}\n    plain: {}\n";
    sandbox.edit("pkg/web.yaml", "    api: {args: [api]}\n", added);

    assert_lacks(&update(&sandbox), "] fn.kpt.dev/v1alpha1/Workload");

    let objects = sandbox.objects("mine/generated");
    assert_eq!(objects.container("web-plain")["image"], "registry.example.com/app:mine");
    assert_eq!(objects.container("web-api")["livenessProbe"]["grpc"]["port"], 9000);
    objects.get("ServiceMonitor web-api");
}

#[test]
fn an_empty_map_typed_into_a_clone_keeps_its_meaning_through_an_update() {
    let sandbox = fetched("");
    render(&sandbox, "mine");
    sandbox.append("mine/web.yaml", "  metrics: {}\n  probes: {}\n");
    assert_lacks(&render(&sandbox, "mine"), "] fn.kpt.dev/v1alpha1/Workload");
    sandbox.edit("pkg/web.yaml", "app:1.0.0", "app:1.1.0");

    update(&sandbox);

    let objects = sandbox.objects("mine/generated");
    objects.get("ServiceMonitor web");
    assert!(objects.container("web")["readinessProbe"].is_null());
}

#[test]
fn a_clone_of_a_clone_has_a_note_of_its_own() {
    let sandbox = fetched(&format!("{INGRESS}  metrics: {{interval: 30s}}\n"));
    render(&sandbox, "mine");
    sandbox.commit("mine");
    get(&sandbox, "mine", "theirs", "resource-merge");
    render(&sandbox, "theirs");
    assert_eq!(sandbox.read("theirs/Kptfile").matches(NOTE).count(), 2);

    // One map goes at the top, and one in the middle.
    sandbox.edit("pkg/web.yaml", INGRESS, "");
    update(&sandbox);
    sandbox.edit("mine/web.yaml", "  metrics: {interval: 30s}\n", "");
    render(&sandbox, "mine");
    sandbox.commit("mine");
    sandbox.command("kpt pkg update theirs").succeeds();
    render(&sandbox, "theirs");

    assert_eq!(sandbox.read("theirs/web.yaml"), sandbox.read("mine/web.yaml"));
    assert_eq!(sandbox.objects("theirs/generated").ids(), PLAIN);
}

#[test]
fn a_fast_forward_clone_gets_no_note_and_another_can_become_one() {
    let sandbox = fetched(INGRESS);
    get(&sandbox, "pkg", "forward", "fast-forward");
    render(&sandbox, "mine");
    sandbox.edit("mine/Kptfile", "resource-merge", "fast-forward");
    sandbox.edit("pkg/web.yaml", INGRESS, "");
    publish(&sandbox);

    for clone in ["forward", "mine"] {
        render(&sandbox, clone);
        assert_lacks(&sandbox.read(&format!("{clone}/Kptfile")), NOTE);
        sandbox.command(&format!("kpt pkg update {clone} --strategy fast-forward")).succeeds();
        render(&sandbox, clone);
        assert_eq!(sandbox.objects(&format!("{clone}/generated")).ids(), PLAIN);
    }
}

#[test]
fn a_blueprint_that_keeps_no_objects_is_refused_until_its_maps_say_what_is_meant() {
    let sandbox = package(&["krm-workload"]);
    let deleted = format!("{INGRESS}  disruptionBudget: {{maxUnavailable: 1}}\n");
    sandbox.append("pkg/web.yaml", &deleted);
    sandbox.commit("pkg");
    get(&sandbox, "pkg", "mine", "resource-merge");
    render(&sandbox, "mine");

    // The first update marks the clone's own objects as fetched, which must not mislead the second.
    for (old, new) in [("app:1.0.0", "app:1.1.0"), (deleted.as_str(), "  metrics: {}\n")] {
        sandbox.edit("pkg/web.yaml", old, new);
        sandbox.commit("pkg");
        sandbox.command("kpt pkg update mine").succeeds();
        let report = sandbox.command(&format!("{RENDER} mine")).exits((old == deleted).into()).stderr;
        assert_eq!(report.contains("[error] fn.kpt.dev/v1alpha1/Workload/web spec.metrics"), old == deleted);
    }
    sandbox.edit("mine/web.yaml", "metrics: {}", "metrics: {enabled: true}");
    sandbox.edit("mine/web.yaml", "  expose:\n    ingress: {}\n", "");
    render(&sandbox, "mine");
    assert_eq!(sandbox.objects("mine/generated").ids(), [&PLAIN[..], &["ServiceMonitor web"]].concat());
}

#[test]
fn a_sub_package_is_cleaned_as_far_as_its_run_can_see() {
    let sandbox = package(&["krm-workload"]);
    let deleted = "  metrics: {interval: 30s}\n  disruptionBudget: {maxUnavailable: 1}\n";
    let sub_packages = [("plain", &[][..]), ("apart", &["krm-workload"])];
    for (name, mutators) in sub_packages {
        sandbox.write(&format!("pkg/{name}/Kptfile"), kptfile(name, mutators));
        sandbox.write(&format!("pkg/{name}/web.yaml"), workload(name) + deleted);
    }
    publish(&sandbox);
    get(&sandbox, "pkg", "mine", "resource-merge");
    for (name, _) in sub_packages {
        sandbox.edit(&format!("pkg/{name}/web.yaml"), deleted, "");
    }

    assert_contains(&refused_update(&sandbox), "[error] fn.kpt.dev/v1alpha1/Workload/apart spec.metrics");
    sandbox.edit("mine/apart/web.yaml", "  metrics: {}\n", "");
    render(&sandbox, "mine");

    assert_lacks(&sandbox.read("mine/plain/web.yaml"), "{}");
    assert_lacks(&sandbox.read("mine/apart/web.yaml"), "disruptionBudget");
}
