//! Checks across the fields of one container.

use std::collections::HashMap;

use super::pod::unique;
use crate::finding::Report;
use crate::finding::Rule;
use crate::finding::wording::quoted;
use crate::yaml::Node;

pub fn check(container: &Node, report: &mut Report<'_>) {
    unique(container.list("ports"), "name", report);
    unique(container.list("env"), "name", report);
    unique(container.list("volumeMounts"), "mountPath", report);
    env_order(container.list("env"), report);

    for probe in ["livenessProbe", "startupProbe"] {
        if let Some(threshold) =
            container.at(&[probe, "successThreshold"]).filter(|threshold| threshold.as_int() > Some(1))
        {
            report.add(
                Rule::INVALID_VALUE,
                threshold.place,
                "only a readiness probe may need several successes; write 1, or remove it",
            );
        }
    }
    if let Some(grace) = container.at(&["readinessProbe", "terminationGracePeriodSeconds"]) {
        report.add(Rule::INVALID_VALUE, grace.place, "a readiness probe never ends a container; remove this");
    }
    let is_privileged = container.get("securityContext").and_then(|context| context.flag("privileged")) == Some(true);
    for propagation in container.list("volumeMounts").iter().filter_map(|mount| mount.get("mountPropagation")) {
        if propagation.as_str() == Some("Bidirectional") && !is_privileged {
            report.add(
                Rule::CONFLICTING_FIELDS,
                propagation.place,
                "`Bidirectional` needs a privileged container; write `HostToContainer`",
            );
        }
    }
}

/// Kubernetes expands `$(NAME)` from earlier entries only, and silently leaves the rest as text.
fn env_order(env: &[Node], report: &mut Report<'_>) {
    if !env.iter().any(|entry| entry.text("value").is_some_and(|value| value.contains("$("))) {
        return;
    }
    let positions: HashMap<&str, usize> =
        env.iter().enumerate().rev().filter_map(|(index, entry)| Some((entry.text("name")?, index))).collect();
    for (index, entry) in env.iter().enumerate() {
        let Some(value) = entry.get("value") else { continue };
        let later = env_references(value.as_str().unwrap_or_default())
            .find(|name| positions.get(name).is_some_and(|position| *position > index));
        if let Some(name) = later {
            let message = format!(
                "this refers to {}, which comes later and would not be expanded; put that first, in the list form (`- name: NAME`), since kustomize sorts maps",
                quoted(name)
            );
            report.add(Rule::ENV_ORDER, value.place, message);
        }
    }
}

/// The names in `$(NAME)`; `$$` is an escaped `$`.
pub fn env_references(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        loop {
            let after = text.split_once('$')?.1;
            if let Some(opened) = after.strip_prefix('(') {
                let (name, rest) = opened.split_once(')')?;
                text = rest;
                return Some(name);
            }
            text = after.strip_prefix('$').unwrap_or(after);
        }
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn references_skip_escapes() {
        assert_eq!(super::env_references("$(A) $$(B) $$$(C) $D $(E").collect::<Vec<_>>(), ["A", "C"]);
    }
}
