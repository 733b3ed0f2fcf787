//! The PodDisruptionBudget.

use super::metadata::Metadata;
use super::rollout::at_most_all;
use crate::expand::context::Context;
use crate::expand::labels::custom_selector;
use crate::expand::parts::{Part, map};

use crate::expand::unit::Unit;
use crate::finding::Rule;
use crate::kube::Kind;
use crate::package::Built;

pub(super) fn build(unit: &Unit<'_>, cx: &mut Context<'_, '_>) -> Option<Built> {
    let spec = unit.component.get(|spec| &spec.disruption_budget)?;
    cx.exclusive(("minAvailable", &spec.min_available), ("maxUnavailable", &spec.max_unavailable));
    at_most_all(&spec.min_available, cx);
    at_most_all(&spec.max_unavailable, cx);
    if spec.min_available.or(spec.max_unavailable).is_none() {
        cx.report.add(Rule::MISSING_FIELD, spec.place, "a budget needs `minAvailable` or `maxUnavailable`; add one");
        return None;
    }
    let labels = match &spec.selector {
        Some(custom) => custom_selector(custom, cx).as_slice().node(custom.place),
        None => unit.labels.pod_selector(spec.place, cx.report),
    };
    let selector = map!(spec.place; "matchLabels": labels);
    let body = map!(spec.place; "minAvailable": spec.min_available, "maxUnavailable": spec.max_unavailable, "selector": selector);
    let metadata = Metadata::of(unit, &spec.name, &spec.labels, &spec.annotations, cx);
    Some(metadata.with_spec(Kind::PodDisruptionBudget, body, cx))
}
