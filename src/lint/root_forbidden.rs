//! A container that runs as user 0 under `runAsNonRoot`, which the kubelet refuses to start.

use super::survey::{Pod, flag, number};
use super::warnings::Warnings;
use crate::finding::wording::quoted;
use crate::finding::{Rule, rules};

rules! {
    ROOT_FORBIDDEN = "root-forbidden", Warning,
        when "a container runs as user 0 under `runAsNonRoot`",
        cure "give it `runAsNonRoot: false`, or another user",
        example "{runAsNonRoot: true, runAsUser: 0}",
        source "https://kubernetes.io/docs/tasks/configure-pod-container/security-context/";
}

pub(super) fn check(pod: &Pod<'_>, warnings: &mut Warnings<'_>) {
    for container in &pod.containers {
        if let Some(user) = pod.security(container, "runAsUser").filter(|user| number(Some(user)) == Some(0))
            && let Some(ban) = pod.security(container, "runAsNonRoot").filter(|ban| flag(Some(ban)) == Some(true))
        {
            let message = format!(
                "the container {} runs as root under `runAsNonRoot`, so it never starts; give it `runAsNonRoot: false`, or another user",
                quoted(container.text("name").unwrap_or_default())
            );
            let owner = &pod.controller;
            warnings.add_pair(Rule::ROOT_FORBIDDEN, (owner, user), &message, (owner, ban), "forbids root");
        }
    }
}
