//! A key that a pod asks of a ConfigMap or Secret of the package, and that is not in it.

use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::HashMap;

use super::survey::volumes::{file_sources, sub_path};
use super::survey::{Holder, MOST_SOURCES, Pod, Survey, references};
use super::warnings::Warnings;
use crate::finding::wording::{quoted, suggestion};
use crate::finding::{Rule, rules};
use crate::yaml::Node;

rules! {
    MISSING_KEY = "missing-key", Warning,
        when "`env`, `items` or `subPath` names a key that the package's ConfigMap or Secret lacks",
        cure "fix the key, add it, or set `optional: true`",
        example "PASSWORD: {secret: db/pasword}",
        source "https://kubernetes.io/docs/concepts/configuration/secret/";
}

pub(super) fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    for pod in &survey.pods {
        let mut report = |node: &Node, key: &str, holder: &Holder<'_>, outcome: &str| {
            let (object, name) = (survey.describe(&holder.member), quoted(key));
            let message = if holder.keys.contains_key(key) {
                format!("{object} has {name} in `binaryData`, which gives no variable, so {outcome}; move it to `data`")
            } else {
                format!("{object} has no key {name}, so {outcome}; {}", suggestion(key, holder.keys.keys().copied()))
            };
            let other = (&holder.member, holder.member.name_node());
            warnings.add_pair(Rule::MISSING_KEY, (&pod.controller, node), &message, other, "lacks the key");
        };
        for reference in references::of(pod).filter(|reference| !reference.is_optional) {
            for node in reference.keyed.iter().filter_map(|map| map.get("key")) {
                let Some(holder) = survey.holder(reference.kind, reference.name, pod.namespace()) else { break };
                let is_missing = |key: &&str| {
                    holder.keys.get(key).is_none_or(|variable| reference.is_for_variables && variable.is_none())
                };
                if let Some(key) = node.as_str().filter(is_missing) {
                    report(node, key, &holder, "the pod never starts");
                }
            }
        }
        let mut by_volume = HashMap::default();
        for (_, mount) in pod.mounts() {
            let Some((path, node)) = sub_path(mount) else { continue };
            let Some(volume) = pod.volume_of(mount) else { continue };
            let contents = by_volume.entry(volume.text("name")).or_insert_with(|| Contents::of(volume, pod, survey));
            let Some(Contents { whole, listed }) = contents else { continue };
            let first = path.split('/').next().unwrap_or(path);
            if let Some(holder) = whole.first()
                && !listed.contains(first)
                && !whole.iter().any(|holder| holder.keys.contains_key(first))
            {
                report(node, path, holder, "an empty folder is mounted");
            }
        }
    }
}

/// What a volume holds at its top.
struct Contents<'a> {
    /// The objects that give a file for each key.
    whole: Vec<Rc<Holder<'a>>>,
    listed: BTreeSet<&'a str>,
}

impl<'a> Contents<'a> {
    fn of(volume: &'a Node, pod: &Pod<'_>, survey: &Survey<'a>) -> Option<Self> {
        let mut whole = Vec::new();
        for source in file_sources(volume).filter(|source| source.takes_every_key()) {
            if source.is_optional() || whole.len() == MOST_SOURCES {
                return None;
            }
            let (kind, name) = source.object()?;
            whole.push(survey.holder(kind, name.as_str()?, pod.namespace())?);
        }
        let listed = file_sources(volume).flat_map(|source| source.paths()).filter_map(|path| path.split('/').next());
        Some(Self { whole, listed: listed.collect() })
    }
}
