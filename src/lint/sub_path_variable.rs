//! A variable in a mount's sub-path that the kubelet can't expand, or doesn't.

use std::cell::LazyCell;

use foldhash::HashSet;

use super::survey::Pod;
use super::survey::command::shell_variables;
use super::warnings::Warnings;
use crate::finding::wording::quoted;
use crate::finding::{Rule, rules};
use crate::kube::env_references;

rules! {
    SUB_PATH_VARIABLE = "sub-path-variable", Warning,
        when "`subPathExpr` names a variable that the container lacks, or a sub-path has one that is not expanded",
        cure "declare it in `env`, and write `$(NAME)` in `subPathExpr`",
        example "subPath: $(POD)",
        source "https://kubernetes.io/docs/concepts/storage/volumes/#using-subpath-expanded-environment";
}

pub(super) fn check(pod: &Pod<'_>, warnings: &mut Warnings<'_>) {
    for container in &pod.containers {
        let names = || container.list("env").iter().filter_map(|entry| entry.text("name")).collect::<HashSet<_>>();
        let declared = LazyCell::new(names);
        let may_be_set =
            |name: &str| declared.contains(name) || !container.list("envFrom").is_empty() || is_of_a_service(name);
        for (field, node) in container.list("volumeMounts").iter().flat_map(|mount| mount.entries()) {
            let Some(text) = node.as_str().filter(|_| field.starts_with("subPath")) else { continue };
            let is_expression = field == "subPathExpr";
            let in_shell_form = shell_variables(text).map(|variable| variable.name);
            let mut literal = in_shell_form.chain(env_references(text).filter(|_| !is_expression));
            let message = if let Some(name) = literal.find(|name| declared.contains(name)) {
                format!(
                    "this names a folder with a `$` in it; write {} in `subPathExpr`",
                    quoted(&format!("$({name})"))
                )
            } else if is_expression && let Some(name) = env_references(text).find(|name| !may_be_set(name)) {
                format!("the container has no variable {}, so it never starts; add that to its `env`", quoted(name))
            } else {
                continue;
            };
            warnings.add(Rule::SUB_PATH_VARIABLE, (&pod.controller, node), &message);
        }
    }
}

/// The kubelet sets such variables for each Service of the namespace.
fn is_of_a_service(name: &str) -> bool {
    name.ends_with("_SERVICE_HOST") || name.contains("_SERVICE_PORT")
}
