//! Whether a request is served, in the words of a finding.

use super::dispatch::{Dispatch, Function};
use super::executor::Executor;
use super::request::{Origin, Request};
use crate::finding::wording::quoted;
use crate::finding::{Rule, Severity, rules};
use crate::version::{Coverage, Disagreement, Version};

rules! {
    TAG_NOT_COVERED = "tag-not-covered", Error,
        when "no executor serves a pipeline's tag or range (a warning outside a Kptfile, and where Porch passes over a list that has it)",
        cure "ask for a served tag, or add it",
        example "image: set-labels:v0.3.0 # the config has ['~0.2']",
        source "tags.md#checks-on-a-pipeline";
    RANGE_PARTLY_COVERED = "range-partly-covered", Warning,
        when "only some versions of a range are served",
        cure "narrow the range, or add tags",
        example "tag: '<0.4' # the config has ['~0.3']",
        source "tags.md#checks-on-a-pipeline";
    TAG_COVERED = "tag-covered", Info,
        when "an executor serves the tag or the whole range",
        cure "none needed",
        example "image: set-labels:v0.2.1 # the config has ['~0.2']",
        source "tags.md#checks-on-a-pipeline";
}

pub(super) struct Verdict {
    pub dispatch: Dispatch,
    pub rule: Rule,
    pub severity: Severity,
    pub message: String,
    /// For a range that is partly covered: a version that is served, and one that is not.
    pub examples: Option<(Version, Version)>,
    /// The executor under exact matching, if that is another.
    pub exact_executor: Option<&'static str>,
}

impl Verdict {
    pub(super) fn new(function: &Function<'_>, request: &Request<'_>) -> Result<Self, Disagreement> {
        let dispatch = function.dispatch(request)?;
        let coverage = request.range().map(|range| range.coverage(&function.served)).transpose()?;
        let (rule, mut message) = judge(function, request, &dispatch, coverage.as_ref());
        // Such a config reads as if it served the request, and a pod runs the function all the same.
        let only_warns = rule == Rule::TAG_NOT_COVERED && dispatch.skipped.is_some();

        let exact = function.exact.as_ref().map(|exact| exact.dispatch(request)).transpose()?;
        let exact = exact.filter(|exact| exact.executor != dispatch.executor);
        if let Some(exact) = &exact {
            let pick = exact.executor.map_or("no executor".to_owned(), |executor| format!("`{}`", executor.field()));
            message += &format!("; a stable Porch (`tagMatching: exact`) picks {pick}");
        }
        Ok(Self {
            dispatch,
            rule,
            severity: if only_warns { Severity::Warning } else { rule.default_severity() },
            message,
            examples: if let Some(Coverage::Partial { inside, outside }) = coverage {
                Some((inside, outside))
            } else {
                None
            },
            exact_executor: exact.as_ref().map(Dispatch::executor_name),
        })
    }
}

fn judge(
    function: &Function<'_>,
    request: &Request<'_>,
    dispatch: &Dispatch,
    coverage: Option<&Coverage>,
) -> (Rule, String) {
    let (config, asked, outcome) = (function.subject, asked(request), outcome(function, request, dispatch));
    // Only constraints have a rule about prereleases.
    let note =
        |version: Option<&Version>| if function.exact.is_some() { prerelease_note(version) } else { String::new() };
    let not_covered = |fault: &str, version: Option<&Version>| {
        let message = match &dispatch.skipped {
            Some((executor, reason)) => {
                format!("{config} {fault}; {outcome}; `{}` is passed over, since {reason}", executor.field())
            }
            None => format!(
                "{config} {fault}; {outcome}; ask for what is served ({}), or add to those lists{}",
                served(function),
                note(version),
            ),
        };
        (Rule::TAG_NOT_COVERED, message)
    };
    match coverage {
        None if dispatch.executor.is_some() => (Rule::TAG_COVERED, format!("{config} serves {asked}; {outcome}")),
        None => not_covered(&format!("does not serve {asked}"), request.version.as_ref()),
        Some(Coverage::Full { .. }) => {
            let joint = if dispatch.executor.is_some() { ";" } else { ", and yet" };
            (Rule::TAG_COVERED, format!("{config} serves every version in {asked}{joint} {outcome}"))
        }
        Some(Coverage::Partial { outside, .. }) => {
            let note = note(Some(outside));
            let message = format!(
                "{config} serves only part of {asked}, and not `{outside}`; {outcome}; narrow the range, or add to the config's tags{note}"
            );
            (Rule::RANGE_PARTLY_COVERED, message)
        }
        Some(Coverage::Disjoint { outside }) => not_covered(&format!("serves no version in {asked}"), Some(outside)),
        Some(Coverage::Empty) => {
            let served = served(function);
            (
                Rule::TAG_NOT_COVERED,
                format!("{asked} holds no version; {outcome}; ask for what {config} serves ({served})"),
            )
        }
    }
}

/// Why Porch passes over an executor that could serve the range, and the cure.
pub(super) fn missed_message(executor: Executor, request: &Request<'_>, inside: &Version) -> String {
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

pub(super) fn asked(request: &Request<'_>) -> String {
    match request.origin {
        Origin::Implied => "`latest` (the image has no tag)".to_owned(),
        _ if request.text.is_empty() => "a digest without a tag (the entry `\"\"`)".to_owned(),
        _ => quoted(request.text),
    }
}

fn outcome(function: &Function<'_>, request: &Request<'_>, dispatch: &Dispatch) -> String {
    match dispatch.executor {
        None => function.fallback().to_owned(),
        Some(Executor::Pod) if request.range().is_some() => {
            "Porch picks `podExecutor`, whose lifetime and queue limits apply only to the versions in its `tags`"
                .to_owned()
        }
        Some(executor) => format!("Porch picks `{}`", executor.field()),
    }
}

fn served(function: &Function<'_>) -> String {
    let lists = function.executors.iter().map(|tags| {
        let summary = if tags.why_unused.is_some() { "never used" } else { &tags.summary };
        format!("{}: {summary}", tags.executor.field())
    });
    lists.collect::<Vec<_>>().join("; ")
}
