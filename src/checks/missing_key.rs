//! A key that a pod asks of a ConfigMap or Secret of the package, and that is not in it.

use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::HashMap;

use super::survey::volumes::{file_sources, sub_path};
use super::survey::{Member, Pod, Survey, references};
use super::warnings::Warnings;
use crate::finding::Rule;
use crate::finding::wording::{quoted, suggestion};
use crate::yaml::Node;

/// Parts of the annotations and labels that ask a controller to add keys.
const FILLED_LATER: [&str; 5] = ["autogenerate", "inject-ca", "inject-trusted-ca", "reflects", "replicate-from"];
/// A projection of more objects is not judged, which bounds the cost of a mount.
const MOST_SOURCES: usize = 16;

/// An object with all the keys that it will have.
struct Holder<'a> {
    member: Member<'a>,
    keys: BTreeSet<&'a str>,
}

struct Holders<'s, 'a> {
    survey: &'s Survey<'a>,
    read: HashMap<*const Node, Option<Rc<Holder<'a>>>>,
}

pub(super) fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    let mut holders = Holders { survey, read: HashMap::default() };
    for pod in &survey.pods {
        let mut report = |node: &Node, key: &str, holder: &Holder<'_>, outcome: &str| {
            let (object, cure) = (survey.describe(&holder.member), suggestion(key, holder.keys.iter().copied()));
            let message = format!("{object} has no key {}, so {outcome}; {cure}", quoted(key));
            let other = (&holder.member, holder.member.name_node());
            warnings.add_pair(Rule::MISSING_KEY, (&pod.controller, node), &message, other, "lacks the key");
        };
        for reference in references::of(pod).filter(|reference| !reference.is_optional) {
            for node in reference.keyed.iter().filter_map(|map| map.get("key")) {
                let Some(holder) = holders.get(reference.kind, reference.name, pod) else { break };
                if let Some(key) = node.as_str().filter(|key| !holder.keys.contains(key)) {
                    report(node, key, &holder, "the pod never starts");
                }
            }
        }
        let mut by_volume = HashMap::default();
        for (_, mount) in pod.mounts() {
            let Some((path, node)) = sub_path(mount) else { continue };
            let Some(volume) = pod.volume_of(mount) else { continue };
            let contents = by_volume.entry(volume.text("name")).or_insert_with(|| holders.contents(volume, pod));
            let Some(Contents { whole, listed }) = contents else { continue };
            let first = path.split('/').next().unwrap_or(path);
            if let Some(holder) = whole.first()
                && !listed.contains(first)
                && !whole.iter().any(|holder| holder.keys.contains(first))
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

impl<'a> Holders<'_, 'a> {
    fn get(&mut self, kind: &'a str, name: &'a str, pod: &Pod<'_>) -> Option<Rc<Holder<'a>>> {
        let member = self.survey.find(kind, name, pod.namespace())?;
        self.read.entry(member.key()).or_insert_with(|| Holder::of(member).map(Rc::new)).clone()
    }

    fn contents(&mut self, volume: &'a Node, pod: &Pod<'_>) -> Option<Contents<'a>> {
        let mut whole = Vec::new();
        for source in file_sources(volume).filter(|source| source.takes_every_key()) {
            if source.is_optional() || whole.len() == MOST_SOURCES {
                return None;
            }
            let (kind, name) = source.object()?;
            whole.push(self.get(kind, name.as_str()?, pod)?);
        }
        let listed = file_sources(volume).flat_map(|source| source.paths()).filter_map(|path| path.split('/').next());
        Some(Contents { whole, listed: listed.collect() })
    }
}

impl<'a> Holder<'a> {
    /// Nothing for an object that is filled in the cluster. One with no key at all is taken for such a placeholder.
    fn of(member: Member<'a>) -> Option<Self> {
        let entries = |keys: &[&str]| member.root.at(keys).map_or(&[][..], Node::entries);
        let mut marks = entries(&["metadata", "annotations"]).iter().chain(entries(&["metadata", "labels"]));
        let is_filled_later = member.root.text("type") == Some("kubernetes.io/service-account-token")
            || marks.any(|(key, _)| FILLED_LATER.iter().any(|part| key.contains(part)));
        let maps = ["data", "stringData", "binaryData"].into_iter().flat_map(|field| entries(&[field]));
        let keys: BTreeSet<_> = maps.map(|(key, _)| key.as_str()).collect();
        (!is_filled_later && !keys.is_empty()).then_some(Self { member, keys })
    }
}
