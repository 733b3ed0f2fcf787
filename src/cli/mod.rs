//! Arguments, files, streams and the exit code. This is the only module that does I/O. Each command has a file, with
//! its arguments and its help.

mod args;
mod check;
mod console;
mod diagnostics;
mod diff;
mod explain;
mod function;
mod import;
mod input;
mod krmignore;
mod kustomizations;
mod load;
mod render;
mod schema;
mod walk;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::finding::wording::printable;
use crate::package::FUNCTION_NAME;
use args::SettingsArgs;
use console::{print, warn};

const PLUGIN_VARIABLE: &str = "KUSTOMIZE_PLUGIN_CONFIG_STRING";
const USAGE_ERROR: u8 = 2;
const EXAMPLES: &str = "\
Examples:
  krm-workload render app/ | kubectl apply -f -     Expand the Workloads under app/ and apply them
  krm-workload check app/                           Report faults, with file, line and column
  krm-workload diff --base origin/main              Say what the branch will do to a cluster
  krm-workload import manifests/ > app.yaml         Turn existing manifests into Workloads
  kpt fn eval app/ --exec krm-workload              Expand in place, as a KRM function
  krm-workload explain set-namespace:v0.4.1 --configs porch/

Exit codes: 0 success, 1 a fault in the input, 2 a usage error.";

/// Expands Workloads, and checks manifests and Porch's FunctionConfigs.
///
/// With no command it is a KRM function for kpt, Porch and kustomize: it reads a ResourceList on
/// stdin and writes one on stdout.
#[derive(Default, Parser)]
#[command(name = FUNCTION_NAME, version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    settings: SettingsArgs,
}

#[derive(Subcommand)]
enum Command {
    Render(render::Args),
    Check(check::Args),
    /// Say what a change will do to a cluster: what restarts, what is refused and what is lost
    Diff(diff::DiffArgs),
    Import(import::Args),
    Explain(explain::Args),
    Schema(schema::Args),
    /// Print a shell's completion script
    Completions {
        shell: clap_complete::Shell,
    },
}

/// How kustomize calls a legacy exec plugin.
#[derive(Parser)]
#[command(name = FUNCTION_NAME)]
struct PluginCli {
    config_file: PathBuf,

    #[command(flatten)]
    settings: SettingsArgs,
}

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
        return function::legacy_plugin(&config_file, &settings);
    }
    // Hosts pass no arguments, and need not wait for the grammar to be built.
    let parsed =
        if std::env::args_os().len() > 1 { Cli::try_parse_from(diff::arguments()) } else { Ok(Cli::default()) };
    let Cli { command, settings } = match parsed {
        Err(help) if !help.use_stderr() => return print(help.render()).map(|()| true),
        parsed => parsed?,
    };
    match command {
        None if io::stdin().is_terminal() => print(Cli::command().render_long_help()).map(|()| true),
        None => function::resource_list(&settings),
        Some(Command::Render(args)) => render::run(&args, &settings),
        Some(Command::Check(args)) => check::run(&args, &settings),
        Some(Command::Diff(args)) => diff::run(&args, &settings),
        Some(Command::Import(args)) => import::run(&args, &settings),
        Some(Command::Explain(args)) => explain::run(&args, &settings),
        Some(Command::Schema(args)) => schema::run(&args),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), FUNCTION_NAME, &mut script);
            print(String::from_utf8_lossy(&script)).map(|()| true)
        }
    }
}
