//! What a platform asks of every pod: through the settings, or through the labels of a Namespace.

use foldhash::HashMap;

use super::survey::{Pod, Survey};
use super::warnings::Warnings;
use crate::finding::wording::quoted;
use crate::finding::{Rule, rules};
use crate::kube::pod_security::{Level, violations};

rules! {
    POD_SECURITY_LEVEL = "pod-security-level", Error,
        when "a pod does not pass the level of the `podSecurity` setting",
        cure "change the pod",
        example "hostNetwork: true  # under podSecurity: baseline",
        source "https://kubernetes.io/docs/concepts/security/pod-security-standards/";
    NAMESPACE_SECURITY = "namespace-security", Warning,
        when "a pod does not pass the level that its Namespace enforces, so it is never created",
        cure "change the pod, or the Namespace's label",
        example "labels: {pod-security.kubernetes.io/enforce: restricted}",
        source "https://kubernetes.io/docs/concepts/security/pod-security-admission/";
    NO_REQUESTS = "no-requests", Off,
        when "a container requests no CPU or no memory",
        cure "set `resources.requests`",
        example "resources: {}",
        source "https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/";
    NO_MEMORY_LIMIT = "no-memory-limit", Off,
        when "a container has no limit for its memory",
        cure "set `resources.limits.memory`",
        example "resources: {requests: {memory: 64Mi}}",
        source "https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/";
}

pub(super) fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    let settings = survey.settings;
    let enforced: HashMap<_, _> =
        survey.own_of("", "Namespace").filter_map(|it| Some((it.name, Level::enforced_by(it.root)?))).collect();
    let [wants_requests, wants_limit] = [Rule::NO_REQUESTS, Rule::NO_MEMORY_LIMIT].map(|rule| settings.is_on(rule));
    for pod in &survey.pods {
        if let Some(level) = settings.pod_security {
            check_level(pod, level, Rule::POD_SECURITY_LEVEL, "the setting `podSecurity` is", warnings);
        }
        if let Some(level) = enforced.get(pod.namespace()) {
            check_level(
                pod,
                *level,
                Rule::NAMESPACE_SECURITY,
                "the pod is never created, since its Namespace enforces",
                warnings,
            );
        }
        for container in &pod.containers {
            if let Some((image, (rule, message))) =
                container.get("image").and_then(|image| Some((image, settings.image_objection(image)?)))
            {
                warnings.add(rule, (&pod.controller, image), &message);
            }
            let has = |list, resource| {
                [container, pod.spec].iter().any(|holder| holder.at(&["resources", list, resource]).is_some())
            };
            let name = || quoted(container.text("name").unwrap_or_default());
            // Kubernetes takes a limit for the request where that is missing.
            if let Some(resource) =
                ["cpu", "memory"].into_iter().find(|it| wants_requests && !has("requests", it) && !has("limits", it))
            {
                let message =
                    format!("the container {} requests no {resource}; set `resources.requests.{resource}`", name());
                warnings.add(Rule::NO_REQUESTS, (&pod.controller, container), &message);
            }
            if wants_limit && !has("limits", "memory") {
                let message =
                    format!("the container {} may take all of a node's memory; set `resources.limits.memory`", name());
                warnings.add(Rule::NO_MEMORY_LIMIT, (&pod.controller, container), &message);
            }
        }
    }
}

/// One finding for a pod, at the first field that is there.
fn check_level(pod: &Pod<'_>, level: Level, rule: Rule, cause: &str, warnings: &mut Warnings<'_>) {
    let mut found = violations(pod.template);
    found.retain(|violation| violation.level <= level);
    found.sort_by_key(|violation| violation.node.is_none());
    let Some(first) = found.first() else { return };
    let mut seen = foldhash::HashSet::default();
    let demands: Vec<_> =
        found.iter().map(|violation| violation.demand.as_str()).filter(|demand| seen.insert(*demand)).collect();
    let cure = if level == Level::Restricted && pod.controller.is_generated {
        "set `security.profile: restricted`"
    } else {
        "change the pod"
    };
    let message = format!("{cause} `{}`, which {}; {cure}", level.name(), demands.join(", "));
    warnings.add(rule, (&pod.controller, first.node.unwrap_or(pod.controller.name_node())), &message);
}
