//! Findings, the rules that they fall under, and their wording. Values only.

mod located;
mod path;
mod report;
mod rule;
mod rules;
pub mod wording;

pub use located::{Finding, Subject};
pub use path::field_path;
pub use report::{Added, Report};
pub use rule::{Rule, Severity};
