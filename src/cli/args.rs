//! The command line's grammar and help.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::kube::KubeVersion;
use crate::settings::TagMatching;

const EXAMPLES: &str = "\
Examples:
  krm-workload render app/ | kubectl apply -f -     Expand the Workloads under app/ and apply them
  krm-workload check app/                           Report faults, with file, line and column
  krm-workload import manifests/ > app.yaml         Turn existing manifests into Workloads
  kpt fn eval app/ --exec krm-workload              Expand in place, as a KRM function
  krm-workload explain set-namespace:v0.4.1 --configs porch/

Exit codes: 0 success, 1 a fault in the input, 2 a usage error.";

/// Expands Workloads and checks Porch's FunctionConfigs.
///
/// With no command it is a KRM function for kpt, Porch and kustomize: it reads a ResourceList on
/// stdin and writes one on stdout.
#[derive(Default, Parser)]
#[command(name = crate::package::FUNCTION_NAME, version, after_help = EXAMPLES)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,

    #[command(flatten)]
    pub settings: SettingsArgs,
}

/// How kustomize calls a legacy exec plugin.
#[derive(Parser)]
#[command(name = crate::package::FUNCTION_NAME)]
pub(super) struct PluginCli {
    pub config_file: PathBuf,

    #[command(flatten)]
    pub settings: SettingsArgs,
}

#[derive(Default, Args)]
pub(super) struct SettingsArgs {
    /// Read the settings from this WorkloadSettings or ConfigMap
    #[arg(long, global = true, value_name = "FILE")]
    pub fn_config: Option<PathBuf>,

    /// The cluster's version [default: the settings, then $KRM_WORKLOAD_KUBE_VERSION, then 1.34]
    #[arg(long, global = true, value_name = "VERSION")]
    pub kube_version: Option<KubeVersion>,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Print the objects to apply. Writes no file
    #[command(after_help = "Example:\n  krm-workload render app/ | kubectl apply -f -")]
    Render {
        /// YAML or JSON files, directories (honouring .krmignore), or - for stdin
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
    },
    /// Report faults, and exit with 1 if one is an error
    #[command(after_help = "Example:\n  krm-workload check --strict --format github .")]
    Check {
        /// YAML or JSON files, directories (honouring .krmignore), or - for stdin
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,

        /// How to print the findings
        #[arg(long, value_enum, default_value_t = Format::Text)]
        format: Format,

        /// Exit with 1 on a warning too
        #[arg(long)]
        strict: bool,
    },
    /// Print manifests with Workloads in place of the objects that they can stand for. Writes no file
    #[command(after_help = "Example:\n  helm template shop ./chart | krm-workload import - > shop.yaml")]
    Import {
        /// YAML or JSON files, directories (honouring .krmignore), or - for stdin
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
    },
    /// Say which executor Porch picks for a function, and why not the others
    #[command(after_help = "Example:\n  krm-workload explain set-namespace --tag '~0.4' --configs porch/")]
    Explain {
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
    },
    /// Print the JSON Schema of Workload and WorkloadSettings
    Schema,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    /// For people, with the line of each finding
    Text,
    /// An array of results
    Json,
    /// Workflow commands, which GitHub Actions shows on the pull request
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}
