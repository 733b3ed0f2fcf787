//! A network policy that opens a Service's port. Policies see the pod's, which the Service has put in its place.

use foldhash::HashMap;

use super::survey::policies::Peer;
use super::survey::{MOST_CANDIDATES, Member, Pod, Survey, list_at, number};
use super::warnings::Warnings;
use crate::finding::{Rule, rules};
use crate::kube::Kind;
use crate::yaml::Node;

rules! {
    SERVICE_PORT_IN_POLICY = "service-port-in-policy", Warning,
        when "a network policy opens a Service's port, and the pod listens on another",
        cure "open the pod's port",
        example "ingress: [{ports: [{port: 80}]}]  # the Service leads from 80 to 8080",
        source "https://kubernetes.io/docs/concepts/services-networking/network-policies/#networkpolicy-resource";
}

pub(super) fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    let mut policies = survey.judged(Kind::NetworkPolicy).iter().filter(|policy| !policy.is_generated).peekable();
    if policies.peek().is_none() {
        return;
    }
    // By a pod and a Service's port, where that leads.
    let mut targets: HashMap<_, (i64, &Member<'_>)> = HashMap::default();
    for service in survey.judged(Kind::Service) {
        for pod in survey.pods_with(service.root.at(&["spec", "selector"]), service.namespace).take(MOST_CANDIDATES) {
            for port in list_at(service.root, &["spec", "ports"]) {
                let target = port.get("targetPort").and_then(|target| number_in(pod, target));
                targets.extend(
                    number(port.get("port"))
                        .zip(target)
                        .map(|(own, target)| ((pod.controller.key(), own), (target, service))),
                );
            }
        }
    }
    for policy in policies {
        let own = || survey.pods_with(policy.root.at(&["spec", "podSelector", "matchLabels"]), policy.namespace);
        let incoming = list_at(policy.root, &["spec", "ingress"])
            .iter()
            .map(|rule| (rule, own().take(MOST_CANDIDATES).collect::<Vec<_>>()));
        let outgoing = list_at(policy.root, &["spec", "egress"]).iter().map(|rule| {
            (
                rule,
                rule.list("to")
                    .iter()
                    .flat_map(|peer| Peer::new(peer, policy).pods(survey))
                    .take(MOST_CANDIDATES)
                    .collect(),
            )
        });
        for (rule, pods) in incoming.chain(outgoing) {
            let opened = rule.list("ports").iter().take(MOST_CANDIDATES).filter_map(|port| port.get("port"));
            for node in opened.clone().filter(|node| !pods.iter().any(|pod| pod.has_port(node))) {
                let Some(written) = number(Some(node)) else { continue };
                let leads_elsewhere = |pod: &&Pod<'_>| {
                    let (target, service) = *targets.get(&(pod.controller.key(), written))?;
                    (!opened.clone().any(|other| number_in(pod, other) == Some(target))).then_some((target, service))
                };
                if let Some((target, service)) = pods.iter().find_map(leads_elsewhere) {
                    let message = format!(
                        "{written} is the port of {}, and a policy only sees the pod's; write {target}",
                        survey.describe(service)
                    );
                    warnings.add_pair(
                        Rule::SERVICE_PORT_IN_POLICY,
                        (policy, node),
                        &message,
                        (service, service.name_node()),
                        "leads to another port",
                    );
                }
            }
        }
    }
}

/// The number that a port's name or number stands for in a pod.
fn number_in(pod: &Pod<'_>, port: &Node) -> Option<i64> {
    number(Some(port)).or_else(|| number(pod.ports().find(|it| it.text("name") == port.as_str())?.get("containerPort")))
}
