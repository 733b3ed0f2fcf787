//! The command `diff`.


mod args;

use anyhow::{Result, bail};
pub(super) use args::{DiffArgs, arguments};

use super::args::SettingsArgs;

/// Returns whether nothing occurs that `--fail-on` names.
pub(super) fn run(_: &DiffArgs, _: &SettingsArgs) -> Result<bool> {
    bail!("`diff` is not available yet")
}
