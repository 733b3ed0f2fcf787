//! A KRM function for kpt, Porch and kustomize. It expands a short `Workload` into the objects of an
//! application, and checks Porch's `FunctionConfig`s against Kptfile pipelines.
//!
//! ```
//! let input = "
//! apiVersion: config.kubernetes.io/v1
//! kind: ResourceList
//! items:
//! - apiVersion: fn.kpt.dev/v1alpha1
//!   kind: Workload
//!   metadata: {name: web}
//!   spec: {image: 'nginx:1.27', port: 80}
//! ";
//! let response = krm_workload::process(input.as_bytes())?;
//! assert!(response.succeeded());
//! assert!(response.to_string().contains("kind: Service\n"));
//! # Ok::<(), krm_workload::Error>(())
//! ```

// Not in Cargo.toml, since the tests and the benchmark may unwrap and print.
#![warn(
    missing_docs,
    clippy::unwrap_used,
    clippy::expect_used,
    clippy::panic,
    clippy::indexing_slicing,
    clippy::print_stdout,
    clippy::print_stderr
)]

mod apply;
#[doc(hidden)]
pub mod cli;
mod diff;
mod expand;
mod finding;
mod image;
mod import;
mod kube;
mod kustomize;
mod layers;
mod lint;
mod package;
mod pipeline;
mod plan;
mod porch;
mod read;
mod revise;
mod run;
mod settings;
mod threads;
mod version;
mod yaml;

pub use run::function::{Error, Response, process};
#[cfg(fuzzing)]
pub use yaml::compare_scanners;
