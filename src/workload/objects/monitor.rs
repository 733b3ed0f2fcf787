//! The ServiceMonitor.

use super::Object;
use super::object::types;
use super::value::{list, map};
use crate::workload::plan::{Monitor, Unit};

pub fn object<'p>(monitor: &'p Monitor, unit: &'p Unit) -> Object<'p> {
    let endpoint = map! {
        "port": monitor.port.name.as_ref(),
        "targetPort": monitor.port.name.is_none().then_some(monitor.port.target),
        "path": &monitor.path,
        "interval": monitor.interval.as_ref(),
        "scrapeTimeout": monitor.scrape_timeout.as_ref(),
    };
    let spec = map! { "selector": map! { "matchLabels": monitor.selector.as_slice() }, "endpoints": list([endpoint]) };
    Object::new(types("monitoring.coreos.com/v1", "ServiceMonitor"), &unit.name, &monitor.labels, map! { "spec": spec })
}
