//! A Service or a monitor that names a port which nothing behind it has.

use super::survey::{LabelIndex, Labels, MOST_CANDIDATES, Member, Pod, Survey, list_at, number};
use super::warnings::Warnings;
use crate::finding::wording::{one_of, quoted};
use crate::finding::{Rule, rules};
use crate::kube::Kind;
use crate::yaml::Node;

rules! {
    UNKNOWN_TARGET_PORT = "unknown-target-port", Warning,
        when "a Service's `targetPort`, or a monitor's `port`, is none of those that it selects",
        cure "use one that they have",
        example "ports: [{port: 443, targetPort: https}]  # the pod only has http",
        source "https://kubernetes.io/docs/concepts/services-networking/service/#field-spec-ports";
}

pub(super) fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    // Expansion has matched the ports of generated objects.
    for service in survey.judged(Kind::Service).iter().filter(|service| !service.is_generated) {
        let pods = selected(service.root.at(&["spec", "selector"]), service.namespace, survey);
        let targets = list_at(service.root, &["spec", "ports"])
            .iter()
            .filter_map(|port| port.get("targetPort").or(port.get("port")));
        // A pod may listen on a number that it does not declare. That is unlikely only if it declares none of the Service's.
        let declares_others = |pod: &&Pod<'_>| {
            pod.spec.list("containers").iter().all(|it| !it.list("ports").is_empty())
                && !targets.clone().any(|target| pod.has_port(target))
        };
        let is_headless = service.root.get("spec").and_then(|spec| spec.text("clusterIP")) == Some("None");
        let judges_numbers = !is_headless && pods.iter().all(declares_others);
        for target in targets.clone().filter(|target| judges_numbers || number(Some(target)).is_none()) {
            report_on_pods(service, target, &pods, survey, warnings);
        }
    }
    for monitor in survey.judged_of(Kind::ServiceMonitor.group(), "PodMonitor") {
        let pods = selected(plain_selector(&monitor), watched_namespace(&monitor), survey);
        for port in list_at(monitor.root, &["spec", "podMetricsEndpoints"]).iter().filter_map(|it| it.get("port")) {
            report_on_pods(&monitor, port, &pods, survey, warnings);
        }
    }
    check_service_monitors(survey, warnings);
}

fn selected<'s, 'a>(labels: Option<&'a Node>, namespace: &'s str, survey: &'s Survey<'a>) -> Vec<&'s Pod<'a>> {
    survey.any_pods_with(labels, namespace).collect()
}

fn plain_selector<'a>(monitor: &Member<'a>) -> Option<&'a Node> {
    monitor.root.at(&["spec", "selector"]).filter(|it| it.list("matchExpressions").is_empty())?.get("matchLabels")
}

fn watched_namespace<'a>(monitor: &Member<'a>) -> &'a str {
    match monitor.root.at(&["spec", "namespaceSelector"]).map(|it| (it.get("any"), it.list("matchNames"))) {
        None | Some((None, [])) => monitor.namespace,
        Some((None, [only])) => only.as_str().unwrap_or_default(),
        Some(_) => "",
    }
}

fn report_on_pods(
    owner: &Member<'_>,
    wanted: &Node,
    pods: &[&Pod<'_>],
    survey: &Survey<'_>,
    warnings: &mut Warnings<'_>,
) {
    let Some((pod, name)) = pods.first().zip(wanted.as_str().filter(|name| !matches!(*name, "" | "0"))) else { return };
    if pods.len() < MOST_CANDIDATES && !pods.iter().any(|pod| pod.has_port(wanted) || pod.may_get_sidecars()) {
        let known = pod.ports().flat_map(|port| [port.text("name"), port.text("containerPort")]).flatten();
        let cure = match one_of(known) {
            known if known.is_empty() => "declare it".to_owned(),
            known => format!("declare it, or write {known}"),
        };
        let message = format!("the pods of {} have no port {}; {cure}", survey.describe(&pod.controller), quoted(name));
        warnings.add_pair(
            Rule::UNKNOWN_TARGET_PORT,
            (owner, wanted),
            &message,
            (&pod.controller, pod.controller.name_node()),
            "lacks the port",
        );
    }
}

fn check_service_monitors(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    let mut monitors = survey.judged(Kind::ServiceMonitor).iter().filter(|monitor| !monitor.is_generated).peekable();
    if monitors.peek().is_none() {
        return;
    }
    let services = survey.judged(Kind::Service);
    let labels: Vec<_> = services.iter().map(|service| Labels::of(service.root)).collect();
    let index = LabelIndex::new(services.iter().map(|service| service.namespace).zip(&labels));
    for monitor in monitors {
        let wanted = plain_selector(monitor);
        let candidates = index.candidates(wanted, watched_namespace(monitor)).take(MOST_CANDIDATES);
        let selected: Vec<_> = candidates
            .filter(|it| labels.get(*it).is_some_and(|it| it.include(wanted)))
            .filter_map(|it| services.get(it))
            .collect();
        let names = selected
            .iter()
            .flat_map(|service| list_at(service.root, &["spec", "ports"]))
            .filter_map(|port| port.text("name"));
        let Some(service) = selected.first().filter(|_| selected.len() < MOST_CANDIDATES) else { continue };
        for port in list_at(monitor.root, &["spec", "endpoints"]).iter().filter_map(|endpoint| endpoint.get("port")) {
            if let Some(name) =
                port.as_str().filter(|name| !name.is_empty() && !names.clone().any(|known| known == *name))
            {
                let cure = match one_of(names.clone()) {
                    known if known.is_empty() => "name its port".to_owned(),
                    known => format!("write {known}"),
                };
                let message = format!(
                    "{} has no port named {}, so nothing is scraped; {cure}",
                    survey.describe(service),
                    quoted(name)
                );
                warnings.add_pair(
                    Rule::UNKNOWN_TARGET_PORT,
                    (monitor, port),
                    &message,
                    (service, service.name_node()),
                    "lacks the port",
                );
            }
        }
    }
}
