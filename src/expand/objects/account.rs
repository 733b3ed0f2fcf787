//! The service account that all components run as.

use smol_str::SmolStr;

use super::metadata::Metadata;
use super::rights::Account;
use crate::expand::context::Context;
use crate::expand::labels::Labels;
use crate::expand::parts::{map, pairs, text};
use crate::expand::spec::{AccountEntry, AccountSpec, PullSecret, Spec};
use crate::finding::{Report, Rule};
use crate::kube::Kind;
use crate::package::Built;
use crate::read::At;
use crate::yaml::{Node, Value, scalar};

/// `serviceAccount: off` reads like a switch, and would name an account. This needs the Workload as it was written.
pub(crate) fn refuse_switch(workload: &Node, report: &mut Report<'_>) {
    if let Some(Node { place, value: Value::Plain(text) }) = workload.at(&["spec", "serviceAccount"])
        && scalar::boolean(&text.to_ascii_lowercase()).is_some()
    {
        let message =
            "this takes no boolean; leave it out to create an account, or name an existing one such as `default`";
        report.add(Rule::WRONG_TYPE, *place, message);
        report.mark_unreadable(*place);
    }
}

/// The name that the pods run as, and the objects to create. `namespace` is the one that the account ends up in.
pub(crate) fn build(
    spec: &At<Spec>,
    namespace: Option<&SmolStr>,
    cx: &mut Context<'_, '_>,
) -> (Option<At<SmolStr>>, Vec<Built>) {
    let absent = AccountSpec::default();
    let (place, wanted) = match spec.service_account.as_ref().map(|entry| (entry.place, &entry.value)) {
        Some((place, AccountEntry::Existing(name))) => return (Some(At { place, value: name.0.clone() }), Vec::new()),
        Some((_, AccountEntry::Created(wanted))) if wanted.enabled == Some(false) => {
            cx.switched_off.extend([
                Kind::ServiceAccount,
                Kind::Role,
                Kind::RoleBinding,
                Kind::ClusterRole,
                Kind::ClusterRoleBinding,
            ]);
            return (None, Vec::new());
        }
        Some((place, AccountEntry::Created(wanted))) => (place, &**wanted),
        None if cx.is_bare => return (None, Vec::new()),
        Some((_, AccountEntry::Unreadable)) | None => (spec.place, &absent),
    };
    let shared = pairs(spec.labels.as_ref().map(|labels| &labels.value));
    let labels = Labels::resolve(&spec.selector, None, shared, spec.place, cx)
        .for_objects(
            spec.selector_on_objects.as_ref(),
            pairs(spec.object_labels.as_ref().map(|labels| &labels.value)),
            cx.report,
        )
        .of_object(pairs(wanted.labels.as_ref()), cx.report);
    let name = wanted.name.as_ref().map_or_else(|| cx.name.clone(), text);
    let account = Account { spec: wanted, name, labels, namespace };

    let mut rights = account.rights_in_namespace(cx);
    rights.extend(account.rights_in_cluster(cx));
    let pull_secrets = wanted.image_pull_secrets.iter().flatten().filter_map(|secret| match &secret.value {
        PullSecret::Name(name) => Some(map!(secret.place; "name": &name.0)),
        PullSecret::Reference(reference) => cx.validated(Some(reference)),
        PullSecret::Unreadable => None,
    });
    let pull_secrets: Vec<_> = pull_secrets.collect();
    let fields = map!(place;
        "automountServiceAccountToken": wanted.automount_token.or(spec.automount_token.map(|token| token.value)).or((!cx.is_bare).then_some(!rights.is_empty())),
        "imagePullSecrets": pull_secrets,
    );
    let annotations = pairs(wanted.annotations.as_ref()).to_vec();
    let metadata = Metadata { name: account.name.clone(), labels: account.labels, annotations };
    rights.insert(0, metadata.with_fields(Kind::ServiceAccount, fields, cx));
    (Some(account.name), rights)
}
