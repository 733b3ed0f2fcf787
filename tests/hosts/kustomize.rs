//! `kustomize build` with the function as an executable, and the legacy plugin under `kubectl`.

use serde_yaml::Value;

use crate::component::BUILD;
use crate::objects::Objects;
use crate::sandbox::{BINARY, Printed, Run, Sandbox, assert_contains, assert_lacks, fn_config};

/// A sandbox with a copy of `fn-config/kustomize/MODE` in `app`.
pub(crate) fn wired(mode: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy_fn_config(&format!("kustomize/{mode}"), "app");
    sandbox
}

#[track_caller]
fn build(sandbox: &Sandbox, directory: &str) -> Printed {
    sandbox.command(BUILD).arg(directory).succeeds()
}

/// Compares a build of `fn-config/kustomize/generator` with what its kustomization asks for.
#[track_caller]
pub(crate) fn assert_generated(output: &str) {
    let objects = Objects::parse(output);
    let container = objects.container("staging/staging-shop");
    assert_eq!(container["image"], "registry.example.com/shop:1.10.1");
    let hashed = container["envFrom"][0]["configMapRef"]["name"].as_str().unwrap();
    assert!(hashed.starts_with("staging-shop-"), "{hashed}");
    assert_eq!(
        objects.ids(),
        [
            &format!("ConfigMap staging/{hashed}"),
            "Deployment staging/staging-shop",
            "HTTPRoute staging/staging-shop",
            "Service staging/staging-shop",
            "ServiceAccount staging/staging-shop"
        ]
    );
    let pod = &objects.get("Deployment staging/staging-shop")["spec"]["template"]["spec"];
    assert_eq!(pod["serviceAccountName"], "staging-shop");
    let route = &objects.get("HTTPRoute staging/staging-shop")["spec"];
    assert_eq!(route["rules"][0]["backendRefs"][0]["name"], "staging-shop");
    assert_plain(output);
}

/// Compares a build of `fn-config/kustomize/transformer` with its Workload.
#[track_caller]
pub(crate) fn assert_transformed(output: &str) {
    assert_eq!(Objects::parse(output).ids(), ["Deployment shop", "Service shop", "ServiceAccount shop"]);
    assert_plain(output);
}

#[track_caller]
fn assert_plain(output: &str) {
    assert_lacks(output, "fn.kpt.dev");
    assert_lacks(output, "config.kubernetes.io");
}

#[test]
fn prefix_namespace_images_and_hashes_reach_a_generators_output() {
    let printed = build(&wired("generator"), "app");
    assert_generated(&printed.stdout);
    assert_eq!(printed.stderr, "");
}

/// Builds a Workload as the generator of `fn-config/kustomize/generator`, with its prefix and namespace.
fn generate(workload: &str) -> Objects {
    let sandbox = wired("generator");
    let function = "config.kubernetes.io/function: 'exec: {path: krm-workload}'";
    sandbox.write("app/exec.yaml", workload.replace("config.kubernetes.io/local-config: \"true\"", function));
    Objects::parse(&build(&sandbox, "app").stdout)
}

#[test]
fn prefix_and_namespace_reach_the_references_of_every_controller() {
    let more = "  serviceAccount: {rules: [{apiGroups: [''], resources: [pods], verbs: [get]}]}\n";
    let example = fn_config("examples/web-and-database.yaml") + more;
    let scaled = "kind: StatefulSet\n      autoscaling: {maxReplicas: 2}\n      resources: {requests: {cpu: 1}}";
    let stored = "kind: Job\n      storage: {dumps: {mountPath: /dumps, size: 1Gi}}";
    let objects = generate(&example.replace("kind: StatefulSet", scaled).replace("kind: Job", stored));
    let ids = objects.ids();
    assert!(ids.iter().all(|id| id.contains(" staging/staging-")), "{ids:?}");
    let get = |kind: &str| objects.get(ids.iter().find(|id| id.starts_with(&format!("{kind} "))).unwrap());
    let exists = |kind: &str, name: &Value| objects.get(&format!("{kind} staging/{}", name.as_str().unwrap()));

    let (mut files, mut claims) = (0, 0);
    for spec in
        ["Deployment", "StatefulSet", "Job"].map(get).into_iter().chain([&get("CronJob")["spec"]["jobTemplate"]])
    {
        let pod = &spec["spec"]["template"]["spec"];
        exists("ServiceAccount", &pod["serviceAccountName"]);
        for volume in pod["volumes"].as_sequence().into_iter().flatten() {
            files += volume.get("configMap").map(|map| exists("ConfigMap", &map["name"])).iter().count();
            let claim = volume.get("persistentVolumeClaim");
            claims += claim.map(|claim| exists("PersistentVolumeClaim", &claim["claimName"])).iter().count();
        }
    }
    assert_eq!((files, claims), (3, 1));
    exists("Service", &get("StatefulSet")["spec"]["serviceName"]);
    exists("StatefulSet", &get("HorizontalPodAutoscaler")["spec"]["scaleTargetRef"]["name"]);
    exists("Role", &get("RoleBinding")["roleRef"]["name"]);
    exists("ServiceAccount", &get("RoleBinding")["subjects"][0]["name"]);
}

