//! The command `explain`.

use std::io;
use std::path::PathBuf;

use anyhow::Result;

use super::args::{SettingsArgs, usage_error};
use super::console::{print, warn};
use super::{diagnostics, load};
use crate::finding::Finding;
use crate::finding::wording::printable;
use crate::porch;
use crate::settings::TagMatching;

/// Say which executor Porch picks for a function, and why not the others
#[derive(clap::Args)]
#[command(after_help = "Example:\n  krm-workload explain set-namespace --tag '~0.4' --configs porch/")]
pub(super) struct Args {
    /// The function's image, as a Kptfile names it
    image: String,

    /// The Kptfile entry's tag: a version or a range
    #[arg(long, value_name = "RANGE")]
    tag: Option<String>,

    /// How Porch compares tags [default: the settings, then constraints]
    #[arg(long, value_enum, value_name = "HOW")]
    tag_matching: Option<TagMatching>,

    /// A file or directory with FunctionConfigs, or - for stdin; may be repeated
    #[arg(long, required = true, value_name = "PATH")]
    configs: Vec<PathBuf>,
}

/// Returns whether the FunctionConfigs are free of errors.
pub(super) fn run(args: &Args, settings: &SettingsArgs) -> Result<bool> {
    let inputs = load::read_inputs(&args.configs, settings)?;
    let mut documents = load::parse_inputs(&inputs, settings)?;
    let (settings, mut findings) = documents.settings(&load::overrides(settings)?);
    let (matching, prefix) = (args.tag_matching.unwrap_or(settings.tag_matching), &settings.default_image_prefix);
    let explanation =
        porch::explain(&args.image, args.tag.as_deref(), matching, documents.items(), prefix, &mut findings)
            .map_err(|cause| usage_error(printable(&cause)))?;
    crate::run::conclude(&mut findings, &settings);
    findings.retain(Finding::is_error);
    print(explanation)?;
    warn(&diagnostics::annotated(&findings, &inputs, &io::stderr()));
    Ok(findings.is_empty())
}
