//! Functions that leave a Workload's objects stale or broken, or whose work is undone.

use foldhash::HashSet;

use super::config::Config;
use super::entry::{Action, Entry};
use super::replacements;
use super::selection::Candidate;
use super::sequence::Pipeline;
use crate::finding::wording::quoted;
use crate::finding::{Finding, Rule, Severity, rules};
use crate::kube::Kind;
use crate::package::{Built, Expansion, FUNCTION_NAME, Item, Package};
use crate::yaml::Node;

rules! {
    MUTATOR_ORDER = "mutator-order", Error,
        when "`set-namespace`, `set-labels`, `set-annotations` or `set-image` runs before this function and can't be followed, so it would be undone",
        cure "mend its config, or move it after";
    EDITED_AFTER_EXPANSION = "edited-after-expansion", Warning,
        when "`apply-setters` or `apply-replacements` edits a Workload after this function's last run, so its objects lag one render behind",
        cure "list this function after it";
    INCOMPLETE_RENAME = "incomplete-rename", Warning,
        when "`ensure-name-substring` renames a Workload after its expansion, misses a route's backend, or is undone",
        cure "run it before this function, on the Workload too";
}

type Hazard = (Rule, String);

/// Reports each entry once, for the first of the package's Workloads that it harms.
pub(super) fn check(
    pipeline: &Pipeline<'_>,
    expansions: &[&Expansion<'_>],
    package: &Package<'_>,
    findings: &mut Vec<Finding>,
) {
    let Some(ours) = &pipeline.ours else { return };
    let mut report = pipeline.kptfile.report(findings);
    let before = pipeline.before.opaque.iter().map(|entry| (entry, true));
    let after = pipeline.after.opaque.iter().chain(&pipeline.after.setters).map(|entry| (entry, false));
    for (entry, is_before) in before.chain(after).filter(|(entry, _)| !matches!(entry.action, Action::Unknown)) {
        let hazard = |expansion: &&Expansion<'_>| {
            if is_before { undone(entry, expansion) } else { too_late(entry, expansion, package) }
        };
        if let Some((rule, message)) = expansions.iter().find_map(hazard) {
            let added = report.add(rule, entry.place, message);
            // Where this function runs was only inferred.
            if ours.name != FUNCTION_NAME {
                added.severity(Severity::Warning);
            }
        }
    }
}

fn objects<'e>(expansion: &'e Expansion<'_>) -> impl Iterator<Item = (&'e Built, Candidate<'e>)> {
    expansion.objects.iter().flatten().map(|built| (built, Candidate::built(&expansion.source.owner.name, built)))
}

/// An entry before this function's last run.
fn undone(entry: &Entry<'_>, expansion: &Expansion<'_>) -> Option<Hazard> {
    let name = entry.name;
    let rebuilds = || format!("`{FUNCTION_NAME}` runs later and rebuilds its objects, which undoes `{name}` on them");
    match &entry.action {
        Action::Obstructed(obstacle) => {
            let is_reached = entry.selection.takes_all() || objects(expansion).any(|(_, one)| entry.may_change(one));
            is_reached.then(|| {
                let cure = "mend that, or move this entry after it";
                (
                    Rule::MUTATOR_ORDER,
                    format!("{}, and this entry can't be followed, since {obstacle}; {cure}", rebuilds()),
                )
            })
        }
        Action::EnsureNameSubstring(config) => {
            let workload = Candidate::read(&expansion.source.workload().tree.root);
            let is_undone =
                !entry.selection.selects(workload) && objects(expansion).any(|(_, one)| renames(entry, *config, one));
            is_undone.then(|| (Rule::INCOMPLETE_RENAME, format!("{}; let it rename the Workload too", rebuilds())))
        }
        _ => None,
    }
}

