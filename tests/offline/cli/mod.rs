//! The command line on plain files and repositories.

mod commands;
mod encodings;
pub(crate) mod fixtures;
mod formats;
mod packages;
mod safe_defaults;
mod stale;
mod walking;
