//! The functions that a Kptfile runs around this one.

use std::collections::BTreeSet;

use smol_str::SmolStr;

use crate::finding::{Finding, Rule};
use crate::krm::{Built, Delivery, Expansion, FUNCTION_NAME, Host, Package, Resource, Source, function_name, mutators};

/// Catalog functions that edit the generated objects but skip the Workload.
const UNDONE_MUTATORS: [&str; 4] = ["set-namespace", "set-labels", "set-annotations", "set-image"];

pub struct Pipelines<'a> {
    _package: &'a Package<'a>,
}

impl<'a> Pipelines<'a> {
    pub fn read(package: &'a Package<'a>, sources: &[Source<'_>], host: Host, findings: &mut Vec<Finding>) -> Self {
        let running: BTreeSet<_> = sources
            .iter()
            .filter_map(|source| match host {
                Host::Check if package.layout.is_visible(&source.owner.package) => Some(source.owner.package.as_str()),
                _ => (source.delivery == Delivery::InPlace).then_some(""),
            })
            .collect();
        for kptfile in running.iter().filter_map(|directory| package.layout.kptfile(directory)) {
            check_mutator_order(kptfile, findings);
        }
        Self { _package: package }
    }

    /// The namespace that the pipeline gives the Workload's account.
    pub fn namespace(&self, _source: &Source<'_>) -> Option<SmolStr> {
        None
    }

    /// Does to the objects what the functions that can be followed would do.
    pub fn follow(&self, _source: &Source<'_>, _objects: &mut [Built]) {}

    /// Reports functions that leave the objects stale or broken.
    pub fn check(&self, _expansions: &[Expansion<'_>], _findings: &mut Vec<Finding>) {}
}

fn check_mutator_order(kptfile: Resource<'_>, findings: &mut Vec<Finding>) {
    let entries: Vec<_> = mutators(kptfile.tree).iter().filter_map(function_name).collect();
    let ours = entries.iter().rposition(|(name, _)| *name == FUNCTION_NAME).unwrap_or_default();
    let mut report = kptfile.report(findings);
    for (name, node) in entries.iter().take(ours).filter(|(name, _)| UNDONE_MUTATORS.contains(name)) {
        let message = format!(
            "`{FUNCTION_NAME}` runs later and rebuilds its objects, which undoes `{name}` on them; move this entry after it"
        );
        report.add(Rule::MUTATOR_ORDER, node.place, message);
    }
}
