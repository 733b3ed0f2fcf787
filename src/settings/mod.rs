//! The functionConfig: a `WorkloadSettings`, or a ConfigMap with the scalar settings.

mod images;
mod precedence;
mod spec;
mod values;

pub use precedence::{EntryConfig, Overrides};
#[cfg(test)]
pub use spec::WorkloadSettings;
pub use spec::{Edits, Mode, TagMatching};
pub use values::{Files, Settings};
