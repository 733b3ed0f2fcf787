//! Labels, selectors, and an index from one to the other.

use std::cell::OnceCell;

use foldhash::HashMap;

use super::index::Index;
use crate::yaml::Node;

/// A label's value and key. The value goes first, since keys tend to share a long prefix.
pub(super) type Label<'a> = (&'a str, &'a str);

/// Up to this many, a search costs less than an index.
const FEW_LABELS: usize = 16;

/// The labels of an object or a pod.
pub(crate) struct Labels<'a> {
    map: Option<&'a Node>,
    by_key: OnceCell<HashMap<&'a str, &'a str>>,
}

impl<'a> Labels<'a> {
    pub(crate) fn of(object: &'a Node) -> Self {
        Self { map: object.at(&["metadata", "labels"]), by_key: OnceCell::new() }
    }

    pub(crate) fn node(&self) -> Option<&'a Node> {
        self.map
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Label<'a>> + use<'a> {
        required_labels(self.map)
    }

    pub(crate) fn get(&self, key: &str) -> Option<&'a str> {
        if self.map.is_some_and(|map| map.entries().len() <= FEW_LABELS) {
            return self.map?.text(key);
        }
        self.by_key.get_or_init(|| self.iter().map(|(value, key)| (key, value)).collect()).get(key).copied()
    }

    /// Whether they have every entry of a map, such as a Service's selector.
    pub(crate) fn include(&self, map: Option<&Node>) -> bool {
        required_labels(map).all(|(value, key)| self.get(key) == Some(value))
    }

    /// Whether a selector with `matchLabels` and `matchExpressions` takes them.
    pub(crate) fn satisfy(&self, selector: &Node) -> bool {
        let holds = |expression: &Node| {
            let value = expression.text("key").and_then(|key| self.get(key));
            let is_listed = || value.is_some() && expression.list("values").iter().any(|one| one.as_str() == value);
            match expression.text("operator") {
                Some("In") => is_listed(),
                Some("NotIn") => !is_listed(),
                Some("Exists") => value.is_some(),
                _ => value.is_none(),
            }
        };
        self.include(selector.get("matchLabels")) && selector.list("matchExpressions").iter().all(holds)
    }
}

/// The entries of a map of labels.
pub(crate) fn required_labels(map: Option<&Node>) -> impl Iterator<Item = Label<'_>> {
    let entries = map.map_or(&[][..], Node::entries);
    entries.iter().filter_map(|(key, value)| Some((value.as_str()?, key.as_str())))
}

/// Positions in a list of labelled things, by each of their labels.
pub(crate) struct LabelIndex<'a>(Index<'a, Label<'a>, usize>);

impl<'a> LabelIndex<'a> {
    /// From each thing's namespace and labels.
    pub(crate) fn new<'l>(things: impl Iterator<Item = (&'a str, &'l Labels<'a>)>) -> Self
    where
        'a: 'l,
    {
        let entries = things
            .enumerate()
            .flat_map(|(position, (namespace, labels))| labels.iter().map(move |label| (label, namespace, position)));
        Self(entries.collect())
    }

    /// The entry of a map of labels that the fewest things have.
    pub(crate) fn rarest(&self, map: Option<&'a Node>, namespace: &str) -> Option<Label<'a>> {
        required_labels(map).min_by_key(|label| self.0.count(label, namespace))
    }

    /// The things that may have all of a map's labels. None for an empty map.
    pub(crate) fn candidates<'s>(
        &'s self,
        map: Option<&'a Node>,
        namespace: &str,
    ) -> impl Iterator<Item = usize> + use<'s, 'a> {
        self.rarest(map, namespace).map(|label| self.0.get(&label, namespace)).into_iter().flatten().copied()
    }
}
