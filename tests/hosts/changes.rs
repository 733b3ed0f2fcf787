//! Hand edits and seals under real kpt: every edit is named or kept, and no ordinary change raises an alarm.

use crate::catalog::install;
use crate::kpt::{EVAL, INGRESS, RENDER, assert_same_files, kptfile, package, refused, render, settle};
use crate::kpt_update::{get, publish, update};
use crate::sandbox::{Run, Sandbox, assert_contains, assert_lacks};

const DEPLOYMENT: &str = "pkg/generated/deployment_web.yaml";
const US: &str = "krm-workload";
const KEEP: &str = "krm-workload\n      configMap: {edits: keep}";
const UNDO: &str = "krm-workload\n      configMap: {edits: undo}";
const STAGING: &str = "set-namespace\n      configMap: {namespace: staging}";
const PROD: &str = "set-namespace\n      configMap: {namespace: prod}";
const SETTERS: &str = "apply-setters\n      configMap: {tag: 2.0.0}";
const SPEC: &str = "  replicas: 2 # one for each zone\n  env:\n    TOKEN: hunter2\n  metrics: {}\n";

fn rendered(mutators: &[&str]) -> Sandbox {
    let sandbox = package(mutators);
    install(&sandbox);
    sandbox.append("pkg/web.yaml", &format!("{SPEC}{INGRESS}"));
    assert_quiet(&render(&sandbox, "pkg"));
    sandbox
}

#[track_caller]
fn assert_quiet(report: &str) {
    assert_lacks(report, "[warning]");
    assert_lacks(report, "has moved into");
}

/// What someone on call does.
fn hotfix(sandbox: &Sandbox, file: &str) {
    sandbox.edit(file, "replicas: 2", "replicas: 12");
    sandbox.edit(file, "app:1.0.0", "app:hotfix");
}

fn git(sandbox: &Sandbox, arguments: &str) {
    sandbox.command(&format!("git -C pkg -c user.name=test -c user.email=test@example.com {arguments}")).succeeds();
}

#[test]
fn on_request_an_edit_is_named_and_undone_whatever_runs_around_the_function() {
    for mutators in [&[UNDO][..], &[STAGING, UNDO], &[UNDO, STAGING], &[SETTERS, UNDO]] {
        let sandbox = rendered(mutators);
        let before = sandbox.files("pkg");
        hotfix(&sandbox, DEPLOYMENT);
        sandbox.edit(DEPLOYMENT, "hunter2", "swordfish");

        let report = render(&sandbox, "pkg");

        for part in ["[warning]", "`spec.replicas`", "containers[0].image`", "env[0].value`", "`edits: keep`"] {
            assert_contains(&report, part);
        }
        assert_lacks(&report, "swordfish");
        assert_same_files(&sandbox.files("pkg"), &before);
    }
}

#[test]
fn an_edit_is_refused_and_stays_on_disk() {
    let sandbox = rendered(&[US]);
    hotfix(&sandbox, DEPLOYMENT);
    assert_contains(&refused(&sandbox, &format!("{RENDER} pkg")), "`spec.replicas`");
}

#[test]
fn a_kept_edit_changes_only_its_own_bytes_of_the_workload() {
    for mutators in [&[KEEP][..], &[STAGING, KEEP], &[KEEP, STAGING]] {
        let sandbox = rendered(mutators);
        let source = sandbox.read("pkg/web.yaml");
        hotfix(&sandbox, DEPLOYMENT);

        assert_contains(&render(&sandbox, "pkg"), "has moved into");

        assert_eq!(
            sandbox.read("pkg/web.yaml"),
            source.replace("replicas: 2", "replicas: 12").replace("app:1.0.0", "app:hotfix")
        );
        assert_contains(&sandbox.read(DEPLOYMENT), "replicas: 12");
    }
}

#[test]
fn a_kept_edit_of_one_component_leaves_the_others_alone() {
    let sandbox = package(&[KEEP]);
    sandbox
        .append("pkg/web.yaml", "  replicas: 2\n  components:\n    api: {args: [api]}\n    worker: {args: [work]}\n");
    render(&sandbox, "pkg");
    let worker = sandbox.read("pkg/generated/deployment_web-worker.yaml");
    hotfix(&sandbox, "pkg/generated/deployment_web-api.yaml");
    sandbox.edit("pkg/generated/service_web-api.yaml", "\nspec:\n", "\nspec:\n  sessionAffinity: ClientIP\n");

    render(&sandbox, "pkg");

    assert_eq!(sandbox.read("pkg/generated/deployment_web-worker.yaml"), worker);
    std::fs::remove_dir_all(sandbox.path("pkg/generated")).unwrap();
    render(&sandbox, "pkg");
    let objects = sandbox.objects("pkg/generated");
    assert_eq!(objects.container("web-api")["image"], "registry.example.com/app:hotfix");
    assert_eq!(objects.get("Deployment web-api")["spec"]["replicas"], 12);
    assert_eq!(objects.get("Service web-api")["spec"]["sessionAffinity"], "ClientIP");
}

