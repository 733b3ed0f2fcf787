//! Finds the hand edits of one Workload's objects, and has them moved.

use super::edit::{Change, Edit};
use super::keeper::Keeper;
use crate::finding::Finding;
use crate::layers::Layers;
use crate::package::{Built, Source, Trial};
use crate::plan::{Cause, Causes, Planner, Versions, on_arrival};
use crate::settings::Mode;

pub(crate) fn keep_edits(
    source: &mut Source<'_>,
    planner: &Planner<'_>,
    layers: &Layers<'_>,
    trial: Trial<'_>,
    findings: &mut Vec<Finding>,
) {
    let Some(objects) = trial(source, source.own_tree()).objects else { return };
    let (changed, causes) = (planner.changed(source, &objects), Causes::new(planner, source));
    let mut has_new_inputs = source.revised.is_some() || changed.iter().any(Versions::has_new_inputs);
    let mut edits = Vec::new();
    for versions in &changed {
        let changes = causes.of(versions);
        has_new_inputs |= changes.iter().any(|(_, cause)| *cause == Cause::Merge);
        let by_hand = changes.into_iter().filter(|(_, cause)| *cause == Cause::HandEdit);
        let by_hand: Vec<_> = by_hand.map(|(change, _)| Change::new(change, &versions.stored.tree.root)).collect();
        edits.extend((!by_hand.is_empty()).then_some(Edit { versions, by_hand }));
    }
    // With new inputs, a difference may be a layer's work after an update, which only the plan can tell.
    if edits.is_empty() || (has_new_inputs && source.follows_update) {
        return;
    }
    let on_arrival = &|built: &Built| on_arrival(built, source, planner.pipelines);
    let keeper =
        Keeper { texts: planner.package.texts, layers, on_arrival, trial, source, objects: &objects, has_new_inputs };
    // A check must see that the package is not as a render leaves it.
    if let Some(root) = keeper.keep(&edits, findings).filter(|_| planner.settings.mode != Mode::Check) {
        source.revise(root);
        source.before_edits = Some(objects);
    }
    source.tried_to_keep = true;
}
