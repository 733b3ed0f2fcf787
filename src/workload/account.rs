//! The service account that all components run as.

use smol_str::SmolStr;

use super::context::Context;
use super::labels::{Labels, pairs};
use super::plan::Account;
use super::spec::{AccountEntry, AccountSpec, PullSecret, Spec};
use crate::finding::Report;
use crate::finding::Rule;
use crate::read::At;
use crate::yaml::{Node, Value};

/// `serviceAccount: false` reads like a switch, and would name an account. This needs the Workload as it was written.
pub fn refuse_switch(workload: &Node, report: &mut Report<'_>) {
    if let Some(Node { place, value: Value::Plain(text) }) = workload.at(&["spec", "serviceAccount"])
        && (text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false"))
    {
        let message =
            "this takes no boolean; leave it out to create an account, or name an existing one such as `default`";
        report.add(Rule::WRONG_TYPE, *place, message);
        report.mark_unreadable(*place);
    }
}

/// The account's name, and the account if it is to be created.
pub fn resolve(spec: &Spec, cx: &mut Context<'_, '_>) -> (At<SmolStr>, Option<Account>) {
    let absent = AccountSpec::default();
    let wanted = match spec.service_account.as_ref().map(|entry| (entry.place, &entry.value)) {
        Some((place, AccountEntry::Existing(name))) => return (At { place, value: name.0.clone() }, None),
        Some((_, AccountEntry::Created(wanted))) => wanted,
        Some((_, AccountEntry::Unreadable)) | None => &absent,
    };
    let name =
        wanted.name.as_ref().map_or_else(|| cx.name.clone(), |name| At { place: name.place, value: name.0.clone() });
    let rules = cx.validated(wanted.rules.as_ref()).filter(|rules| !rules.items().is_empty());
    let pull_secrets = wanted.image_pull_secrets.iter().flatten().filter_map(|secret| match &secret.value {
        PullSecret::Name(name) => Some(name.0.clone()),
        PullSecret::Reference(reference) => cx.validated(Some(reference))?.text("name").map(SmolStr::from),
        PullSecret::Unreadable => None,
    });
    let account = Account {
        name: name.value.clone(),
        pull_secrets: pull_secrets.collect(),
        labels: Labels::resolve(&spec.selector, None, cx).all,
        annotations: pairs(wanted.annotations.as_ref()),
        mounts_token: wanted.automount_token.unwrap_or(rules.is_some()),
        rules,
    };
    (name, Some(account))
}
