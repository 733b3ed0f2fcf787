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

#[derive(Clone, Copy, Default)]
pub(super) struct Options {
    /// The items are what kustomize would send.
    pub under_kustomize: bool,
    /// The caller wants the objects as trees, and not as text.
    pub keeps_objects: bool,
}

/// The objects of one Workload.
#[allow(dead_code)]
pub(super) struct Output {
    pub workload: Option<package::ItemId>,
    /// The tree that the objects' places point into, if that is not the Workload as it came.
    pub revised: Option<yaml::Tree>,
    pub objects: Vec<package::Built>,
}

pub(super) fn run(job: &Job<'_>, findings: &mut Vec<Finding>) -> Result<Changes, yaml::Error> {
    run_with(job, Options::default(), findings).map(|(changes, _)| changes)
}

/// Nothing is changed here, since a later finding may yet stop it all.
pub(super) fn run_with(
    job: &Job<'_>,
    options: Options,
    findings: &mut Vec<Finding>,
) -> Result<(Changes, Vec<Output>), yaml::Error> {
    let &Job { config, settings, host, style, .. } = job;
    let package = &Package::new(job.texts, job.items);
    if settings.mode == Mode::Import {
        return Ok((super::import::run(job, package, findings)?, Vec::new()));
    }
    let mut patches: Vec<_> = job.texts.iter().map(|_| Patch::default()).collect();

    let mut sources = apply::sources(package, config, host, settings, findings);
    if options.under_kustomize {
        sources.iter_mut().for_each(|source| source.delivery = package::Delivery::Kustomized);
    }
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
    let kept = expansions.iter().filter(|_| options.keeps_objects).filter_map(|it| {
        let revised = it.source.revised.as_ref().map(|tree| tree.with_root(tree.root.clone()));
        Some(Output { workload: it.source.id, revised, objects: it.objects.clone()? })
    });
    let outputs = kept.collect();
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
    Ok((Changes { items, patches }, outputs))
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
