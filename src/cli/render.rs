//! The command `render`.

use std::io;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::args::SettingsArgs;
use super::console::{print, unwritable, warn};
use super::{diagnostics, load};
use crate::finding::{Finding, Severity};
use crate::run::{Output, repository};

/// Print the objects to apply. Writes no file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  krm-workload render app/ | kubectl apply -f -")]
pub(super) struct Args {
    /// YAML or JSON files, directories (honouring .krmignore), or - for stdin
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Print the Workloads with their defaults and overlays, in place of their objects
    #[arg(long)]
    workloads: bool,
}

/// Returns whether it printed the documents.
pub(super) fn run(args: &Args, settings: &SettingsArgs) -> Result<bool> {
    let overrides = load::overrides(settings)?;
    let inputs = load::read(&args.paths, settings, load::Read::default())?;
    let output = if args.workloads { Output::Workloads(None) } else { Output::Text };
    let mut rendered = repository::render(&inputs, output, &overrides).map_err(unwritable)?;
    ensure!(rendered.has_resources || !rendered.findings.is_empty(), load::EMPTY_INPUT);
    rendered.findings.retain(|finding| finding.severity != Severity::Info);
    warn(&diagnostics::annotated(&rendered.findings, &inputs, &io::stderr()));
    let succeeded = !rendered.findings.iter().any(Finding::is_error);
    if succeeded {
        print(std::fmt::from_fn(|f| rendered.documents.iter().try_for_each(|(_, text)| f.write_str(text))))?;
    }
    Ok(succeeded)
}
