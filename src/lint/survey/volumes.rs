//! Volumes whose files the kubelet writes from the API: ConfigMaps, Secrets, the pod's own fields and tokens.

use super::member::{CONFIG_MAP, SECRET, flag};
use crate::yaml::Node;

/// One origin of a volume's files. Only a projected volume has several.
#[derive(Clone, Copy)]
pub(crate) struct FileSource<'a> {
    /// Its key in the volume, such as `configMap`.
    pub field: &'a str,
    pub body: &'a Node,
}

impl<'a> FileSource<'a> {
    /// The kind of the object that it reads, and the node that names it.
    pub(crate) fn object(self) -> Option<(&'static str, &'a Node)> {
        match self.field {
            "configMap" => Some((CONFIG_MAP, self.body.get("name")?)),
            "secret" => Some((SECRET, self.body.get("secretName").or_else(|| self.body.get("name"))?)),
            _ => None,
        }
    }

    pub(crate) fn is_optional(self) -> bool {
        flag(self.body.get("optional")) == Some(true)
    }

    pub(crate) fn items(self) -> &'a [Node] {
        self.body.list("items")
    }

    /// Whether it gives a file for each key of its object.
    pub(crate) fn takes_every_key(self) -> bool {
        self.object().is_some() && self.items().is_empty()
    }

    /// The paths that are written out in it.
    pub(crate) fn paths(self) -> impl Iterator<Item = &'a str> {
        self.items().iter().chain([self.body]).filter_map(|file| file.text("path")).map(relative)
    }
}

/// The part of a volume that holds `defaultMode`, if the kubelet writes its files.
pub(crate) fn written_files(volume: &Node) -> Option<FileSource<'_>> {
    let mut fields = volume.entries().iter().map(|(field, body)| FileSource { field, body });
    fields.find(|source| matches!(source.field, "configMap" | "secret" | "downwardAPI" | "projected"))
}

pub(crate) fn file_sources(volume: &Node) -> impl Iterator<Item = FileSource<'_>> {
    written_files(volume).into_iter().flat_map(|whole| {
        let projections = whole.body.list("sources").iter().flat_map(Node::entries);
        let projections = projections.map(|(field, body)| FileSource { field, body });
        (whole.field != "projected").then_some(whole).into_iter().chain(projections)
    })
}

/// A mount's `subPath`, unless that means the whole volume or one of the kubelet's own `..` entries.
pub(crate) fn sub_path(mount: &Node) -> Option<(&str, &Node)> {
    let node = mount.get("subPath")?;
    let path = relative(node.as_str()?);
    (!matches!(path, "" | ".") && !path.starts_with("..")).then_some((path, node))
}

pub(crate) fn relative(path: &str) -> &str {
    path.trim_start_matches("./").trim_end_matches('/')
}
