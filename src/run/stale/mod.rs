//! Holds the generated objects of a package against what a render would give.

mod comparison;
mod leftovers;
mod scope;

pub use comparison::compare;
pub use leftovers::report_leftovers;
