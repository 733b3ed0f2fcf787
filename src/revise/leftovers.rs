//! Takes the leftovers out of each Workload of a clone, and says so.

use std::collections::BTreeMap;

use super::empty_maps::{self, EmptyMap};
use super::fragments::{self, CURE};
use super::history::{Fetched, History, was_fetched};
use super::search::{Found, Reading, Search};
use super::snapshot::{self, Snapshots};
use super::trials::{BUDGET, Exhausted, Trials, Variant};
use crate::finding::{Finding, Report, Rule, Severity, field_path, rules};
use crate::package::{Delivery, Predecessor, Source, Trial, annotation};
use crate::plan::Planner;
use crate::settings::Mode;
use crate::yaml::{Node, Patch};

rules! {
    UPDATE_LEFTOVER = "update-leftover", Info,
        when "an update left a part of a deleted map, which is removed (an error where that can't be told)",
        cure "nothing; after an error, delete the map, or add `enabled: true` to it",
        example "# upstream deleted its Ingress\nexpose: {ingress: {}}",
        source "updates.md#leftovers";
}

/// Revises each Workload that an update has left empty maps in, and notes in its clone that it has been rendered.
pub(super) fn remove_leftovers(
    sources: &mut [Source<'_>],
    planner: &Planner<'_>,
    trial: Trial<'_>,
    patches: &mut [Patch],
    findings: &mut Vec<Finding>,
) {
    let Planner { package, settings, .. } = *planner;
    let mut budget = BUDGET;
    let mut to_note = BTreeMap::new();
    for source in sources.iter_mut().filter(|source| source.delivery != Delivery::Kustomized && source.id.is_some()) {
        let stored = planner.stored.of(&source.owner);
        let history = History::of(source, package);
        source.follows_update = history != History::Settled;
        if let Some((directory, clone)) = Fetched::around(&source.owner.package, &package.layout)
            && source.delivery == Delivery::InPlace
            && settings.mode != Mode::Check
        {
            let (_, has_workloads, has_objects) = to_note.entry(directory.to_owned()).or_insert((clone, false, false));
            *has_workloads |= was_fetched(source);
            *has_objects |= any_was_fetched(stored);
        }

        let root = &source.written.tree.root;
        let maps = if history == History::Settled { continue } else { empty_maps::find(root) };
        let has_hosts = stored.iter().any(|old| matches!(old.key().0, "Ingress" | "HTTPRoute"));
        if maps.is_empty() && !history.is_update() && !has_hosts {
            continue;
        }
        let stored = snapshot::of_stored(stored, package, history);
        let report = &mut source.written.report(findings);
        match clean(&maps, &stored, history, &mut Trials::new(source, trial, &mut budget), report) {
            Ok(Some(root)) => source.revise(root),
            Ok(None) => {}
            Err(Exhausted) => {
                let message = "there are too many maps to find out which of them an update left; delete those by hand, add `enabled: true` to the others, and delete the Kptfile's annotation `fn.kpt.dev/rendered-...`";
                let place = root.get("spec").unwrap_or(root).place;
                report.add_at_key(Rule::UPDATE_LEFTOVER, place, message).severity(doubt(&stored));
            }
        }
    }
    for (clone, has_workloads, has_objects) in to_note.into_values() {
        clone.write_note(has_workloads && !has_objects, package, patches, findings);
    }
}

fn any_was_fetched(stored: &[Predecessor<'_>]) -> bool {
    stored.iter().flat_map(|old| &old.ownership.placement).any(|(key, _)| key == annotation::UPSTREAM_IDENTIFIER)
}

/// A Workload without stored objects has never been applied from here, so nothing that it had can come back.
fn doubt(stored: &Snapshots) -> Severity {
    if stored.is_empty() { Severity::Warning } else { Severity::Error }
}

/// The Workload without its leftovers, if it has any.
fn clean(
    maps: &[EmptyMap],
    stored: &Snapshots,
    history: History,
    trials: &mut Trials<'_>,
    report: &mut Report<'_>,
) -> Result<Option<Node>, Exhausted> {
    let is_sure = history == History::Updated && !stored.is_empty();
    let (root, objects) = if maps.is_empty() {
        let Variant::Valid(objects) = trials.run(trials.root().clone())? else { return Ok(None) };
        (None, objects)
    } else {
        let Some(found) = (Search { maps, stored, is_sure, trials }).run()? else { return Ok(None) };
        if report_readings(maps, &found, doubt(stored), report) && !stored.is_empty() {
            return Ok(None);
        }
        let is_revised = (0..maps.len()).any(|index| !found.choice.keeps(index));
        (is_revised.then(|| found.choice.apply(trials.root())), found.objects)
    };
    if !stored.is_empty() {
        fragments::check(root.as_ref().unwrap_or(trials.root()), &objects, stored, history, trials, report)?;
    }
    Ok(root)
}

/// One finding for each outermost map that goes, and for each outermost one that is doubted. Returns whether any is.
fn report_readings(maps: &[EmptyMap], found: &Found<'_>, doubt: Severity, report: &mut Report<'_>) -> bool {
    let mut has_doubt = false;
    let reading = |index: usize| found.readings.get(index).copied();
    let places = report.places();
    let path = |map: &EmptyMap| field_path(places.steps(map.place));
    for (index, map) in
        maps.iter().enumerate().filter(|(_, map)| map.parent.is_none_or(|parent| found.choice.keeps(parent)))
    {
        if found.choice.keeps(index) {
            if reading(index) == Some(Reading::Doubted) && map.parent.and_then(reading) != Some(Reading::Doubted) {
                let message = format!(
                    "`{}` is empty, as an update leaves a map that upstream deleted, and the stored objects do not confirm it; {CURE}",
                    path(map)
                );
                report.add_at_key(Rule::UPDATE_LEFTOVER, map.place, message).severity(doubt);
                has_doubt = true;
            }
            continue;
        }
        // `expose: {ingress: {}}` is known to its user as `expose.ingress`.
        let chain = maps.iter().skip(index).take_while(|inner| inner.subtree.end == map.subtree.end);
        let innermost = chain.last().unwrap_or(map);
        let removed = if innermost.place == map.place { "it".to_owned() } else { format!("`{}`", path(map)) };
        let message =
            format!("`{}` is what an update leaves of a deleted map, so rendering removes {removed}", path(innermost));
        report.add_at_key(Rule::UPDATE_LEFTOVER, innermost.place, message);
    }
    has_doubt
}
