//! How the fields of a spec pass from the top level to a component, and which of them each kind can use.

use crate::kube::Kind;

/// The fields of the top level that are no defaults.
pub(crate) const WORKLOADS_OWN: [&str; 4] = ["components", "serviceAccount", "patches", "bare"];
/// The maps of which a component adds, replaces or deletes single entries.
pub(crate) const MERGED_MAPS: [&str; 6] = ["env", "files", "labels", "annotations", "objectLabels", "controllerLabels"];

/// The fields that a component merges over the top level's with [`super::merge_field`].
pub(crate) const MERGED_IN_COMPONENTS: [&str; 12] = [
    "security",
    "resources",
    "networkPolicy",
    "sidecars",
    "initContainers",
    "podAnnotations",
    "podLabels",
    "nodeSelector",
    "tolerations",
    "affinity",
    "lifecycle",
    "spread",
];

/// Whether a component's own value adds to the top level's. Any other takes its place.
pub(super) fn merges_in_components(field: &str) -> bool {
    MERGED_IN_COMPONENTS.contains(&field) || MERGED_MAPS.contains(&field)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Use {
    Inherited,
    /// It works if the component asks for it, but a default is meant for the others.
    OwnOnly,
    Never,
}

pub(crate) fn use_of(field: &str, kind: Kind) -> Use {
    let only_if = |fits| if fits { Use::Inherited } else { Use::Never };
    match field {
        "replicas" | "autoscaling" => only_if(matches!(kind, Kind::Deployment | Kind::StatefulSet)),
        "rollout" | "selector" | "disruptionBudget" if kind.is_batch() => Use::Never,
        "disruptionBudget" if kind == Kind::DaemonSet => Use::OwnOnly,
        "port" | "expose" | "containerPorts" | "probes" | "metrics" if kind.is_batch() => Use::OwnOnly,
        "statefulSet" => only_if(kind == Kind::StatefulSet),
        "job" => only_if(kind.is_batch()),
        "schedule" | "timeZone" | "cronJob" => only_if(kind == Kind::CronJob),
        _ => Use::Inherited,
    }
}
