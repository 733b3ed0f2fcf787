//! Generated objects that are missing, or differ from what their Workload gives.

use foldhash::{HashMap, HashSet};

use super::scope::{CURE, is_expanded, is_whole};
use crate::apply::file_for;
use crate::finding::wording::{all_of, quoted};
use crate::finding::{Finding, Report, Rule, rules};
use crate::kube::compare::{Difference, Normal};
use crate::package::{Built, Delivery, Expansion, Families, Item, Package, Source, annotation};
use crate::pipeline::Pipelines;
use crate::settings::{Mode, Settings};
use crate::yaml::{Node, Place, Step};

rules! {
    STALE_OUTPUT = "stale-output", Warning,
        when "`check` or `mode: check` finds a generated object missing, left over, or unlike what a render would give",
        cure "run `kpt fn render`, and commit the result";
    IGNORED_FILE_OVERWRITTEN = "ignored-file-overwritten", Warning,
        when "`check` finds that a render would write to a file that `.krmignore` hides from the function",
        cure "move the file, or take it out of `.krmignore`";
}

pub(crate) fn compare<'a>(
    package: &Package<'a>,
    expansions: &[Expansion<'_>],
    families: &Families<'a>,
    pipelines: &Pipelines<'_>,
    settings: &Settings,
    findings: &mut Vec<Finding>,
) {
    let (Mode::Check, Some(any_item)) = (settings.mode, package.items.first()) else { return };
    let layout = &package.layout;
    let is_whole = is_whole(package, settings);
    let ignored: HashSet<_> = settings.files.ignored.iter().map(|file| layout.file_beside(any_item, file)).collect();
    let with_output: HashSet<&str> = families.keys().map(|owner| owner.package.as_str()).collect();
    let mut is_rendered = HashMap::default();

    for Expansion { source, objects } in expansions.iter().filter(|it| it.source.delivery != Delivery::Kustomized) {
        let (family, directory) = (families.get(&source.owner), source.owner.package.as_str());
        // Others may pipe `render` into kubectl, and never store an object.
        let expects_output = family.is_some()
            || *is_rendered.entry(directory).or_insert_with(|| {
                layout.is_visible(directory) && (with_output.contains(directory) || is_expanded(package, directory))
            });
        let report = &mut source.workload().report(findings);
        let mut missing = Vec::new();
        for built in objects.iter().flatten() {
            if let Some(predecessor) = family.and_then(|family| family.get(&built.family_key())?.first()) {
                let is_foreseen = |path: &[Step]| !pipelines.may_change_field_later(source, built, path);
                if !settings.files.pipeline_is_absent {
                    report_differences(built, predecessor.item, package, is_foreseen, report);
                }
                continue;
            }
            let file = layout.file_beside(source.item(), &file_for(source, built));
            if ignored.contains(&file) {
                let message = format!(
                    "a render would overwrite {} with the {}, since `.krmignore` hides that file; move it, or take it out of `.krmignore`",
                    quoted(&file),
                    built.object.identity()
                );
                report.add(Rule::IGNORED_FILE_OVERWRITTEN, name_of(source), message);
            } else if expects_output && is_whole {
                missing.push(built.object.identity().to_string());
            }
        }
        if !missing.is_empty() {
            let message = format!("the package lacks this Workload's {}; {CURE}", all_of(missing.into_iter()));
            report.add(Rule::STALE_OUTPUT, name_of(source), message);
        }
    }
}

/// It names the fields but shows no value, which may be a secret.
fn report_differences<'a>(
    built: &Built,
    stored: &'a Item,
    package: &Package<'a>,
    is_foreseen: impl Fn(&[Step]) -> bool,
    report: &mut Report<'_>,
) {
    let object = package.layout.located(stored);
    let Some(resource) = package.resource(stored) else {
        let message = format!("{object} has a duplicate key or an unknown tag, and a render would replace it; {CURE}");
        report.add(Rule::STALE_OUTPUT, built.object.place, message);
        return;
    };
    let normal = |root: &Node| Normal::of(root, annotation::is_reserved);
    let (wanted, found) = (normal(&built.object), normal(&resource.tree.root));
    let mut differences = wanted.differences(&found);
    differences.retain(|difference| is_foreseen(&difference.steps));
    let Some(Difference { steps, .. }) = differences.first() else { return };
    let fields = all_of(differences.iter().map(|difference| quoted(&difference.path())));
    let message = format!("{object} differs from what this Workload gives, in {fields}; {CURE}");
    report.add(Rule::STALE_OUTPUT, nearest_place(&wanted, steps), message).related(
        &stored.subject,
        &resource.tree.places,
        nearest_place(&found, steps),
        "as it is stored",
    );
}

/// The place of the field, or of the last one on the way to it.
fn nearest_place(root: &Node, steps: &[Step]) -> Place {
    let nodes = steps.iter().scan(root, |node, step| {
        *node = match step {
            Step::Key(key) => node.get(key)?,
            Step::Index(index) => node.items().get(*index)?,
        };
        Some(node.place)
    });
    nodes.last().unwrap_or(root.place)
}

fn name_of(source: &Source<'_>) -> Place {
    let root = &source.workload().tree.root;
    root.at(&["metadata", "name"]).unwrap_or(root).place
}
