//! Values by a key and a namespace, where an absent namespace matches any.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;

/// Whether two objects may end up in one namespace.
pub(crate) fn namespaces_meet(one: &str, other: &str) -> bool {
    one == other || one.is_empty() || other.is_empty()
}

/// One sorted list, since most keys have one value and a map would allocate for each. It is sorted by the keys' hashes
/// first, which compare faster than text.
pub(crate) struct Index<'a, K, V>(Vec<(u64, K, &'a str, V)>);

fn hash(key: &impl Hash) -> u64 {
    FixedState::default().hash_one(key)
}

impl<'a, K: Ord + Hash, V> FromIterator<(K, &'a str, V)> for Index<'a, K, V> {
    fn from_iter<I: IntoIterator<Item = (K, &'a str, V)>>(entries: I) -> Self {
        let mut entries: Vec<_> =
            entries.into_iter().map(|(key, namespace, value)| (hash(&key), key, namespace, value)).collect();
        entries.sort_by(|one, other| (one.0, &one.1, one.2).cmp(&(other.0, &other.1, other.2)));
        Self(entries)
    }
}

impl<'a, K: Ord + Hash, V> Index<'a, K, V> {
    /// The values that `namespace` meets: its own first, and those of one namespace in the order they were given.
    pub(crate) fn get<'s>(
        &'s self,
        key: &K,
        namespace: &str,
    ) -> impl Iterator<Item = &'s V> + Clone + use<'s, 'a, K, V> {
        self.runs(key, namespace).into_iter().flatten().map(|(.., value)| value)
    }

    /// The values of that very namespace.
    pub(crate) fn exactly<'s>(&'s self, key: &K, namespace: &str) -> impl Iterator<Item = &'s V> + use<'s, 'a, K, V> {
        run(self.keyed(key), |entry| entry.2.cmp(namespace)).iter().map(|(.., value)| value)
    }

    pub(crate) fn count(&self, key: &K, namespace: &str) -> usize {
        self.runs(key, namespace).iter().map(|run| run.len()).sum()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn keyed(&self, key: &K) -> &[(u64, K, &'a str, V)] {
        let wanted = hash(key);
        match run(&self.0, |entry| entry.0.cmp(&wanted)) {
            all @ [first, .., last] if first.1 == *key && last.1 == *key => all,
            few => run(few, |entry| entry.1.cmp(key)),
        }
    }

    fn runs(&self, key: &K, namespace: &str) -> [&[(u64, K, &'a str, V)]; 2] {
        let keyed = self.keyed(key);
        if namespace.is_empty() {
            return [keyed, &[]];
        }
        [namespace, ""].map(|wanted| run(keyed, |entry| entry.2.cmp(wanted)))
    }
}

/// The entries of a sorted list that compare as equal.
fn run<T>(sorted: &[T], compare: impl Fn(&T) -> std::cmp::Ordering) -> &[T] {
    let rest = sorted.get(sorted.partition_point(|entry| compare(entry).is_lt())..).unwrap_or_default();
    rest.get(..rest.partition_point(|entry| compare(entry).is_eq())).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_of_any_length_is_found_whole() {
        for (length, after) in (0..20).flat_map(|length| [(length, 0), (length, 9)]) {
            let sorted = [vec![1; 3], vec![2; length], vec![3; after]].concat();
            assert_eq!(run(&sorted, |entry| entry.cmp(&2)), vec![2; length]);
        }
    }

    #[test]
    fn an_absent_namespace_matches_any() {
        let index: Index<_, _> =
            [("a", "prod", 1), ("b", "prod", 2), ("a", "", 3), ("a", "dev", 4)].into_iter().collect();
        let found = |key, namespace| index.get(&key, namespace).copied().collect::<Vec<_>>();
        assert_eq!(found("a", "prod"), [1, 3]);
        assert_eq!(found("a", ""), [3, 4, 1]);
        assert_eq!(index.count(&"b", "dev") + index.count(&"c", ""), 0);
    }
}
