//! The files of the main container, and the keys that they have in their ConfigMap.

use smol_str::{SmolStr, format_smolstr};

use super::components::Component;
use super::context::Context;
use super::digest::Digest;
use super::parts::{Pairs, map};
use crate::finding::Rule;
use crate::finding::wording::quoted;
use crate::kube::format;
use crate::read::At;
use crate::yaml::{Node, Place};

pub(crate) const SUFFIX: &str = "-files";
const VOLUME: &str = "workload-files";

pub(super) struct File {
    path: SmolStr,
    key: SmolStr,
    text: At<SmolStr>,
}

/// In the order of their paths, since kustomize sorts maps and the pod must not depend on the host.
pub(super) fn resolve(component: &Component<'_>, cx: &mut Context<'_, '_>) -> Vec<File> {
    let mut entries = component.merged(|spec| &spec.files, cx);
    entries.sort_unstable_by(|(a, _), (b, _)| a.split('/').cmp(b.split('/')));
    for [(outer, _), (path, text)] in entries.array_windows() {
        if path.strip_prefix(outer.as_str()).is_some_and(|rest| rest.starts_with('/')) {
            let message = format!("{} is a file too, so it can't hold this one; move one of them", quoted(outer));
            cx.refuse(Rule::CONFLICTING_FIELDS, text.place, message);
        }
    }
    let files = entries.into_iter().map(|(path, text)| {
        let is_plain = |rest: &str| rest.split('/').all(|segment| !matches!(segment, "" | "." | ".."));
        if !path.strip_prefix('/').is_some_and(is_plain) {
            let message = "this is no path of a file; start it with `/`, end it with the file's name, and leave out `//`, `.` and `..`";
            cx.refuse(Rule::INVALID_VALUE, text.place, message);
        }
        File { key: key_of(&path), path, text }
    });
    files.collect()
}

/// It depends on the path alone: running pods must still find their keys when another file is added.
fn key_of(path: &str) -> SmolStr {
    let key = path.trim_start_matches('/').replace('_', "__").replace('/', "_");
    if format::data_key(&key).is_ok() && !path.contains("_/") && !path.contains("/_") {
        return key.into();
    }
    let name = path.rsplit('/').next().unwrap_or_default();
    let legible: String = name.chars().filter(|c| c.is_ascii_alphanumeric() || "-_.".contains(*c)).take(100).collect();
    format_smolstr!("_{}_{legible}", Digest::default().text(path).hex(4))
}

pub(super) fn config_map_name(component: &Component<'_>) -> At<SmolStr> {
    At { place: component.object_name.place, value: format_smolstr!("{}{SUFFIX}", component.object_name.value) }
}

/// Where the files are written, if there are any.
fn place(component: &Component<'_>, files: &[File]) -> Option<Place> {
    if files.is_empty() { None } else { component.get(|spec| &spec.files).map(|written| written.place) }
}

pub(super) fn config_map_fields(component: &Component<'_>, files: &[File]) -> Option<Node> {
    let data: Pairs = files.iter().map(|file| (file.key.clone(), file.text.clone())).collect();
    Some(map!(place(component, files)?; "data": data.as_slice()))
}

pub(super) fn volume(component: &Component<'_>, files: &[File]) -> Option<Node> {
    let place = place(component, files)?;
    Some(map!(place; "name": VOLUME, "configMap": map!(place; "name": config_map_name(component).value)))
}

pub(super) fn mounts(files: &[File]) -> impl Iterator<Item = Node> {
    files.iter().map(
        |file| map!(file.text.place; "name": VOLUME, "mountPath": &file.path, "subPath": &file.key, "readOnly": true),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_that_look_alike_get_valid_keys_of_their_own() {
        let long = format!("/{}", "a".repeat(300));
        let paths = ["/a/b_c", "/a_b/c", "/a/b/c", "/a_/b", "/a/_b", "/a b", "/a+b", "/..a", "/é", "/.env", &long];
        let keys: std::collections::HashSet<_> = paths.into_iter().map(key_of).collect();
        assert_eq!(keys.len(), paths.len());
        assert!(keys.iter().all(|key| format::data_key(key).is_ok()), "{keys:?}");
        assert_eq!(key_of("/etc/shop/app.conf"), "etc_shop_app.conf");
    }
}
