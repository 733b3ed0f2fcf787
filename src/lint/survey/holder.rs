//! The keys of a ConfigMap or Secret of the package.

use std::collections::BTreeMap;

use super::member::Member;
use crate::yaml::Node;

/// Parts of the annotations and labels that ask a controller to add keys.
const FILLED_LATER: [&str; 5] = ["autogenerate", "inject-ca", "inject-trusted-ca", "reflects", "replicate-from"];
/// Of one projection or `envFrom`, no more objects are judged, which bounds the cost of a lookup.
pub(crate) const MOST_SOURCES: usize = 16;

/// An object with all the keys that it will have.
pub(crate) struct Holder<'a> {
    pub member: Member<'a>,
    /// Each with the value that a variable would get. The kubelet makes none of a ConfigMap's `binaryData`.
    pub keys: BTreeMap<&'a str, Option<&'a Node>>,
}

impl<'a> Holder<'a> {
    /// Nothing for an object that is filled in the cluster. One with no key at all is taken for such a placeholder.
    pub(super) fn of(member: Member<'a>) -> Option<Self> {
        let entries = |keys: &[&str]| member.root.at(keys).map_or(&[][..], Node::entries);
        let mut marks = entries(&["metadata", "annotations"]).iter().chain(entries(&["metadata", "labels"]));
        let is_filled_later = member.root.text("type") == Some("kubernetes.io/service-account-token")
            || marks.any(|(key, _)| FILLED_LATER.iter().any(|part| key.contains(part)));
        let mut keys: BTreeMap<_, _> = entries(&["binaryData"]).iter().map(|(key, _)| (key.as_str(), None)).collect();
        let texts = entries(&["data"]).iter().chain(entries(&["stringData"]));
        keys.extend(texts.map(|(key, value)| (key.as_str(), Some(value))));
        (!is_filled_later && !keys.is_empty()).then_some(Self { member, keys })
    }

    /// The Secret that a SealedSecret or an ExternalSecret gives, unless some of its keys come from elsewhere.
    pub(super) fn provided_by(member: Member<'a>) -> Option<Self> {
        let spec = member.root.get("spec")?;
        let template = spec.get("template").or(spec.at(&["target", "template"]));
        let keys_of = |map: Option<&'a Node>| {
            map.into_iter().flat_map(Node::entries).map(|(key, value)| (key.as_str(), Some(value)))
        };
        let mut keys: BTreeMap<_, _> = keys_of(template.and_then(|it| it.get("data"))).collect();
        let is_merged = spec.get("target").and_then(|it| it.text("creationPolicy")) == Some("Merge")
            || member.annotations().any(|(key, _)| key == "sealedsecrets.bitnami.com/patch");
        if is_merged || spec.get("dataFrom").or(template.and_then(|it| it.get("templateFrom"))).is_some() {
            return None;
        }
        if keys.is_empty() || template.and_then(|it| it.text("mergePolicy")) == Some("Merge") {
            keys.extend(spec.list("data").iter().filter_map(|entry| Some((entry.text("secretKey")?, Some(entry)))));
        }
        keys.extend(keys_of(spec.get("encryptedData")));
        (!keys.is_empty() && !keys.keys().any(|key| key.contains("{{"))).then_some(Self { member, keys })
    }

    pub(crate) fn variable(&self, key: &str) -> Option<&'a Node> {
        *self.keys.get(key)?
    }
}
