//! The command `import`.

use std::io;
use std::path::PathBuf;

use anyhow::Result;

use super::args::SettingsArgs;
use super::console::{print, unwritable, warn};
use super::{diagnostics, load};
use crate::finding::{Finding, Rule};
use crate::package::Host;
use crate::settings::{Mode, Overrides};

/// Print manifests with Workloads in place of the objects that they can stand for. Writes no file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  helm template shop ./chart | krm-workload import - > shop.yaml")]
pub(super) struct Args {
    /// YAML or JSON files, directories (honouring .krmignore), or - for stdin
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

/// Returns whether the output is safe to use.
pub(super) fn run(Args { paths }: &Args, args: &SettingsArgs) -> Result<bool> {
    let overrides = Overrides { mode: Some(Mode::Import), ..load::overrides(args)? };
    let inputs = load::read_inputs(paths, args)?;
    let mut outcome = load::parse_inputs(&inputs, args)?.run(Host::Render, &overrides).map_err(unwritable)?;
    let summary = outcome.findings.extract_if(.., |finding| finding.rule == Rule::IMPORT_SUMMARY).next();
    warn(&diagnostics::annotated(&outcome.findings, &inputs, &io::stderr()));
    let succeeded = !outcome.findings.iter().chain(&summary).any(Finding::is_error);
    if succeeded {
        print(&outcome)?;
        warn(&summary.map(|summary| summary.message + "\n").unwrap_or_default());
    }
    Ok(succeeded)
}
