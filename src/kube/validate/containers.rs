//! Ways to walk a pod's containers.

use crate::yaml::Node;

pub(crate) const PROBES: [&str; 3] = ["readinessProbe", "livenessProbe", "startupProbe"];

/// The containers of a pod spec, init containers included.
pub(crate) fn containers(spec: &Node) -> impl Iterator<Item = &Node> + Clone {
    spec.list("containers").iter().chain(spec.list("initContainers"))
}

/// The containers that keep running: the ordinary ones, and init containers that are sidecars.
pub(crate) fn running_containers(spec: &Node) -> impl Iterator<Item = &Node> {
    spec.list("containers")
        .iter()
        .chain(spec.list("initContainers").iter().filter(|init| init.get("restartPolicy").is_some()))
}
