//! Arguments, files, streams and the exit code. This is the only module that does I/O.

mod args;
mod console;
mod diagnostics;
mod files;
mod import;
mod input;
mod krmignore;
mod load;
#[cfg(test)]
mod schema;
mod walk;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use crate::finding::Finding;
use crate::finding::wording::printable;
use crate::package::Host;
use crate::porch;
use crate::run::documents::Documents;
use crate::run::function;
use crate::settings::{Overrides, TagMatching};
use args::{Cli, Command, PluginCli, SettingsArgs};
use console::{print, unwritable, warn};
use input::Input;
use load::{overrides, parse_inputs, read_config, read_inputs};

const PLUGIN_VARIABLE: &str = "KUSTOMIZE_PLUGIN_CONFIG_STRING";
const USAGE_ERROR: u8 = 2;

/// The binary's entry point. It is no part of the library's API.
pub fn main() -> ExitCode {
    match dispatch() {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => match error.downcast_ref::<clap::Error>() {
            // clap quotes the arguments as they are.
            Some(usage) => {
                warn(
                    &usage
                        .render()
                        .to_string()
                        .split_terminator('\n')
                        .map(|line| printable(line) + "\n")
                        .collect::<String>(),
                );
                ExitCode::from(USAGE_ERROR)
            }
            None => {
                warn(&format!("error: {}\n", printable(&format!("{error:#}"))));
                ExitCode::FAILURE
            }
        },
    }
}

/// Returns whether the run found no error.
fn dispatch() -> Result<bool> {
    // kustomize sets the variable for exec functions too, but passes the file only to a plugin.
    let names_a_file = std::env::args_os().nth(1).is_some_and(|first| Path::new(&first).is_file());
    if names_a_file && std::env::var_os(PLUGIN_VARIABLE).is_some() {
        let PluginCli { config_file, settings } = PluginCli::try_parse()?;
        return legacy_plugin(&config_file, &settings);
    }
    // Hosts pass no arguments, and need not wait for the grammar to be built.
    let parsed = if std::env::args_os().len() > 1 { Cli::try_parse() } else { Ok(Cli::default()) };
    let Cli { command, settings } = match parsed {
        Err(help) if !help.use_stderr() => return print(help.render()).map(|()| true),
        parsed => parsed?,
    };
    match command {
        None if io::stdin().is_terminal() => print(Cli::command().render_long_help()).map(|()| true),
        None => resource_list(&settings),
        Some(Command::Render { paths }) => files::render(&paths, &settings),
        Some(Command::Check { paths, format, strict }) => files::check(&paths, &settings, format, strict),
        Some(Command::Import { paths }) => import::run(&paths, &settings),
        Some(Command::Explain { image, tag, tag_matching, configs }) => {
            explain(&image, tag.as_deref(), tag_matching, &configs, &settings)
        }
        Some(Command::Schema) => print(include_str!("../../fn-config/schema.json")).map(|()| true),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), crate::package::FUNCTION_NAME, &mut script);
            print(String::from_utf8_lossy(&script)).map(|()| true)
        }
    }
}

fn resource_list(args: &SettingsArgs) -> Result<bool> {
    let overrides = overrides(args)?;
    let file = args.fn_config.as_deref().map(Input::file).transpose()?;
    let mut documents = Documents::default();
    let settings_file = read_config(&mut documents, file.as_ref())?;
    let input = Input::from_host()?;
    let response = function::process_with(
        &input.bytes,
        documents.into_reader(),
        &Overrides { file: settings_file.as_ref(), ..overrides },
    )?;
    warn(&diagnostics::brief(response.for_stderr()));
    print(&response)?;
    // Freeing it piece by piece only delays the exit.
    Ok(std::mem::ManuallyDrop::new(response).succeeded())
}

fn legacy_plugin(config_file: &Path, args: &SettingsArgs) -> Result<bool> {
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

fn explain(
    image: &str,
    tag: Option<&str>,
    matching: Option<TagMatching>,
    paths: &[PathBuf],
    args: &SettingsArgs,
) -> Result<bool> {
    let inputs = read_inputs(paths, args)?;
    let mut documents = parse_inputs(&inputs, args)?;
    let (settings, mut findings) = documents.settings(&overrides(args)?);
    let matching = matching.unwrap_or(settings.tag_matching);
    let explanation =
        porch::explain(image, tag, matching, documents.items(), &settings.default_image_prefix, &mut findings)
            .map_err(|cause| Cli::command().error(clap::error::ErrorKind::InvalidValue, printable(&cause)))?;
    crate::run::conclude(&mut findings, &settings);
    findings.retain(Finding::is_error);
    print(explanation)?;
    warn(&diagnostics::annotated(&findings, &inputs, &io::stderr()));
    Ok(findings.is_empty())
}
