//! What can be shown about Porch without running it: its way of calling a binary, its own
//! FunctionConfigs under real kpt, and the files in `fn-config/porch`.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use serde_yaml::Value;

use crate::catalog::install;
use crate::image::unpack;
use crate::kpt::{EVAL, RENDER, kptfile, package, refused, render};
use crate::objects::Objects;
use crate::sandbox::{IMAGE, Run, Sandbox, assert_contains, assert_lacks, fn_config, read};

/// The image's binary, called on `pkg` as Porch's binary executor would: no arguments, no
/// environment, not root, and alone in its root directory.
fn binary_executor(sandbox: &Sandbox) -> Command {
    unpack(sandbox, "root");
    fs::remove_dir_all(sandbox.path("root/etc")).unwrap();
    assert_eq!(fs::read_dir(sandbox.path("root")).unwrap().count(), 1);
    let items = sandbox.command("kpt fn source pkg").succeeds().stdout;
    sandbox.write("stdin", items);

    let mut command = sandbox.command("/usr/sbin/chroot --userspec=65534:65534 root /krm-workload");
    command.env_clear().stdin(File::open(sandbox.path("stdin")).unwrap());
    command
}

#[test]
fn the_static_binary_works_in_an_empty_root() {
    let printed = binary_executor(&package(&[])).succeeds();
    assert_eq!(
        Objects::from_items(&printed.stdout).ids(),
        ["Deployment web", "Kptfile pkg", "Service web", "ServiceAccount web", "Workload web"]
    );
}

#[test]
fn stderr_alone_tells_the_cause_of_a_failure() {
    let sandbox = package(&[]);
    sandbox.append("pkg/web.yaml", "  replica: 2\n");
    let stderr = binary_executor(&sandbox).fails().stderr;
    for part in ["web.yaml", "spec.replica", "replicas"] {
        assert_contains(&stderr, part);
    }
}

/// A package with the FunctionConfigs that Porch installs.
fn with_porchs_configs() -> Sandbox {
    let real = std::env::var_os("KRM_WORKLOAD_REAL").expect("KRM_WORKLOAD_REAL is not set");
    let configs = read(&PathBuf::from(real).join("porch-function-configs.yaml"));
    assert_eq!(Objects::parse(&configs).ids().len(), 19);
    let sandbox = Sandbox::new();
    sandbox.write("pkg/configs.yaml", configs);
    sandbox.write("pkg/Kptfile", kptfile("pkg", &[]));
    sandbox
}

/// `RULE EXECUTOR` of each result about a Kptfile that kpt saved in `results`.
fn verdicts(sandbox: &Sandbox) -> Vec<String> {
    let saved: Value = serde_yaml::from_str(&sandbox.read("results/results.yaml")).unwrap();
    let results = saved["items"][0]["results"].as_sequence().unwrap();
    results
        .iter()
        .filter(|result| result["resourceRef"]["kind"] == "Kptfile")
        .map(|result| {
            let tag = |name| result["tags"][name].as_str().unwrap_or("-");
            format!("{} {}", tag("rule"), tag("executor"))
        })
        .collect()
}

#[test]
fn a_validator_passes_porchs_own_configs_and_stops_a_broken_one_with_real_files() {
    let sandbox = with_porchs_configs();
    let validator = "pipeline:\n  validators:\n    - exec: krm-workload\n      \
                     configMap: {mode: check}\n";
    sandbox.append("pkg/Kptfile", validator);
    assert_lacks(&render(&sandbox, "pkg"), "[error]");

    sandbox.write("pkg/ours.yaml", fn_config("porch/function-config.yaml"));
    sandbox.edit("pkg/ours.yaml", " <0.", " <<0.");
    let report = refused(&sandbox, &format!("{RENDER} pkg"));
    assert_contains(&report, "krm-workload spec.podExecutor.tags[1]");
}

/// This kpt's `render` refuses a Kptfile with `tag`, and `eval` passes it on.
#[test]
fn eval_holds_a_kptfiles_tag_against_porchs_own_configs_with_real_files() {
    let sandbox = with_porchs_configs();
    let mutator = "pipeline:\n  mutators:\n    - image: apply-setters\n      tag: v0.2.0\n";
    sandbox.append("pkg/Kptfile", mutator);
    let check = format!("{EVAL} --results-dir results -- mode=check");

    sandbox.command(&check).succeeds();
    assert_eq!(verdicts(&sandbox), ["tag-covered binary"]);

    sandbox.edit("pkg/Kptfile", "v0.2.0", "~0.2");
    sandbox.command(&check).succeeds();
    assert_eq!(verdicts(&sandbox), ["range-partly-covered binary"]);

    sandbox.edit("pkg/Kptfile", "~0.2", "^9");
    assert_contains(&refused(&sandbox, &check), "pipeline.mutators[0].tag");
    assert_eq!(verdicts(&sandbox), ["tag-not-covered none"]);
}

