//! An account that is given rights, while none of its pods has the token to use them.

use std::cell::LazyCell;

use foldhash::HashMap;

use super::survey::volumes::file_sources;
use super::survey::{ACCOUNT, Index, Member, Pod, Survey, flag};
use super::warnings::Warnings;
use crate::finding::wording::quoted;
use crate::finding::{Rule, rules};
use crate::kube::Kind;
use crate::yaml::Node;

rules! {
    UNMOUNTED_TOKEN = "unmounted-token", Warning,
        when "a binding gives an account rights, and none of its pods mounts its token",
        cure "set `serviceAccount.automountToken: true`",
        example "automountServiceAccountToken: false  # its account has a RoleBinding",
        source "https://kubernetes.io/docs/tasks/configure-pod-container/configure-service-account/";
}

const AUTOMOUNT: &str = "automountServiceAccountToken";

pub(super) fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    let bindings = bindings_by_account(survey);
    let with_token = LazyCell::new(|| {
        let own: Vec<_> = survey.other_pods(|_| true).collect();
        let pods = survey.pods.iter().chain(&own).filter(|pod| switch(pod, survey).is_none());
        pods.map(|pod| (pod.account(), pod.namespace(), ())).collect::<Index<'_, _, _>>()
    });
    for pod in &survey.pods {
        let Some((binding, subject)) = bindings.get(&pod.account(), pod.namespace()).next() else { continue };
        let Some((holder, node)) = switch(pod, survey) else { continue };
        // Who writes `automountToken: false` right beside the rights means them for a token from elsewhere.
        let is_meant = holder.kind == ACCOUNT && holder.workload_key() == binding.workload_key();
        // The rights of `default` may be for any pod, such as one that an operator starts.
        let opts_out = holder.kind != ACCOUNT && pod.account() == "default";
        if is_meant || opts_out || with_token.count(&pod.account(), pod.namespace()) > 0 {
            continue;
        }
        let (site, cure) = match (holder.kind, holder.workload_key() == pod.controller.workload_key()) {
            (ACCOUNT, true) => (node, "set `serviceAccount.automountToken: true`".to_owned()),
            (ACCOUNT, false) if !pod.controller.is_generated => {
                (pod.account_node().unwrap_or(pod.spec), format!("set `{AUTOMOUNT}: true` in the pod"))
            }
            (ACCOUNT, false) => (
                pod.account_node().unwrap_or(pod.spec),
                format!("{} switches it off, so set `{AUTOMOUNT}: true` in `podTemplate`", survey.describe(&holder)),
            ),
            _ => (node, "set this to `true`".to_owned()),
        };
        let message = format!(
            "{} gives rights to the account {}, whose token is not mounted; {cure}",
            survey.describe(binding),
            quoted(pod.account())
        );
        warnings.add_pair(
            Rule::UNMOUNTED_TOKEN,
            (&pod.controller, site),
            &message,
            (binding, subject),
            "gives it rights",
        );
    }
}

/// The field that leaves the pod without a token, after the object that has it.
fn switch<'a>(pod: &Pod<'a>, survey: &Survey<'a>) -> Option<(Member<'a>, &'a Node)> {
    let of_account = || {
        let account = survey.find(ACCOUNT, pod.account(), pod.namespace())?;
        Some((account, account.root.get(AUTOMOUNT)?))
    };
    let (holder, node) = pod.spec.get(AUTOMOUNT).map(|node| (pod.controller, node)).or_else(of_account)?;
    let mut sources = pod.volumes.iter().flat_map(|volume| file_sources(volume));
    let projects_its_own = sources.any(|source| source.field == "serviceAccountToken");
    (flag(Some(node)) == Some(false) && !projects_its_own).then_some((holder, node))
}

fn bindings_by_account<'a>(survey: &Survey<'a>) -> Index<'a, &'a str, (Member<'a>, &'a Node)> {
    let for_admission = LazyCell::new(|| {
        let roles = survey.all(Kind::Role).chain(survey.all(Kind::ClusterRole));
        roles.map(|role| ((role.kind, role.name), is_for_admission(&role))).collect::<HashMap<_, _>>()
    });
    let needs_a_token = |binding: &Member<'a>| {
        let role = |key| binding.root.get("roleRef").and_then(|role| role.text(key)).unwrap_or_default();
        let is_a_policys = role("name").starts_with("system:openshift:scc:")
            || role("name").split([':', '-', '.']).any(|part| part == "psp");
        !is_a_policys && for_admission.get(&(role("kind"), role("name"))) != Some(&true)
    };
    let bindings = survey.all(Kind::RoleBinding).chain(survey.all(Kind::ClusterRoleBinding)).filter(needs_a_token);
    let subjects = bindings.flat_map(|binding| {
        binding.root.list("subjects").iter().filter_map(move |subject| {
            let (namespace, name) = match (subject.text("kind")?, subject.text("name")?) {
                (ACCOUNT, name) => (subject.text("namespace").unwrap_or(binding.namespace), name),
                ("User", name) => name.strip_prefix("system:serviceaccount:")?.split_once(':')?,
                _ => return None,
            };
            Some((name, survey.final_namespace(namespace), (binding, subject)))
        })
    });
    subjects.collect()
}

/// The verb `use` lets an account's pods in under a security policy, and takes no token. Nor does a role with no rule.
fn is_for_admission(role: &Member<'_>) -> bool {
    let mut verbs = role.root.list("rules").iter().flat_map(|rule| rule.list("verbs"));
    role.root.get("aggregationRule").is_none() && verbs.all(|verb| verb.as_str() == Some("use"))
}
