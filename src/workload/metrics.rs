//! The ServiceMonitor.

use smol_str::SmolStr;

use super::components::Component;
use super::context::Context;
use super::labels::Labels;
use super::plan::Monitor;
use super::ports::Ports;
use super::values::milliseconds;
use crate::finding::Rule;

/// Only the main Service has this label, so that extra Services do not double each scrape.
pub const SERVICE_LABEL: SmolStr = SmolStr::new_static("fn.kpt.dev/metrics");

pub fn resolve(
    component: &Component<'_>,
    labels: &Labels,
    ports: &Ports<'_>,
    cx: &mut Context<'_, '_>,
) -> Option<Monitor> {
    let spec = component.get(|spec| &spec.metrics)?;
    if let (Some(interval), Some(timeout)) = (&spec.interval, &spec.scrape_timeout)
        && matches!((milliseconds(interval), milliseconds(timeout)), (Ok(interval), Ok(timeout)) if timeout > interval)
    {
        cx.report.add(
            Rule::CONFLICTING_FIELDS,
            timeout.place,
            "Prometheus refuses a timeout that is longer than `interval`; shorten it",
        );
    }
    let monitor_labels = labels.with(spec.labels.as_ref(), cx.report);
    ports.require_service("`metrics`", spec.place, cx)?;
    Some(Monitor {
        labels: monitor_labels,
        selector: labels
            .selector()
            .iter()
            .cloned()
            .chain([(SERVICE_LABEL, component.object_name.value.clone())])
            .collect(),
        port: ports.tcp(spec.port.as_ref(), Some("metrics"), spec.place, cx)?.clone(),
        path: spec.path.as_ref().map_or(SmolStr::new_static("/metrics"), |path| path.0.clone()),
        interval: spec.interval.as_ref().map(|interval| interval.0.clone()),
        scrape_timeout: spec.scrape_timeout.as_ref().map(|timeout| timeout.0.clone()),
    })
}