#[test]
fn a_repeated_tag_is_removed_and_nothing_else() {
    let sandbox = package(&["krm-workload"]);
    let config = fn_config("porch/function-config.yaml");
    sandbox.write("pkg/config.yaml", &config);
    sandbox.edit(
        "pkg/config.yaml",
        "    timeToLive",
        &format!("      - v{}\n    timeToLive", env!("CARGO_PKG_VERSION")),
    );
    render(&sandbox, "pkg");
    assert_eq!(sandbox.read("pkg/config.yaml"), config);
}

#[test]
fn our_function_config_has_no_finding_and_serves_this_version() {
    let sandbox = Sandbox::new();
    sandbox.write("config.yaml", fn_config("porch/function-config.yaml"));
    let checked = sandbox.command("krm-workload check config.yaml").succeeds();
    assert_lacks(&(checked.stdout + &checked.stderr), "config.yaml");

    let later = &format!("{}.99", IMAGE.rsplit_once('.').unwrap().0);
    for (image, executor) in [(IMAGE, "binary"), (later, "pod")] {
        let line = format!("krm-workload explain {image} --configs config.yaml");
        let explained = sandbox.command(&line).succeeds().stdout;
        assert_eq!(explained.lines().next(), Some(executor));
    }
}

/// Writes to `pkg` what Porch would derive from our blueprint and PackageVariant, and returns its Kptfile.
fn derive(sandbox: &Sandbox) -> Value {
    let variant: Value = serde_yaml::from_str(&fn_config("porch/package-variant.yaml")).unwrap();
    let mut derived: Value = serde_yaml::from_str(&fn_config("porch/blueprint/Kptfile.yaml")).unwrap();
    let added = variant["spec"]["pipeline"]["mutators"].as_sequence().unwrap().clone();
    derived["pipeline"]["mutators"].as_sequence_mut().unwrap().splice(..0, added);
    sandbox.write("pkg/Kptfile", serde_yaml::to_string(&derived).unwrap());
    sandbox.write("pkg/shop.yaml", fn_config("porch/blueprint/shop.yaml"));
    derived
}

#[test]
fn porch_serves_each_mutator_of_our_variant_with_real_files() {
    let sandbox = with_porchs_configs();
    sandbox.write("pkg/ours.yaml", fn_config("porch/function-config.yaml"));
    derive(&sandbox);
    sandbox.command(&format!("{EVAL} --results-dir results -- mode=check rules.stale-output=off")).succeeds();
    assert_eq!(verdicts(&sandbox), ["tag-covered go", "tag-covered pod", "tag-covered pod", "tag-covered binary"]);
}

#[test]
fn our_variant_of_our_blueprint_is_whole_after_one_render() {
    let sandbox = Sandbox::new();
    install(&sandbox);
    let mut derived = derive(&sandbox);
    for mutator in derived["pipeline"]["mutators"].as_sequence_mut().unwrap() {
        let image = mutator.as_mapping_mut().unwrap().remove("image").unwrap();
        mutator["exec"] = image.as_str().unwrap().rsplit(['/', ':']).nth(1).unwrap().into();
    }
    // The clone comes with the blueprint's objects.
    sandbox.write("pkg/Kptfile", kptfile("shop", &["krm-workload"]));
    render(&sandbox, "pkg");
    sandbox.write("pkg/Kptfile", serde_yaml::to_string(&derived).unwrap());

    assert_lacks(&render(&sandbox, "pkg"), "[warning]");

    let objects = sandbox.objects("pkg/generated");
    let kinds = ["Deployment", "HTTPRoute", "HorizontalPodAutoscaler", "Service", "ServiceAccount", "ServiceMonitor"];
    assert_eq!(objects.ids(), kinds.map(|kind| format!("{kind} staging/shop")));
    assert_eq!(objects.get("HTTPRoute staging/shop")["spec"]["hostnames"][0], "shop.staging.example.com");
}

#[test]
fn the_catalog_entry_names_this_image_and_licence() {
    let entry: Value = serde_yaml::from_str(&fn_config("metadata.yaml")).unwrap();
    assert_eq!(entry["image"], IMAGE.split_once(':').unwrap().0);
    assert_eq!(entry["license"], env!("CARGO_PKG_LICENSE"));
}
