//! The shipped Component under real kustomize.

use fastrand::Rng;

use crate::objects::Objects;
use crate::sandbox::{Run, Sandbox, assert_contains};

pub(crate) const BUILD: &str = "kustomize build --enable-alpha-plugins --enable-exec";
const COMPONENT: &str = "components:\n  - ../../kustomize/component\n";

const EDITS: [&str; 7] = [
    "images: [{name: registry.example.com/shop/cart, newTag: v9}]\n",
    "replicas: [{name: catalog, count: 7}]\n",
    "patches: [{target: {kind: Deployment, name: cart}, patch: '{kind: Deployment, metadata: {name: cart}, spec: {paused: true}}'}]\n",
    "namespace: moved\n",
    "namePrefix: eu-\n",
    "labels: [{pairs: {region: eu}, includeSelectors: true}]\n",
    "configMapGenerator: [{name: flags, namespace: shop-prod, literals: [A=b]}]\n",
];

#[track_caller]
fn objects(sandbox: &Sandbox, command: &str, directory: &str) -> Objects {
    Objects::parse(&sandbox.command(command).arg(directory).succeeds().stdout).sorted()
}

#[test]
fn each_shipped_environment_builds_to_what_render_gives() {
    let sandbox = Sandbox::new();
    sandbox.copy_environments();
    for directory in ["dev", "staging", "prod"].map(|name| format!("environments/{name}")) {
        let built = objects(&sandbox, BUILD, &directory);
        assert!(built.ids().len() > 20);
        assert_eq!(built, objects(&sandbox, "krm-workload render", &directory));
    }
}

#[test]
fn kustomizes_edits_act_as_on_plain_manifests_and_leave_no_reference_behind() {
    let sandbox = Sandbox::new();
    sandbox.copy_environments();
    let more = "  envFrom: [{configMapRef: {name: flags}}]\n  metrics: {path: /metrics}\n  expose: {route: {gateway: public, host: a.example.com}}\n";
    sandbox.append("environments/base/checkout.yaml", more);
    sandbox.write("plain/objects.yaml", sandbox.command("krm-workload render environments/prod").succeeds().stdout);
    sandbox.write("plain/field-specs.yaml", sandbox.read("kustomize/component/field-specs.yaml"));
    let (prod, unedited) =
        (sandbox.read("environments/prod/kustomization.yaml"), objects(&sandbox, BUILD, "environments/prod"));
    let build = |edit: &str| {
        sandbox.write("environments/prod/kustomization.yaml", format!("{prod}{edit}"));
        sandbox.write(
            "plain/kustomization.yaml",
            format!("resources: [objects.yaml]\nconfigurations: [field-specs.yaml]\n{edit}"),
        );
        let built = objects(&sandbox, BUILD, "environments/prod");
        assert!(built != unedited, "{edit}");
        assert_eq!(built, objects(&sandbox, "kustomize build", "plain"), "{edit}");
        built
    };
    for edit in EDITS {
        build(edit);
    }

    let built = build(&EDITS.concat());
    let spec = |id: &str| &built.get(id)["spec"];
    assert_eq!(spec("HTTPRoute moved/eu-checkout")["rules"][0]["backendRefs"][0]["name"], "eu-checkout");
    assert_eq!(spec("ServiceMonitor moved/eu-checkout")["selector"]["matchLabels"]["region"], "eu");
    assert_eq!(spec("HorizontalPodAutoscaler moved/eu-storefront")["scaleTargetRef"]["name"], "eu-storefront");
    assert_eq!(spec("StatefulSet moved/eu-cart-store")["serviceName"], "eu-cart-store-headless");
    assert_eq!(spec("Deployment moved/eu-cart")["template"]["spec"]["serviceAccountName"], "eu-cart");
    let flags = built.container("moved/eu-checkout")["envFrom"][0]["configMapRef"]["name"].as_str().unwrap();
    built.get(&format!("ConfigMap moved/{flags}"));
    sandbox.write("built.yaml", sandbox.command(BUILD).arg("environments/prod").succeeds().stdout);
    sandbox.command("krm-workload check --strict built.yaml").succeeds();
}

#[test]
fn a_forgotten_flag_leaves_the_workloads_for_the_cluster_to_refuse() {
    let sandbox = Sandbox::new();
    sandbox.copy_environments();
    let built = sandbox.command("kustomize build --enable-alpha-plugins environments/prod").succeeds().stdout;
    assert_contains(&built, "kind: Workload\n");
}