#[test]
fn keep_does_not_guess_beside_a_changed_workload_or_a_setter() {
    let sandbox = rendered(&[KEEP]);
    sandbox.edit(DEPLOYMENT, "replicas: 2", "replicas: 12");
    sandbox.edit("pkg/web.yaml", "app:1.0.0", "app:1.1.0");
    assert_contains(&refused(&sandbox, &format!("{RENDER} pkg")), "`spec.replicas` can't move");

    let sandbox = rendered(&[SETTERS, KEEP]);
    sandbox.edit("pkg/web.yaml", "app:1.0.0", "app:1.0.0 # kpt-set: registry.example.com/app:${tag}");
    render(&sandbox, "pkg");
    sandbox.edit(DEPLOYMENT, "app:2.0.0", "app:hotfix");
    assert_contains(&refused(&sandbox, &format!("{RENDER} pkg")), "`# kpt-set:`");
}

#[test]
fn a_good_seal_lets_an_object_go_from_anywhere_and_an_edited_one_stays() {
    let sandbox = rendered(&[US]);
    sandbox.write("pkg/ingress.yaml", sandbox.read("pkg/generated/ingress_web.yaml"));
    sandbox.remove("pkg/generated/ingress_web.yaml");
    sandbox.edit("pkg/web.yaml", INGRESS, "");
    assert_quiet(&render(&sandbox, "pkg"));
    assert!(!sandbox.path("pkg/ingress.yaml").exists());

    sandbox.edit("pkg/generated/servicemonitor_web.yaml", "path: /metrics", "path: /stats");
    sandbox.edit("pkg/web.yaml", "  metrics: {}\n", "");
    assert_contains(
        &refused(&sandbox, &format!("{RENDER} pkg")),
        "this object was edited, and rendering would remove it",
    );
}

#[test]
fn no_alarm_when_the_real_set_namespace_comes_changes_or_goes() {
    for us in [US, KEEP] {
        let pipelines = [&[us][..], &[STAGING, us], &[PROD, us], &[us, STAGING], &[us, PROD]];
        let sandbox = rendered(&[us]);
        // Each setting of `edits` takes half of the pairs. The tests without kpt take them all.
        let pairs = pipelines.iter().flat_map(|old| pipelines.map(|new| (old, new))).enumerate();
        for (round, (old, new)) in pairs.skip(usize::from(us == KEEP)).step_by(2) {
            for (mutators, also_the_workload) in [(*old, false), (new, true)] {
                sandbox.write("pkg/Kptfile", kptfile("pkg", mutators));
                if also_the_workload {
                    sandbox.edit("pkg/web.yaml", "TOKEN: ", &format!("TOKEN: v{round}"));
                }
                assert_quiet(&sandbox.command(&format!("{RENDER} pkg")).succeeds().stderr);
            }
        }
    }
}

#[test]
fn no_alarm_when_another_followed_function_comes_and_goes() {
    let sandbox = rendered(&[US]);
    let plain = sandbox.files("pkg/generated");
    for entry in [
        "set-annotations:v0.1.4, configMap: {team: shop}",
        "set-image:v0.1.1, configMap: {name: registry.example.com/app, newTag: '2.0'}",
    ] {
        for pipeline in [format!("    - {{image: {entry}}}\n"), String::new()] {
            sandbox.write("pkg/Kptfile", kptfile("pkg", &[US]) + &pipeline);
            assert_quiet(&settle(&sandbox, EVAL, "pkg"));
            assert_eq!(sandbox.files("pkg/generated") == plain, pipeline.is_empty());
        }
    }
}

