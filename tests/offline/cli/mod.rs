//! The command line on plain files and repositories.

mod commands;
mod encodings;
mod fixtures;
mod formats;
mod packages;
mod stale;
mod walking;
