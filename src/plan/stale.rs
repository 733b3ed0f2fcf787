//! For a check: reports whatever a render would change.

use foldhash::{HashMap, HashSet};

use super::edits::listed;
use super::entry::{Action, Cause, Entry, OwnerPlan, Plan};
use super::planner::Planner;
use crate::finding::wording::{all_of, quoted};
use crate::finding::{Finding, Report, Rule, rules};
use crate::package::{Delivery, Item, Package, Role, Source, ancestors, joined, mutators};
use crate::pipeline::our_entry;

rules! {
STALE_OUTPUT = "stale-output", Error,
    when "`check` or `mode: check` finds a generated object missing, left over, or unlike what a render would give",
    cure "run `kpt fn render`, and commit the result",
    example "# generated/deployment_web.yaml still has shop:1.4.1\nspec: {image: 'shop:1.4.2'}",
    source "gate.md#stale-output";
IGNORED_FILE_OVERWRITTEN = "ignored-file-overwritten", Error,
    when "a render would write to a file that `.krmignore` hides from the function",
    cure "move the file, or take it out of `.krmignore`",
    example "# .krmignore\ngenerated/service_web.yaml",
    source "gate.md#packages";
HIDDEN_WORKLOAD = "hidden-workload", Error,
    when "`.krmignore` hides a Workload whose objects are stored, so a render would remove them",
    cure "take its file out of `.krmignore`",
    example "# .krmignore\nweb.yaml",
    source "gate.md#packages"; }

const CURE: &str = "run `kpt fn render`, and commit the result";

pub(super) fn report(plan: &Plan<'_>, planner: &Planner<'_>, findings: &mut Vec<Finding>) {
    let Planner { package, settings, stored, .. } = *planner;
    // An absent object or Workload proves something only if the run has them all.
    let hints_at_more = |item: &Item| item.marks.selected || matches!(item.role, Role::Misspelt);
    let is_whole = !settings.files.some_are_absent && !package.items.iter().any(hints_at_more);
    let with_output: HashSet<&str> = stored.owners().map(|owner| owner.package.as_str()).collect();
    let mut is_rendered = HashMap::default();

    for OwnerPlan { source, entries, .. } in &plan.owners {
        let pruned = entries.iter().filter(|entry| is_whole && matches!(entry.action, Action::Prune(_)));
        let message = format!("this object is left over, and a render would remove it; {CURE}");
        findings.extend(pruned.filter_map(|entry| Some(entry.old?.item.finding(Rule::STALE_OUTPUT, &message))));

        let Some(source) = source.filter(|source| source.delivery != Delivery::Kustomized) else { continue };
        let report = &mut source.workload().report(findings);
        entries.iter().filter(|entry| entry.is_stale).for_each(|entry| report_differences(entry, package, report));

        // Others may pipe `render` into kubectl, and never store an object.
        let directory = source.owner.package.as_str();
        let expects_output = !stored.of(&source.owner).is_empty()
            || *is_rendered.entry(directory).or_insert_with(|| {
                package.layout.is_visible(directory)
                    && (with_output.contains(directory) || is_expanded(package, directory))
            });
        let missing = entries.iter().filter(|entry| entry.old.is_none()).filter_map(|entry| entry.new);
        let missing: Vec<_> = missing.map(|built| built.object.identity().to_string()).collect();
        if expects_output && is_whole && !missing.is_empty() {
            let message = format!("the package lacks this Workload's {}; {CURE}", all_of(missing.into_iter()));
            report.add(Rule::STALE_OUTPUT, source.name_place(), message);
        }
    }
}

/// The host neither shows such a file to the function, nor spares it.
pub(super) fn report_hidden_files(plan: &Plan<'_>, planner: &Planner<'_>, findings: &mut Vec<Finding>) {
    let (layout, hidden) = (&planner.package.layout, &planner.settings.files.ignored);
    if hidden.is_empty() {
        return;
    }
    let hidden: HashSet<_> = hidden.iter().map(|file| joined("", file)).collect();
    let workloads: HashMap<_, _> =
        planner.settings.files.hidden_workloads.iter().map(|(name, file)| (name.as_str(), file)).collect();
    for OwnerPlan { owner, entries, .. } in plan.owners.iter().filter(|owner| owner.source.is_none()) {
        let pruned = entries.iter().find(|entry| matches!(entry.action, Action::Prune(_))).and_then(|entry| entry.old);
        if let Some((old, file)) = pruned.zip(owner.name.rsplit('/').next().and_then(|name| workloads.get(name))) {
            let message = format!(
                "`.krmignore` hides this object's Workload in {}, so a render would remove its objects; take that file out of `.krmignore`, or delete it",
                quoted(file)
            );
            findings.push(old.item.finding(Rule::HIDDEN_WORKLOAD, &message));
        }
    }
    for (owner, entry) in plan.entries() {
        let is_stored = |source: &&Source<'_>| source.delivery != Delivery::Kustomized;
        let (Some(source), None, Some(built)) = (owner.source.filter(is_stored), entry.old, entry.new) else {
            continue;
        };
        let file = layout.file_beside(source.item(), &source.file_for(built));
        if hidden.contains(&file) {
            let message = format!(
                "a render would overwrite {} with the {}, since `.krmignore` hides that file; move it, or take it out of `.krmignore`",
                quoted(&file),
                built.object.identity()
            );
            source.workload().report(findings).add(Rule::IGNORED_FILE_OVERWRITTEN, source.name_place(), message);
        }
    }
}

fn report_differences(entry: &Entry<'_>, package: &Package<'_>, report: &mut Report<'_>) {
    let (Some(old), Some(built)) = (entry.old, entry.new) else { return };
    let object = package.layout.located(old.item);
    let Some(stored) = package.resource(old.item) else {
        let message = format!("{object} has a duplicate key or an unknown tag, and a render would replace it; {CURE}");
        report.add(Rule::STALE_OUTPUT, built.object.place, message);
        return;
    };
    let differences = entry.differences.iter().filter(|difference| difference.cause != Cause::Mutator);
    let Some(first) = differences.clone().next() else {
        let message = format!("{object} or this Workload has changed since the last render; {CURE}");
        report.add(Rule::STALE_OUTPUT, built.object.place, message);
        return;
    };
    let fields = listed(differences.map(|difference| &difference.field));
    let message = format!("{object} differs from what this Workload gives, in {fields}; {CURE}");
    let added = report.add(Rule::STALE_OUTPUT, first.new_place, message);
    added.related(&old.item.subject, &stored.tree.places, first.old_place, "as it is stored");
}

/// Whether `kpt fn render` expands the package's Workloads. A package with mutators is left alone by its parents.
fn is_expanded(package: &Package<'_>, directory: &str) -> bool {
    let has_mutators = |above: &&str| package.layout.kptfile(above).is_some_and(|it| !mutators(it.tree).is_empty());
    ancestors(directory).find(has_mutators).is_some_and(|nearest| our_entry(package, nearest).is_some())
}
