//! A key that its struct does not have.

use super::dialect::Dialect;
use crate::finding::wording::{nearest, one_of, quoted};
use crate::finding::{Report, Rule, rules};
use crate::yaml::Node;

rules! {
    UNKNOWN_FIELD = "unknown-field", Always,
        when "a field that does not exist, at any depth",
        cure "take the suggested name, or move it where the message says",
        example "replica: 2",
        source "https://kubernetes.io/docs/reference/using-api/api-concepts/#field-validation";
    NEWER_FIELD = "newer-field", Warning,
        when "`kubeVersion` is above 1.37, and one of Kubernetes' own structs has an unknown field that is no typo",
        cure "check it against your cluster",
        example "podTemplate: {spec: {fieldOfTheFuture: true}}",
        source "validation.md#versions";
}

/// Returns the field that the key may be read as.
pub(super) fn report(
    owner: &str,
    fields: &'static [&'static str],
    (key, node): (&str, &Node),
    dialect: &dyn Dialect,
    report: &mut Report<'_>,
) -> Option<&'static str> {
    let further = dialect.further_fields(owner);
    if further.contains(&key) {
        return None;
    }
    if dialect.report_unknown(owner, key, node, report) {
        report.mark_unreadable(node.place);
        return None;
    }
    let known = || fields.iter().chain(further).copied();
    let shown = key.split_inclusive('=').next().unwrap_or(key);
    let meant = nearest(key, known());
    if meant.is_none() && dialect.may_have_newer_fields(owner) {
        let message = format!(
            "{} is no field of the versions that this release knows; check that your cluster has it",
            quoted(shown)
        );
        report.add_at_key(Rule::NEWER_FIELD, node.place, message);
        return None;
    }
    let cure = meant
        .map_or_else(|| format!("remove it, or write {}", one_of(known())), |meant| format!("did you mean `{meant}`?"));
    let rule = dialect.unknown_field_rule();
    let added = report.add_at_key(rule, node.place, format!("unknown field {}; {cure}", quoted(shown)));
    if let Some(meant) = meant {
        added.propose(shown, meant);
    }
    report.mark_unreadable(node.place);
    // Where an unknown field is no error, reading it as another would be a guess.
    meant.filter(|meant| rule.is_always_an_error() && fields.contains(meant))
}
