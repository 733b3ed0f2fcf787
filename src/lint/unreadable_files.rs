//! Files of a volume whose mode shuts out the container's user. The kubelet writes them as user 0 and group 0.

use foldhash::HashMap;

use super::survey::volumes::{file_sources, relative, sub_path, written_files};
use super::survey::{Pod, flag, list_at, number};
use super::warnings::Warnings;
use crate::finding::wording::quoted;
use crate::finding::{Rule, rules};
use crate::yaml::Node;

rules! {
    UNREADABLE_FILES = "unreadable-files", Warning,
        when "the mode of a Secret's or ConfigMap's files shuts out a container that is not root",
        cure "set `fsGroup`, or widen the mode",
        example "defaultMode: 0400  # with runAsUser: 1000",
        source "https://kubernetes.io/docs/tasks/configure-pod-container/security-context/";
}

const GROUP_READS: i64 = 0o040;
const OTHERS_READ: i64 = 0o004;

/// A mode that is closed to a container, by the path of its file. `None` stands for any file of the volume, and the
/// empty path for those that `items` don't list.
type Closed<'a> = HashMap<Option<&'a str>, &'a Node>;

pub(super) fn check(pod: &Pod<'_>, warnings: &mut Warnings<'_>) {
    // With `fsGroup` the kubelet makes every such file readable for that group.
    if pod.volumes.is_empty() || pod.spec.at(&["securityContext", "fsGroup"]).is_some() {
        return;
    }
    let groups = list_at(pod.spec, &["securityContext", "supplementalGroups"]);
    let joins_root_group = groups.iter().any(|group| number(Some(group)) == Some(0));
    let mut closed_files = HashMap::default();
    for (container, mount) in pod.mounts() {
        let is_root = match number(pod.security(container, "runAsUser")) {
            Some(user) => user == 0,
            // A manifest that names no user may be meant for OpenShift, which gives each pod one, and an `fsGroup`.
            None => !pod.controller.is_generated || flag(pod.security(container, "runAsNonRoot")) != Some(true),
        };
        if is_root {
            continue;
        }
        let Some(volume) = pod.volume_of(mount) else { continue };
        // Without `runAsGroup` the image decides, and for a user that it does not know the group is 0.
        let may_be_in_root_group = joins_root_group || number(pod.security(container, "runAsGroup")).unwrap_or(0) == 0;
        let readable = if may_be_in_root_group { GROUP_READS | OTHERS_READ } else { OTHERS_READ };
        let closed = closed_files.entry((volume.text("name"), readable)).or_insert_with(|| closed(volume, readable));
        let mode = match sub_path(mount) {
            Some((path, _)) => closed.get(&Some(path)).or_else(|| closed.get(&Some(""))),
            None => closed.get(&None),
        };
        if let Some(mode) = mode {
            let message = format!(
                "the files belong to root, so with the mode 0{:o} the container {} can't read them; set `fsGroup`, or a mode such as 0444",
                number(Some(mode)).unwrap_or_default(),
                quoted(container.text("name").unwrap_or_default())
            );
            warnings.add(Rule::UNREADABLE_FILES, (&pod.controller, mode), &message);
        }
    }
}

/// A token has no `items`, and is left out: the kubelet gives it to the pod's user.
fn closed(volume: &Node, readable: i64) -> Closed<'_> {
    let default = written_files(volume).and_then(|whole| whole.body.get("defaultMode"));
    let mut closed = Closed::default();
    for source in file_sources(volume).filter(|source| flag(source.body.get("optional")) != Some(true)) {
        let listed = source.items().iter().map(|item| (item.text("path").map(relative), item.get("mode").or(default)));
        for (path, mode) in listed.chain(source.takes_every_key().then_some((Some(""), default))) {
            if let Some(mode) = mode.filter(|mode| number(Some(mode)).is_some_and(|mode| mode & readable == 0)) {
                closed.insert(path, mode);
                closed.entry(None).or_insert(mode);
            }
        }
    }
    closed
}
