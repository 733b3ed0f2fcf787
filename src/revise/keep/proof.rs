//! Builds a changed Workload, and finds what its objects still lack.

use foldhash::{HashMap, HashSet};

use super::edit::{Change, Edit};
use crate::finding::Finding;
use crate::kube::compare::{self, Normal};
use crate::package::{Built, Expanded, Source, Trial};
use crate::plan::is_derived;
use crate::yaml::{Node, Step, Tree};

/// A field of the object at a position among the Workload's.
pub(super) type Field = (usize, Vec<Step>);

/// What an object will mean when the next run gets it.
pub(super) type OnArrival<'a> = &'a dyn Fn(&Built) -> Normal;

/// What the Workload must give in the place of one object: its edited version, or else the same again.
pub(super) struct Goal<'a> {
    pub built: &'a Built,
    pub edit: Option<&'a Edit<'a>>,
    meaning: Normal,
}

impl Goal<'_> {
    pub(super) fn written(&self) -> &Node {
        self.edit.map_or(&self.built.object, |edit| &edit.versions.stored.tree.root)
    }

    /// A hash of other fields follows them, so it does not count.
    pub(super) fn misses<'g>(&'g self, given: &'g Normal) -> Vec<Change<'g>> {
        let misses = compare::changes(given, &self.meaning).into_iter().filter(|miss| !is_derived(miss, self.built));
        misses.map(|miss| Change::new(miss, self.written())).collect()
    }
}

/// A Workload that is valid, and gives the same objects by name.
pub(super) struct Attempt {
    pub tree: Tree,
    /// The meaning of each object.
    pub given: Vec<Normal>,
    pub misses: HashSet<Field>,
}

pub(super) struct Prover<'a> {
    pub goals: Vec<Goal<'a>>,
    source: &'a Source<'a>,
    on_arrival: OnArrival<'a>,
    trial: Trial<'a>,
}

impl<'a> Prover<'a> {
    pub(super) fn new(
        source: &'a Source<'a>,
        objects: &'a [Built],
        edits: &'a [Edit<'a>],
        on_arrival: OnArrival<'a>,
        trial: Trial<'a>,
    ) -> Self {
        let edits: HashMap<_, _> = edits.iter().map(|edit| (edit.versions.built.key(), edit)).collect();
        let goals = objects.iter().map(|built| {
            let edit = edits.get(&built.key()).copied();
            let meaning = edit.map_or_else(|| on_arrival(built), |edit| edit.versions.old.clone());
            Goal { built, edit, meaning }
        });
        Self { goals: goals.collect(), source, on_arrival, trial }
    }

    /// Fails with the reason.
    pub(super) fn attempt(&self, root: Node, earlier: &Tree) -> Result<Attempt, String> {
        let tree = earlier.with_root(root);
        let Expanded { objects, findings, .. } = (self.trial)(self.source, &tree);
        let Some(objects) = objects else {
            let Some(Finding { path, message, .. }) = findings.iter().find(|finding| finding.rule.is_always_an_error())
            else {
                return Err("the Workload would be invalid".to_owned());
            };
            return Err(format!("the Workload would be invalid at `{path}` ({message})"));
        };
        if !objects.iter().map(Built::key).eq(self.goals.iter().map(|goal| goal.built.key())) {
            return Err("the Workload would give other objects".to_owned());
        }
        let given: Vec<_> = objects.iter().map(self.on_arrival).collect();
        let misses = self.goals.iter().zip(&given).enumerate().flat_map(|(index, (goal, given))| {
            goal.misses(given).into_iter().map(move |miss| (index, miss.path.clone()))
        });
        Ok(Attempt { tree, misses: misses.collect(), given })
    }
}
