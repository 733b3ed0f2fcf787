//! Runs the tutorial, and the example that each guide opens with.
//!
//! A `yaml` block whose first line is `# PATH` is a file. An `sh` block is run, and fails only if it ends in `# fails`.
//! A `text` block is what the last one printed.

use crate::sandbox::{Run, Sandbox, assert_contains, read, repository};

/// The language and the content of each fenced block.
fn blocks(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

fn shell(sandbox: &Sandbox, script: &str) -> std::process::Command {
    let mut command = sandbox.command("bash -e -o pipefail -c");
    command.arg(script);
    for who in ["AUTHOR", "COMMITTER"] {
        command.env(format!("GIT_{who}_NAME"), "test").env(format!("GIT_{who}_EMAIL"), "test@example.com");
    }
    command
}

fn follow(sandbox: &Sandbox, text: &str) {
    let (mut printed, mut compared) = (String::new(), 0);
    for (language, content) in blocks(text) {
        match language {
            "yaml" => {
                let (path, file) = content.strip_prefix("# ").unwrap().split_once('\n').unwrap();
                sandbox.write(path, file);
            }
            "sh" => printed = shell(sandbox, content).exits(content.ends_with("# fails\n").into()).stdout,
            _ => {
                assert!(printed == content, "the page shows:\n{content}\nand the command printed:\n{printed}");
                compared += 1;
            }
        }
    }
    assert!(compared > 0);
}

fn page(name: &str) -> String {
    read(&repository().join(format!("docs/{name}.md")))
}

#[test]
fn the_tutorial_leads_to_a_pull_request_that_the_guides_workflow_reviews() {
    let sandbox = Sandbox::new();
    follow(&sandbox, &page("tutorial"));

    let gate = page("gate");
    let (_, workflow) = blocks(&gate).find(|(_, content)| content.contains("on: pull_request")).unwrap();
    let workflow: serde_yaml::Value = serde_yaml::from_str(workflow).unwrap();
    sandbox.command("git update-ref refs/remotes/origin/main main").succeeds();
    for step in workflow["jobs"]["review"]["steps"].as_sequence().unwrap().iter().filter_map(|it| it["run"].as_str()) {
        shell(&sandbox, step).env("GITHUB_BASE_REF", "main").env("GITHUB_STEP_SUMMARY", "summary.md").succeeds();
    }
    assert_contains(&sandbox.read("summary.md"), "www.example.com");
}

#[test]
fn the_readme_shows_the_diff_of_its_overlay() {
    let (sandbox, readme) = (Sandbox::new(), read(&repository().join("README.md")));
    let [_, (_, workload), (_, overlay), (_, shown), ..] = blocks(&readme).collect::<Vec<_>>()[..] else { panic!() };
    sandbox.copy_fn_config("kustomize/component", "component");
    sandbox.write("base/shop.yaml", workload);
    sandbox.write("base/kustomization.yaml", "resources: [shop.yaml]");
    sandbox.write("prod/kustomization.yaml", "resources: [../base]\ncomponents: [../component]");
    sandbox.commit(".");
    sandbox.write("prod/overlay.yaml", overlay);
    sandbox.edit("prod/kustomization.yaml", "../base", "../base, overlay.yaml");
    let printed = sandbox.command("krm-workload diff --base main").fails().stdout;
    assert!(printed == shown, "{printed}");
}

fn opens_with_an_example(guide: &str) {
    let sandbox = Sandbox::new();
    sandbox.command("cp -r").arg(repository().join("fn-config")).arg(".").succeeds();
    follow(&sandbox, page(guide).split("\n## ").next().unwrap());
}

macro_rules! guides {
    ($($guide:ident)+) => {$(
        #[test]
        fn $guide() {
            opens_with_an_example(stringify!($guide));
        }
    )+};
}

guides!(import environments gate kustomize gitops kpt porch);
