//! A probe that first runs when the rollout has already been declared failed.

use super::survey::{Pod, number};
use super::warnings::Warnings;
use crate::finding::{Rule, rules};
use crate::kube::Kind;
use crate::kube::validate::pod::running_containers;

rules! {
    DELAY_PAST_DEADLINE = "delay-past-deadline", Warning,
        when "a readiness or startup probe first runs after the rollout's deadline",
        cure "shorten the delay, or raise `progressDeadlineSeconds`",
        example "readiness: {initialDelaySeconds: 900}",
        source "https://kubernetes.io/docs/concepts/workloads/controllers/deployment/#progress-deadline-seconds";
}

const DEFAULT_DEADLINE: i64 = 600;

pub(super) fn check(pod: &Pod<'_>, warnings: &mut Warnings<'_>) {
    if pod.kind != Kind::Deployment {
        return;
    }
    let deadline = number(pod.controller_field(&["progressDeadlineSeconds"])).unwrap_or(DEFAULT_DEADLINE);
    for container in running_containers(pod.spec) {
        for probe in ["startupProbe", "readinessProbe"] {
            let Some(node) = container.at(&[probe, "initialDelaySeconds"]) else { continue };
            if let Some(delay) = number(Some(node)).filter(|delay| *delay >= deadline) {
                let message = format!(
                    "no pod is ready before {delay} s, and a rollout counts as failed after {deadline} s; shorten the delay, or raise `progressDeadlineSeconds`"
                );
                warnings.add(Rule::DELAY_PAST_DEADLINE, (&pod.controller, node), &message);
            }
        }
    }
}
