//! Tries the Workload's own fields, then `podTemplate`, then `patches`, and reports where each edit went.

use std::collections::{BTreeMap, BTreeSet};

use super::comments::Written;
use super::edit::{Change, Edit};
use super::fields::{Proposal, Proposer};
use super::overlay::{Amendment, PASSES, is_empty};
use super::proof::{Attempt, Goal, OnArrival, Prover};
use super::tree::{assign, field_at, find, home, is_in_a_clone, path, reach};
use crate::finding::{Finding, Rule, field_path, rules};
use crate::kube::compare::Shape;
use crate::layers::Layers;
use crate::package::{Built, Source, Trial, annotation};
use crate::plan::{PARENTS_MUTATOR, is_derived};
use crate::yaml::{Node, Step, Tree};

rules! {
    EDIT_KEPT = "edit-kept", Info,
        when "under `edits: keep`, an edit to a generated object moved into its Workload",
        cure "none needed",
        example "# generated/deployment_web.yaml, whose Workload says `replicas: 2`\nspec: {replicas: 12}",
        source "changes.md#keeping-an-edit";
}

/// Each costs a build of the whole Workload. What they leave goes into the overlays, all at once.
const MOST_SINGLE_TRIALS: usize = 48;

pub(super) struct Keeper<'a> {
    pub texts: &'a [&'a str],
    pub layers: &'a Layers<'a>,
    pub on_arrival: OnArrival<'a>,
    pub trial: Trial<'a>,
    pub source: &'a Source<'a>,
    pub objects: &'a [Built],
    /// Whether the objects were sealed with something else than this Workload and pipeline give.
    pub has_new_inputs: bool,
}

impl<'a> Keeper<'a> {
    /// The Workload that gives the edited objects, and all others as before. Either all edits move, or none.
    pub(super) fn keep(&self, edits: &'a [Edit<'a>], findings: &mut Vec<Finding>) -> Option<Node> {
        let prover = Prover::new(self.source, self.objects, edits, self.on_arrival, self.trial);
        let moved = self.refusal(edits).map_or_else(|| Mover::run(&prover, self.source, self.texts), Err);
        let workload = &self.source.item().subject;
        for (index, edit) in prover.goals.iter().enumerate().filter_map(|(index, goal)| Some((index, goal.edit?))) {
            let fields = edit.fields();
            match &moved {
                Ok((_, destinations)) => {
                    let destinations =
                        Vec::from_iter(destinations.get(&index).into_iter().flatten().cloned()).join("`, `");
                    let message = format!("the edit of {fields} has moved into {workload}, at `{destinations}`");
                    edit.report(Rule::EDIT_KEPT, message, findings);
                }
                Err(reason) => {
                    let message = format!(
                        "{fields} can't move into {workload}, since {reason}; make the edit there or take it back, and delete this object's annotation `{}`; {PARENTS_MUTATOR}",
                        annotation::SEAL
                    );
                    edit.report(Rule::EDIT_NOT_KEPT, message, findings);
                }
            }
        }
        moved.ok().map(|(root, _)| root)
    }

    /// Why moving the edits would be a guess, or would not last.
    fn refusal(&self, edits: &[Edit<'a>]) -> Option<String> {
        if self.source.id.is_none() {
            return Some("that is no file of this package".to_owned());
        }
        if self.has_new_inputs {
            return Some("that, or what else its objects are built from, has changed in the same render".to_owned());
        }
        let workload = Written::new(self.source.workload(), self.texts);
        edits.iter().find_map(|Edit { versions, by_hand, .. }| {
            let stored = Written::new(versions.stored, self.texts);
            let is_set = |change: &&Change<'_>| {
                workload.sets(change) || change.written.is_some_and(|it| stored.is_set_at(it.place))
            };
            let overlay = by_hand.iter().find_map(|change| Some((change, self.layers.overlay_within(change.old?)?)));
            if let Some((change, overlay)) = overlay {
                return Some(format!("`{}` comes from {overlay}, where the edit belongs", change.field()));
            }
            let set = by_hand.iter().find(is_set).map(|change| {
                format!("`{}` comes from a `# kpt-set:` comment, whose setter would undo it", change.field())
            });
            set.or_else(|| {
                let derived = by_hand.iter().find(|change| is_derived(change, versions.built))?;
                Some(format!("`{}` is a hash of other fields", derived.field()))
            })
        })
    }
}

/// The fields of the Workload that each object's edit went into.
type Destinations = BTreeMap<usize, BTreeSet<String>>;

/// Where the patch for an object stands in the Workload, and the keys that lead to what it patches.
type Overlay = fn(&Tree, &Goal<'_>, &Change<'_>) -> Option<(Vec<Step>, &'static [&'static str])>;

struct Mover<'a> {
    prover: &'a Prover<'a>,
    text: Written<'a>,
    best: Attempt,
    destinations: Destinations,
}

