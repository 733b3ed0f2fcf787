//! Builds variants of one Workload, within a budget.

use super::snapshot::{self, Snapshots};
use crate::package::{Expanded, Source, Trial};
use crate::yaml::Node;
use crate::yaml::limits::Allowance;

const MOST_FOR_A_WORKLOAD: usize = 1024;
/// What the trials of one run may read and build.
pub(super) const BUDGET: Allowance = Allowance { nodes: 20_000_000, bytes: 512 << 20 };

pub(super) struct Trials<'t> {
    source: &'t Source<'t>,
    build: Trial<'t>,
    budget: &'t mut Allowance,
    made: usize,
}

pub(super) enum Variant {
    Valid(Snapshots),
    Invalid { errors: usize },
}

pub(super) struct Exhausted;

impl<'t> Trials<'t> {
    pub(super) fn new(source: &'t Source<'t>, build: Trial<'t>, budget: &'t mut Allowance) -> Self {
        Self { source, build, budget, made: 0 }
    }

    /// The Workload as the update left it.
    pub(super) fn root(&self) -> &'t Node {
        &self.source.written.tree.root
    }

    pub(super) fn run(&mut self, root: Node) -> Result<Variant, Exhausted> {
        self.made += 1;
        self.spend(&root)?;
        let Expanded { objects, findings, repeated } =
            (self.build)(self.source, &self.source.written.tree.with_root(root));
        repeated.ok_or(Exhausted)?;
        let Some(objects) = objects else {
            return Ok(Variant::Invalid {
                errors: findings.iter().filter(|finding| finding.rule.is_always_an_error()).count(),
            });
        };
        objects.iter().try_for_each(|built| self.spend(&built.object))?;
        Ok(Variant::Valid(snapshot::of_built(&objects)))
    }

    fn spend(&mut self, node: &Node) -> Result<(), Exhausted> {
        let (nodes, bytes) = node.size();
        if self.made <= MOST_FOR_A_WORKLOAD && self.budget.spend(nodes, bytes) { Ok(()) } else { Err(Exhausted) }
    }
}
