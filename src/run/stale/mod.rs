//! Holds the generated objects of a package against what a render would give.

mod comparison;
mod leftovers;
mod scope;

pub(super) use comparison::compare;
pub(super) use leftovers::report_leftovers;
