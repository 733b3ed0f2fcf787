//! The hooks by which a caller adds its own rules to typed reading.

use crate::finding::{Report, Rule};
use crate::yaml::Node;

/// Rules that the types being read do not carry themselves. `owner` is a struct's name.
pub(crate) trait Dialect {
    /// The rule that an unknown field breaks.
    fn unknown_field_rule(&self) -> Rule {
        Rule::UNKNOWN_FIELD
    }

    /// Fields that a struct accepts without reading them.
    fn further_fields(&self, _owner: &str) -> &'static [&'static str] {
        &[]
    }

    /// Lets the dialect report an unknown field in its own words. Returns whether it did.
    fn report_unknown(&self, _owner: &str, _key: &str, _node: &Node, _report: &mut Report<'_>) -> bool {
        false
    }

    /// Whether a scalar must have its field's type as kubectl reads it, since nothing rewrites it on its way to the server.
    fn takes_scalars_as_written(&self) -> bool {
        false
    }

    /// Whether a struct may have gained fields that this build does not know.
    fn may_have_newer_fields(&self, _owner: &str) -> bool {
        false
    }

    /// Whether a host may have changed the spelling of unquoted numbers, dates and booleans.
    fn decimals_are_lossy(&self) -> bool {
        false
    }

    /// Called for each field of a struct, after it was read.
    fn check_field(&self, _owner: &str, _field: &str, _node: &Node, _report: &mut Report<'_>) {}

    /// Called for each struct, after its fields.
    fn check_struct(&self, _owner: &str, _node: &Node, _report: &mut Report<'_>) {}
}
