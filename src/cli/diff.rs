//! The command `diff`.

use std::ffi::OsString;

use anyhow::{Result, bail};

use super::args::SettingsArgs;

#[derive(clap::Args)]
pub(super) struct DiffArgs {}

pub(super) fn arguments() -> Vec<OsString> {
    std::env::args_os().collect()
}

pub(super) fn run(DiffArgs {}: &DiffArgs, _: &SettingsArgs) -> Result<bool> {
    bail!("`diff` is not built yet")
}
