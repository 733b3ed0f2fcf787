//! The command `check`.

use std::io;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::args::SettingsArgs;
use super::console::{print, unwritable};
use super::{diagnostics, load};
use crate::finding::Severity;
use crate::run::repository::{self, Verdict};

/// Report faults, and exit with 1 if one is an error
#[derive(clap::Args)]
#[command(after_help = "Example:\n  krm-workload check --strict --format github .")]
pub(super) struct Args {
    /// YAML or JSON files, directories (honouring .krmignore), or - for stdin
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// How to print the findings
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    /// Exit with 1 on a warning too
    #[arg(long)]
    strict: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// For people, with the line of each finding
    Text,
    /// An array of results
    Json,
    /// Workflow commands, which GitHub Actions shows on the pull request
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

/// Returns whether the files pass.
pub(super) fn run(args: &Args, settings: &SettingsArgs) -> Result<bool> {
    let overrides = load::overrides(settings)?;
    let mut inputs = load::read(&args.paths, settings, load::Read::default())?;
    inputs.extend(load::kptfiles_above(&args.paths, &inputs));
    let Verdict { findings, has_resources, .. } = repository::check(&inputs, &overrides).map_err(unwritable)?;
    ensure!(has_resources || !findings.is_empty(), load::EMPTY_INPUT);
    print(match args.format {
        Format::Text => diagnostics::annotated(&findings, &inputs, &io::stdout()),
        Format::Json => diagnostics::json(&findings, &inputs).map_err(unwritable)?,
        Format::Github => diagnostics::github(&findings, &inputs),
        Format::Sarif => diagnostics::sarif(&findings, &inputs)?,
    })?;
    Ok(!findings.iter().any(|finding| finding.is_error() || (args.strict && finding.severity == Severity::Warning)))
}
