//! Whether a request is served, in the words of a finding.

use super::dispatch::{Dispatch, Executor, Function, Request};
use crate::finding::Rule;
use crate::finding::wording::quoted;
use crate::version::{Coverage, Version};

const DEFAULT_POD: &str = "Porch falls back to a default pod";

pub struct Verdict {
    pub rule: Rule,
    pub message: String,
    /// For a range that is partly covered: a version that is served, and one that is not.
    pub witnesses: Option<(Version, Version)>,
}

impl Verdict {
    pub fn new(function: &Function<'_>, request: &Request<'_>, dispatch: &Dispatch) -> Self {
        let (config, asked) = (function.subject, quoted(request.text));
        let outcome = outcome(request, dispatch);
        let verdict = |rule, message| Self { rule, message, witnesses: None };
        let not_covered = |fault: &str, version: Option<&Version>| {
            let (served, note) = (served(function), prerelease_note(version));
            verdict(
                Rule::TAG_NOT_COVERED,
                format!("{fault}; {outcome}; ask for what is served ({served}), or add to those lists{note}"),
            )
        };

        match request.range.as_ref().map(|range| range.coverage(&function.served)) {
            None if dispatch.executor.is_some() => {
                verdict(Rule::TAG_COVERED, format!("{config} serves {}; {outcome}", tag(request)))
            }
            None => {
                not_covered(&format!("{config} does not serve {}", tag(request)), request.text.parse().ok().as_ref())
            }
            Some(Coverage::Full { .. }) => {
                let joint = if dispatch.executor.is_some() { ";" } else { ", and yet" };
                verdict(Rule::TAG_COVERED, format!("{config} serves every version in {asked}{joint} {outcome}"))
            }
            Some(Coverage::Partial { inside, outside }) => {
                let note = prerelease_note(Some(&outside));
                let message = format!(
                    "{config} serves only part of {asked}, and not `{outside}`; {outcome}; narrow the range, or add to the config's tags{note}"
                );
                Self { rule: Rule::RANGE_PARTLY_COVERED, message, witnesses: Some((inside, outside)) }
            }
            Some(Coverage::Disjoint { outside }) => {
                not_covered(&format!("{config} serves no version in {asked}"), Some(&outside))
            }
            Some(Coverage::Empty) => {
                let served = served(function);
                verdict(
                    Rule::TAG_NOT_COVERED,
                    format!("{asked} holds no version; {outcome}; ask for what {config} serves ({served})"),
                )
            }
        }
    }
}

/// Why Porch passes over an executor that could serve the range, and the cure.
pub fn missed_message(executor: Executor, request: &Request<'_>, inside: &Version) -> String {
    let (field, asked) = (executor.field(), quoted(request.text));
    format!(
        "`{field}` serves `{inside}`, which is in {asked}, but Porch cannot compare two ranges and passes it over; add the entry `{inside}` to `{field}.tags`"
    )
}

/// Explains a miss, if the version that missed is a prerelease.
fn prerelease_note(version: Option<&Version>) -> String {
    let Some(version) = version.filter(|version| version.is_prerelease()) else { return String::new() };
    format!(
        "; `{version}` is a prerelease, which matches only a group that itself has one, such as `~{}-0`",
        version.release()
    )
}

fn tag(request: &Request<'_>) -> String {
    if request.text.is_empty() { "an image without a tag (the entry `\"\"`)".to_owned() } else { quoted(request.text) }
}

fn outcome(request: &Request<'_>, dispatch: &Dispatch) -> String {
    match dispatch.executor {
        None => DEFAULT_POD.to_owned(),
        Some(Executor::Pod) if request.range.is_some() => {
            "Porch picks `podExecutor`, whose settings apply only to the versions in its `tags`".to_owned()
        }
        Some(executor) => format!("Porch picks `{}`", executor.field()),
    }
}

fn served(function: &Function<'_>) -> String {
    let lists = function.offers.iter().map(|offer| format!("{}: {}", offer.executor.field(), offer.summary));
    lists.collect::<Vec<_>>().join("; ")
}