impl<'a> Mover<'a> {
    fn run(prover: &'a Prover<'a>, source: &'a Source<'a>, texts: &[&'a str]) -> Result<(Node, Destinations), String> {
        let tree = source.workload().tree;
        let best = prover.attempt(tree.root.clone(), tree)?;
        let mut mover =
            Self { prover, text: Written::new(source.written, texts), best, destinations: Destinations::new() };

        let text = Written::new(source.workload(), texts);
        let edits = prover.goals.iter().enumerate().filter_map(|(index, goal)| Some((index, goal.edit?)));
        let proposals: Vec<_> =
            edits.flat_map(|(index, edit)| Proposer { tree, text, index, edit }.proposals()).collect();
        if !proposals.is_empty() && !mover.try_fields(&proposals) && proposals.len() > 1 {
            for proposal in proposals.chunks(1).take(MOST_SINGLE_TRIALS) {
                mover.try_fields(proposal);
            }
        }
        // What `podTemplate` can't say, `patches` may.
        let _ = mover.try_overlay(pod_template);
        mover.try_overlay(patch)?;
        if !mover.best.misses.is_empty() {
            return Err("that would change another of its objects".to_owned());
        }
        Ok((mover.best.tree.root, mover.destinations))
    }

    /// Takes the proposals if they give the fields that they cover, and change no other for the worse.
    fn try_fields(&mut self, proposals: &[Proposal]) -> bool {
        let mut root = self.best.tree.root.clone();
        proposals.iter().for_each(|proposal| assign(&mut root, &proposal.path, proposal.value.as_ref()));
        let Ok(attempt) = self.prover.attempt(root, &self.best.tree) else { return false };
        let is_better = attempt.misses.is_subset(&self.best.misses)
            && proposals.iter().flat_map(|proposal| &proposal.covers).all(|field| !attempt.misses.contains(field))
            && self.text.check_edit(&attempt.tree.root).is_ok();
        if is_better {
            self.best = attempt;
            for Proposal { path, covers, .. } in proposals {
                for (index, _) in covers {
                    self.destinations.entry(*index).or_default().insert(field_path(path.iter().cloned()));
                }
            }
        }
        is_better
    }

    /// Takes the amended overlays only once they give every field that is theirs.
    fn try_overlay(&mut self, overlay: Overlay) -> Result<(), String> {
        let (mut latest, mut destinations) = (None, self.destinations.clone());
        for _ in 0..=PASSES {
            let attempt: &Attempt = latest.as_ref().unwrap_or(&self.best);
            self.check_copies(attempt)?;
            let Some(root) = self.amended(attempt, overlay, &mut destinations) else {
                if let Some(latest) = latest {
                    self.text.check_edit(&latest.tree.root)?;
                    (self.best, self.destinations) = (latest, destinations);
                }
                return Ok(());
            };
            latest = Some(self.prover.attempt(root, &attempt.tree)?);
        }
        Err("the Workload would give another value there: one of its pipeline, of a convention, or a number as text"
            .to_owned())
    }

    /// An overlay holds some lists whole, and a copy of a value no longer follows its setter.
    fn check_copies(&self, attempt: &Attempt) -> Result<(), String> {
        let text = self.text.with_tree(&attempt.tree);
        for (goal, given) in self.prover.goals.iter().zip(&attempt.given).filter(|(goal, _)| goal.edit.is_some()) {
            for change in goal.misses(given) {
                let list = match change.shape {
                    Shape::Field => continue,
                    Shape::InWholeList(end) => change.path.get(..end).and_then(|steps| find(given, steps)),
                    Shape::Order => change.old,
                };
                if list.is_some_and(|list| text.is_set_within(list)) {
                    return Err("that would copy a value which has a `# kpt-set:` comment".to_owned());
                }
            }
        }
        Ok(())
    }

    /// Nothing if no edited field is left for the overlay.
    fn amended(&self, attempt: &Attempt, overlay: Overlay, destinations: &mut Destinations) -> Option<Node> {
        let mut root = None;
        for (index, (goal, given)) in
            self.prover.goals.iter().zip(&attempt.given).enumerate().filter(|(_, (goal, _))| goal.edit.is_some())
        {
            for change in &goal.misses(given) {
                let Some((steps, patched)) = overlay(&attempt.tree, goal, change) else { continue };
                let root = root.get_or_insert_with(|| attempt.tree.root.clone());
                Amendment { kind: goal.built.kind, change, avoids_null: is_in_a_clone(&attempt.tree.root) }.apply(
                    reach(root, &steps)?,
                    patched.len(),
                    goal.written().at(patched),
                );
                for emptied in [steps.as_slice(), &path(["spec", "patches"])] {
                    if find(root, emptied).is_some_and(is_empty) {
                        assign(root, emptied, None);
                    }
                }
                destinations.entry(index).or_default().insert(field_path(steps));
            }
        }
        root
    }
}

fn pod_template(tree: &Tree, goal: &Goal<'_>, change: &Change<'_>) -> Option<(Vec<Step>, &'static [&'static str])> {
    let template = goal.built.kind.pod_template_path()?;
    let is_patched = change.old.is_some_and(|built| field_at(tree, built.place).as_deref() == Some("patches"));
    if is_patched || !change.keys().starts_with(template) || change.path.len() == template.len() {
        return None;
    }
    Some(([home(&tree.root, goal.built)?, path(["podTemplate"])].concat(), template))
}

fn patch(_: &Tree, goal: &Goal<'_>, _: &Change<'_>) -> Option<(Vec<Step>, &'static [&'static str])> {
    Some((path(["spec", "patches", &format!("{}/{}", goal.built.kind.name(), goal.built.given_name)]), &[]))
}
