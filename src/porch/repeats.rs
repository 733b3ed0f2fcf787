//! Repeats in `tags` and `prefixes`: the one edit that the function makes to a FunctionConfig.

use std::collections::HashSet;

use super::executor::Executor;
use crate::finding::Finding;
use crate::finding::wording::quoted;
use crate::finding::{Rule, Severity, rules};
use crate::package::Resource;
use crate::yaml::{ListEdit, Node, Patch, Places};

rules! {
    DUPLICATE_TAG = "duplicate-tag", Info,
        when "a repeat in `tags` or `prefixes`, which `expand` mode removes (a warning in `check` mode)",
        cure "`expand` mode removes it",
        example "tags: [v0.2.1, v0.2.1]",
        source "tags.md#removing-repeats";
}

/// What to do about a repeat.
pub(super) enum Remedy<'a> {
    Remove {
        source: &'a str,
        patch: &'a mut Patch,
    },
    /// The config is not among the items, so there is nothing to edit.
    Mention,
    Warn,
}

pub(super) fn check(config: Resource<'_>, mut remedy: Remedy<'_>, findings: &mut Vec<Finding>) {
    let Some(spec) = config.tree.root.get("spec") else { return };
    let tags = Executor::ALL.into_iter().filter_map(|executor| spec.at(&[executor.field(), "tags"]));
    let mut report = config.report(findings);
    for list in spec.get("prefixes").into_iter().chain(tags) {
        let repeats = repeats(list);
        if repeats.is_empty() {
            continue;
        }
        let (severity, cure) = match &mut remedy {
            Remedy::Remove { source, patch } => match removal(list, &repeats, &config.tree.places, source) {
                Some(removal) => {
                    patch.extend(removal);
                    (Severity::Info, "a run that succeeds removes this repeat")
                }
                None => (
                    Severity::Warning,
                    "remove this repeat by hand, since an anchor, an alias or the list's form makes an edit unsafe",
                ),
            },
            Remedy::Mention => (Severity::Info, "remove this repeat"),
            Remedy::Warn => (Severity::Warning, "remove this repeat"),
        };
        for Repeat { node, text, .. } in repeats {
            report
                .add(Rule::DUPLICATE_TAG, node.place, format!("{} is already listed; {cure}", quoted(text)))
                .severity(severity);
        }
    }
}

struct Repeat<'a> {
    index: usize,
    node: &'a Node,
    text: &'a str,
}

/// Only equal text repeats: Porch tells `v1.0.0` from `1.0.0` when it compares a range's text or warms a pod up.
fn repeats(list: &Node) -> Vec<Repeat<'_>> {
    let mut seen = HashSet::new();
    let entries = list.items().iter().enumerate();
    entries
        .filter_map(|(index, node)| Some(Repeat { index, node, text: node.as_str()? }))
        .filter(|entry| !seen.insert(entry.text))
        .collect()
}

fn removal(list: &Node, repeats: &[Repeat<'_>], places: &Places, source: &str) -> Option<Patch> {
    let mut edit = ListEdit::default();
    repeats.iter().for_each(|repeat| edit.remove(repeat.index));
    let mut patch = Patch::default();
    places.list_layout(list)?.apply(source, edit, &mut patch).ok()?;
    Some(patch)
}
