//! Holds each function of a Kptfile against the FunctionConfigs.
//!
//! A Kptfile is kpt's to validate, and its form changes between versions. Whatever is not
//! understood here is passed over.

use super::catalog::{Catalog, Lookup, no_config_message};
use super::dispatch::{Function, Request};
use super::verdict::{Verdict, missed_message};
use crate::finding::Finding;
use crate::finding::Report;
use crate::finding::Rule;
use crate::image::ImageRef;
use crate::krm::Resource;
use crate::version;
use crate::yaml::{Node, Place};

pub fn check(kptfile: Resource<'_>, catalog: &Catalog<'_>, report_missing_config: bool, findings: &mut Vec<Finding>) {
    let Some(pipeline) = kptfile.tree.root.get("pipeline") else { return };
    for entry in pipeline.list("mutators").iter().chain(pipeline.list("validators")) {
        // Entries do not bear on each other, and a report remembers all that it was told.
        check_entry(entry, catalog, report_missing_config, &mut kptfile.report(findings));
    }
}

fn check_entry(entry: &Node, catalog: &Catalog<'_>, report_missing_config: bool, report: &mut Report<'_>) {
    let Some((image, place)) = text_at(entry, "image") else { return };
    let image = ImageRef::split(image);
    let (rule, place, message) = match (catalog.look_up(&image), text_at(entry, "tag")) {
        (Lookup::Found(function), None) => {
            return check_request(function, image.tag().unwrap_or_default(), place, report);
        }
        (Lookup::Found(function), Some((tag, place))) => match version::check_entry(tag) {
            Ok(_) => return check_request(function, tag, place, report),
            Err(invalid) => (Rule::INVALID_TAG, place, invalid.to_string()),
        },
        (Lookup::PrefixNotListed(message), _) => (Rule::PREFIX_NOT_LISTED, place, message),
        (Lookup::NoConfig, _) if report_missing_config => (Rule::NO_FUNCTION_CONFIG, place, no_config_message(&image)),
        (Lookup::NoConfig | Lookup::Faulty(_), _) => return,
    };
    report.add(rule, place, message);
}

/// kpt takes an empty string for an absent field.
fn text_at<'a>(entry: &'a Node, field: &str) -> Option<(&'a str, Place)> {
    let node = entry.get(field)?;
    Some((node.as_str().filter(|text| !text.is_empty())?, node.place))
}

fn check_request(function: &Function<'_>, text: &str, place: Place, report: &mut Report<'_>) {
    let request = Request::new(text);
    let dispatch = function.dispatch(&request);
    let Verdict { rule, message, witnesses } = Verdict::new(function, &request, &dispatch);
    let added = report.add(rule, place, message).tag("executor", dispatch.executor_name());
    if let Some((inside, outside)) = witnesses {
        added.tag("inside", inside.to_string()).tag("outside", outside.to_string());
    }
    if let Some((executor, inside)) = dispatch.missed {
        let (message, inside) = (missed_message(executor, &request, &inside), inside.to_string());
        report.add(Rule::RANGE_MATCH_MISSED, place, message).propose(text, &inside).tag("inside", inside);
    }
}
