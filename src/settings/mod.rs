//! The functionConfig: a `WorkloadSettings`, or a ConfigMap with the scalar settings.

mod images;
mod precedence;
mod spec;
mod values;

pub use precedence::{EntryConfig, Overrides};
pub use spec::{Edits, Mode, TagMatching, WorkloadSettings};
pub use values::{Files, Settings};
