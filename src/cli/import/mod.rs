//! The command `import`.

mod out;

use std::io;
use std::path::PathBuf;

use anyhow::Result;

use super::args::{SettingsArgs, usage_error};
use super::console::{print, unwritable, warn};
use super::{diagnostics, load};
use crate::finding::{Finding, Rule};
use crate::kube::format;
use crate::package::{FUNCTION_NAME, Host};
use crate::settings::{Mode, Overrides};

/// Turn manifests into Workloads that give the same objects. Prints them, unless --out is given
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// YAML or JSON files, directories (honouring .krmignore), or - for stdin
    #[arg(required_unless_present = "env", conflicts_with = "env", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// An environment's name, and the manifests that it has today; may be repeated
    #[arg(long, value_name = "NAME=PATH", requires = "out", value_parser = environment)]
    env: Vec<(String, PathBuf)>,
    /// Write a base, a folder for each environment and the kustomize Component into this new or empty directory
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

const EXAMPLES: &str = "\
Examples:
  helm template shop ./chart | krm-workload import - > shop.yaml
  krm-workload import --env staging=staging.yaml --env prod=prod.yaml --out shop";

fn environment(text: &str) -> Result<(String, PathBuf), String> {
    let (name, path) =
        text.split_once('=').filter(|(_, path)| !path.is_empty()).ok_or("write NAME=PATH, as in `prod=prod.yaml`")?;
    format::dns_label(name)?;
    if ["base", FUNCTION_NAME].contains(&name) {
        return Err(format!("the folder `{name}` has another use; choose another name"));
    }
    Ok((name.to_owned(), path.into()))
}

/// Returns whether the output is safe to use.
pub(super) fn run(Args { paths, env, out }: &Args, args: &SettingsArgs) -> Result<bool> {
    if let Some(out) = out {
        let mut sources: Vec<(&str, Vec<PathBuf>)> =
            if env.is_empty() { vec![("default", paths.clone())] } else { Vec::new() };
        for (name, path) in env {
            if sources.iter().any(|(known, _)| known == name) {
                return Err(usage_error(format!(
                    "two environments are named `{name}`; rename one, or put its files into one directory"
                ))
                .into());
            }
            sources.push((name, vec![path.clone()]));
        }
        return out::run(&sources, out, args);
    }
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
