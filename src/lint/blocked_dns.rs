//! A pod that calls a Service by name, and can't look that name up.

use foldhash::HashMap;

use super::survey::names::service_call;
use super::survey::{MOST_CANDIDATES, Member, Survey, list_at, namespaces_meet, number};
use super::warnings::Warnings;
use crate::finding::{Rule, rules};
use crate::kube::Kind;
use crate::yaml::Node;

rules! {
    BLOCKED_DNS = "blocked-dns", Warning,
        when "a pod calls a Service by name, and its policies for egress leave no way to DNS",
        cure "allow port 53",
        example "egress: [{ports: [{port: 6379}]}]",
        source "https://kubernetes.io/docs/concepts/services-networking/network-policies/#default-deny-all-egress-traffic";
    HOST_NETWORK_DNS = "host-network-dns", Warning,
        when "a pod on the host's network calls a Service by name, and uses the node's DNS",
        cure "set `dnsPolicy: ClusterFirstWithHostNet`",
        example "{hostNetwork: true, containers: [{env: [{name: STORE, value: 'http://store:2379'}]}]}",
        source "https://kubernetes.io/docs/concepts/services-networking/dns-pod-service/#pod-s-dns-policy";
}

pub(super) fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    for pod in survey
        .pods
        .iter()
        .filter(|pod| pod.uses_host_network() && matches!(pod.spec.text("dnsPolicy"), None | Some("ClusterFirst")))
    {
        if let Some(call) = service_call(pod, survey) {
            let message = "on the host's network the pod uses the node's DNS, which does not know this Service; set `dnsPolicy: ClusterFirstWithHostNet`";
            warnings.add(Rule::HOST_NETWORK_DNS, (&pod.controller, call), message);
        }
    }
    // A generated policy always allows DNS, and a network plugin's own kinds may.
    let has_other_policies =
        survey.all_own_items().any(|item| item.subject.kind.ends_with("NetworkPolicy") && item.kind().is_none());
    if !survey.settings.judges_all() || has_other_policies {
        return;
    }
    let (open, closed): (Vec<&Member<'_>>, Vec<_>) =
        survey.judged(Kind::NetworkPolicy).iter().filter(|it| !egress(it).is_empty()).partition(|it| may_allow_dns(it));
    let selector = |policy: &Member<'_>| policy.root.at(&["spec", "podSelector"]).cloned();
    let mut open_by_namespace = HashMap::<_, Vec<_>>::default();
    open.iter().for_each(|policy| open_by_namespace.entry(policy.namespace).or_default().push(selector(policy)));
    for policy in closed {
        let (own, labels) = (selector(policy), policy.root.at(&["spec", "podSelector", "matchLabels"]));
        let all =
            survey.pods.iter().take(if labels.is_none_or(|it| it.entries().is_empty()) { MOST_CANDIDATES } else { 0 });
        let pods = survey.pods_with(labels, policy.namespace).take(MOST_CANDIDATES).chain(all);
        for pod in pods.filter(|pod| namespaces_meet(pod.namespace(), policy.namespace) && !pod.uses_host_network()) {
            let takes = |selector: &Option<Node>| selector.as_ref().is_none_or(|selector| pod.labels.satisfy(selector));
            let others = [pod.namespace(), policy.namespace, ""]
                .into_iter()
                .filter_map(|namespace| open_by_namespace.get(namespace));
            let may_look_up = others.clone().any(|it| it.len() > MOST_CANDIDATES) || others.flatten().any(takes);
            if let Some(call) = service_call(pod, survey).filter(|_| takes(&own) && !may_look_up) {
                let message = format!(
                    "{} calls a Service by name, and no policy lets it reach DNS; allow port 53 over UDP and TCP",
                    survey.describe(&pod.controller)
                );
                let rules = policy.root.at(&["spec", "egress"]).unwrap_or(policy.root);
                warnings.add_pair(Rule::BLOCKED_DNS, (policy, rules), &message, (&pod.controller, call), "needs DNS");
            }
        }
    }
}

/// The rules that are in force.
fn egress<'a>(policy: &Member<'a>) -> &'a [Node] {
    let types = list_at(policy.root, &["spec", "policyTypes"]);
    let applies = types.is_empty() || types.iter().any(|name| name.as_str() == Some("Egress"));
    if applies { list_at(policy.root, &["spec", "egress"]) } else { &[] }
}

fn may_allow_dns(policy: &Member<'_>) -> bool {
    let is_dns = |port: &Node| match number(port.get("port")) {
        Some(first) => {
            matches!(first, 53 | 5353) || (first..=number(port.get("endPort")).unwrap_or(first)).contains(&53)
        }
        None => port.text("port").is_none_or(|name| name.contains("dns")),
    };
    let leaves_the_namespace = |peer: &Node| {
        peer.get("ipBlock").or(peer.get("namespaceSelector")).is_some() || policy.namespace == "kube-system"
    };
    egress(policy).iter().any(|rule| {
        let (ports, peers) = (rule.list("ports"), rule.list("to"));
        (ports.is_empty() || ports.iter().any(is_dns)) && (peers.is_empty() || peers.iter().any(leaves_the_namespace))
    })
}
