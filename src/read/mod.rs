//! Typed reading of a [`Node`] that reports every fault, each at its own place.
//!
//! serde stops at the first error. This deserializer reports a fault and goes on instead: it skips
//! an unknown field, and puts a default in the place of an unreadable value. It also rewrites each
//! scalar to the type that was asked for, so that a node which passed can go to the output as it is.
//!
//! Types that are read this way follow three conventions:
//! - A value that can fail its own check, or whose place matters, is wrapped in [`At`].
//! - No field is required by serde, whose error would lose the siblings. Callers check for it.
//! - An enum whose variants are named `scalar`, `list` or `map` is chosen by the node's form.

mod access;
mod deserializer;
mod fields;
mod wrappers;

use serde::de::DeserializeOwned;

pub use fields::fields_of;
pub use wrappers::{At, Entries, Fragment, Overlay, Placed};

use crate::finding::Report;
use crate::finding::Rule;
use crate::yaml::Node;

/// Rules that the types being read do not carry themselves. `owner` is a struct's name.
pub trait Dialect {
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

    /// Whether a host may have changed the spelling of unquoted decimals.
    fn decimals_are_lossy(&self) -> bool {
        false
    }

    /// Called for each field of a struct, after it was read.
    fn check_field(&self, _owner: &str, _field: &str, _node: &Node, _report: &mut Report<'_>) {}

    /// Called for each struct, after its fields.
    fn check_struct(&self, _owner: &str, _node: &Node, _report: &mut Report<'_>) {}
}

pub fn read<T: DeserializeOwned + Default>(node: &mut Node, dialect: &dyn Dialect, report: &mut Report<'_>) -> T {
    let mut context = deserializer::Context { dialect, report, in_overlay: false };
    context.read(node, std::marker::PhantomData).unwrap_or_default()
}
