//! Pairs the entries of two versions of a map or a list.

use foldhash::{HashMap, HashSet};
use smol_str::{SmolStr, ToSmolStr};

use crate::kube::{Kind, merge};
use crate::yaml::{Node, Scalar};

pub(super) fn by_key(map: Option<&Node>) -> HashMap<&str, &Node> {
    map.into_iter().flat_map(Node::entries).map(|(key, value)| (key.as_str(), value)).collect()
}

/// Of the list that the keys lead to.
pub(super) fn merge_key(kind: Kind, keys: &[&str]) -> Option<&'static str> {
    let (field, above) = keys.split_last()?;
    merge::merge_key(kind, above.last().copied().unwrap_or_default(), field)
}

/// What a list's entry is known by.
pub(super) fn identity(entry: &Node, key: &str) -> Option<SmolStr> {
    let node = entry.get(key)?;
    match node.scalar()? {
        Scalar::Int(number) => Some(number.to_smolstr()),
        _ => node.as_str().map(SmolStr::from),
    }
}

/// Two versions of a list whose entries Kubernetes pairs by a key.
pub(super) struct Keyed<'a> {
    /// For each entry of the new version, its partner in the old one.
    pub partners: Vec<Option<&'a Node>>,
    /// With their positions in the old version.
    pub removed: Vec<(usize, &'a Node)>,
    /// Whether the entries that both have stand in the same order.
    pub keeps_order: bool,
}

impl<'a> Keyed<'a> {
    /// Nothing if the list at `keys` has no merge key, or if that does not tell the entries apart.
    pub(super) fn pair(kind: Kind, keys: &[&str], old: &'a [Node], new: &[Node]) -> Option<Self> {
        let key = merge_key(kind, keys)?;
        let identities = |entries: &[Node]| {
            let all: Vec<_> = entries.iter().map(|entry| identity(entry, key)).collect::<Option<_>>()?;
            (all.iter().collect::<HashSet<_>>().len() == all.len()).then_some(all)
        };
        let mut unpaired: HashMap<_, _> = identities(old)?.into_iter().zip(old.iter().enumerate()).collect();
        let partners: Vec<_> = identities(new)?.iter().map(|identity| unpaired.remove(identity)).collect();
        let mut removed: Vec<_> = unpaired.into_values().collect();
        removed.sort_unstable_by_key(|(position, _)| *position);
        Some(Self {
            keeps_order: partners.iter().flatten().is_sorted_by_key(|(position, _)| *position),
            partners: partners.into_iter().map(|partner| Some(partner?.1)).collect(),
            removed,
        })
    }
}