#[test]
fn prefix_and_namespace_reach_the_bindings_of_a_workload_with_a_namespace() {
    let rules = "  serviceAccount:\n    rules: [{apiGroups: [''], resources: [pods], verbs: [get]}]\n";
    let objects = generate(&fn_config("examples/node-agent.yaml").replace("  serviceAccount:\n", rules));
    let binding = objects.get("ClusterRoleBinding staging-kube-system:log-agent");
    objects.get(&format!("ClusterRole {}", binding["roleRef"]["name"].as_str().unwrap()));
    objects.get("ServiceAccount staging/staging-log-agent");
    assert_eq!(binding["subjects"][0]["namespace"], "staging");
    for binding in [binding, objects.get("RoleBinding staging/staging-log-agent")] {
        let subject = &binding["subjects"][0];
        assert_eq!(subject["name"], "staging-log-agent");
        assert_eq!(subject["namespace"].as_str().unwrap_or("staging"), "staging");
    }
}

#[test]
fn a_route_follows_a_rename_only_with_the_configurations_file() {
    let sandbox = wired("generator");
    let entry = "configurations:\n  - httproute-references.yaml\n";
    sandbox.edit("app/kustomization.yaml", entry, "");
    let objects = Objects::parse(&build(&sandbox, "app").stdout);
    let route = &objects.get("HTTPRoute staging/staging-shop")["spec"];
    assert_eq!(route["rules"][0]["backendRefs"][0]["name"], "shop");
}

#[test]
fn a_prefix_leaves_selectors_alone_and_a_label_can_extend_them() {
    let sandbox = wired("generator");
    sandbox.append("app/kustomization.yaml", "labels:\n  - {pairs: {copy: one}, includeSelectors: true}\n");
    let objects = Objects::parse(&build(&sandbox, "app").stdout);
    let selector = &objects.get("Service staging/staging-shop")["spec"]["selector"];
    assert_eq!(selector["app.kubernetes.io/instance"], "shop");
    assert_eq!(selector["copy"], "one");
    assert_eq!(&objects.get("Deployment staging/staging-shop")["spec"]["selector"]["matchLabels"], selector);
}

#[test]
fn a_transformer_replaces_the_workload_with_its_objects() {
    let printed = build(&wired("transformer"), "app");
    assert_transformed(&printed.stdout);
    assert_eq!(printed.stderr, "");
}

#[test]
fn a_transformer_gives_the_examples_the_objects_that_render_does() {
    let sandbox = wired("transformer");
    sandbox.copy_fn_config("examples", "examples");
    let examples: Vec<_> = sandbox.files("examples").into_values().collect();
    sandbox.write("app/workload.yaml", examples.join("---\n"));

    let printed = build(&sandbox, "app");

    assert_eq!(printed.stderr, "");
    let rendered = sandbox.command("krm-workload render examples").succeeds().stdout;
    // Under kustomize a Job's name has other hashes.
    let [built, rendered] = [printed.stdout, rendered].map(|text| {
        let start = text
            .match_indices("name: wiki-migrate-")
            .map(|(start, _)| &text[start..])
            .find(|rest| !rest.starts_with("name: wiki-migrate-files"));
        Objects::parse(&text.replace(start.unwrap().lines().next().unwrap(), "name: wiki-migrate"))
    });
    assert_eq!(built.ids(), rendered.ids());
    // kustomize sorts the `env` map of shop, so that one Deployment differs in order.
    for id in built.ids().iter().filter(|id| *id != "Deployment shop") {
        assert_eq!(built.get(id), rendered.get(id));
    }
    assert_eq!(built.container("shop")["env"][0]["name"], "DB_PASSWORD");
}

