//! The ServiceMonitor.

use smol_str::SmolStr;

use super::metadata::Metadata;
use crate::expand::context::Context;
use crate::expand::labels::custom_selector;
use crate::expand::parts::{Pairs, extend, map, pairs, text};
use crate::expand::spec::milliseconds;
use crate::expand::unit::Unit;
use crate::finding::Rule;
use crate::kube::Kind;
use crate::package::Built;
use crate::read::At;
use crate::yaml::{Node, Place};

/// Only the main Service has this label, so that extra Services do not double each scrape.
pub(super) const SERVICE_LABEL: SmolStr = SmolStr::new_static("fn.kpt.dev/metrics");

pub(super) fn build(unit: &Unit<'_>, cx: &mut Context<'_, '_>) -> Option<Built> {
    let spec = unit.component.get(|spec| &spec.metrics)?;
    if let (Some(interval), Some(timeout)) = (&spec.interval, &spec.scrape_timeout)
        && matches!((milliseconds(interval), milliseconds(timeout)), (Ok(interval), Ok(timeout)) if timeout > interval)
    {
        let message = "Prometheus refuses a timeout that is longer than `interval`; shorten it";
        cx.report.add(Rule::CONFLICTING_FIELDS, timeout.place, message);
    }
    let metadata = Metadata::of(unit, &spec.name, &spec.labels, &spec.annotations, cx);
    unit.ports.require_service("`metrics`", spec.place, cx)?;
    let further = cx.tidy_copy(spec.endpoint.as_ref());
    let has_own_target = cx.is_bare
        && spec.port.is_none()
        && further.as_ref().is_some_and(|further| further.get("targetPort").is_some());
    let port = if has_own_target {
        None
    } else {
        Some(unit.ports.tcp(spec.port.as_ref(), Some("metrics"), spec.place, cx)?)
    };
    let usual_path = (!cx.is_bare).then_some(At { place: spec.place, value: SmolStr::new_static("/metrics") });
    let mut endpoint = map!(spec.place;
        "port": port.and_then(|port| port.name.as_ref()),
        "targetPort": port.filter(|port| port.name.is_none()).map(|port| port.target),
        "path": spec.path.as_ref().map(text).or(usual_path),
        "interval": spec.interval.as_ref().map(text),
        "scrapeTimeout": spec.scrape_timeout.as_ref().map(text),
    );
    for field in ["targetPort", "port", "path", "interval", "scrapeTimeout"].into_iter().skip(has_own_target.into()) {
        if let Some(node) = further.as_ref().and_then(|further| further.get(field)) {
            cx.refuse(Rule::CONFLICTING_FIELDS, node.place, "`metrics` itself gives this; set it there");
        }
    }
    extend(&mut endpoint, further);
    let mut endpoints = vec![endpoint];
    endpoints.extend(cx.tidy_copy(spec.extra_endpoints.as_ref()).iter().flat_map(Node::items).cloned());
    let labels = match &spec.selector {
        Some(custom) => custom_selector(custom, cx).value,
        None => service_selector(unit, spec.place, cx),
    };
    let selector = map!(spec.place; "matchLabels": labels.as_slice());
    Some(metadata.with_spec(
        Kind::ServiceMonitor,
        map!(spec.place;
            "jobLabel": spec.job_label.as_ref(),
            "namespaceSelector": cx.tidy_copy(spec.namespace_selector.as_ref()),
            "selector": selector,
            "endpoints": endpoints,
        ),
        cx,
    ))
}

/// Labels that only the main Service has all of. In a bare Workload, those that were written for it.
fn service_selector(unit: &Unit<'_>, place: Place, cx: &mut Context<'_, '_>) -> Pairs {
    if !cx.is_bare {
        let own = (SERVICE_LABEL, At { place, value: unit.service_name().value });
        return unit.labels.selector.iter().cloned().chain([own]).collect();
    }
    let labels =
        unit.labels.of_object(pairs(unit.ports.service.and_then(|service| service.labels.as_ref())), cx.report);
    if labels.is_empty() {
        cx.report.add(
            Rule::MISSING_FIELD,
            place,
            "the Service has no label for this to select it by; add `expose.service.labels`",
        );
    }
    labels
}
