//! A pod that may call another by its own policy, and that the other's policy does not let in.

use super::survey::policies::{Peer, Policies};
use super::survey::{Survey, list_at};
use super::warnings::Warnings;
use crate::finding::{Rule, rules};
use crate::kube::Kind;

rules! {
    BLOCKED_CALLER = "blocked-caller", Warning,
        when "`allowTo` names pods whose policy does not let the caller in",
        cure "add the caller to their `allowFrom`",
        example "allowTo: [db]  # db has allowFrom: [api]",
        source "https://kubernetes.io/docs/concepts/services-networking/network-policies/";
}

pub(super) fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    let Some(policies) = Policies::read(survey) else { return };
    for own in survey.judged(Kind::NetworkPolicy) {
        let mut selected = survey.pods_with(own.root.at(&["spec", "podSelector", "matchLabels"]), own.namespace);
        let Some(caller) = selected.find(|pod| own.may_be_for(&pod.controller)) else { continue };
        if caller.uses_host_network() {
            continue;
        }
        for peer in list_at(own.root, &["spec", "egress"]).iter().flat_map(|rule| rule.list("to")) {
            // An entry that takes several controllers does not say which of them is called.
            let mut callees = Peer::new(peer, own).pods(survey);
            let (Some(callee), None) = (callees.next(), callees.next()) else { continue };
            if let Some(policy) = policies.refusal(callee, |policy| policy.may_admit(caller)) {
                let message = format!(
                    "{} does not let {} {} in, so these calls are dropped; add the caller to {}",
                    survey.describe(&callee.controller),
                    caller.controller.kind,
                    caller.controller.name,
                    if policy.member.is_generated { "its `networkPolicy.allowFrom`" } else { "its policy" }
                );
                let rules = (&policy.member, policy.rules_node());
                warnings.add_pair(Rule::BLOCKED_CALLER, (own, peer), &message, rules, "what it lets in");
            }
        }
    }
}
