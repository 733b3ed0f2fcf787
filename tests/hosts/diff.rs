//! `diff --base` in Git repositories, and `--run` with kustomize and Helm.

use crate::kpt::{kptfile, package, render, workload};
use crate::sandbox::{Run, Sandbox, assert_contains, assert_lacks};

const DIFF: &str = "krm-workload diff --base main";
const BUILD: &str = "kustomize build --enable-alpha-plugins --enable-exec environments/prod";

/// Commits all to `main`, and goes on in a branch.
fn branch_off(sandbox: &Sandbox) {
    sandbox.commit(".");
    sandbox.command("git switch --create change").succeeds();
}

fn environments() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy_environments();
    branch_off(&sandbox);
    sandbox
}

/// The lines of a report without their padding.
#[track_caller]
fn report(sandbox: &Sandbox, flags: &str, code: i32) -> String {
    let printed = sandbox.command(format!("{DIFF} {flags}").trim_end()).exits(code).stdout;
    printed.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n").collect()
}

#[test]
fn packages_are_compared_with_themselves_and_nothing_is_written() {
    let sandbox = package(&["krm-workload"]);
    for (directory, name) in [("gone", "old"), ("moved", "api")] {
        sandbox.write(&format!("{directory}/Kptfile"), kptfile(directory, &["krm-workload"]));
        sandbox.write(&format!("{directory}/{name}.yaml"), workload(name));
        render(&sandbox, directory);
    }
    render(&sandbox, "pkg");
    branch_off(&sandbox);
    assert_eq!(report(&sandbox, "", 0), "No changes. 9 unchanged.\n");

    sandbox.command("git rm -r gone").succeeds();
    sandbox.command("git mv moved/api.yaml moved/renamed.yaml").succeeds();
    sandbox.commit(".");
    // The rest stays uncommitted.
    sandbox.write("new/Kptfile", kptfile("new", &["krm-workload"]));
    sandbox.write("new/web.yaml", workload("web"));
    sandbox.edit("pkg/web.yaml", "1.0.0", "1.0.1");
    for directory in ["new", "pkg"] {
        render(&sandbox, directory);
    }
    let state = || {
        ["git status --porcelain", "git count-objects", "git worktree list"]
            .map(|line| sandbox.command(line).succeeds().stdout)
    };
    let (before, shown) = (state(), report(&sandbox, "", 0));
    assert_eq!(state(), before);
    for part in ["gone\n- Deployment old\n", "new\n+ Deployment web\n", "pkg\n~ Deployment web restart image"] {
        assert_contains(&shown, part);
    }
    assert_contains(&shown, "3 to create, 1 to change, 3 to delete; 1 restart. 5 unchanged.");
    assert_contains(&report(&sandbox, "moved", 0), "No changes.");
}

#[test]
fn what_main_gained_since_the_branch_is_no_change() {
    let sandbox = environments();
    sandbox.command("git switch main").succeeds();
    sandbox.edit("environments/base/cart.yaml", "1.1.0", "1.2.0");
    sandbox.commit(".");
    sandbox.command("git switch change").succeeds();
    assert_contains(&report(&sandbox, "", 0), "No changes.");
}

#[test]
fn a_change_of_the_base_shows_under_each_environment_that_it_reaches() {
    let sandbox = environments();
    sandbox.edit("environments/base/shoppers.yaml", "0.9.0", "0.9.1");
    let shown = report(&sandbox, "", 0);
    for part in [
        "environments/dev\n~ Deployment shop-dev/shoppers restart",
        "environments/staging\n",
        "(environments/base/shoppers.yaml:7)",
    ] {
        assert_contains(&shown, part);
    }
    assert_lacks(&shown, "prod");
    sandbox.edit("environments/base/cart.yaml", "10Gi", "20Gi");
    assert_contains(&report(&sandbox, "environments/prod", 1), "! StatefulSet shop-prod/cart-store refused");
}

#[test]
fn what_only_kustomize_can_build_needs_run_once_it_changes() {
    let sandbox = environments();
    sandbox.append(
        "environments/prod/kustomization.yaml",
        "images: [{name: registry.example.com/shop/cart, newTag: v2}]\n",
    );
    assert_contains(&report(&sandbox, "", 1), "--run 'kustomize build environments/prod'");
    let shown = sandbox.command(DIFF).args(["--run", BUILD]).succeeds().stdout;
    assert_contains(&shown, "cart:1.1.0 -> registry.example.com/shop/cart:v2");
    assert_contains(&shown, "0 to create, 1 to change, 0 to delete; 1 restart.");
}

#[test]
fn a_chart_is_compared_through_helm_and_a_failure_is_no_empty_side() {
    let sandbox = Sandbox::new();
    sandbox.command("helm create chart").succeeds();
    branch_off(&sandbox);
    sandbox.edit("chart/values.yaml", "replicaCount: 1", "replicaCount: 3");
    let run = |command| {
        let mut diff = sandbox.command(DIFF);
        diff.args(["--run", command]);
        diff
    };
    assert_contains(&run("helm template shop chart").succeeds().stdout, "replicas 1 -> 3");
    sandbox.write("chart/templates/broken.yaml", "{{ fail \"no\" }}");
    for command in ["helm template shop chart", "helm template shop chart | cat"] {
        let printed = run(command).fails();
        assert_eq!(printed.stdout, "");
        assert_contains(&printed.stderr, "failed in the working tree");
    }
}

#[test]
fn a_shallow_clone_and_a_wrong_revision_get_their_cures() {
    let sandbox = environments();
    sandbox.edit("environments/base/cart.yaml", "1.1.0", "1.2.0");
    sandbox.commit(".");
    assert_contains(&sandbox.command("krm-workload diff --base mian").fails().stderr, "`mian` is no revision");
    sandbox.command(&format!("git clone --depth 1 file://{} clone", sandbox.path("").display())).succeeds();
    let stderr =
        sandbox.command("krm-workload diff --base origin/main").current_dir(sandbox.path("clone")).fails().stderr;
    assert_contains(&stderr, "fetch-depth: 0");
}
