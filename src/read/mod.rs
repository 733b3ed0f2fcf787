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

mod deserializer;
mod dialect;
mod fields;
mod rewritten;
mod unknown;
mod wrappers;

use serde::de::DeserializeOwned;

pub(crate) use dialect::Dialect;
pub(crate) use fields::fields_of;
pub(crate) use rewritten::{check as check_unquoted, is_date};
pub(crate) use wrappers::{At, Entries, Fragment, Overlay, Placed};

use crate::finding::Report;
use crate::yaml::Node;

pub(crate) fn read<T: DeserializeOwned + Default>(
    node: &mut Node,
    dialect: &dyn Dialect,
    report: &mut Report<'_>,
) -> T {
    let mut context = deserializer::Context { dialect, report, in_overlay: false };
    context.read(node, std::marker::PhantomData).unwrap_or_default()
}
