//! The functionConfig: a `WorkloadSettings`, or a ConfigMap with the scalar settings.

mod images;
mod modes;
mod precedence;
mod spec;
mod values;

pub(crate) use modes::{Edits, Mode};
pub(crate) use precedence::{EntryConfig, Overrides};
pub(crate) use spec::TagMatching;
#[cfg(test)]
pub(crate) use spec::WorkloadSettings;
pub(crate) use values::{Files, Settings};
