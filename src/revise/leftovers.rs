//! Takes the leftovers out of each Workload of a clone, and says so.

use std::collections::BTreeMap;

use super::empty_maps::{self, EmptyMap};
use super::history::{Fetched, History, was_fetched};
use super::ingress;
use super::search::{Fate, Found, Search};
use super::snapshot::{self, Snapshots};
use super::trials::{BUDGET, Exhausted, Trials};
use crate::finding::{Finding, Report, Rule, Severity, field_path, rules};
use crate::package::{Delivery, Families, Family, Package, Source, Trial, annotation};
use crate::settings::{Mode, Settings};
use crate::yaml::{Node, Patch};

rules! {
    UPDATE_LEFTOVER = "update-leftover", Info,
        when "an [update](updates.md) left an empty map, which is removed (a warning where that can't be told)",
        cure "nothing; after a warning, delete the map if upstream did";
}

/// Revises each Workload that an update has left empty maps in, and notes in its clone that it has been rendered.
pub(crate) fn remove_leftovers<'a>(
    package: &Package<'a>,
    sources: &mut [Source<'a>],
    families: &Families<'a>,
    trial: Trial<'_>,
    settings: &Settings,
    patches: &mut [Patch],
    findings: &mut Vec<Finding>,
) {
    let mut budget = BUDGET;
    let mut to_note = BTreeMap::new();
    for source in sources.iter_mut().filter(|source| source.delivery != Delivery::Kustomized && source.id.is_some()) {
        let family = families.get(&source.owner);
        let history = History::of(source, package);
        if let Some((directory, clone)) = Fetched::around(&source.owner.package, &package.layout)
            && source.delivery == Delivery::InPlace
            && settings.mode != Mode::Check
        {
            let (_, has_workloads, has_objects) = to_note.entry(directory.to_owned()).or_insert((clone, false, false));
            *has_workloads |= was_fetched(source);
            *has_objects |= family.is_some_and(any_was_fetched);
        }

        let root = &source.written.tree.root;
        let maps = if history == History::Settled { continue } else { empty_maps::find(root) };
        if maps.is_empty() && ingress::without_host(root).is_empty() {
            continue;
        }
        let at_hand = family.map(|family| snapshot::at_hand(family, package)).unwrap_or_default();
        let report = &mut source.written.report(findings);
        match clean(&maps, &at_hand, history, &mut Trials::new(source, trial, &mut budget), report) {
            Ok(Some(root)) => source.revise(root),
            Ok(None) => {}
            Err(Exhausted) => report_exhausted(root, history, report),
        }
    }
    for (clone, has_workloads, has_objects) in to_note.into_values() {
        clone.write_note(has_workloads && !has_objects, package, patches, findings);
    }
}

fn any_was_fetched(family: &Family<'_>) -> bool {
    let mut marks = family.values().flatten().flat_map(|predecessor| &predecessor.ownership.placement);
    marks.any(|(key, _)| key == annotation::UPSTREAM_IDENTIFIER)
}

/// The Workload without its leftovers, if it has any.
fn clean(
    maps: &[EmptyMap],
    at_hand: &Snapshots,
    history: History,
    trials: &mut Trials<'_>,
    report: &mut Report<'_>,
) -> Result<Option<Node>, Exhausted> {
    let is_sure = history == History::Updated && !at_hand.is_empty();
    let Some(found) = (Search { maps, at_hand, is_sure, trials }).run()? else { return Ok(None) };
    let mut root = found.choice.apply(trials.root());
    // Out of sight every render is in doubt, so a host could never be removed by hand.
    let switched_off = if history == History::OutOfSight {
        Vec::new()
    } else {
        ingress::switch_off_widened(&mut root, &found.objects, at_hand, trials)?
    };
    report_fates(maps, &found, report);
    for place in &switched_off {
        let message = "after an update this Ingress has no host, and would take the requests for every host, so rendering sets `enableIngress: false`; delete what is left of it, or give it a host and remove that line";
        report.add_at_key(Rule::UPDATE_LEFTOVER, *place, message).severity(Severity::Warning);
    }
    let is_revised = !switched_off.is_empty() || (0..maps.len()).any(|index| !found.choice.keeps(index));
    Ok(is_revised.then_some(root))
}

/// One finding for each outermost map that goes, and for each outermost one that is doubted.
fn report_fates(maps: &[EmptyMap], found: &Found<'_>, report: &mut Report<'_>) {
    let fate = |index: usize| found.fates.get(index).copied();
    let path = |map: &EmptyMap| field_path(report.places().steps(map.place));
    let mut findings = Vec::new();
    for (index, map) in
        maps.iter().enumerate().filter(|(_, map)| map.parent.is_none_or(|parent| found.choice.keeps(parent)))
    {
        if found.choice.keeps(index) {
            if fate(index) == Some(Fate::Doubted) && map.parent.and_then(fate) != Some(Fate::Doubted) {
                let message = format!(
                    "`{}` is empty, and the package's objects don't bear that out; it keeps its meaning, so delete it if an update left it where upstream deleted a map",
                    path(map)
                );
                findings.push((map.place, Severity::Warning, message));
            }
            continue;
        }
        // `expose: {ingress: {}}` is known to its user as `expose.ingress`.
        let chain = maps.iter().skip(index).take_while(|inner| inner.subtree.end == map.subtree.end);
        let innermost = chain.last().unwrap_or(map);
        let removed = if innermost.place == map.place { "it".to_owned() } else { format!("`{}`", path(map)) };
        findings.push(if map.subtree.clone().any(|inner| fate(inner) == Some(Fate::Widening)) {
            let message = format!(
                "an update may have left `{}` empty, and that would open the Ingress to every host, so rendering removes {removed}; if that is meant, write `enableIngress: true`",
                path(innermost)
            );
            (innermost.place, Severity::Warning, message)
        } else {
            let message = format!("`{}` is what an update leaves of a deleted map, so rendering removes {removed}", path(innermost));
            (innermost.place, Severity::Info, message)
        });
    }
    for (place, severity, message) in findings {
        report.add_at_key(Rule::UPDATE_LEFTOVER, place, message).severity(severity);
    }
}

fn report_exhausted(root: &Node, history: History, report: &mut Report<'_>) {
    let (severity, cure) = if history == History::Updated {
        (Severity::Error, "delete those by hand, and then the Kptfile's annotation `fn.kpt.dev/rendered-...`")
    } else {
        (Severity::Warning, "delete those by hand")
    };
    let message = format!("there are too many empty maps to find out which of them an update left; {cure}");
    report.add_at_key(Rule::UPDATE_LEFTOVER, root.get("spec").unwrap_or(root).place, message).severity(severity);
}
