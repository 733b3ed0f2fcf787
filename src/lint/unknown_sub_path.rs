//! A `subPath` that is none of the files which its volume lists. The kubelet mounts an empty folder in its place.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::survey::Pod;
use super::survey::volumes::{file_sources, sub_path};
use super::warnings::Warnings;
use crate::finding::wording::{one_of, quoted};
use crate::finding::{Rule, rules};
use crate::yaml::Node;

rules! {
    UNKNOWN_SUB_PATH = "unknown-sub-path", Warning,
        when "a `subPath` is none of the files that its volume's `items` give",
        cure "use one of their paths",
        example "subPath: app.conf  # items gives only app.yaml",
        source "https://kubernetes.io/docs/concepts/storage/volumes/#using-subpath";
}

pub(super) fn check(pod: &Pod<'_>, warnings: &mut Warnings<'_>) {
    let mut listings = HashMap::default();
    for (_, mount) in pod.mounts() {
        let Some((path, node)) = sub_path(mount) else { continue };
        let Some(volume) = pod.volume_of(mount) else { continue };
        let Some(files) = listings.entry(volume.text("name")).or_insert_with(|| listed_files(volume)) else { continue };
        let folder = format!("{path}/");
        let below = files.range::<str, _>((std::ops::Bound::Included(folder.as_str()), std::ops::Bound::Unbounded));
        if !files.contains(path) && !below.take(1).any(|file| file.starts_with(&folder)) {
            let message = format!(
                "the volume's `items` give no file {}, so an empty folder is mounted; write {}",
                quoted(path),
                one_of(files.iter())
            );
            warnings.add(Rule::UNKNOWN_SUB_PATH, (&pod.controller, node), &message);
        }
    }
}

/// Nothing unless the volume itself names every file.
fn listed_files(volume: &Node) -> Option<BTreeSet<&str>> {
    let is_listed = file_sources(volume).all(|source| source.paths().next().is_some() && !source.is_optional());
    let files: BTreeSet<_> = file_sources(volume).flat_map(|source| source.paths()).collect();
    (is_listed && !files.is_empty()).then_some(files)
}
