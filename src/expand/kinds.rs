//! Which of a spec's fields each kind of controller can use.

use super::spec::{ControllerKind, Spec};
use crate::kube::Kind;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    Inherited,
    /// It works if the component asks for it, but a default is meant for the others.
    OwnOnly,
    Never,
}

/// The kind that a spec itself asks for.
pub(super) fn written(spec: &Spec) -> Option<Kind> {
    let Some(kind) = spec.kind else { return spec.schedule.as_ref().map(|_| Kind::CronJob) };
    Some(match kind.value {
        ControllerKind::Deployment => Kind::Deployment,
        ControllerKind::StatefulSet => Kind::StatefulSet,
        ControllerKind::DaemonSet => Kind::DaemonSet,
        ControllerKind::Job => Kind::Job,
        ControllerKind::CronJob => Kind::CronJob,
    })
}

pub(super) fn use_of(field: &str, kind: Kind) -> Use {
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

/// What to do about a field that the kind can never use.
pub(super) fn cure(field: &str, kind: Kind) -> &'static str {
    match field {
        "replicas" | "autoscaling" if kind == Kind::DaemonSet => "it runs one pod on each node, so remove this",
        "replicas" => "write `job.parallelism` to run several pods",
        "selector" => "Kubernetes makes its selector, so write `labels` for its pods",
        "statefulSet" => "remove it, or write `kind: StatefulSet`",
        "job" => "remove it, or write `kind: Job`",
        "schedule" => "remove it, or remove `kind`",
        "timeZone" | "cronJob" => "remove it, or add a `schedule`",
        _ => "remove it",
    }
}
