//! A StatefulSet whose `serviceName` misses its headless Service, so that its pods get no DNS names.

use super::survey::{MOST_CANDIDATES, SERVICE, Survey, text_at};
use super::warnings::Warnings;
use crate::finding::wording::quoted;
use crate::finding::{Rule, rules};
use crate::kube::Kind;

rules! {
    UNKNOWN_SERVICE_NAME = "unknown-service-name", Warning,
        when "a StatefulSet's `serviceName` is no Service, and a headless one selects its pods",
        cure "name that one",
        example "serviceName: db  # the Service is db-headless",
        source "https://kubernetes.io/docs/concepts/workloads/controllers/statefulset/#stable-network-id";
}

pub(super) fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    for service in
        survey.judged(Kind::Service).iter().filter(|it| text_at(it.root, &["spec", "clusterIP"]) == Some("None"))
    {
        let pods = survey.pods_with(service.root.at(&["spec", "selector"]), service.namespace).take(MOST_CANDIDATES);
        for pod in pods.filter(|pod| pod.kind == Kind::StatefulSet) {
            let Some(node) = pod.controller_field(&["serviceName"]) else { continue };
            if let Some(name) =
                node.as_str().filter(|name| !name.is_empty() && !survey.has(SERVICE, name, pod.namespace()))
            {
                let message = format!(
                    "there is no Service {}, so the pods get no DNS names; write {}, which selects them",
                    quoted(name),
                    quoted(service.name)
                );
                let other = (service, service.name_node());
                warnings
                    .add_pair(Rule::UNKNOWN_SERVICE_NAME, (&pod.controller, node), &message, other, "is headless")
                    .propose(name, service.name);
            }
        }
    }
}
