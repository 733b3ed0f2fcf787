//! The fields of a controller's spec around its pod.

use super::nodes::{Comparer, fields, joined, non_empty, text};
use crate::kube::Kind;
use crate::yaml::Node;

/// Takes `rollout` out of the spec.
pub(super) fn rollout(spec: &mut Node, kind: Kind) -> Option<Node> {
    if kind.is_batch() {
        return None;
    }
    let mut strategy = spec.remove(if kind == Kind::Deployment { "strategy" } else { "updateStrategy" });
    let mut take = |key| strategy.as_mut()?.remove(key);
    let how = joined(fields([("type", take("type"))]), take("rollingUpdate"));
    let timing = ["minReadySeconds", "progressDeadlineSeconds", "revisionHistoryLimit"];
    joined(how, fields(timing.map(|key| (key, spec.remove(key)))))
}

/// `statefulSet`, `job` or `cronJob`, with what no other field has taken. `headless` is the name of the main Service, if
/// that is headless: it governs a StatefulSet that names no other.
pub(super) fn rest(mut spec: Node, kind: Kind, headless: Option<&Node>, compare: Comparer<'_>) -> Option<Node> {
    spec.remove("template");
    match kind {
        Kind::StatefulSet => {
            if headless.is_some() && compare.agree(spec.get("serviceName"), headless) {
                spec.remove("serviceName");
            } else if headless.is_some() {
                spec.get_or_insert("serviceName", text(""));
            }
            fields([("statefulSet", non_empty(spec))])
        }
        Kind::Job => fields([("job", non_empty(spec))]),
        Kind::CronJob => {
            let mut job = spec.remove("jobTemplate")?.remove("spec")?;
            job.remove("template");
            fields([("cronJob", non_empty(spec)), ("job", non_empty(job))])
        }
        _ => None,
    }
}
