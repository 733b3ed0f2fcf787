//! Versions and constraints in the dialect of Go's Masterminds/semver v3.5.0, which Porch and Helm use.
//!
//! A constraint is evaluated in two ways. `eval` tests one version against its terms. `span` turns the
//! terms into a set of versions, on which one range can be compared with another. The tests compare
//! the two with each other, and with the library's own answers.

mod constraint;
mod display;
mod eval;
mod number;
mod parse;
mod set;
mod span;
mod steps;
mod tag_list;

#[cfg(test)]
mod tests;

pub(crate) use constraint::{Constraint, Quirk};
pub(crate) use number::Version;
pub(crate) use parse::ParseError;
pub(crate) use tag_list::{Coverage, Disagreement, InvalidEntry, Range, TagList, WILDCARD, check_entry};
