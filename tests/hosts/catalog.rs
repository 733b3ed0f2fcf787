//! The catalog's functions around this one, under real kpt. `functions/build` makes those that are Go modules;
//! for the others, kustomize runs the filters that they are made of.

use std::path::PathBuf;

use serde_yaml::Value;

use crate::kpt::{EVAL, RENDER, SEAL, assert_same_files, kptfile, package, refused, render, settle, workload};
use crate::objects::Objects;
use crate::sandbox::{Run, Sandbox, assert_contains, assert_lacks, read, repository};

const US: &str = "krm-workload";
const STAGING: &str = "set-namespace\n      configMap: {namespace: staging}";

/// Puts the real functions on the sandbox's `PATH`.
pub(crate) fn install(sandbox: &Sandbox) {
    let built = std::env::var_os("KRM_WORKLOAD_FUNCTIONS").expect("KRM_WORKLOAD_FUNCTIONS is not set");
    for name in ["set-namespace", "apply-setters", "apply-replacements"] {
        let link = format!("bin/{name}");
        if !sandbox.path(&link).exists() {
            sandbox.link(&link, PathBuf::from(&built).join(name).canonicalize().expect(name));
        }
    }
}

/// Ends the package's mutators with two that move its generated objects to a namespace, and put `eu-` before their
/// names. This function follows only the first.
pub(crate) fn relocate(sandbox: &Sandbox, package: &str, namespace: &str) {
    install(sandbox);
    let mutators = format!(
        "    - exec: set-namespace\n      configMap:\n        namespace: {namespace}\n    \
         - exec: apply-replacements\n      configPath: rename.yaml\n    - exec: {SEAL}\n"
    );
    sandbox.append(&format!("{package}/Kptfile"), &mutators);
    let target = "select: {labelSelector: app.kubernetes.io/managed-by=krm-workload}\n        \
                  fieldPaths: [metadata.name]\n        options: {delimiter: '-', index: -1}";
    sandbox.write(&format!("{package}/rename.yaml"), replacement("eu", target));
}

/// A config for `apply-replacements` that writes its own name to a target.
fn replacement(name: &str, target: &str) -> String {
    format!(
        "apiVersion: fn.kpt.dev/v1alpha1\nkind: ApplyReplacements\nmetadata:\n  name: {name}\n  annotations:\n    \
         config.kubernetes.io/local-config: \"true\"\nreplacements:\n  - source: {{kind: ApplyReplacements}}\n    \
         targets:\n      - {target}\n"
    )
}

/// The package `pkg` with every example and every kind, not yet rendered.
fn examples(mutators: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    install(&sandbox);
    sandbox.copy_fn_config("examples", "pkg");
    sandbox.write("pkg/archive.yaml", include_str!("functions/archive.yaml"));
    sandbox.write("pkg/Kptfile", kptfile("pkg", mutators));
    sandbox
}

fn all(objects: &Objects) -> impl Iterator<Item = &Value> {
    objects.ids().into_iter().map(|id| objects.get(&id))
}

/// Every namespace that an object names, but its gateway's.
fn namespaces<'v>(value: &'v Value, found: &mut Vec<&'v str>) {
    found.extend(["namespace", "kubernetes.io/metadata.name"].iter().filter_map(|key| value[key].as_str()));
    let entries = value.as_mapping().into_iter().flatten().filter(|(key, _)| *key != "parentRefs");
    for child in entries.map(|(_, child)| child).chain(value.as_sequence().into_iter().flatten()) {
        namespaces(child, found);
    }
}

#[test]
fn set_namespace_gives_one_package_before_and_after_and_misses_nothing() {
    for own_namespace in ["", "  namespace: example\n"] {
        let [before, after] = [[STAGING, US], [US, STAGING]].map(|mutators| {
            let sandbox = examples(&mutators);
            for (name, text) in sandbox.files("pkg").iter().filter(|(_, text)| !text.contains("\n  namespace:")) {
                let head = "kind: Workload\nmetadata:\n";
                sandbox.write(&format!("pkg/{name}"), text.replace(head, &format!("{head}{own_namespace}")));
            }
            assert_lacks(&render(&sandbox, "pkg"), "[warning]");
            sandbox.remove("pkg/Kptfile");
            sandbox
        });
        assert_same_files(&after.files("pkg"), &before.files("pkg"));

        let objects = after.objects("pkg/generated");
        assert!(objects.ids().contains(&"HTTPRoute staging/embeddings".to_owned()));
        for object in all(&objects) {
            let mut found = Vec::new();
            namespaces(object, &mut found);
            assert!(found.iter().all(|namespace| *namespace == "staging"), "{object:?}");
            assert_eq!(found.is_empty(), object["kind"] == "ClusterRole", "{object:?}");
        }
    }
}

