//! The stages of a run.

use super::build::Builder;
use super::job::{Changes, Job, Output};
use super::{sites, sources};
use crate::apply::{self, Writer};
use crate::finding::{Finding, Rule, Severity};
use crate::layers::{Layers, merged_workload};
use crate::lint::Allowances;
use crate::package::{Expansion, Package, Stored};
use crate::pipeline::Pipelines;
use crate::plan::{Plan, Planner, WORKLOADS_WORTH_THREADS};
use crate::settings::{Mode, Settings};
use crate::yaml::{Error, Patch};
use crate::{import, lint, porch, revise, threads};

/// Nothing is changed here, since a later finding may yet stop it all.
pub(super) fn run(job: &Job<'_>, findings: &mut Vec<Finding>) -> Result<Changes, Error> {
    let &Job { settings, host, style, .. } = job;
    let package = &Package::new(job.texts, job.items);
    let mut patches = vec![Patch::default(); job.texts.len()];
    let items = match settings.mode {
        Mode::Expand | Mode::Check => return expand(job, package, patches, findings),
        Mode::Import => import::run(package, host, settings, style, findings)?,
        Mode::Seal => apply::close(Writer { package, style, writes_text: true, patches: &mut patches, findings })?,
    };
    Ok(Changes { items, patches, ..Changes::default() })
}

fn expand(
    job: &Job<'_>,
    package: &Package<'_>,
    mut patches: Vec<Patch>,
    findings: &mut Vec<Finding>,
) -> Result<Changes, Error> {
    let &Job { config, settings, host, request, .. } = job;

    // Load.
    let mut sources = sources::sources(package, config, host, settings, findings);
    let pipelines = &Pipelines::read(package, &sources, host, findings);
    let layers = &Layers::read(package, &sources, host, settings.files.some_are_absent, findings);
    let stored = &Stored::read(package, |owner, name| pipelines.renamed_owner(&owner.package, &owner.name, name));
    let builder = Builder::new(package, layers, pipelines, settings);
    let planner = Planner { package, stored, pipelines, settings, host };

    // Revise.
    revise::run(&mut sources, &planner, layers, &|source, tree| builder.trial(source, tree), &mut patches, findings);

    // Expand.
    let expansions = builder.expand_all(sources, findings);

    // Plan and lint, which need nothing of each other.
    let mut linted = Vec::new();
    let (plan, counts) = threads::join(
        expansions.len() >= WORKLOADS_WORTH_THREADS,
        || planner.plan(&expansions),
        || lint::run(package, stored, &expansions, settings, (request.definitions, request.background), &mut linted),
    );
    planner.report(&plan, findings);
    pipelines.check(&expansions, findings);
    findings.append(&mut linted);
    check_function_configs(job, package, &mut patches, findings);

    // Apply.
    let mut changes = write(job, package, &plan, &expansions, patches, findings)?;
    layers.leaving(host).for_each(|id| changes.items.remove(id));
    Allowances::read(package, &expansions, stored, settings, findings).apply(findings);
    layers.locate(findings);
    Ok(Changes { counts, built: expansions.into_iter().filter_map(|it| it.objects).collect(), ..changes })
}

fn write<'a>(
    job: &Job<'_>,
    package: &'a Package<'a>,
    plan: &Plan<'a>,
    expansions: &[Expansion<'_>],
    mut patches: Vec<Patch>,
    findings: &mut Vec<Finding>,
) -> Result<Changes, Error> {
    let writes_text = job.settings.mode == Mode::Expand && job.request.output == Output::Text;
    let mut items = Writer { package, style: job.style, writes_text, patches: &mut patches, findings }.apply(plan)?;
    let mut objects = Vec::new();
    for expansion @ Expansion { source, objects: built } in expansions {
        match (job.request.output, built) {
            (Output::Trees, _) => objects.push((source.id, sites::of_generated(expansion, job.items))),
            (Output::Workloads(namespace), Some(built)) => {
                let text = merged_workload(source.workload(), namespace, built, job.items)?;
                source.id.map_or(&mut items.appended, |id| items.replaced.entry(id).or_default()).push(text);
            }
            _ => {}
        }
    }
    Ok(Changes { items, patches, objects, ..Changes::default() })
}

fn check_function_configs(job: &Job<'_>, package: &Package<'_>, patches: &mut [Patch], findings: &mut Vec<Finding>) {
    let settings = job.settings;
    let options = porch::Options {
        default_image_prefix: &settings.default_image_prefix,
        tag_matching: settings.tag_matching,
        remove_repeats: settings.mode == Mode::Expand,
        report_missing_config: settings.is_on(Rule::NO_FUNCTION_CONFIG),
        is_error: &|finding| settings.severity(finding) == Severity::Error,
    };
    porch::check(package, job.config, &options, patches, findings);
}

/// Applies `rules` to the findings and puts them in order. Returns whether the changes may be made.
pub(crate) fn conclude(findings: &mut Vec<Finding>, settings: &Settings) -> bool {
    for finding in findings.iter_mut() {
        finding.severity = settings.severity(finding);
    }
    let may_change = settings.mode != Mode::Check && !findings.iter().any(Finding::is_error);
    // A run that changes nothing has pruned and moved nothing, unless `rules` made that very thing an error.
    let reports_applied_change = |finding: &Finding| [Rule::PRUNED, Rule::EDIT_KEPT].contains(&finding.rule);
    findings.retain(|finding| {
        finding.severity != Severity::Off && (may_change || !reports_applied_change(finding) || finding.is_error())
    });
    findings.sort_by_key(|finding| (finding.subject.source, finding.span.start()));
    may_change
}