#[test]
fn no_alarm_without_seals_or_after_a_formatter() {
    let sandbox = rendered(&[KEEP]);
    let sealed = sandbox.files("pkg/generated");
    for (name, text) in &sealed {
        let (head, rest) = text.split_once("    fn.kpt.dev/seal:").unwrap();
        let rest = rest.split_inclusive('\n').skip(1).skip_while(|line| line.starts_with("      ") || *line == "\n");
        let unsealed = head.to_owned() + &rest.collect::<String>();
        sandbox.write(&format!("pkg/generated/{name}"), unsealed);
    }
    assert_quiet(&render(&sandbox, "pkg"));
    assert_same_files(&sandbox.files("pkg/generated"), &sealed);

    for (name, text) in &sealed {
        let sorted: serde_json::Value = serde_yaml::from_str(text).unwrap();
        sandbox.write(&format!("pkg/generated/{name}"), format!("# Formatted.\n{sorted:#}\n"));
    }
    sandbox.edit("pkg/web.yaml", "app:1.0.0", "app:1.1.0");
    assert_quiet(&render(&sandbox, "pkg"));
}

#[test]
fn no_alarm_after_an_update_in_which_either_side_or_both_changed() {
    for (upstream_changes, clone_changes) in [(true, false), (false, true), (true, true)] {
        let sandbox = rendered(&[KEEP]);
        publish(&sandbox);
        get(&sandbox, "pkg", "mine", "resource-merge");
        // As a PackageVariant does to a fresh clone.
        sandbox.edit("mine/Kptfile", "  mutators:\n", &format!("  mutators:\n    - exec: {STAGING}\n"));
        if clone_changes {
            sandbox.edit("mine/web.yaml", "replicas: 2", "replicas: 5");
            sandbox.edit("mine/web.yaml", "    TOKEN:", "    MINE: a\n    TOKEN:");
        }
        assert_quiet(&render(&sandbox, "mine"));
        sandbox.write("pkg/README.md", "A new revision.\n");
        if upstream_changes {
            sandbox.edit("pkg/web.yaml", "app:1.0.0", "app:1.1.0");
            sandbox.edit("pkg/web.yaml", "hunter2\n", "hunter2\n    THEIRS: b\n");
            sandbox.edit("pkg/web.yaml", "web.example.com", "shop.example.com");
        }

        assert_quiet(&update(&sandbox));

        let deployment = sandbox.read("mine/generated/deployment_web.yaml");
        assert_eq!((deployment.contains("THEIRS"), deployment.contains("MINE")), (upstream_changes, clone_changes));
    }
}

#[test]
fn no_alarm_after_an_update_that_meets_a_rename() {
    let named_port = ("{port: 8000}", "{name: http, port: 8000}");
    let named_container = ("  metrics:", "  containerName: server\n  metrics:");
    let (image, probe) = (("app:1.0.0", "app:1.1.0"), ("  metrics:", "  probes: {liveness: /up}\n  metrics:"));
    for (theirs, ours) in [(image, named_container), (named_container, image), (probe, named_port)] {
        let sandbox = rendered(&[KEEP]);
        // kpt can't merge a map with a scalar.
        sandbox.edit("pkg/web.yaml", "port: 8000", "port: {port: 8000}");
        publish(&sandbox);
        get(&sandbox, "pkg", "mine", "resource-merge");
        sandbox.edit("pkg/web.yaml", theirs.0, theirs.1);
        sandbox.edit("mine/web.yaml", ours.0, ours.1);
        assert_quiet(&update(&sandbox));
    }
}

#[test]
fn an_edit_shows_through_an_update() {
    let sandbox = rendered(&[US]);
    publish(&sandbox);
    get(&sandbox, "pkg", "mine", "resource-merge");
    render(&sandbox, "mine");
    sandbox.edit("mine/generated/deployment_web.yaml", "replicas: 2", "replicas: 12");
    sandbox.edit("pkg/web.yaml", "app:1.0.0", "app:1.1.0");
    publish(&sandbox);
    sandbox.command("kpt pkg update mine").succeeds();

    assert_contains(&sandbox.command(&format!("{RENDER} mine")).fails().stderr, "would overwrite `spec.replicas`;");
}

#[test]
fn no_alarm_after_a_git_merge_that_took_either_seal() {
    for side in ["ours", "theirs"] {
        let sandbox = rendered(&[KEEP]);
        sandbox.commit("pkg");
        for (switch, old, new) in [("-c other", "app:1.0.0", "app:1.1.0"), ("main", "hunter2", "hunter3")] {
            git(&sandbox, &format!("switch {switch}"));
            sandbox.edit("pkg/web.yaml", old, new);
            render(&sandbox, "pkg");
            git(&sandbox, "commit --all -m change");
        }
        git(&sandbox, &format!("merge --strategy-option {side} other"));

        assert_quiet(&render(&sandbox, "pkg"));

        assert_contains(&sandbox.read(DEPLOYMENT), "app:1.1.0");
        assert_contains(&sandbox.read(DEPLOYMENT), "hunter3");
    }
}

