//! From the arguments to the documents and settings of a run.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::CommandFactory;

use super::args::{Cli, SettingsArgs};
use super::input::{self, Input};
use crate::finding::wording::printable;
use crate::run::documents::Documents;
use crate::run::input::Origin;
use crate::settings::Overrides;

pub(super) const EMPTY_INPUT: &str =
    "the input is empty; name YAML or JSON files with resources in them, or directories of such files";
const KUBE_VERSION_VARIABLE: &str = "KRM_WORKLOAD_KUBE_VERSION";

pub(super) fn overrides(args: &SettingsArgs) -> Result<Overrides<'static>> {
    let variable =
        std::env::var_os(KUBE_VERSION_VARIABLE).filter(|value| !value.is_empty() && args.kube_version.is_none());
    let fallback_version =
        variable.map(|value| value.to_string_lossy().parse()).transpose().map_err(|cause: String| {
            Cli::command()
                .error(clap::error::ErrorKind::InvalidValue, format!("{KUBE_VERSION_VARIABLE}: {}", printable(&cause)))
        })?;
    Ok(Overrides { kube_version: args.kube_version, fallback_version, ..Overrides::default() })
}

pub(super) fn read_config<'a>(
    documents: &mut Documents<'a>,
    file: Option<&'a Input>,
) -> Result<Option<crate::package::Item>> {
    file.map(|file| documents.read_config(&file.name, &file.bytes).map_err(|error| file.unreadable(&error))).transpose()
}

/// The files at `paths`, then the one that `--fn-config` names.
pub(super) fn read_inputs(paths: &[PathBuf], args: &SettingsArgs) -> Result<Vec<Input>> {
    let mut inputs = input::gather(paths)?;
    if let Some(path) = &args.fn_config {
        inputs.push(Input { origin: Origin::Flag, ..Input::file(path)? });
    }
    Ok(inputs)
}

/// All inputs as one run, whatever packages they are in.
pub(super) fn parse_inputs<'a>(inputs: &'a [Input], args: &SettingsArgs) -> Result<Documents<'a>> {
    let (files, config) =
        inputs.split_at_checked(inputs.len() - usize::from(args.fn_config.is_some())).unwrap_or_default();
    let mut documents = Documents::default();
    for file in files {
        documents.add_file(file).map_err(|error| file.unreadable(&error))?;
    }
    documents.config = read_config(&mut documents, config.first())?;
    ensure!(!documents.is_empty(), EMPTY_INPUT);
    Ok(documents)
}
