//! A pod with pull secrets of its own. Kubernetes adds the account's only to a pod that has none.

use foldhash::HashSet;

use super::survey::{ACCOUNT, Survey};
use super::warnings::Warnings;
use crate::finding::wording::quoted;
use crate::finding::{Rule, rules};

rules! {
    HIDDEN_PULL_SECRETS = "hidden-pull-secrets", Warning,
        when "a pod lists pull secrets, and so does not get its account's",
        cure "list them all in one place",
        example "imagePullSecrets: [{name: a}]  # the account lists b",
        source "https://kubernetes.io/docs/reference/access-authn-authz/service-accounts-admin/";
}

pub(super) fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    for pod in &survey.pods {
        let Some(list) = pod.spec.get("imagePullSecrets").filter(|list| !list.items().is_empty()) else { continue };
        let Some(account) = survey.find(ACCOUNT, pod.account(), pod.namespace()) else { continue };
        let listed: HashSet<_> = list.items().iter().map(|secret| secret.text("name")).collect();
        let mut names = account.root.list("imagePullSecrets").iter().filter_map(|secret| secret.get("name"));
        if let Some(hidden) = names.find(|name| !listed.contains(&name.as_str())) {
            let message = format!(
                "a pod with pull secrets of its own gets none from its account, so {} of {} is not used; list it here too",
                quoted(hidden.as_str().unwrap_or_default()),
                survey.describe(&account)
            );
            warnings.add_pair(
                Rule::HIDDEN_PULL_SECRETS,
                (&pod.controller, list),
                &message,
                (&account, hidden),
                "not used",
            );
        }
    }
}
