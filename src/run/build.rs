//! From one Workload to its objects, in the form that its pipeline leaves them in.

use crate::expand::{Resolver, Surroundings};
use crate::finding::Finding;
use crate::kube::validate::pod::containers;
use crate::package::{Built, Delivery, Resource, Source};
use crate::pipeline::Pipelines;
use crate::settings::Settings;
use crate::yaml::Tree;

pub(super) struct Builder<'a> {
    pub resolver: Resolver<'a>,
    pub pipelines: &'a Pipelines<'a>,
    pub settings: &'a Settings,
}

impl Builder<'_> {
    /// What the source gives with `tree` as its content. Nothing if a finding stands in the way of valid output.
    pub(super) fn build(&self, source: &Source<'_>, tree: &Tree, findings: &mut Vec<Finding>) -> Option<Vec<Built>> {
        let known = findings.len();
        let workload = Resource { item: source.item(), tree };
        let surroundings = Surroundings {
            under_kustomize: source.delivery == Delivery::Kustomized,
            namespace: self.pipelines.namespace(source),
            namespace_of_peer: &|peer| self.pipelines.namespace_of_peer(peer),
            follow: &|objects| self.pipelines.follow(source, objects),
        };
        let objects = self.resolver.resolve(workload, &surroundings, findings);

        let report = &mut workload.report(findings);
        let pods = objects.iter().filter_map(|built| built.object.pod_template()?.get("spec"));
        for image in pods.flat_map(containers).filter_map(|container| container.get("image")) {
            self.settings.check_image(image, report);
        }
        let is_valid = !findings.iter().skip(known).any(|finding| finding.rule.is_guard());
        is_valid.then_some(objects)
    }
}
