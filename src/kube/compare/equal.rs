//! Whether two versions are equal, without copying either.

use smol_str::SmolStr;

use crate::yaml::{Node, Value};

/// Whether two objects say the same as they are written, apart from key order, quotes and the annotations that
/// `is_ignored` picks. Their normal forms are then equal too, so most objects never need one.
pub(crate) fn is_unchanged(old: &Node, new: &Node, is_ignored: impl Fn(&str) -> bool) -> bool {
    fn below<'a>(object: &'a Node, keys: &[&str]) -> &'a [(SmolStr, Node)] {
        object.at(keys).map_or(&[], Node::entries)
    }
    let agree_at =
        |keys: &[&str], is_skipped: &dyn Fn(&str) -> bool| agree(below(old, keys), below(new, keys), is_skipped);
    agree_at(&[], &|key| key == "metadata")
        && agree_at(&["metadata"], &|key| key == "annotations")
        && agree_at(&["metadata", "annotations"], &is_ignored)
}

fn agree(old: &[(SmolStr, Node)], new: &[(SmolStr, Node)], is_skipped: &dyn Fn(&str) -> bool) -> bool {
    /// Searching a longer map for each key would take quadratic time.
    const SHORT: usize = 32;
    let [old, new] = [old, new].map(|entries| entries.iter().filter(|(key, _)| !is_skipped(key)));
    let count = old.clone().count();
    count == new.clone().count()
        && old.clone().zip(new).all(|(beside, (key, value))| {
            let mut candidates = std::iter::once(beside).chain(old.clone().take(if count > SHORT { 0 } else { count }));
            candidates.find(|(name, _)| name == key).is_some_and(|(_, old)| old.means(value))
        })
}

/// For two parts of normal forms.
pub(crate) fn are_same(left: &Node, right: &Node) -> bool {
    match (&left.value, &right.value) {
        (Value::List(left), Value::List(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(left, right)| are_same(left, right))
        }
        (Value::Map(left), Value::Map(right)) => {
            left.len() == right.len()
                && left.iter().zip(right).all(|(left, right)| left.0 == right.0 && are_same(&left.1, &right.1))
        }
        _ => left.scalar().is_some_and(|left| Some(left) == right.scalar()),
    }
}
