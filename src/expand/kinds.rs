//! The kind of controller that a spec asks for.

use super::spec::{ControllerKind, Spec};
use crate::kube::Kind;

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
