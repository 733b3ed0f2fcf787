//! What an entry of a pipeline tells its function.

use std::collections::BTreeMap;

use smol_str::SmolStr;

use crate::finding::wording::{one_of, quoted};
use crate::package::Package;
use crate::yaml::Node;

/// Why an entry can't be followed, as a clause.
pub(super) type Obstacle = String;

/// Sorted, since the functions add their keys in that order.
pub(super) type Pairs = BTreeMap<SmolStr, SmolStr>;

#[derive(Clone, Copy)]
pub(super) enum Config<'a> {
    /// The entry's `configMap`, or the `data` of a ConfigMap with this name.
    Data(&'a Node, &'a str),
    /// An object of any other kind.
    Object(&'a Node),
}

impl<'a> Config<'a> {
    /// `directory` is that of the Kptfile.
    pub(super) fn of(entry: &'a Node, directory: &str, package: &Package<'a>) -> Result<Self, Obstacle> {
        let inline = entry.get("configMap").filter(|data| !data.entries().is_empty());
        let path = match (inline, entry.text("configPath").filter(|path| !path.is_empty())) {
            (Some(data), None) => return Ok(Self::Data(data, "")),
            (None, Some(path)) => path,
            (None, None) => return Err("it has no config".into()),
            (Some(_), Some(_)) => return Err("it has both `configMap` and `configPath`".into()),
        };
        let resource = package.layout.config_of(directory, entry).and_then(|item| package.resource(item));
        let resource = resource.ok_or_else(|| format!("the package has no readable config at {}", quoted(path)))?;
        let (subject, root) = (&resource.item.subject, &resource.tree.root);
        if subject.api_version != "v1" || subject.kind != "ConfigMap" {
            return Ok(Self::Object(root));
        }
        Ok(Self::Data(root.get("data").ok_or("its ConfigMap has no `data`")?, &subject.name))
    }

    /// The map of arguments: the data, or else the one `field` of an object of one of these `kinds`.
    pub(super) fn arguments(self, kinds: &[&str], field: &str) -> Result<Pairs, Obstacle> {
        match self {
            Self::Data(data, _) => pairs(data),
            Self::Object(root) => {
                check_kind(root, kinds, &[field])?;
                pairs(root.get(field).ok_or_else(|| format!("its config has no `{field}`"))?)
            }
        }
    }
}

/// Any field besides these, such as a list of further field specs, would make the function do more.
pub(super) fn check_kind(root: &Node, kinds: &[&str], fields: &[&str]) -> Result<(), Obstacle> {
    let is_known = root.text("kind").is_some_and(|kind| kinds.contains(&kind));
    if !is_known || root.text("apiVersion") != Some("fn.kpt.dev/v1alpha1") {
        return Err(format!("its config is neither a ConfigMap nor a {} of `fn.kpt.dev/v1alpha1`", one_of(kinds)));
    }
    match other_key(root, &[&["apiVersion", "kind", "metadata"], fields].concat()) {
        Some(key) => Err(format!("its config has {}", quoted(key))),
        None => Ok(()),
    }
}

/// A key that has a value and is not among the known ones.
pub(super) fn other_key<'n>(map: &'n Node, known: &[&str]) -> Option<&'n str> {
    let mut keys = map.entries().iter().filter(|(_, value)| !value.is_null()).map(|(key, _)| key.as_str());
    keys.find(|key| !known.contains(key))
}

/// Go reads any scalar into a string as it is spelt, and null as the empty one.
pub(super) fn pairs(map: &Node) -> Result<Pairs, Obstacle> {
    let pair = |(key, value): &(SmolStr, Node)| match value.as_str() {
        Some(text) => Ok((key.clone(), text.into())),
        None if value.is_null() => Ok((key.clone(), SmolStr::default())),
        None => Err(format!("the value of {} is no text", quoted(key))),
    };
    map.entries().iter().map(pair).collect()
}
