//! Compares each function of a pipeline with the FunctionConfigs.
//!
//! A pipeline is kpt's to validate, and its form changes between versions. Whatever is not
//! understood here is passed over.

use super::catalog::{Catalog, Lookup, no_config_message};
use super::dispatch::Function;
use super::request::Request;
use super::verdict::{Verdict, missed_message};
use crate::finding::wording::quoted;
use crate::finding::{Finding, Report, Rule, rules};
use crate::image::ImageRef;
use crate::package::Resource;
use crate::version;
use crate::yaml::{Node, Place};

rules! {
    INVALID_FUNCTION_IMAGE = "invalid-function-image", Warning,
        when "a pipeline's `image` is no image reference",
        cure "follow the message",
        example "image: set-labels:~0.2",
        source "tags.md#checks-on-a-pipeline";
    PREFIX_NOT_LISTED = "prefix-not-listed", Warning,
        when "a pipeline's image has a prefix that its config lacks",
        cure "add the prefix",
        example "image: localhost:5000/set-labels:v0.2.1",
        source "tags.md#checks-on-a-pipeline";
    RANGE_MATCH_MISSED = "range-match-missed", Warning,
        when "a range meets an executor's tags, but Porch would miss it",
        cure "add that version to the list",
        example "tag: '~0.4' # binaryExecutor has ['>=0.4.0 <0.5.0']",
        source "tags.md#checks-on-a-pipeline";
    NO_FUNCTION_CONFIG = "no-function-config", Off,
        when "a pipeline's image has no config",
        cure "add one, if the default pod won't do",
        example "image: my-function:v1",
        source "tags.md#checks-on-a-pipeline";
}

pub(super) struct Checker<'c, 'a> {
    pub catalog: &'c Catalog<'a>,
    pub report_missing_config: bool,
}

impl Checker<'_, '_> {
    /// Checks the `pipeline` field of `parent`, which is a node of `resource`.
    pub(super) fn check(&self, resource: Resource<'_>, parent: &Node, findings: &mut Vec<Finding>) {
        let Some(pipeline) = parent.get("pipeline") else { return };
        for entry in pipeline.list("mutators").iter().chain(pipeline.list("validators")) {
            // One report for each entry, since a report drops what repeats an earlier finding.
            self.check_entry(entry, &mut resource.report(findings));
        }
    }

    fn check_entry(&self, entry: &Node, report: &mut Report<'_>) {
        let Some((text, place)) = text_at(entry, "image") else { return };
        let image = match ImageRef::parse(text) {
            Ok(image) => image,
            Err(cause) => {
                report.add(
                    Rule::INVALID_FUNCTION_IMAGE,
                    place,
                    format!("{} is no image reference: {cause}", quoted(text)),
                );
                return;
            }
        };
        let (rule, place, message) = match (self.catalog.look_up(&image), text_at(entry, "tag")) {
            (Lookup::Found(function), None) => {
                return check_request(function, &Request::new(&image, None), place, report);
            }
            (Lookup::Found(function), Some((tag, place))) => match version::check_entry(tag) {
                Ok(_) => return check_request(function, &Request::new(&image, Some(tag)), place, report),
                Err(invalid) => (Rule::INVALID_TAG, place, invalid.to_string()),
            },
            (Lookup::PrefixNotListed(message), _) => (Rule::PREFIX_NOT_LISTED, place, message),
            (Lookup::NoConfig, _) if self.report_missing_config => {
                (Rule::NO_FUNCTION_CONFIG, place, no_config_message(&image))
            }
            (Lookup::NoConfig | Lookup::Faulty(_), _) => return,
        };
        report.add(rule, place, message);
    }
}

/// kpt takes an empty string for an absent field.
fn text_at<'a>(entry: &'a Node, field: &str) -> Option<(&'a str, Place)> {
    let node = entry.get(field)?;
    Some((node.as_str().filter(|text| !text.is_empty())?, node.place))
}

fn check_request(function: &Function<'_>, request: &Request<'_>, place: Place, report: &mut Report<'_>) {
    let Verdict { dispatch, rule, severity, message, examples, exact_executor } = match Verdict::new(function, request)
    {
        Ok(verdict) => verdict,
        Err(disagreement) => {
            report.add(Rule::RANGE_NOT_COMPARED, place, disagreement.to_string());
            return;
        }
    };
    let mut added = report.add(rule, place, message).severity(severity).tag("executor", dispatch.executor_name());
    if let Some(executor) = exact_executor {
        added = added.tag("exactExecutor", executor);
    }
    if let Some((inside, outside)) = examples {
        added.tag("inside", inside.to_string()).tag("outside", outside.to_string());
    }
    if let Some((executor, inside)) = dispatch.missed {
        let (message, inside) = (missed_message(executor, request, &inside), inside.to_string());
        report.add(Rule::RANGE_MATCH_MISSED, place, message).propose(request.text, &inside).tag("inside", inside);
    }
}
