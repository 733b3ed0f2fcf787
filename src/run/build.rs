//! From Workloads to their objects, in the form that their pipelines leave them in.

use crate::expand::{Resolver, Surroundings, check_partial};
use crate::finding::Finding;
use crate::layers::Layers;
use crate::package::{Delivery, Expanded, Expansion, Package, Resource, Source};
use crate::pipeline::Pipelines;
use crate::plan::WORKLOADS_WORTH_THREADS;
use crate::settings::Settings;
use crate::threads;
use crate::yaml::Tree;
use crate::yaml::limits::{Allowance, REPEATS};

pub(super) struct Builder<'a> {
    resolver: Resolver<'a>,
    layers: &'a Layers<'a>,
    pipelines: &'a Pipelines<'a>,
    settings: &'a Settings,
}

impl<'a> Builder<'a> {
    pub(super) fn new(
        package: &'a Package<'a>,
        layers: &'a Layers<'a>,
        pipelines: &'a Pipelines<'a>,
        settings: &'a Settings,
    ) -> Self {
        Self { resolver: Resolver::new(package, settings, layers), layers, pipelines, settings }
    }

    /// Each Workload first gets an equal share of what a run may repeat. One that needs more gets what is left, in
    /// input order, so that the result does not depend on the threads.
    pub(super) fn expand_all<'s>(
        &self,
        mut sources: Vec<Source<'s>>,
        findings: &mut Vec<Finding>,
    ) -> Vec<Expansion<'s>> {
        self.check_layers(sources.iter().any(|source| source.delivery == Delivery::Kustomized), findings);
        let share = REPEATS.share(sources.len());
        let results = threads::map(&sources, WORKLOADS_WORTH_THREADS, |source| {
            let mut faults = Vec::new();
            // Only the item's own tree can be found again, when a finding is located.
            let own_id = source.id.filter(|_| source.revised.is_none());
            let merged =
                self.layers.merge(Resource { item: source.item(), tree: source.own_tree() }, own_id, &mut faults);
            let expanded = self.expand(source, merged.as_ref().unwrap_or(source.own_tree()), share);
            (merged, faults, expanded)
        });
        let mut left = REPEATS;
        for repeated in results.iter().filter_map(|(.., expanded)| expanded.repeated) {
            let _ = left.spend(repeated.nodes, repeated.bytes);
        }
        let expansions = sources.drain(..).zip(results).map(|(mut source, (merged, mut faults, mut expanded))| {
            source.merged = merged;
            if expanded.repeated.is_none() {
                expanded = self.expand(&source, source.workload().tree, left);
                let repeated = expanded.repeated.unwrap_or(left);
                let _ = left.spend(repeated.nodes, repeated.bytes);
            }
            findings.append(&mut faults);
            findings.append(&mut expanded.findings);
            Expansion { source, objects: expanded.objects }
        });
        expansions.collect()
    }

    fn check_layers(&self, under_kustomize: bool, findings: &mut Vec<Finding>) {
        let specs = self.layers.specs();
        let checked = threads::map(&specs, WORKLOADS_WORTH_THREADS * 8, |(layer, spec)| {
            let mut findings = Vec::new();
            check_partial(spec, self.settings.kube_version, under_kustomize, &mut layer.report(&mut findings));
            findings
        });
        findings.extend(checked.into_iter().flatten());
    }

    /// What the source would give with `tree` as its own content.
    pub(super) fn trial(&self, source: &Source<'_>, tree: &Tree) -> Expanded {
        let Some(merged) = self.layers.merge(Resource { item: source.item(), tree }, None, &mut Vec::new()) else {
            return self.expand(source, tree, REPEATS);
        };
        let mut expanded = self.expand(source, &merged, REPEATS);
        expanded.objects.iter_mut().flatten().for_each(|built| merged.places.restore(built.object.root_mut()));
        expanded
    }

    fn expand(&self, source: &Source<'_>, tree: &Tree, allowance: Allowance) -> Expanded {
        let workload = Resource { item: source.item(), tree };
        let surroundings = Surroundings {
            under_kustomize: source.delivery == Delivery::Kustomized,
            namespace: self.pipelines.namespace(source, workload),
            namespace_of_peer: &|peer| self.pipelines.namespace_of_peer(peer),
            follow: &|objects| self.pipelines.follow(source, workload, objects),
        };
        self.resolver.expand(workload, &surroundings, allowance)
    }
}
