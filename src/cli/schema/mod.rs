//! The command `schema`.

#[cfg(test)]
mod derive;

use anyhow::Result;

use super::console::print;

/// Print the JSON Schema of Workload and WorkloadSettings
#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(Args {}: &Args) -> Result<bool> {
    print(include_str!("../../../fn-config/schema.json")).map(|()| true)
}
