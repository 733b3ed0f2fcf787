//! Moves each finding about a merged Workload to where its value was written.

use foldhash::HashSet;

use super::scope::Layers;
use crate::finding::{Elsewhere, Finding, Related, field_path};
use crate::package::Resource;
use crate::yaml::Span;

impl<'a> Layers<'a> {
    /// A fault in a layer is reported once, whatever the number of Workloads that it reaches.
    pub(crate) fn locate(&self, findings: &mut Vec<Finding>) {
        if self.is_empty() {
            return;
        }
        for finding in findings.iter_mut() {
            finding.related.iter_mut().for_each(|related| self.locate_related(related));
            let Some((elsewhere, resource, span)) = finding.elsewhere.take().and_then(|it| self.resolve(it)) else {
                continue;
            };
            if self.is_shared(elsewhere.place) {
                finding.message = format!("in {}: {}", finding.subject, finding.message);
            }
            let below = finding.path.get(elsewhere.path_length..).unwrap_or_default();
            finding.path = field_path(resource.tree.places.steps(elsewhere.place.in_doc(0))) + below;
            (finding.subject, finding.span) = (resource.item.subject.clone(), span);
        }
        let mut seen = HashSet::default();
        findings.retain(|it| {
            !matches!(it.subject.kind.as_str(), "WorkloadDefaults" | "WorkloadOverlay")
                || seen.insert((it.subject.source, it.span.start(), it.rule))
        });
    }

    fn locate_related(&self, related: &mut Related) {
        if let Some((_, resource, span)) = related.elsewhere.take().and_then(|it| self.resolve(it)) {
            (related.subject, related.span) = (resource.item.subject.clone(), span);
        }
    }

    fn resolve(&self, elsewhere: Elsewhere) -> Option<(Elsewhere, Resource<'a>, Span)> {
        let resource = self.items.get((elsewhere.place.doc() as usize).checked_sub(1)?)?.resource()?;
        let (places, place) = (&resource.tree.places, elsewhere.place.in_doc(0));
        Some((elsewhere, resource, if elsewhere.is_key { places.key_span(place) } else { places.span(place) }))
    }
}