/// An entry after this function's last run.
fn too_late(entry: &Entry<'_>, expansion: &Expansion<'_>, package: &Package<'_>) -> Option<Hazard> {
    let (source, name) = (&expansion.source, entry.name);
    let workload = Candidate::read(&source.workload().tree.root);
    let takes_workload = source.id.is_some() && entry.selection.selects(workload);
    let is_edited = match &entry.action {
        Action::ApplySetters(config) => takes_workload && has_setter(package, source.item(), *config),
        Action::ApplyReplacements(Some(Config::Object(config))) => {
            takes_workload && replacements::targets(config, workload, false).any(changes_output)
        }
        Action::EnsureNameSubstring(config) => {
            let cure = format!("move it before `{FUNCTION_NAME}` and let it rename the Workload");
            let message = if takes_workload && renames(entry, *config, workload) {
                format!(
                    "`{name}` also renames {}, so the next render changes its selector, which a cluster refuses; add `exclude: [{{kind: Workload}}]`, or move it before `{FUNCTION_NAME}`",
                    source.item().subject
                )
            } else {
                let service = quoted(renamed_backend(entry, *config, expansion)?);
                format!("`{name}` renames the Service {service} but not the HTTPRoute's reference to it; {cure}")
            };
            return Some((Rule::INCOMPLETE_RENAME, message));
        }
        _ => false,
    };
    is_edited.then(|| {
        let message = format!(
            "`{name}` edits {} after `{FUNCTION_NAME}` has run, so its objects lag one render behind; list `{FUNCTION_NAME}` after this entry",
            source.item().subject
        );
        (Rule::EDITED_AFTER_EXPANSION, message)
    })
}

/// Whether a `# kpt-set:` comment in the item names one of the setters.
fn has_setter(package: &Package<'_>, item: &Item, config: Option<Config<'_>>) -> bool {
    let text = package.text(item);
    // A comment on the item's last line lies beyond its span.
    let rest = text.get(item.span.end()..).unwrap_or_default();
    let comment = if rest.trim_start_matches([' ', '\t']).starts_with('#') { rest.lines().next() } else { None };
    let lines = text.get(item.span.range()).unwrap_or_default().lines().chain(comment);
    let patterns = lines.filter_map(|line| Some(line.split_once("# kpt-set:")?.1));
    let mut names = patterns.flat_map(|pattern| pattern.split("${").skip(1)).filter_map(|rest| rest.split_once('}'));
    names.any(|(name, _)| match config {
        Some(Config::Data(setters, _)) => setters.get(name).is_some(),
        _ => true,
    })
}

/// A Workload's annotations reach none of its objects. A target without fields replaces the name.
fn changes_output(target: &Node) -> bool {
    let is_annotation = |path: &Node| path.as_str().is_some_and(|path| path.starts_with("metadata.annotations"));
    let paths = target.list("fieldPaths");
    paths.is_empty() || !paths.iter().all(is_annotation)
}

/// `ensure-name-substring` leaves a name that has the substring.
fn renames(entry: &Entry<'_>, config: Option<Config<'_>>, candidate: Candidate<'_>) -> bool {
    let substring = config.and_then(|config| match config {
        Config::Data(data, _) => data.text("prepend").or(data.text("append")),
        Config::Object(root) => root.text("substring"),
    });
    entry.selection.selects(candidate) && substring.is_none_or(|part| !candidate.identifier("name").contains(part))
}

fn renamed_backend<'e>(entry: &Entry<'_>, config: Option<Config<'_>>, expansion: &'e Expansion<'_>) -> Option<&'e str> {
    let of_kind = |kind| objects(expansion).filter(move |(built, _)| built.kind == kind);
    let renamed = of_kind(Kind::Service).filter(|(_, service)| renames(entry, config, *service));
    let renamed: HashSet<_> = renamed.map(|(service, _)| service.object.name()).collect();
    let rules =
        of_kind(Kind::HttpRoute).filter_map(|(route, _)| route.object.get("spec")).flat_map(|spec| spec.list("rules"));
    rules
        .flat_map(|rule| rule.list("backendRefs"))
        .filter_map(|backend| backend.text("name"))
        .find(|name| renamed.contains(name))
}
