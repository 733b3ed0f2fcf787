//! What the NetworkPolicies of a package let into a pod. Where that depends on the cluster, the answer is "maybe".

use super::index::{Index, namespaces_meet};
use super::labels::Label;
use super::member::{Member, list_at, text_at};
use super::objects::Survey;
use super::pod::Pod;
use crate::kube::Kind;
use crate::yaml::Node;

const NAMESPACE_LABEL: &str = "kubernetes.io/metadata.name";

/// An entry of a rule's `from` or `to`.
#[derive(Clone, Copy)]
pub(crate) struct Peer<'a> {
    pub node: &'a Node,
    /// Empty if it may be any.
    namespace: &'a str,
}

impl<'a> Peer<'a> {
    pub(crate) fn new(node: &'a Node, policy: &Member<'a>) -> Self {
        let namespace = match node.get("namespaceSelector") {
            Some(selector) => text_at(selector, &["matchLabels", NAMESPACE_LABEL]).unwrap_or_default(),
            None if node.get("ipBlock").is_some() => "",
            None => policy.namespace,
        };
        Self { node, namespace }
    }

    fn labels(self) -> Option<&'a Node> {
        self.node.at(&["podSelector", "matchLabels"])
    }

    fn may_be(self, pod: &Pod<'_>) -> bool {
        namespaces_meet(self.namespace, pod.namespace())
            && self.node.get("podSelector").is_none_or(|selector| pod.labels.satisfy(selector))
    }

    /// The generated pods that it picks by their labels. None if it takes whole namespaces or addresses.
    pub(crate) fn pods<'s>(self, survey: &'s Survey<'a>) -> impl Iterator<Item = &'s Pod<'a>> {
        survey.pods_with(self.labels(), self.namespace).filter(move |pod| self.may_be(pod))
    }
}

/// A policy that restricts what comes in.
pub(crate) struct Policy<'a> {
    pub member: Member<'a>,
    /// Whether one of its rules names no peer, and so takes all.
    pub is_open: bool,
    pub peers: Vec<Peer<'a>>,
    /// Each under the rarest label that it asks for.
    peers_by_label: Index<'a, Option<Label<'a>>, Peer<'a>>,
}

impl<'a> Policy<'a> {
    fn new(member: Member<'a>, survey: &Survey<'a>) -> Option<Self> {
        let types = list_at(member.root, &["spec", "policyTypes"]);
        if !types.is_empty() && !types.iter().any(is_ingress) {
            return None;
        }
        let rules = list_at(member.root, &["spec", "ingress"]);
        let peers: Vec<_> =
            rules.iter().flat_map(|rule| rule.list("from")).map(|node| Peer::new(node, &member)).collect();
        let filed =
            |peer: &Peer<'a>| (survey.pods_by_label().rarest(peer.labels(), peer.namespace), peer.namespace, *peer);
        let is_open = rules.iter().any(|rule| rule.list("from").is_empty());
        Some(Self { member, is_open, peers_by_label: peers.iter().map(filed).collect(), peers })
    }

    pub(crate) fn may_admit(&self, caller: &Pod<'a>) -> bool {
        self.is_open || filed_for(&self.peers_by_label, caller).any(|peer| peer.may_be(caller))
    }

    /// Where its rules for what comes in are written.
    pub(crate) fn rules_node(&self) -> &'a Node {
        let root = self.member.root;
        let types = list_at(root, &["spec", "policyTypes"]);
        list_at(root, &["spec", "ingress"])
            .first()
            .or_else(|| types.iter().find(|kind| is_ingress(kind)))
            .unwrap_or(root)
    }
}

/// Each policy under the rarest label that it asks of its pods.
pub(crate) struct Policies<'a>(Index<'a, Option<Label<'a>>, Policy<'a>>);

impl<'a> Policies<'a> {
    /// Nothing unless a policy is judged.
    pub(crate) fn read(survey: &Survey<'a>) -> Option<Self> {
        survey.judged(Kind::NetworkPolicy).first()?;
        let policies = survey.all(Kind::NetworkPolicy).filter_map(|member| {
            let labels = member.root.at(&["spec", "podSelector", "matchLabels"]);
            let label = survey.pods_by_label().rarest(labels, member.namespace);
            Some((label, member.namespace, Policy::new(member, survey)?))
        });
        Some(Self(policies.collect()))
    }

    /// The generated policy that closes the pod, unless `lets_in` holds for one of those on it: policies add up.
    pub(crate) fn refusal(&self, pod: &Pod<'a>, mut lets_in: impl FnMut(&Policy<'a>) -> bool) -> Option<&Policy<'a>> {
        if pod.uses_host_network() {
            return None;
        }
        let mut closing = None;
        for policy in filed_for(&self.0, pod) {
            if policy.member.root.at(&["spec", "podSelector"]).is_none_or(|selector| pod.labels.satisfy(selector)) {
                if lets_in(policy) {
                    return None;
                }
                closing = closing.or(policy.member.is_judged.then_some(policy));
            }
        }
        closing
    }
}

fn is_ingress(policy_type: &Node) -> bool {
    policy_type.as_str() == Some("Ingress")
}

/// What is filed under one of the pod's labels, or under none.
fn filed_for<'s, 'a, V>(
    index: &'s Index<'a, Option<Label<'a>>, V>,
    pod: &Pod<'a>,
) -> impl Iterator<Item = &'s V> + use<'s, 'a, V> {
    let namespace = pod.namespace();
    pod.labels.iter().map(Some).chain([None]).flat_map(move |label| index.get(&label, namespace))
}
