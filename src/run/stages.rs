//! The stages of a run.

use super::build::Builder;
use super::job::{Changes, Job};
use super::stale;
use crate::apply::Scene;
use crate::expand::Resolver;
use crate::finding::{Finding, Rule, Severity};
use crate::package::{self, Package, Trial};
use crate::pipeline::Pipelines;
use crate::plan::Reviewer;
use crate::settings::{Mode, Settings};
use crate::yaml::{self, Patch};
use crate::{apply, lint, porch, revise};

/// Nothing is changed here, since a later finding may yet stop it all.
pub(super) fn run(job: &Job<'_>, findings: &mut Vec<Finding>) -> Result<Changes, yaml::Error> {
    let &Job { config, settings, host, style, .. } = job;
    let package = &Package::new(job.texts, job.items);
    if settings.mode == Mode::Import {
        return super::import::run(job, package, findings);
    }
    let mut patches: Vec<_> = job.texts.iter().map(|_| Patch::default()).collect();

    let mut sources = apply::sources(package, config, host, settings, findings);
    let families = package::families(package);
    let pipelines = &Pipelines::read(package, &sources, host, findings);
    let builder = Builder { resolver: Resolver::new(package, settings), pipelines, settings };
    // Trials must not use up what the real build may repeat.
    let trials = Builder { resolver: Resolver::new(package, settings), pipelines, settings };
    let trial: Trial<'_> = &|source, tree, findings| trials.build(source, tree, findings);
    revise::remove_leftovers(package, &mut sources, &families, trial, settings, &mut patches, findings);

    let reviewer = Reviewer { package, families: &families, pipelines, trial, settings, host };
    let build: Trial<'_> = &|source, tree, findings| builder.build(source, tree, findings);
    let expansions: Vec<_> = sources.into_iter().map(|source| reviewer.expand(source, build, findings)).collect();
    pipelines.check(&expansions, findings);
    lint::run(package, &expansions, settings, findings);
    revise::write_back(package, &expansions, &mut patches, findings);
    stale::compare(package, &expansions, &families, pipelines, settings, findings);
    let allowances = lint::Allowances::read(package, &expansions, findings);
    let scene = Scene { package, pipelines, settings, host, style };
    let items = apply::run(scene, expansions, families, &mut patches, findings)?;
    stale::report_leftovers(package, settings, findings);

    let options = porch::Options {
        default_image_prefix: &settings.default_image_prefix,
        tag_matching: settings.tag_matching,
        remove_repeats: settings.mode == Mode::Expand,
        report_missing_config: settings.is_on(Rule::NO_FUNCTION_CONFIG),
        is_error: &|finding| settings.severity(finding) == Severity::Error,
    };
    porch::check(package, config, &options, &mut patches, findings);
    allowances.apply(findings);
    Ok(Changes { items, patches })
}

/// Applies `rules` to the findings and puts them in order. Returns whether the changes may be made.
pub(crate) fn conclude(findings: &mut Vec<Finding>, settings: &Settings) -> bool {
    for finding in findings.iter_mut() {
        finding.severity = settings.severity(finding);
    }
    let may_change = settings.mode != Mode::Check && !findings.iter().any(Finding::is_error);
    // A run that changes nothing has pruned and moved nothing, unless `rules` made that very thing an error.
    let is_a_deed = |finding: &Finding| [Rule::PRUNED, Rule::EDIT_KEPT].contains(&finding.rule);
    findings.retain(|finding| {
        finding.severity != Severity::Off && (may_change || !is_a_deed(finding) || finding.is_error())
    });
    findings.sort_by_key(|finding| (finding.subject.source, finding.span.start()));
    may_change
}
