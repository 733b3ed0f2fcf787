//! Functions that leave a Workload's objects stale or broken, or whose work is undone.

use foldhash::HashSet;

use super::config::Config;
use super::entry::{Action, Entry};
use super::renaming::Rename;
use super::replacements;
use super::selection::Candidate;
use super::sequence::Pipeline;
use super::setters::{self, Effect};
use crate::finding::wording::quoted;
use crate::finding::{Finding, Report, Rule, Severity, Subject, rules};
use crate::kube::Kind;
use crate::package::{Built, Expansion, FUNCTION_NAME, Package};
use crate::yaml::Node;

rules! {
    MUTATOR_ORDER = "mutator-order", Error,
        when "`set-namespace`, `set-labels`, `set-annotations` or `set-image` runs before this function and can't be followed, so it would be undone",
        cure "correct its config, or move it after",
        example "pipeline: {mutators: [{image: set-labels}, {image: krm-workload}]}",
        source "pipelines.md#what-is-not-followed";
    EDITED_AFTER_EXPANSION = "edited-after-expansion", Error,
        when "`apply-setters` or `apply-replacements` edits a Workload after this function's last run, so its objects lag one render behind (a warning while the setters change nothing)",
        cure "list this function after it",
        example "pipeline: {mutators: [{image: krm-workload}, {image: apply-setters, configMap: {tag: '2'}}]}",
        source "pipelines.md";
    INCOMPLETE_RENAME = "incomplete-rename", Error,
        when "`ensure-name-substring` renames a Workload after its expansion, or is undone (a warning if it misses a route's backend)",
        cure "run it before this function, on the Workload too",
        example "pipeline: {mutators: [{image: krm-workload}, {image: ensure-name-substring, configMap: {prepend: dev-}}]}",
        source "pipelines.md#renaming";
}

/// The parts of a Workload that its objects are built from.
const INPUTS: &[&[&str]] = &[&["spec"], &["metadata", "name"], &["metadata", "namespace"], &["metadata", "labels"]];

struct Hazard {
    rule: Rule,
    /// False if the objects may be right all the same.
    is_error: bool,
    message: String,
}

impl Hazard {
    fn report(self, entry: &Entry<'_>, report: &mut Report<'_>) {
        let severity = if self.is_error { Severity::Error } else { Severity::Warning };
        report.add(self.rule, entry.place, self.message).severity(severity);
    }
}

/// Reports each entry once, for the Workload that it harms most.
pub(super) fn check<'a>(
    pipeline: &Pipeline<'_>,
    expansions: &[&Expansion<'a>],
    package: &Package<'a>,
    findings: &mut Vec<Finding>,
) {
    let Some(ours) = &pipeline.ours else { return };
    super::dependencies::check(expansions, package, findings);
    let mut report = pipeline.kptfile.report(findings);
    report_setters_in_layers(pipeline, package, &mut report);
    let before = pipeline.before.opaque.iter().chain(&pipeline.before.renames).map(|entry| (entry, true));
    let after = pipeline.after.opaque.iter().chain(&pipeline.after.setters).map(|entry| (entry, false));
    for (entry, is_before) in before.chain(after).filter(|(entry, _)| !matches!(entry.action, Action::Unknown)) {
        let hazards = expansions.iter().filter_map(|expansion| {
            if is_before { undone(entry, expansion, ours) } else { too_late(entry, expansion, package) }
        });
        if let Some(hazard) = hazards.min_by_key(|hazard| !hazard.is_error) {
            hazard.report(entry, &mut report);
        }
    }
}

/// A layer is as much an input as the Workload is.
fn report_setters_in_layers(pipeline: &Pipeline<'_>, package: &Package<'_>, report: &mut Report<'_>) {
    let home = package.layout.package_of(pipeline.kptfile.item);
    for entry in &pipeline.after.setters {
        let Action::ApplySetters(config) = entry.action else { continue };
        let layers = package.items.iter().filter_map(|item| Some(item.layer()?.1));
        let effects = layers
            .filter(|layer| {
                package.layout.package_of(layer.item) == home
                    && entry.selection.selects(Candidate::read(&layer.tree.root))
            })
            .map(|layer| (setters::effect(config, layer.item, package, &[&["spec"]]), &layer.item.subject));
        if let Some(hazard) =
            effects.max_by_key(|(effect, _)| *effect).and_then(|(effect, layer)| edited_late(entry, layer, effect))
        {
            hazard.report(entry, report);
        }
    }
}

fn objects<'e>(expansion: &'e Expansion<'_>) -> impl Iterator<Item = (&'e Built, Candidate<'e>)> {
    expansion.objects.iter().flatten().map(|built| (built, Candidate::built(&expansion.source.owner.name, built)))
}

