//! Which objects the catalog's `apply-replacements` is aimed at.

use super::selection::Candidate;
use crate::yaml::Node;

/// The targets in its config that take the object. With `or_might`, also those where that can't be told.
pub(super) fn targets<'n>(
    config: &'n Node,
    candidate: Candidate<'_>,
    or_might: bool,
) -> impl Iterator<Item = &'n Node> {
    let all = config.list("replacements").iter().flat_map(|replacement| replacement.list("targets"));
    all.filter(move |target| {
        target.get("select").is_some_and(|select| matches(select, candidate).unwrap_or(or_might))
            && !target.list("reject").iter().any(|reject| matches(reject, candidate).unwrap_or(!or_might))
    })
}

/// Nothing if that hangs on a pattern, or on a selector that is more than a list of `key=value`.
fn matches(selector: &Node, candidate: Candidate<'_>) -> Option<bool> {
    let api_version = candidate.identifier("apiVersion");
    let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
    let is_literal = |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:".contains(c));
    let equals = |wanted: &str, found: &str| is_literal(wanted).then_some(wanted == found);
    let has_all = |map: &str, terms: &str| {
        all(terms.split(',').map(|term| {
            let (key, value) = term.split_once('=').filter(|(key, _)| is_literal(key.trim()))?;
            equals(value.trim(), candidate.metadata(map, key.trim()).unwrap_or_default())
        }))
    };
    let criteria = selector.entries().iter().filter_map(|(key, value)| Some((key.as_str(), value.as_str()?)));
    all(criteria.filter(|(_, wanted)| !wanted.is_empty()).map(|(key, wanted)| match key {
        "group" => equals(wanted, group),
        "version" => equals(wanted, version),
        "namespace" if wanted == "default" && candidate.identifier(key).is_empty() => Some(true),
        "kind" | "name" | "namespace" => equals(wanted, candidate.identifier(key)),
        "labelSelector" => has_all("labels", wanted),
        "annotationSelector" => has_all("annotations", wanted),
        _ => Some(true),
    }))
}

/// One `false` settles it, whatever else is open.
fn all(answers: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let answers: Vec<_> = answers.collect();
    if answers.contains(&Some(false)) { Some(false) } else { answers.iter().all(Option::is_some).then_some(true) }
}
