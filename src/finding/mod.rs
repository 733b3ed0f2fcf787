//! Findings, the rules that they fall under, and their wording. Values only.

mod located;
mod path;
mod report;
mod rule;
#[cfg(test)]
mod rules_page;
pub(crate) mod wording;

pub(crate) use located::{Elsewhere, Finding, Related, Subject};
pub(crate) use path::field_path;
pub(crate) use report::{Added, Report};
pub(crate) use rule::{Declaration, Level, Rule, Severity, rules};
