//! Finds the one object that a selector or a name picks.

use std::hash::Hash;

use foldhash::{HashMap, HashSet};

use crate::yaml::Node;

/// Values by key, for asking whether a key has exactly one.
pub(super) struct Sole<K, V>(HashMap<K, Option<V>>);

impl<K: Eq + Hash, V: Copy> Sole<K, V> {
    pub(super) fn get(&self, key: &K) -> Option<V> {
        self.0.get(key).copied().flatten()
    }
}

impl<K: Eq + Hash, V> FromIterator<(K, V)> for Sole<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        let mut map = HashMap::default();
        for (key, value) in pairs {
            map.entry(key).and_modify(|sole| *sole = None).or_insert(Some(value));
        }
        Self(map)
    }
}

/// A namespace, a key and a value.
type Label<'a> = (&'a str, &'a str, &'a str);

/// Things that have labels, each under a number of the caller's.
#[derive(Default)]
pub(super) struct LabelIndex<'a>(HashMap<Label<'a>, HashSet<usize>>);

impl<'a> LabelIndex<'a> {
    pub(super) fn add(&mut self, holder: usize, namespace: &'a str, labels: &'a Node) {
        for label in pairs(namespace, labels) {
            self.0.entry(label).or_default().insert(holder);
        }
    }

    /// The holder that has all of these labels, if there is exactly one.
    pub(super) fn sole(&self, namespace: &'a str, labels: &'a Node) -> Option<usize> {
        let sets: Vec<_> = pairs(namespace, labels).map(|label| self.0.get(&label)).collect::<Option<_>>()?;
        let rarest = sets.iter().min_by_key(|holders| holders.len())?;
        let mut matching = rarest.iter().filter(|holder| sets.iter().all(|holders| holders.contains(holder)));
        matching.next().copied().filter(|_| matching.next().is_none())
    }
}

fn pairs<'a>(namespace: &'a str, labels: &'a Node) -> impl Iterator<Item = Label<'a>> {
    labels.entries().iter().map(move |(key, value)| (namespace, key.as_str(), value.as_str().unwrap_or_default()))
}