#[test]
fn behind_a_closing_entry_a_mutators_work_is_told_from_an_edit() {
    let sandbox = rendered(&[US]);
    crate::catalog::relocate(&sandbox, "pkg", "prod");
    assert_quiet(&render(&sandbox, "pkg"));
    sandbox.edit("pkg/web.yaml", "app:1.0.0", "app:1.1.0");
    assert_quiet(&render(&sandbox, "pkg"));
    sandbox.command("krm-workload check --strict pkg").succeeds();

    sandbox.edit(DEPLOYMENT, "replicas: 2", "replicas: 12");
    assert_contains(&refused(&sandbox, &format!("{RENDER} pkg")), "overwrite `spec.replicas`;");
    sandbox.edit(DEPLOYMENT, "replicas: 12", "replicas: 2");
    sandbox.write("pkg/Kptfile", kptfile("pkg", &[US]));
    assert_quiet(&render(&sandbox, "pkg"));
    assert_contains(&sandbox.read(DEPLOYMENT), "  name: web\n");
}

#[test]
fn a_check_tells_a_forgotten_render_behind_any_mutator() {
    let sandbox = rendered(&[US, "cat"]);
    sandbox.command("krm-workload check --strict pkg").succeeds();
    sandbox.edit("pkg/web.yaml", "app:1.0.0", "app:1.1.0");
    for path in ["pkg", "pkg/web.yaml", "pkg/Kptfile"] {
        assert_contains(&sandbox.command(&format!("krm-workload check {path}")).fails().stdout, "error[stale-output]");
    }
    assert_quiet(&render(&sandbox, "pkg"));
}

#[test]
fn an_image_bump_merges_in_git_with_another_change() {
    let sandbox = rendered(&[US]);
    sandbox.commit("pkg");
    for (switch, old, new) in [("-c other", "app:1.0.0", "app:1.1.0"), ("main", "replicas: 2", "replicas: 3")] {
        git(&sandbox, &format!("switch {switch}"));
        sandbox.edit("pkg/web.yaml", old, new);
        render(&sandbox, "pkg");
        git(&sandbox, "commit --all -m change");
    }
    git(&sandbox, "merge other");
    let merged = sandbox.files("pkg");
    assert_quiet(&render(&sandbox, "pkg"));
    assert_same_files(&sandbox.files("pkg"), &merged);
}

#[test]
fn a_kept_edit_leaves_each_comment_with_its_entry_and_may_change_a_shape() {
    let sandbox = package(&[KEEP]);
    sandbox.append(
        "pkg/web.yaml",
        "  probes: {readiness: /up}\n  args: [--a]\n  env:\n    - name: LEVEL\n      value: info # kpt-set: ${level}\n",
    );
    render(&sandbox, "pkg");
    sandbox.edit(DEPLOYMENT, "- name: LEVEL\n", "- name: FIRST\n          value: a\n        - name: LEVEL\n");
    sandbox.edit(DEPLOYMENT, "- --a\n", "- --first\n        - --a\n");
    sandbox.edit(DEPLOYMENT, "        readinessProbe:\n", "        readinessProbe:\n          periodSeconds: 3\n");
    render(&sandbox, "pkg");
    let workload = sandbox.read("pkg/web.yaml");
    for part in ["--first", "value: a\n", "value: info # kpt-set:", "periodSeconds: 3"] {
        assert_contains(&workload, part);
    }
    assert_lacks(&workload, "podTemplate");
}

#[test]
fn a_parents_mutator_is_named_with_its_cure() {
    let sandbox = rendered(&[US]);
    std::fs::create_dir(sandbox.path("parent")).unwrap();
    std::fs::rename(sandbox.path("pkg"), sandbox.path("parent/pkg")).unwrap();
    sandbox.write("parent/Kptfile", kptfile("parent", &[STAGING]));
    sandbox.command(&format!("{RENDER} parent")).succeeds();
    assert_contains(&sandbox.command(&format!("{RENDER} parent")).fails().stderr, "`mode: seal`");

    sandbox.write("parent/pkg/Kptfile", kptfile("pkg", &[US, STAGING]));
    assert_quiet(&render(&sandbox, "parent"));
}
