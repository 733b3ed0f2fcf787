//! A binding that names an account of the input, in a namespace where that account is not.

use super::survey::{ACCOUNT, Survey};
use super::warnings::Warnings;
use crate::finding::wording::quoted;
use crate::finding::{Rule, rules};
use crate::kube::Kind;

rules! {
    WRONG_SUBJECT_NAMESPACE = "wrong-subject-namespace", Warning,
        when "a binding's subject has the name of an account of the input, and another namespace",
        cure "write the account's namespace",
        example "subjects: [{kind: ServiceAccount, name: web, namespace: default}]  # web is in shop",
        source "https://kubernetes.io/docs/reference/access-authn-authz/rbac/#referring-to-subjects";
}

pub(super) fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    for binding in survey
        .judged(Kind::RoleBinding)
        .iter()
        .chain(survey.judged(Kind::ClusterRoleBinding))
        .filter(|it| !it.is_generated)
    {
        let subjects = binding.root.list("subjects");
        for subject in subjects.iter().filter(|subject| subject.text("kind") == Some(ACCOUNT)) {
            let (Some(name), Some(node)) =
                (subject.text("name").filter(|name| *name != "default"), subject.get("namespace"))
            else {
                continue;
            };
            let namespace = node.as_str().unwrap_or_default();
            let Some(account) = survey.find(ACCOUNT, name, "").filter(|_| !survey.has(ACCOUNT, name, namespace)) else {
                continue;
            };
            if !subjects
                .iter()
                .any(|other| other.text("name") == Some(name) && other.text("namespace") == Some(account.namespace))
            {
                let message = format!(
                    "the account {} is in {}, so it does not get these rights; write that namespace",
                    quoted(name),
                    quoted(account.namespace)
                );
                warnings
                    .add_pair(
                        Rule::WRONG_SUBJECT_NAMESPACE,
                        (binding, node),
                        &message,
                        (&account, account.name_node()),
                        "the account",
                    )
                    .propose(namespace, account.namespace);
            }
        }
    }
}
