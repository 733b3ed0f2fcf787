//! `${NAME}` for one of the container's variables, in words that no shell reads.

use std::cell::LazyCell;

use foldhash::HashSet;

use super::survey::command::{is_placeholder, is_shell, program_name, shell_variables};
use super::survey::{Pod, list_at};
use super::warnings::Warnings;
use crate::finding::Rule;
use crate::finding::wording::quoted;
use crate::yaml::Node;

/// Programs that hand their words to a shell, run them as code, or fill in `${NAME}` themselves.
const EXPANDERS: [&str; 22] = [
    "awk",
    "envsubst",
    "flock",
    "fluent-bit",
    "gradle",
    "java",
    "logstash",
    "make",
    "mvn",
    "node",
    "npm",
    "otelcol",
    "otelcol-contrib",
    "otelcol-k8s",
    "perl",
    "php",
    "runuser",
    "sed",
    "ssh",
    "su",
    "watch",
    "yarn",
];

pub fn check(pod: &Pod<'_>, warnings: &mut Warnings<'_>) {
    for container in &pod.containers {
        let declared = LazyCell::new(|| declared(container));
        let mut report = |node: &Node, needs_braces: bool, cure: &dyn Fn(&str) -> String| {
            let mut variables = shell_variables(node.as_str().unwrap_or_default());
            if let Some(found) = variables.find(|one| (one.has_braces || !needs_braces) && declared.contains(one.name))
            {
                let (name, cure) = (quoted(found.name), cure(found.name));
                let message =
                    format!("no shell runs here, so the program gets this reference to {name} as text; {cure}");
                warnings.add(Rule::VARIABLE_WITHOUT_SHELL, (&pod.controller, node), &message);
            }
        };
        // Without `command` the image's entry point runs, and that is often a shell script.
        let words = container.list("command").iter().chain(container.list("args"));
        if !container.list("command").is_empty() && !may_expand(words.clone()) {
            let cure = |name: &str| format!("write {}, which Kubernetes expands", quoted(&format!("$({name})")));
            words.for_each(|word| report(word, false, &cure));
            for entry in container.list("env").iter().filter(|entry| !names_itself(entry)) {
                entry.get("value").into_iter().for_each(|value| report(value, true, &cure));
            }
        }
        for words in Pod::handlers(container).map(|handler| list_at(handler, &["exec", "command"])) {
            if !may_expand(words.iter()) {
                let cure = |_: &str| "run the command as one line after `sh` and `-c`".to_owned();
                words.iter().for_each(|word| report(word, false, &cure));
            }
        }
    }
}

/// Without those like `HOST: ${HOST}`, which show that a tool fills in this name before the cluster sees it.
fn declared(container: &Node) -> HashSet<&str> {
    let entries = container.list("env").iter().filter(|entry| !entry.text("value").is_some_and(is_placeholder));
    entries.filter_map(|entry| entry.text("name")).collect()
}

/// That is a matter for `self-extending-variable`.
fn names_itself(entry: &Node) -> bool {
    shell_variables(entry.text("value").unwrap_or_default()).any(|variable| Some(variable.name) == entry.text("name"))
}

/// Any word counts, since there is no end to wrappers such as `timeout 5 sh -c`.
fn may_expand<'n>(words: impl Iterator<Item = &'n Node>) -> bool {
    words.filter_map(Node::as_str).any(|word| {
        let name = program_name(word);
        is_shell(word) || EXPANDERS.contains(&name) || name.ends_with(".sh") || name.contains("entrypoint")
    })
}
