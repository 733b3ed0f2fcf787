//! The command `schema`.

#[cfg(test)]
mod derive;

use anyhow::Result;

use super::console::print;

/// Print the JSON Schema of Workloads, layers and settings, for an editor
#[derive(clap::Args)]
pub(super) struct Args {
    /// Print the CRDs of WorkloadDefaults and WorkloadOverlay instead, which Porch needs to inject one
    #[arg(long)]
    crds: bool,
}

pub(super) fn run(args: &Args) -> Result<bool> {
    let schema = include_str!("../../../fn-config/schema.json");
    print(if args.crds { include_str!("../../../fn-config/porch/crds.yaml") } else { schema }).map(|()| true)
}
