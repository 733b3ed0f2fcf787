//! The command `import`.

use std::io;
use std::path::PathBuf;

use anyhow::Result;

use super::args::SettingsArgs;
use super::console::{print, unwritable, warn};
use super::{diagnostics, load};
use crate::finding::Finding;
use crate::krm::Host;
use crate::settings::{Mode, Overrides};

/// Returns whether the output is safe to use.
pub fn run(paths: &[PathBuf], args: &SettingsArgs) -> Result<bool> {
    let overrides = Overrides { mode: Some(Mode::Import), ..load::overrides(args)? };
    let inputs = load::read_inputs(paths, args)?;
    let outcome = load::parse_inputs(&inputs, args)?.run(Host::Render, &overrides).map_err(unwritable)?;
    warn(&diagnostics::annotated(&outcome.findings, &inputs, &io::stderr()));
    let succeeded = !outcome.findings.iter().any(Finding::is_error);
    if succeeded {
        print(&outcome)?;
    }
    Ok(succeeded)
}
