//! The flags that every command takes.

use std::path::PathBuf;

use crate::kube::KubeVersion;

#[derive(Default, clap::Args)]
pub(super) struct SettingsArgs {
    /// Read the settings from this WorkloadSettings or ConfigMap
    #[arg(long, global = true, value_name = "FILE")]
    pub fn_config: Option<PathBuf>,

    /// The cluster's version [default: the settings, then $KRM_WORKLOAD_KUBE_VERSION, then 1.34]
    #[arg(long, global = true, value_name = "VERSION")]
    pub kube_version: Option<KubeVersion>,
}

/// An error that ends the program with exit code 2.
pub(super) fn usage_error(message: impl std::fmt::Display) -> clap::Error {
    clap::Error::raw(clap::error::ErrorKind::InvalidValue, format!("{message}\n"))
}
