//! The keys of the package's ConfigMaps and Secrets, each object's gathered once.

use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::HashMap;

use super::member::Member;
use super::objects::Survey;
use super::pod::Pod;
use crate::yaml::Node;

/// Parts of the annotations and labels that ask a controller to add keys.
const FILLED_LATER: [&str; 5] = ["autogenerate", "inject-ca", "inject-trusted-ca", "reflects", "replicate-from"];
/// Of one projection or `envFrom`, no more objects are judged, which bounds the cost of a lookup.
pub(crate) const MOST_SOURCES: usize = 16;

/// An object with all the keys that it will have.
pub(crate) struct Holder<'a> {
    pub member: Member<'a>,
    pub keys: BTreeSet<&'a str>,
    /// The kubelet makes no variable of a ConfigMap's `binaryData`.
    pub variables: HashMap<&'a str, &'a Node>,
}

pub(crate) struct Holders<'s, 'a> {
    survey: &'s Survey<'a>,
    read: HashMap<*const Node, Option<Rc<Holder<'a>>>>,
}

impl<'s, 'a> Holders<'s, 'a> {
    pub(crate) fn new(survey: &'s Survey<'a>) -> Self {
        Self { survey, read: HashMap::default() }
    }

    pub(crate) fn get(&mut self, kind: &'a str, name: &'a str, pod: &Pod<'_>) -> Option<Rc<Holder<'a>>> {
        let member = self.survey.find(kind, name, pod.namespace())?;
        self.read.entry(member.key()).or_insert_with(|| Holder::of(member).map(Rc::new)).clone()
    }
}

impl<'a> Holder<'a> {
    /// Nothing for an object that is filled in the cluster. One with no key at all is taken for such a placeholder.
    fn of(member: Member<'a>) -> Option<Self> {
        let entries = |keys: &[&str]| member.root.at(keys).map_or(&[][..], Node::entries);
        let mut marks = entries(&["metadata", "annotations"]).iter().chain(entries(&["metadata", "labels"]));
        let is_filled_later = member.root.text("type") == Some("kubernetes.io/service-account-token")
            || marks.any(|(key, _)| FILLED_LATER.iter().any(|part| key.contains(part)));
        let texts = entries(&["data"]).iter().chain(entries(&["stringData"]));
        let keys: BTreeSet<_> = texts.clone().chain(entries(&["binaryData"])).map(|(key, _)| key.as_str()).collect();
        let variables = texts.map(|(key, value)| (key.as_str(), value)).collect();
        (!is_filled_later && !keys.is_empty()).then_some(Self { member, keys, variables })
    }
}
