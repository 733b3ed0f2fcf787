//! The command `check`.

use std::io;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::args::SettingsArgs;
use super::console::{print, unwritable};
use super::{diagnostics, input, load};
use crate::finding::Severity;
use crate::kustomize::{List, Target};
use crate::run::input::{Input, Origin};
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

    /// A file or directory with the CRDs that custom resources are checked against; may be repeated
    #[arg(long, value_name = "PATH")]
    crds: Vec<PathBuf>,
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
    // A change of a Kptfile concerns its whole package.
    let whole = |path: &PathBuf| match path.parent().filter(|_| path.ends_with(repository::KPTFILE) && path.is_file()) {
        Some(directory) => {
            if directory.as_os_str().is_empty() {
                ".".into()
            } else {
                directory.to_owned()
            }
        }
        None => path.clone(),
    };
    let mut inputs = load::read(&args.paths.iter().map(whole).collect::<Vec<_>>(), settings, load::Read::default())?;
    inputs.extend(
        input::gather(&args.crds, false)?.into_iter().map(|file| Input { origin: Origin::Definitions, ..file }),
    );
    let Verdict { findings, has_resources, counts, .. } = repository::check(&inputs, &overrides).map_err(unwritable)?;
    ensure!(has_resources || !findings.is_empty() || has_part_of_a_kustomization(&inputs), load::EMPTY_INPUT);
    print(match args.format {
        Format::Text => {
            diagnostics::excerpts(&findings, &inputs, &io::stdout()) + &diagnostics::summary(&findings, counts)
        }
        Format::Json => diagnostics::json(&findings, &inputs).map_err(unwritable)?,
        Format::Github => diagnostics::github(&findings, &inputs),
        Format::Sarif => diagnostics::sarif(&findings, &inputs)?,
    })?;
    Ok(!findings.iter().any(|finding| finding.is_error() || (args.strict && finding.severity == Severity::Warning)))
}

/// A patch or a Component is judged with the kustomization that uses it. By itself it gives no object, and is no fault.
fn has_part_of_a_kustomization(inputs: &[Input]) -> bool {
    let entries = inputs.iter().filter_map(|input| input.kustomization.as_ref()).flat_map(|it| &it.entries);
    let mut patches = entries.filter(|entry| matches!(entry.list, List::Patches(_)));
    patches.any(|entry| matches!(entry.target, Target::File(_)))
        || inputs
            .iter()
            .any(|input| !input.is_context && input.kustomization.as_ref().is_some_and(|it| it.is_component))
}
