//! The arguments of `diff`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

const EXAMPLES: &str = "\
Examples:
  krm-workload diff staging.yaml prod.yaml
  krm-workload diff --base origin/main
  krm-workload diff --base origin/main --run 'kustomize build prod' --format markdown";

#[derive(Args)]
#[command(
    override_usage = "krm-workload diff [OPTIONS] <OLD> <NEW>\n       krm-workload diff [OPTIONS] --base <REVISION> [PATH]...",
    after_help = EXAMPLES
)]
pub(in crate::cli) struct DiffArgs {
    /// OLD and NEW: files, directories, or - for one of them. With --base, what to compare [default: .]
    #[arg(value_name = "PATH", required_unless_present = "base")]
    pub(super) paths: Vec<PathBuf>,

    /// Compare the working tree with its merge base with this Git revision
    #[arg(long, value_name = "REVISION")]
    pub(super) base: Option<String>,

    /// Compare what this shell command prints in the two trees
    #[arg(long, value_name = "COMMAND", requires = "base", conflicts_with = "paths")]
    pub(super) run: Option<String>,

    /// How to print the changes
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub(super) format: Format,

    /// Exit with 1 if one of these occurs
    #[arg(long, value_enum, value_name = "EFFECT", value_delimiter = ',', default_value = "refused,data-loss")]
    pub(super) fail_on: Vec<FailOn>,

    /// Show the values of environment variables
    #[arg(long)]
    pub(super) show_env: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    /// For a terminal, worst first
    Text,
    /// For a pull request's comment or a job's summary
    Markdown,
    /// An entry for each object that differs
    Json,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum FailOn {
    /// A server that has OLD refuses NEW
    Refused,
    /// Stored data is deleted or left behind
    DataLoss,
    /// Pods are replaced
    Restart,
    /// The server takes the change, and nothing follows
    NotApplied,
    /// More is open than before
    Access,
    /// Any of the effects above
    Any,
    /// Any difference, with or without an effect
    Change,
    /// Only a NEW that can't be rendered
    None,
}

/// The process's arguments. kubectl puts its two directories before the words of `KUBECTL_EXTERNAL_DIFF`.
pub(in crate::cli) fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<_> = std::env::args_os().collect();
    if let Some(first @ [_, _, _]) = arguments.get_mut(1..4)
        && matches!(&*first, [old, new, word] if word == "diff" && Path::new(old).is_dir() && Path::new(new).is_dir())
        && first.first().is_some_and(|old| is_from_kubectl(Path::new(old)))
    {
        first.rotate_right(1);
    }
    arguments
}

/// Whether this is one of the two directories in which `kubectl diff` leaves a file for each object.
pub(super) fn is_from_kubectl(path: &Path) -> bool {
    let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    name.starts_with("LIVE-") || name.starts_with("MERGED-")
}