/// An entry before this function's last run.
fn undone(entry: &Entry<'_>, expansion: &Expansion<'_>, ours: &Entry<'_>) -> Option<Hazard> {
    let name = entry.name;
    let rebuilds = || format!("`{FUNCTION_NAME}` runs later and rebuilds its objects, which undoes `{name}` on them");
    match &entry.action {
        Action::NotFollowed(obstacle) => {
            let is_reached = entry.selection.takes_all() || objects(expansion).any(|(_, one)| entry.may_change(one));
            is_reached.then(|| Hazard {
                rule: Rule::MUTATOR_ORDER,
                // Under another name, it was only inferred where this function runs.
                is_error: ours.name == FUNCTION_NAME,
                message: format!(
                    "{}, and this entry can't be followed, since {obstacle}; correct that, or move this entry after it",
                    rebuilds()
                ),
            })
        }
        Action::EnsureNameSubstring(rename) => {
            let workload = Candidate::read(&expansion.source.workload().tree.root);
            let is_undone =
                !entry.selection.selects(workload) && objects(expansion).any(|(_, one)| renames(entry, *rename, one));
            is_undone.then(|| incomplete_rename(format!("{}; let it rename the Workload too", rebuilds())))
        }
        _ => None,
    }
}

/// An entry after this function's last run.
fn too_late<'a>(entry: &Entry<'_>, expansion: &Expansion<'a>, package: &Package<'a>) -> Option<Hazard> {
    let (source, name) = (&expansion.source, entry.name);
    let subject = &source.item().subject;
    let workload = Candidate::read(&source.workload().tree.root);
    let takes_workload = source.id.is_some() && entry.selection.selects(workload);
    let effect = match &entry.action {
        Action::EnsureNameSubstring(rename) if takes_workload && renames(entry, *rename, workload) => {
            return Some(incomplete_rename(format!(
                "`{name}` also renames {subject}, so the next render changes its selector, which a cluster refuses; add `exclude: [{{kind: Workload}}]`, or move it before `{FUNCTION_NAME}`"
            )));
        }
        Action::EnsureNameSubstring(rename) => {
            let message = format!(
                "`{name}` renames the Service {} but not the HTTPRoute's reference to it; move it before `{FUNCTION_NAME}` and let it rename the Workload",
                quoted(renamed_backend(entry, *rename, expansion)?)
            );
            // A later entry, such as `apply-replacements`, may correct the reference.
            return Some(Hazard { is_error: false, ..incomplete_rename(message) });
        }
        _ if !takes_workload => Effect::None,
        Action::ApplySetters(config) => setters::effect(*config, source.item(), package, INPUTS),
        Action::ApplyReplacements(Some(Config::Object(config)))
            if replacements::targets(config, workload, false).any(changes_output) =>
        {
            Effect::Changes
        }
        _ => Effect::None,
    };
    edited_late(entry, subject, effect)
}

fn edited_late(Entry { name, .. }: &Entry<'_>, subject: &Subject, effect: Effect) -> Option<Hazard> {
    (effect != Effect::None).then(|| Hazard {
        rule: Rule::EDITED_AFTER_EXPANSION,
        is_error: effect == Effect::Changes,
        message: format!(
            "`{name}` edits {subject} after `{FUNCTION_NAME}` has run, so its objects lag one render behind; list `{FUNCTION_NAME}` after this entry"
        ),
    })
}

fn incomplete_rename(message: String) -> Hazard {
    Hazard { rule: Rule::INCOMPLETE_RENAME, is_error: true, message }
}

/// A Workload's annotations reach none of its objects. A target without fields replaces the name.
fn changes_output(target: &Node) -> bool {
    let is_annotation = |path: &Node| path.as_str().is_some_and(|path| path.starts_with("metadata.annotations"));
    let paths = target.list("fieldPaths");
    paths.is_empty() || !paths.iter().all(is_annotation)
}

/// A config that can't be read may rename anything.
fn renames(entry: &Entry<'_>, rename: Option<Rename<'_>>, candidate: Candidate<'_>) -> bool {
    entry.selection.selects(candidate) && rename.is_none_or(|rename| rename.changes(candidate.identifier("name")))
}

fn renamed_backend<'e>(entry: &Entry<'_>, rename: Option<Rename<'_>>, expansion: &'e Expansion<'_>) -> Option<&'e str> {
    let of_kind = |kind| objects(expansion).filter(move |(built, _)| built.kind == kind);
    let renamed = of_kind(Kind::Service).filter(|(_, service)| renames(entry, rename, *service));
    let renamed: HashSet<_> = renamed.map(|(service, _)| service.object.name()).collect();
    let rules =
        of_kind(Kind::HttpRoute).filter_map(|(route, _)| route.object.get("spec")).flat_map(|spec| spec.list("rules"));
    rules
        .flat_map(|rule| rule.list("backendRefs"))
        .filter_map(|backend| backend.text("name"))
        .find(|name| renamed.contains(name))
}
