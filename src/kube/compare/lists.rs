//! Which entries of two versions of a list belong together.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::HashSet;
use foldhash::fast::FixedState;
use smol_str::{SmolStr, ToSmolStr, format_smolstr};

use super::pair::{Pair, pair};
use crate::kube::{Kind, merge};
use crate::yaml::{Node, Scalar, Value};

#[derive(Clone)]
pub(super) struct Entry<'a> {
    pub index: usize,
    pub name: Option<SmolStr>,
    pub node: &'a Node,
}

pub(super) type Pairs<'a> = Vec<Pair<Entry<'a>, Entry<'a>>>;

/// The merge key of the list that `keys` lead to.
pub(crate) fn merge_key(kind: Kind, keys: &[&str]) -> Option<&'static str> {
    let (field, above) = keys.split_last()?;
    merge::merge_key(kind, above.last().copied().unwrap_or_default(), field)
}

/// What an entry of a list with that merge key is known by.
pub(crate) fn entry_name(entry: &Node, key: &str) -> Option<SmolStr> {
    let node = entry.get(key)?;
    match node.scalar()? {
        Scalar::Int(number) => Some(number.to_smolstr()),
        _ => node.as_str().map(SmolStr::from),
    }
}

/// Nothing unless the names tell the entries of each side apart.
pub(super) fn by_name<'a>(
    old: &'a [Node],
    new: &'a [Node],
    name: impl Fn(&Node) -> Option<SmolStr>,
) -> Option<Pairs<'a>> {
    let named = |nodes: &'a [Node]| {
        let entry = |(index, node)| name(node).map(|name| (name.clone(), Entry { index, name: Some(name), node }));
        let entries: Vec<_> = nodes.iter().enumerate().map(entry).collect::<Option<_>>()?;
        (entries.iter().map(|(name, _)| name).collect::<HashSet<_>>().len() == entries.len()).then_some(entries)
    };
    Some(pair(named(old)?, named(new)?))
}

/// As a reader would pair the entries of a list that has no merge key, or whose key is repeated.
pub(super) fn as_read<'a>(old: &'a [Node], new: &'a [Node]) -> Pairs<'a> {
    let port = |entry: &Node| {
        let number = entry_name(entry, "containerPort").or_else(|| entry_name(entry, "port"))?;
        Some(entry.text("protocol").map_or(number.clone(), |protocol| format_smolstr!("{number}/{protocol}")))
    };
    let by_key = |key| by_name(old, new, |entry| entry_name(entry, key));
    let named = ["mountPath", "name", "host", "path", "alert"].into_iter().find_map(by_key);
    let named = named.or_else(|| by_name(old, new, |entry| entry_name(entry.get("metadata")?, "name")));
    named.or_else(|| by_name(old, new, port)).unwrap_or_else(|| by_content(old, new))
}

/// Equal entries belong together. The others do in turn, if each side has as many.
fn by_content<'a>(old: &'a [Node], new: &'a [Node]) -> Pairs<'a> {
    let keyed = |(index, node): (usize, &'a Node)| {
        let mut hasher = FixedState::default().build_hasher();
        hash(node, &mut hasher);
        (hasher.finish(), Entry { index, name: None, node })
    };
    let mut pairs = pair(old.iter().enumerate().map(keyed), new.iter().enumerate().map(keyed));
    if old.len() == new.len() {
        let mut removed = pairs.split_off(new.len()).into_iter().filter_map(|pair| pair.sides().0);
        for pair in &mut pairs {
            if let Pair::Added(new) = pair
                && let Some(old) = removed.next()
            {
                *pair = Pair::Both(old, new.clone());
            }
        }
    }
    pairs
}

fn hash(node: &Node, hasher: &mut impl Hasher) {
    match &node.value {
        Value::Plain(text) | Value::Text(text) => text.hash(hasher),
        Value::Int(number) => number.hash(hasher),
        Value::Bool(flag) => flag.hash(hasher),
        Value::List(items) => items.iter().for_each(|item| hash(item, hasher)),
        Value::Map(entries) => entries.iter().for_each(|(key, value)| {
            key.hash(hasher);
            hash(value, hasher);
        }),
        Value::Null | Value::Broken => {}
    }
    hasher.write_u8(0);
}
