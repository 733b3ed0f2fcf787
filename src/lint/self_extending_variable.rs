//! A variable whose value names the variable itself, as in `PATH: /opt/bin:$PATH`. The image's value is out of reach.

use super::survey::Pod;
use super::survey::command::{is_placeholder, shell_variables};
use super::warnings::Warnings;
use crate::finding::wording::quoted;
use crate::finding::{Rule, rules};
use crate::kube::env_references;

rules! {
    SELF_EXTENDING_VARIABLE = "self-extending-variable", Warning,
        when "a variable's value names that variable, as in `PATH: /opt/bin:$PATH`",
        cure "write the whole value",
        example "PATH: /opt/bin:$PATH",
        source "https://kubernetes.io/docs/tasks/inject-data-application/define-interdependent-environment-variables/";
}

pub(super) fn check(pod: &Pod<'_>, warnings: &mut Warnings<'_>) {
    for container in &pod.containers {
        // `$(NAME)` does see what `envFrom` and earlier entries gave.
        let may_inherit = !container.list("envFrom").is_empty();
        let mut first_entries = None;
        for entry in container.list("env") {
            let Some((node, value)) = entry.get("value").and_then(|node| Some((node, node.as_str()?))) else {
                continue;
            };
            if !value.contains('$') || is_placeholder(value) {
                continue;
            }
            let name = entry.text("name").unwrap_or_default();
            let mut is_first = || {
                let by_name = || container.list("env").iter().rev().map(|entry| (entry.text("name"), entry)).collect();
                let first_entries: &foldhash::HashMap<_, _> = first_entries.get_or_insert_with(by_name);
                first_entries.get(&Some(name)).is_some_and(|first| std::ptr::eq(*first, entry))
            };
            if shell_variables(value).any(|variable| variable.name == name)
                || (!may_inherit && env_references(value).any(|other| other == name) && is_first())
            {
                let message = format!(
                    "Kubernetes can't extend the image's {}: that value is lost, and the reference stays as text; write the whole value",
                    quoted(name)
                );
                warnings.add(Rule::SELF_EXTENDING_VARIABLE, (&pod.controller, node), &message);
            }
        }
    }
}
