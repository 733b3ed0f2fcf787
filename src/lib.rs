//! A KRM function for kpt, Porch and kustomize. It expands a short `Workload` into a Deployment and
//! its companions, and checks Porch's `FunctionConfig`s against Kptfile pipelines.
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

#![warn(
    missing_docs,
    clippy::unwrap_used,
    clippy::expect_used,
    clippy::panic,
    clippy::print_stdout,
    clippy::print_stderr
)]

#[doc(hidden)]
pub mod cli;
mod documents;
mod finding;
mod function;
mod image;
mod krm;
mod kube;
mod limits;
mod porch;
mod read;
mod reconcile;
mod render;
mod report;
mod rule;
mod schema;
mod settings;
mod text;
mod version;
mod workload;
mod yaml;

pub use function::{Error, Response, process};
#[cfg(fuzzing)]
pub use yaml::compare_scanners;

use finding::Finding;
use reconcile::{Delivery, Host, Reconciler};
use rule::{Rule, Severity};
use settings::{Mode, Settings};

/// What a run works on, whether it came as a ResourceList or as plain files.
struct Job<'a> {
    texts: &'a [&'a str],
    items: &'a [krm::Item],
    config: Option<&'a krm::Item>,
    settings: &'a Settings,
    host: Host,
    /// How to write new items.
    style: yaml::EntryStyle,
}

/// What a run would change: whole items, and bytes inside the items of each text.
struct Changes {
    items: yaml::ListEdit,
    patches: Vec<yaml::Patch>,
}

/// The stages of a run. Nothing is changed here, since a later finding may yet stop it all.
fn run(job: &Job<'_>, findings: &mut Vec<Finding>) -> Result<Changes, yaml::Error> {
    let mut resolver = workload::Resolver::new(job.settings);
    let mut reconciler = Reconciler::new(job.items, job.settings, job.host, job.style);
    for source in reconciler.sources(job.config, findings) {
        match resolver.resolve(source.workload, source.delivery == Delivery::Kustomized, findings) {
            Some(plan) => reconciler.place(&source, render::objects(&plan), findings)?,
            None => reconciler.give_up(&source),
        }
    }
    let items = reconciler.finish(findings);

    let mut patches: Vec<_> = job.texts.iter().map(|_| yaml::Patch::default()).collect();
    let options = porch::Options {
        default_image_prefix: &job.settings.default_image_prefix,
        remove_repeats: job.settings.mode == Mode::Expand,
        report_missing_config: job.settings.is_on(Rule::NoFunctionConfig),
        is_error: &|finding| job.settings.severity(finding) == Severity::Error,
    };
    porch::check(job.items, job.config, &options, job.texts, &mut patches, findings);
    Ok(Changes { items, patches })
}

/// Applies `rules` to the findings and puts them in order. Returns whether the changes may be made.
fn conclude(findings: &mut Vec<Finding>, settings: &Settings) -> bool {
    for finding in findings.iter_mut() {
        finding.severity = settings.severity(finding);
    }
    let may_change = settings.mode == Mode::Expand && !findings.iter().any(Finding::is_error);
    // A run that changes nothing has pruned nothing, unless `rules` made that very thing an error.
    findings.retain(|finding| {
        finding.severity != Severity::Off && (may_change || finding.rule != Rule::Pruned || finding.is_error())
    });
    findings.sort_by_key(|finding| (finding.subject.source, finding.span.start()));
    may_change
}
