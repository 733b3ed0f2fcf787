//! A Service that selects no pod, though the input has pods that it was clearly meant for.

use std::cell::LazyCell;

use foldhash::HashSet;

use super::survey::names::{is_typo, stem};
use super::survey::{Index, MOST_CANDIDATES, Member, Pod, Survey, list_at, required_labels};
use super::warnings::Warnings;
use crate::finding::wording::quoted;
use crate::finding::{Rule, rules};
use crate::kube::Kind;
use crate::yaml::Node;

rules! {
    SELECTS_NOTHING = "selects-nothing", Warning,
        when "a Service selects no pod, and the input has pods that it was clearly meant for",
        cure "make the selector and the labels agree",
        example "selector: {app: web}  # the pods have app.kubernetes.io/name: web",
        source "https://kubernetes.io/docs/concepts/services-networking/service/#defining-a-service";
}

/// Parts of the keys of labels that a controller adds to its pods.
const ADDED_LATER: [&str; 5] = ["pod-name", "pod-index", "-hash", "job-name", "controller-uid"];

pub(super) fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    let services = survey.judged(Kind::Service);
    let running = || survey.pods.iter().filter(|pod| !pod.kind.is_batch());
    let by_stem = LazyCell::new(|| {
        running().map(|pod| (stem(pod.controller.name), pod.namespace(), pod)).collect::<Index<'_, _, _>>()
    });
    let without_service = LazyCell::new(|| {
        let served =
            services.iter().flat_map(|it| survey.pods_with(selector_of(it), it.namespace).take(MOST_CANDIDATES));
        let served: HashSet<_> = served.map(|pod| pod.controller.key()).collect();
        running().filter(|pod| !served.contains(&pod.controller.key())).take(MOST_CANDIDATES).collect::<Vec<_>>()
    });
    for service in services {
        let Some(selector) = selector_of(service) else { continue };
        if survey.any_pods_with(Some(selector), service.namespace).next().is_some() {
            continue;
        }
        let namesakes = by_stem.get(&stem(service.name), service.namespace).take(MOST_CANDIDATES);
        let orphans = without_service.iter().filter(|pod| is_likely_meant(pod, service, selector));
        if let Some((pod, difference)) =
            namesakes.chain(orphans).find_map(|pod| Some((pod, difference(selector, pod)?)))
        {
            let message = format!(
                "this selects no pod, so the Service has no endpoints; the pods of {} {difference}",
                survey.describe(&pod.controller)
            );
            let labels = (&pod.controller, pod.labels.node().unwrap_or(pod.template));
            warnings.add_pair(Rule::SELECTS_NOTHING, (service, selector), &message, labels, "their labels");
        }
    }
}

fn selector_of<'a>(service: &Member<'a>) -> Option<&'a Node> {
    let spec = service.root.get("spec").filter(|spec| spec.text("type") != Some("ExternalName"))?;
    spec.get("selector").filter(|selector| !selector.entries().is_empty())
}

/// For pods that no Service selects: they have its ports, and all but a letter of each value that it asks for.
fn is_likely_meant(pod: &Pod<'_>, service: &Member<'_>, selector: &Node) -> bool {
    let mut targets =
        list_at(service.root, &["spec", "ports"]).iter().filter_map(|port| port.get("targetPort").or(port.get("port")));
    let has_value = |wanted: &str| {
        pod.labels.iter().take(MOST_CANDIDATES).any(|(value, _)| value == wanted || is_typo(wanted, value))
    };
    super::survey::namespaces_meet(pod.namespace(), service.namespace)
        && required_labels(Some(selector)).all(|(value, _)| has_value(value))
        && targets.all(|target| pod.has_port(target))
}

/// Nothing if the pods only lack some labels, which an operator may add to the one that leads.
fn difference(selector: &Node, pod: &Pod<'_>) -> Option<String> {
    let wanted: Vec<_> =
        required_labels(Some(selector)).filter(|(_, key)| !ADDED_LATER.iter().any(|part| key.contains(part))).collect();
    if wanted.iter().any(|(value, key)| value.contains('$') || pod.labels.get(key).is_some_and(|it| it.contains('$'))) {
        return None;
    }
    if let Some((key, found)) =
        wanted.iter().find_map(|(value, key)| Some((key, pod.labels.get(key).filter(|found| found != value)?)))
    {
        return Some(format!("have {}, so make the two agree", quoted(&format!("{key}: {found}"))));
    }
    let mut missing = wanted.iter().filter(|(_, key)| pod.labels.get(key).is_none());
    let is_misspelt = |key: &str| pod.labels.iter().take(MOST_CANDIDATES).any(|(_, other)| is_typo(key, other));
    let lacks_all = missing.clone().count() == wanted.len();
    missing
        .find(|(_, key)| lacks_all || is_misspelt(key))
        .map(|(_, key)| format!("lack the label {}, so make the two agree", quoted(key)))
}
