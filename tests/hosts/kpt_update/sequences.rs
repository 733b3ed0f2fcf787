//! Random sequences of what happens to a package, under real kpt and Git. `KRM_WORKLOAD_SEED` picks others.

use fastrand::Rng;

use super::{get, publish};
use crate::catalog::{install, relocate};
use crate::kpt::{INGRESS, RENDER, assert_same_files, package};
use crate::sandbox::{Run, Sandbox, assert_contains};

const SPEC: &str =
    "  replicas: 100\n\n  env:\n    LEVEL: l100\n\n  args: [a100]\n\n  terminationGracePeriodSeconds: 100\n";
/// What stands before a number in the Workload. Git can merge changes of any two.
const FIELDS: [&str; 5] = ["app:1.0.", "replicas: ", "LEVEL: l", "args: [a", "terminationGracePeriodSeconds: "];

struct Story {
    sandbox: Sandbox,
    random: Rng,
    number: u32,
    deployment: String,
    steps: Vec<String>,
}

impl Story {
    fn change(&mut self, package: &str, field: &str) {
        self.number += 1;
        let file = format!("{package}/web.yaml");
        let text = self.sandbox.read(&file);
        let (head, rest) = text.split_once(field).unwrap();
        self.sandbox.write(
            &file,
            format!("{head}{field}{}{}", self.number, rest.trim_start_matches(|c: char| c.is_ascii_digit())),
        );
    }

    fn render(&self, code: i32) -> String {
        let output = self.sandbox.command(&format!("{RENDER} mine")).output().unwrap();
        let report = String::from_utf8_lossy(&output.stderr).into_owned();
        assert_eq!(output.status.code(), Some(code), "after {:?}\n{report}", self.steps);
        report
    }

    fn git(&self, arguments: &str) {
        self.sandbox
            .command(&format!("git -C mine -c user.name=test -c user.email=test@example.com {arguments}"))
            .succeeds();
    }

    fn step(&mut self) {
        let mut fields = FIELDS;
        self.random.shuffle(&mut fields);
        let step = ["change", "edit", "move", "merge", "update"][self.random.usize(..5)];
        self.steps.push(format!("{step} {} {}", fields[0], fields[1]));
        match step {
            "change" => self.change("mine", fields[0]),
            "edit" => self.edit(fields[0]),
            "move" => {
                let text = self.sandbox.read(&self.deployment);
                self.sandbox.remove(&self.deployment);
                self.deployment = format!("mine/moved/{}.yaml", self.steps.len());
                self.sandbox.write(&self.deployment, text);
            }
            "merge" => {
                self.sandbox.write("mine/README.md", self.steps.join("\n"));
                self.sandbox.commit("mine");
                for (switch, field) in [("-C other", fields[0]), ("main", fields[1])] {
                    self.git(&format!("switch {switch}"));
                    self.change("mine", field);
                    self.render(0);
                    self.git("commit --all -m change");
                }
                let merge = ["merge -X ours other", "merge -X theirs other"][self.random.usize(..2)];
                self.git(merge);
            }
            _ => {
                self.change("pkg", fields[0]);
                self.sandbox.command(&format!("{RENDER} pkg")).succeeds();
                self.sandbox.commit("pkg");
                self.sandbox.command("kpt pkg update mine").succeeds();
                self.deployment = self.find_deployment();
            }
        }
        self.render(0);
    }

    /// An update may bring a moved file back.
    fn find_deployment(&self) -> String {
        let mut files = self.sandbox.files("mine").into_iter();
        format!("mine/{}", files.find(|(_, text)| text.contains("\nkind: Deployment\n")).unwrap().0)
    }

    /// The edit is refused, with or without a change of the Workload, and is then taken back.
    fn edit(&mut self, field: &str) {
        let before = self.sandbox.read(&self.deployment);
        let (old, new) =
            [("\nspec:\n", "\nspec:\n  paused: true\n"), ("path: /", "path: /edited"), ("name: LEVEL", "name: EDITED")]
                [self.random.usize(..3)];
        assert!(before.contains(old), "{before}");
        self.sandbox.write(&self.deployment, before.replacen(old, new, 1));
        if self.random.bool() {
            self.change("mine", field);
        }
        let edited = self.sandbox.files("mine");
        assert_contains(&self.render(1), "was edited");
        assert_same_files(&self.sandbox.files("mine"), &edited);
        self.sandbox.write(&self.deployment, before);
    }
}

fn tell(first_seed: u64, has_mutators: bool) {
    let seed = std::env::var("KRM_WORKLOAD_SEED").map_or(0, |seed| seed.parse::<u64>().unwrap()) + first_seed;
    let sandbox = package(&["krm-workload"]);
    install(&sandbox);
    sandbox.append("pkg/web.yaml", &format!("{SPEC}  probes: {{readiness: /up}}\n{INGRESS}"));
    if has_mutators {
        relocate(&sandbox, "pkg", "prod");
    }
    publish(&sandbox);
    get(&sandbox, "pkg", "mine", "resource-merge");
    let deployment = "mine/generated/deployment_web.yaml".to_owned();
    let mut story =
        Story { sandbox, random: Rng::with_seed(seed), number: 100, deployment, steps: vec![format!("seed {seed}")] };
    story.render(0);
    for _ in 0..12 {
        story.step();
        let rendered = story.sandbox.files("mine");
        story.render(0);
        assert_same_files(&story.sandbox.files("mine"), &rendered);
    }
}

#[test]
fn no_edit_is_lost_and_nothing_else_is_refused() {
    tell(1, false);
}

#[test]
fn no_edit_is_lost_and_nothing_else_is_refused_behind_other_mutators() {
    tell(2, true);
}