#[test]
fn a_new_namespace_keeps_every_file() {
    let sandbox = package(&[STAGING, US]);
    install(&sandbox);
    sandbox.append("pkg/web.yaml", "  metrics: {}\n");
    render(&sandbox, "pkg");
    let files = sandbox.file_names("pkg");
    sandbox.edit("pkg/Kptfile", "staging", "prod");

    assert_lacks(&render(&sandbox, "pkg"), "[warning]");

    assert_eq!(sandbox.file_names("pkg"), files);
    assert!(sandbox.objects("pkg/generated").ids().iter().all(|id| id.ends_with(" prod/web")));
}

#[test]
fn the_real_set_namespace_finds_nothing_left_to_do_with_any_config() {
    let context = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: kptfile.kpt.dev\n  annotations:\n    \
                   config.kubernetes.io/local-config: \"true\"\ndata:\n  name: staging\n";
    for (config, expected) in [
        ("configPath: package-context.yaml", ["Deployment staging/web", "Service staging/web"]),
        ("configMap: {namespace: a, namespaceMatcher: default}", ["Deployment a/web", "Service a/web"]),
        ("configMap: {namespace: a, namespaceMatcher: b}", ["Deployment default/web", "Service default/web"]),
        ("configMap: {namespace: a}\n      exclude: [{kind: Service}]", ["Deployment a/web", "Service web"]),
    ] {
        let entry = format!("set-namespace\n      {config}");
        let [alone, real] = [&[US, &entry][..], &[&entry]].map(|mutators| {
            let sandbox = package(&[]);
            install(&sandbox);
            sandbox.write("pkg/package-context.yaml", context);
            sandbox.command(EVAL).succeeds();
            sandbox.write("pkg/Kptfile", kptfile("pkg", mutators));
            let line = if mutators.contains(&US) { EVAL.to_owned() } else { format!("{RENDER} pkg") };
            sandbox.command(&line).succeeds();
            sandbox.objects("pkg/generated").ids()
        });
        assert_eq!(alone, real, "{config}");
        assert_eq!(alone[..2], expected, "{config}");
    }
}

#[test]
fn setters_and_replacements_reach_the_objects_only_from_before() {
    for editor in ["apply-setters\n      configMap: {tag: two}", "apply-replacements\n      configPath: tag.yaml"] {
        for mutators in [[editor, US], [US, editor]] {
            let sandbox = package(&mutators);
            install(&sandbox);
            sandbox.edit("pkg/web.yaml", "app:1.0.0", "app:1.0.0 # kpt-set: registry.example.com/app:${tag}");
            let target = "{select: {kind: Workload}, fieldPaths: [spec.image], options: {delimiter: ':', index: 1}}";
            sandbox.write("pkg/tag.yaml", replacement("two", target));

            if mutators[0] == US {
                assert_contains(&refused(&sandbox, &format!("{RENDER} pkg")), "one render behind");
            } else {
                render(&sandbox, "pkg");
                assert_contains(&sandbox.read("pkg/generated/deployment_web.yaml"), "app:two");
            }
        }
    }
}

#[test]
fn a_parents_namespace_is_refused_until_the_sub_package_lists_it_too() {
    let sandbox = package(&[STAGING, US]);
    install(&sandbox);
    let fields = "  metrics: {}\n  resources: {requests: {cpu: 1}}\n  autoscaling: {maxReplicas: 2}\n  \
                  expose: {route: {gateway: infra/public, host: a.example.com}}\n";
    sandbox.write("pkg/sub/Kptfile", kptfile("sub", &[US]));
    sandbox.write("pkg/sub/api.yaml", workload("api") + fields);
    assert_contains(&refused(&sandbox, &format!("{RENDER} pkg")), "left without a namespace");

    sandbox.write("pkg/Kptfile", kptfile("pkg", &[STAGING]));
    sandbox.command(&format!("{RENDER} pkg")).succeeds();
    let skipped = Vec::from_iter(sandbox.objects("pkg/sub/generated").ids().into_iter().filter(|id| !id.contains('/')));
    assert_eq!(skipped, ["HTTPRoute api", "HorizontalPodAutoscaler api", "ServiceMonitor api"]);
    assert_contains(&sandbox.command("krm-workload check pkg").fails().stdout, "error[namespace-not-set]");

    sandbox.write("pkg/Kptfile", kptfile("pkg", &[STAGING, US]));
    sandbox.write("pkg/sub/Kptfile", kptfile("sub", &[STAGING, US]));
    render(&sandbox, "pkg");
    assert!(sandbox.objects("pkg/sub/generated").ids().iter().all(|id| id.ends_with(" staging/api")));
}

