//! One of Docker's mount options, such as `:ro`, at the end of a mount path.

use super::survey::Pod;
use super::warnings::Warnings;
use crate::finding::wording::quoted;
use crate::finding::{Rule, rules};

rules! {
    MOUNT_PATH_OPTION = "mount-path-option", Warning,
        when "a mount path ends in one of Docker's options, such as `:ro`",
        cure "remove it, and set `readOnly`",
        example "mountPath: /data:ro",
        source "https://kubernetes.io/docs/concepts/storage/volumes/";
}

const OPTIONS: [&str; 10] = ["ro", "rw", "z", "Z", "cached", "delegated", "consistent", "nocopy", "rshared", "rslave"];

pub(super) fn check(pod: &Pod<'_>, warnings: &mut Warnings<'_>) {
    for node in pod.mounts().filter_map(|(_, mount)| mount.get("mountPath")) {
        let text = node.as_str().unwrap_or_default();
        let Some((path, options)) = text.rsplit_once(':') else { continue };
        if options.split(',').all(|option| OPTIONS.contains(&option)) {
            let further = if options.split(',').any(|option| option == "ro") { ", and `readOnly: true`" } else { "" };
            let message = format!(
                "Kubernetes takes {} for part of the folder's name; write {}{further}",
                quoted(&format!(":{options}")),
                quoted(path)
            );
            warnings.add(Rule::MOUNT_PATH_OPTION, (&pod.controller, node), &message).propose(text, path);
        }
    }
}
