//! The functionConfig: a `WorkloadSettings`, or a ConfigMap with the scalar settings.

mod images;
mod precedence;
mod spec;
mod values;

pub(crate) use precedence::{EntryConfig, Overrides};
#[cfg(test)]
pub(crate) use spec::WorkloadSettings;
pub(crate) use spec::{Edits, Mode, TagMatching};
pub(crate) use values::{Files, Settings};