/// In each, `N` becomes a number that no other file has.
const RESOURCES: [&str; 12] = [
    "{OURS Workload, metadata: {name: wN}, spec: {image: 'a:1', port: 80, env: {Z: z, A: a, M: $(Z)}}}",
    "{OURS Workload, metadata: {name: wN, namespace: own}, spec: {image: 'a:1', serviceAccount: {clusterRoles: [view]}}}",
    "{OURS Workload, metadata: {name: wN}, spec: {image: 'a:1', schedule: '@daily', serviceAccount: {roles: [read]}}}",
    "{OURS Workload, metadata: {name: wN}, spec: {image: 'a:1', files: {/b: b, /a: a}, components: {z: {port: 80, metrics: {}}, a: {}}}}",
    "{OURS Workload, metadata: {name: wN}, spec: {image: 'a:1', kind: StatefulSet, storage: {z: {mountPath: /z, size: 1Gi}, a: {mountPath: /a, size: 1Gi}}}}",
    "{OURS WorkloadDefaults, metadata: {name: dN}, spec: {order: N, defaults: {env: {VN: a, BN: b}}}}",
    "{OURS WorkloadOverlay, metadata: {name: oN}, spec: {order: N, all: {podLabels: {layer: lN}}}}",
    "{apiVersion: v1, kind: ConfigMap, metadata: {name: cN}, data: {k: '1.10'}}",
    "{apiVersion: v1, kind: ConfigMap, metadata: {name: cN, annotations: {config.kubernetes.io/local-config: 'true'}}}",
    "{apiVersion: example.com/v1, kind: Queue, metadata: {name: qN}, spec: {size: 1}}",
    "{apiVersion: v1, kind: Namespace, metadata: {name: nN}}",
    "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: bN}, roleRef: {kind: ClusterRole, name: view}, \
     subjects: [{kind: ServiceAccount, name: default, namespace: x}, {kind: ServiceAccount, name: w1}, {kind: User, name: u}]}",
];

/// Writes a kustomization and those that it includes, and returns its name.
fn random_tree(sandbox: &Sandbox, depth: usize, count: &mut usize, rng: &mut Rng) -> String {
    let directory = format!("k{count}");
    let mut resources = Vec::new();
    for _ in 0..rng.usize(1..4) {
        *count += 1;
        let resource = rng.choice(RESOURCES).unwrap().replace("OURS", "apiVersion: fn.kpt.dev/v1alpha1, kind:");
        let resource = resource.replace("Namespace", "\0").replace('N', &count.to_string()).replace('\0', "Namespace");
        sandbox.write(&format!("trees/{directory}/{count}.yaml"), format!("---\n{resource}\n"));
        resources.push(format!("{count}.yaml"));
    }
    for _ in 0..rng.usize(..3 - depth) {
        resources.push(format!("../{}", random_tree(sandbox, depth + 1, count, rng)));
    }
    rng.shuffle(&mut resources);
    let mut text = format!("resources: [{}]\n", resources.join(", "));
    if rng.u8(..10) < if depth == 0 { 9 } else { 2 } {
        text += COMPONENT;
    }
    if rng.u8(..3) == 0 {
        text += &format!("namespace: n{}\n", rng.u8(..2));
    }
    if rng.u8(..25) == 0 {
        text += "nameSuffix: -b\n";
    }
    sandbox.write(&format!("trees/{directory}/kustomization.yaml"), text);
    directory
}

#[test]
fn render_agrees_with_kustomize_on_random_trees_or_refuses() {
    let seed = std::env::var("KRM_WORKLOAD_SEED").map_or(22, |seed| seed.parse().unwrap());
    let (rng, mut agreed) = (&mut Rng::with_seed(seed), 0);
    for case in 0..120 {
        let sandbox = Sandbox::new();
        sandbox.copy_fn_config("kustomize/component", "kustomize/component");
        let directory = format!("trees/{}", random_tree(&sandbox, 0, &mut 0, rng));
        let rendered = sandbox.command("krm-workload render").arg(&directory).output().unwrap();
        if rendered.status.success() {
            let rendered = Objects::parse(&String::from_utf8(rendered.stdout).unwrap()).sorted();
            assert!(
                rendered == objects(&sandbox, BUILD, &directory),
                "seed {seed}, case {case}: {:#?}",
                sandbox.files("trees")
            );
            agreed += 1;
        } else {
            assert_eq!((rendered.status.code(), rendered.stdout.len()), (Some(1), 0));
        }
    }
    println!("{agreed} of 120 trees were rendered");
    assert!(agreed > 60);
}
