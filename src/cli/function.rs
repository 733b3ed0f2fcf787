//! The program as hosts call it: as a KRM function, and as a legacy exec plugin of kustomize.

use std::path::Path;

use anyhow::Result;

use super::args::SettingsArgs;
use super::console::{print, unwritable, warn};
use super::diagnostics;
use super::load::{hidden_files, overrides, read_config};
use crate::finding::Finding;
use crate::package::Host;
use crate::run::documents::Documents;
use crate::run::function;
use crate::run::input::Input;
use crate::settings::Overrides;

pub(super) fn resource_list(args: &SettingsArgs) -> Result<bool> {
    let overrides = overrides(args)?;
    let file = args.fn_config.as_deref().map(Input::file).transpose()?;
    let mut documents = Documents::default();
    let settings_file = read_config(&mut documents, file.as_ref())?;
    let input = Input::from_host()?;
    let response = function::process_with(
        &input.bytes,
        documents.into_reader(),
        &Overrides { file: settings_file.as_ref(), hidden_files: Some(hidden_files), ..overrides },
    )?;
    warn(&diagnostics::brief(response.for_stderr()));
    print(&response)?;
    // Freeing it piece by piece only delays the exit.
    Ok(std::mem::ManuallyDrop::new(response).succeeded())
}

pub(super) fn legacy_plugin(config_file: &Path, args: &SettingsArgs) -> Result<bool> {
    let overrides = overrides(args)?;
    // kustomize's temporary file has a name that means nothing to the user.
    let config = Input { name: String::new(), ..Input::file(config_file)? };
    let (file, stdin) = (args.fn_config.as_deref().map(Input::file).transpose()?, Input::stdin()?);
    let mut documents = Documents::default();
    documents.settings_file = read_config(&mut documents, file.as_ref())?;
    documents.config = read_config(&mut documents, Some(&config))?;
    documents.add(None, &stdin.bytes).map_err(|error| stdin.unreadable(&error))?;

    let outcome = documents.run(Host::LegacyPlugin, &overrides).map_err(unwritable)?;
    warn(&diagnostics::brief(outcome.findings.iter()));
    let succeeded = !outcome.findings.iter().any(Finding::is_error);
    if succeeded {
        print(&outcome)?;
    }
    Ok(succeeded)
}
