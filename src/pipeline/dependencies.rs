//! `set-namespace` updates a `depends-on` entry only if it finds the target in the old namespace. A generated object
//! is never there, since it is built with its new one.

use foldhash::HashMap;

use super::set_namespace::{DEPENDS_ON, or_default};
use crate::finding::wording::quoted;
use crate::finding::{Finding, Rule, rules};
use crate::package::{Expansion, Item, Package, Role};

rules! {
    STALE_DEPENDENCY = "stale-dependency", Error,
        when "your own object depends on a generated one, under the namespace that the pipeline moves it out of",
        cure "write the new namespace",
        example "config.kubernetes.io/depends-on: apps/namespaces/default/Deployment/web  # moved to prod",
        source "pipelines.md#what-is-not-followed";
}

pub(super) fn check(expansions: &[&Expansion<'_>], package: &Package<'_>, findings: &mut Vec<Finding>) {
    let mut moved = HashMap::default();
    for expansion in expansions {
        let old = or_default(&expansion.source.item().subject.namespace);
        for built in expansion.objects.iter().flatten().filter(|built| ![old, ""].contains(&built.object.namespace())) {
            moved.insert((old, built.kind.name(), built.object.name()), built.object.namespace());
        }
    }
    if moved.is_empty() {
        return;
    }
    let is_users = |item: &&Item| matches!(item.role, Role::Foreign);
    let has_one = |item: &&Item| package.text(item).get(item.span.range()).is_some_and(|it| it.contains(DEPENDS_ON));
    for resource in package.all().filter(is_users).filter(has_one).filter_map(|item| package.resource(item)) {
        let Some(node) = resource.tree.root.at(&["metadata", "annotations", DEPENDS_ON]) else { continue };
        for entry in node.as_str().unwrap_or_default().split(',').map(str::trim) {
            if let [_, "namespaces", old, kind, name] = entry.split('/').collect::<Vec<_>>()[..]
                && let Some(new) = moved.get(&(old, kind, name))
                && !package.named(kind, name).any(|item| is_users(&item))
            {
                let message = format!("{} is generated in the namespace `{new}`; write that one here", quoted(entry));
                resource.report(findings).add(Rule::STALE_DEPENDENCY, node.place, message);
            }
        }
    }
}