#[test]
fn an_overlay_may_expand_a_namesake_in_another_namespace() {
    for base in ["generator", "transformer"] {
        let sandbox = wired(base);
        let kustomization = match base {
            "generator" => "namespace: blue\ngenerators: [exec.yaml]\n",
            _ => "namespace: blue\nresources: [workload.yaml]\ntransformers: [exec.yaml]\n",
        };
        sandbox.write("app/kustomization.yaml", kustomization);
        let alone = Objects::parse(&build(&sandbox, "app").stdout);

        sandbox.copy_fn_config("kustomize/transformer", "overlay");
        let resources = "  - ../app\n  - workload.yaml\n";
        sandbox.edit("overlay/kustomization.yaml", "  - workload.yaml\n", resources);
        let name = "  name: shop\n  namespace: green\n";
        sandbox.edit("overlay/workload.yaml", "  name: shop\n", name);
        sandbox.edit("overlay/workload.yaml", "1.10.0", "2.0.0");
        let both = Objects::parse(&build(&sandbox, "overlay").stdout);

        for id in alone.ids() {
            assert_eq!(both.get(&id), alone.get(&id), "{base}");
        }
        assert_eq!(both.ids().len(), alone.ids().len() + 3, "{base}");
        for (namespace, tag) in [("blue", "1.10.0"), ("green", "2.0.0")] {
            assert_eq!(
                both.container(&format!("{namespace}/shop"))["image"],
                format!("registry.example.com/shop:{tag}")
            );
        }
    }
}

#[test]
fn an_error_fails_the_build_and_names_the_field() {
    let sandbox = wired("generator");
    sandbox.append("app/exec.yaml", "  replica: 2\n");
    let printed = sandbox.command(BUILD).arg("app").fails();
    assert_eq!(printed.stdout, "");
    assert_contains(&printed.stderr, "spec.replica");
    assert_contains(&printed.stderr, "replicas");
}

#[test]
fn a_scalar_that_kustomize_rewrites_is_refused() {
    for value in ["1.10", "01234", "True", "2024-01-02"] {
        let sandbox = wired("generator");
        sandbox.append("app/exec.yaml", &format!("  env: {{VERSION: {value}}}\n"));
        let printed = sandbox.command("kustomize build --enable-alpha-plugins --enable-exec app").fails();
        assert_contains(&printed.stderr, "spec.env.VERSION");
        assert_contains(&sandbox.command("krm-workload check app").fails().stdout, "error[unquoted-");
    }
}

#[test]
fn a_checking_run_is_listed_as_a_transformer() {
    let sandbox = wired("transformer");
    sandbox.append("app/exec.yaml", "  mode: check\n");
    sandbox.write("app/workload.yaml", fn_config("porch/function-config.yaml"));
    assert_eq!(
        Objects::parse(&build(&sandbox, "app").stdout),
        Objects::parse(&fn_config("porch/function-config.yaml"))
    );

    sandbox.edit("app/workload.yaml", " <0.", " <<0.");
    let printed = sandbox.command(BUILD).arg("app").fails();
    assert_contains(&printed.stderr, "spec.podExecutor.tags[1]");
}

/// Builds with the binary installed as the legacy plugin for `kind`.
fn build_with_legacy_plugin(mode: &str, kind: &str) -> String {
    let sandbox = wired(mode);
    let annotation = "  annotations:\n    config.kubernetes.io/function: |\n      \
                      exec:\n        path: krm-workload\n";
    sandbox.edit("app/exec.yaml", annotation, "");
    let directory = kind.to_lowercase();
    let plugin = format!("plugins/fn.kpt.dev/v1alpha1/{directory}/{kind}");
    sandbox.link(&plugin, BINARY);
    sandbox
        .command("kubectl kustomize --enable-alpha-plugins app")
        .env("KUSTOMIZE_PLUGIN_HOME", sandbox.path("plugins"))
        .succeeds()
        .stdout
}

#[test]
fn kubectl_runs_the_legacy_plugin_as_a_generator() {
    assert_generated(&build_with_legacy_plugin("generator", "Workload"));
}

#[test]
fn kubectl_runs_the_legacy_plugin_as_a_transformer() {
    assert_transformed(&build_with_legacy_plugin("transformer", "WorkloadSettings"));
}

#[test]
fn line_separators_survive_the_way_kustomize_writes_them() {
    let sandbox = wired("generator");
    sandbox.append("app/exec.yaml", "  args: [\"a\\Lb\", \"a\\nb\\P c\\n\"]\n");
    let objects = Objects::parse(&build(&sandbox, "app").stdout);
    let args = &objects.container("staging/staging-shop")["args"];
    assert_eq!([&args[0], &args[1]], ["a\u{2028}b", "a\nb\u{2029} c\n"]);
}
