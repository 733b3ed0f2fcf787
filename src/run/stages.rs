//! The stages of a run.

use crate::finding::{Finding, Rule, Severity};
use crate::reconcile::{Delivery, Host, Reconciler};
use crate::settings::{Mode, Settings};
use crate::{krm, porch, workload, yaml};

/// What a run works on, whether it came as a ResourceList or as plain files.
pub struct Job<'a> {
    pub texts: &'a [&'a str],
    pub items: &'a [krm::Item],
    pub config: Option<&'a krm::Item>,
    pub settings: &'a Settings,
    pub host: Host,
    /// How to write new items.
    pub style: yaml::EntryStyle,
}

/// What a run would change: whole items, and bytes inside the items of each text.
pub struct Changes {
    pub items: yaml::ListEdit,
    pub patches: Vec<yaml::Patch>,
}

/// The stages of a run. Nothing is changed here, since a later finding may yet stop it all.
pub fn run(job: &Job<'_>, findings: &mut Vec<Finding>) -> Result<Changes, yaml::Error> {
    let mut resolver = workload::Resolver::new(job.settings);
    let mut reconciler = Reconciler::new(job.items, job.settings, job.host, job.style);
    for source in reconciler.sources(job.config, findings) {
        match resolver.resolve(source.workload, source.delivery == Delivery::Kustomized, findings) {
            Some(plan) => reconciler.place(&source, workload::objects::objects(&plan), findings)?,
            None => reconciler.give_up(&source),
        }
    }
    let items = reconciler.finish(findings);

    let mut patches: Vec<_> = job.texts.iter().map(|_| yaml::Patch::default()).collect();
    let options = porch::Options {
        default_image_prefix: &job.settings.default_image_prefix,
        tag_matching: job.settings.tag_matching,
        remove_repeats: job.settings.mode == Mode::Expand,
        report_missing_config: job.settings.is_on(Rule::NO_FUNCTION_CONFIG),
        is_error: &|finding| job.settings.severity(finding) == Severity::Error,
    };
    porch::check(job.items, job.config, &options, job.texts, &mut patches, findings);
    Ok(Changes { items, patches })
}

/// Applies `rules` to the findings and puts them in order. Returns whether the changes may be made.
pub fn conclude(findings: &mut Vec<Finding>, settings: &Settings) -> bool {
    for finding in findings.iter_mut() {
        finding.severity = settings.severity(finding);
    }
    let may_change = settings.mode == Mode::Expand && !findings.iter().any(Finding::is_error);
    // A run that changes nothing has pruned nothing, unless `rules` made that very thing an error.
    findings.retain(|finding| {
        finding.severity != Severity::Off && (may_change || finding.rule != Rule::PRUNED || finding.is_error())
    });
    findings.sort_by_key(|finding| (finding.subject.source, finding.span.start()));
    may_change
}