/// Each function's entry, with the kustomization that does the same.
const TWINS: [(&str, &str); 4] = [
    ("set-annotations:v0.1.4, configMap: {team: shop, paged: 'on'}", "commonAnnotations: {team: shop, paged: 'on'}"),
    (
        "set-image:v0.2.0, configMap: {name: registry.example.com/shop, newName: mirror.example.com/shop, newTag: '2.0'}",
        "images: [{name: registry.example.com/shop, newName: mirror.example.com/shop, newTag: '2.0'}]",
    ),
    ("set-labels:v0.1.5, configMap: {tier: front}", "labels: [{pairs: {tier: front}, includeSelectors: true}]"),
    ("set-namespace:v0.4.5, configMap: {namespace: staging}", "namespace: staging"),
];

/// Gives `pkg` a pipeline that ends with the entry. `eval` runs none of it, so all that happens is this function's.
fn follow(sandbox: &Sandbox, entry: &str) -> Objects {
    sandbox.write("pkg/Kptfile", kptfile("pkg", &[US]) + &format!("    - {{image: {entry}}}\n"));
    settle(sandbox, EVAL, "pkg");
    sandbox.objects("pkg/generated")
}

/// What kustomize makes of the objects in `pkg/generated`.
fn kustomized(sandbox: &Sandbox, kustomization: &str) -> Objects {
    sandbox.write("app/all.yaml", Vec::from_iter(sandbox.files("pkg/generated").into_values()).join("---\n"));
    sandbox.write("app/kustomization.yaml", format!("resources: [all.yaml]\n{kustomization}\n"));
    Objects::parse(&sandbox.command("kustomize build app").succeeds().stdout)
}

/// By the name that they were given, since a Job's own has a hash of its template.
fn comparable(objects: &Objects) -> Vec<Value> {
    let plain = |object: &Value| {
        let mut object = object.clone();
        let annotations = object["metadata"]["annotations"].as_mapping_mut().unwrap();
        annotations.remove("fn.kpt.dev/seal");
        object["metadata"]["name"] = annotations["fn.kpt.dev/generated-name"].clone();
        object
    };
    all(objects).map(plain).collect()
}

#[test]
fn annotations_images_and_early_labels_agree_with_kustomize() {
    let jobs = (
        "set-image:v0.2.0, configMap: {name: registry.example.com/wiki, newTag: 2.5.0}",
        "images: [{name: registry.example.com/wiki, newTag: 2.5.0}]",
    );
    for (entry, kustomization) in TWINS[..3].iter().chain([&jobs]) {
        let sandbox = examples(&[US]);
        sandbox.command(EVAL).succeeds();
        let (plain, expected) = (sandbox.objects("pkg/generated"), kustomized(&sandbox, kustomization));

        let followed = comparable(&follow(&sandbox, entry));

        assert_ne!(followed, comparable(&plain), "{entry}");
        assert_eq!(followed.len(), expected.ids().len());
        for (followed, expected) in followed.iter().zip(comparable(&expected)) {
            assert_eq!(*followed, expected, "{entry}");
        }
    }
}

#[test]
fn what_the_first_release_left_behind_such_a_function_keeps_its_selectors_and_pods() {
    for (entry, kustomization) in TWINS {
        let sandbox = Sandbox::new();
        let released = repository().join("testdata/released/0.1.0/packages/examples");
        for file in ignore::Walk::new(&released).map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file()) {
            sandbox.write(&format!("pkg/{}", file.strip_prefix(&released).unwrap().display()), read(&file));
        }
        sandbox.remove("pkg/Kptfile.yaml");
        let left = kustomized(&sandbox, kustomization);

        let now = follow(&sandbox, entry);

        assert_eq!(now.ids(), left.ids(), "{entry}");
        for id in left.ids() {
            for field in ["selector", "template"] {
                assert_eq!(now.get(&id)["spec"][field], left.get(&id)["spec"][field], "{entry}: {id}");
            }
        }
    }
}
