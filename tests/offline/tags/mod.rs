//! FunctionConfigs and Kptfiles through the binary, and the examples of `docs/tags.md`.

mod configs;
mod embedded;
mod exact;
mod manual;
mod pipelines;
mod porch;
mod repeats;

use crate::support::{HEADER, binary};
use serde_yaml::Value;

const PORCH: &str = "apiVersion: config.porch.kpt.dev/v1alpha1";
const CATALOG: &str = "ghcr.io/kptdev/krm-functions-catalog";

struct Run {
    stdin: String,
    stdout: String,
    failed: bool,
    results: Vec<Value>,
}

impl Run {
    fn of(stdin: String) -> Self {
        // Only the results are read, since an item may have a duplicate key.
        #[derive(serde::Deserialize)]
        struct List {
            #[serde(default)]
            results: Vec<Value>,
        }
        let crate::support::Run { code, stdout, stderr } = crate::support::function(&stdin);
        assert!(!stdout.is_empty(), "{stderr}");
        let List { results } = serde_yaml::from_str(&stdout).unwrap();
        assert_eq!(code != 0, results.iter().any(|result| result["severity"] == "error"));
        Self { stdin, stdout, failed: code != 0, results }
    }

    /// Each result as `SEVERITY RULE FIELD`, sorted.
    fn summary(&self) -> Vec<String> {
        let line = |result: &Value| {
            [&result["severity"], &result["tags"]["rule"], &result["field"]["path"]].map(text).join(" ")
        };
        let mut lines: Vec<_> = self.results.iter().map(line).collect();
        lines.sort();
        lines
    }

    #[track_caller]
    fn gives(self, expected: &[&str]) -> Self {
        let mut expected = expected.to_vec();
        expected.sort_unstable();
        assert_eq!(self.summary(), expected, "{}", self.stdin);
        self
    }

    #[track_caller]
    fn result(&self, rule: &str) -> &Value {
        let found = self.results.iter().find(|result| result["tags"]["rule"] == rule);
        found.unwrap_or_else(|| panic!("no {rule} in {:?}", self.summary()))
    }

    #[track_caller]
    fn says(&self, rule: &str, words: &str) {
        let message = text(&self.result(rule)["message"]);
        assert!(message.contains(words), "{message}");
    }

    /// The output without its results, which the function appends.
    fn before_results(&self) -> &str {
        self.stdout.split_once("results:").map_or(&self.stdout, |(before, _)| before)
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn run(items: &[&str]) -> Run {
    run_with("", items)
}

fn run_with(function_config: &str, items: &[&str]) -> Run {
    let indented = |document: &str| document.trim_end().replace('\n', "\n  ");
    let items: String = items.iter().map(|item| format!("- {}\n", indented(item))).collect();
    Run::of(format!("{HEADER}functionConfig:\n  {}\nitems:\n{items}", indented(function_config)))
}

fn settings(spec: &str) -> String {
    format!("{{apiVersion: fn.kpt.dev/v1alpha1, kind: WorkloadSettings, metadata: {{name: s}}, spec: {{{spec}}}}}")
}

fn named_config(name: &str, spec: &str) -> String {
    format!("{{{PORCH}, kind: FunctionConfig, metadata: {{name: {name}}}, spec: {{{spec}}}}}")
}

/// A config for the image `starlark` with the default prefix. Porch has Go code for that one.
fn config(executors: &str) -> String {
    named_config("starlark", &format!("image: starlark, prefixes: [''], {executors}"))
}

fn kptfile(mutators: &str) -> String {
    format!("{{apiVersion: kpt.dev/v1, kind: Kptfile, metadata: {{name: p}}, pipeline: {{mutators: [{mutators}]}}}}")
}

fn ask(executors: &str, tag: &str) -> Run {
    run(&[&config(executors), &kptfile(&format!("{{image: starlark, tag: '{tag}'}}"))])
}

fn answer(executors: &str, tag: &str) -> String {
    verdicts(&ask(executors, tag))
}

fn ask_for_image(executors: &str, tag: &str) -> Run {
    run(&[&config(executors), &kptfile(&format!("{{image: 'starlark:{tag}'}}"))])
}

fn answer_for_image(executors: &str, tag: &str) -> String {
    verdicts(&ask_for_image(executors, tag))
}

/// The results about the Kptfile, each as its rule and the values of its other tags.
fn verdicts(run: &Run) -> String {
    let about_kptfile = run.results.iter().filter(|result| result["resourceRef"]["kind"] == "Kptfile");
    let mut lines: Vec<_> = about_kptfile
        .map(|result| {
            let tags = ["rule", "executor", "inside", "outside"].map(|name| result["tags"][name].as_str());
            tags.into_iter().flatten().collect::<Vec<_>>().join(" ")
        })
        .collect();
    lines.sort_by_key(|line| line.starts_with("range-match-missed"));
    lines.join(", ")
}
