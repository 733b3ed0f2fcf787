//! HTTPRoutes and ServiceMonitors. Their CRDs differ between clusters, so only what every version has is checked.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use serde::de::IgnoredAny;

use super::dialect::Finished;
use super::relations::{among, at_most_entries, needs};
use crate::finding::wording::{nearest, quoted};
use crate::finding::{Report, Rule};
use crate::kube::format;
use crate::kube::kind::Kind;
use crate::kube::version::KubeVersion;
use crate::read::read;
use crate::yaml::{Node, Value};

pub(super) fn check(root: &mut Node, kind: Kind, version: KubeVersion, report: &mut Report<'_>) {
    let Some(spec) = root.get_mut("spec") else { return };
    if !matches!(spec.value, Value::Map(_)) {
        report.add(Rule::WRONG_TYPE, spec.place, "this is no map; write a map");
    } else if kind == Kind::HttpRoute {
        route(spec, &Finished(version), report);
    } else {
        monitor(spec, &Finished(version), report);
    }
}

fn route(spec: &mut Node, dialect: &Finished, report: &mut Report<'_>) {
    for (field, most) in [("parentRefs", 32), ("rules", 16)] {
        at_most_entries(most, field, spec, report);
        if let Some(list) = spec.get_mut(field) {
            read::<Vec<IgnoredAny>>(list, dialect, report);
        }
    }
    at_most_entries(16, "hostnames", spec, report);
    if let Some(hosts) = spec.get_mut("hostnames") {
        read::<Vec<String>>(hosts, dialect, report);
        for host in hosts.items() {
            report.check(host.place, host.as_str().map_or(Ok(()), format::host));
        }
    }
    let backends = spec.list("rules").iter().flat_map(|rule| rule.list("backendRefs"));
    for reference in spec.list("parentRefs").iter().chain(backends) {
        needs("name", "a reference", reference, report);
    }
}

fn monitor(spec: &mut Node, dialect: &Finished, report: &mut Report<'_>) {
    needs("selector", "a ServiceMonitor", spec, report);
    if let Some(selector) = spec.get_mut("selector") {
        read::<LabelSelector>(selector, dialect, report);
    }
    match spec.get_mut("endpoints") {
        Some(endpoints) => {
            read::<Vec<IgnoredAny>>(endpoints, dialect, report);
            endpoints.items().iter().for_each(|one| endpoint(one, report));
        }
        None => needs("endpoints", "a ServiceMonitor", spec, report),
    }
}

/// A later version of the operator may have more fields, so only a typo of one of these is refused.
const ENDPOINT_FIELDS: [&str; 25] = [
    "authorization",
    "basicAuth",
    "bearerTokenFile",
    "bearerTokenSecret",
    "enableHttp2",
    "filterRunning",
    "followRedirects",
    "honorLabels",
    "honorTimestamps",
    "interval",
    "metricRelabelings",
    "noProxy",
    "oauth2",
    "params",
    "path",
    "port",
    "proxyConnectHeader",
    "proxyFromEnvironment",
    "proxyUrl",
    "relabelings",
    "scheme",
    "scrapeTimeout",
    "targetPort",
    "tlsConfig",
    "trackTimestampsStaleness",
];

fn endpoint(endpoint: &Node, report: &mut Report<'_>) {
    for (key, value) in endpoint.entries().iter().filter(|(key, _)| !ENDPOINT_FIELDS.contains(&key.as_str())) {
        if let Some(meant) = nearest(key, ENDPOINT_FIELDS) {
            let message = format!("unknown field {}; did you mean `{meant}`?", quoted(key));
            report.add_at_key(Rule::UNKNOWN_FIELD, value.place, message).propose(key, meant);
        }
    }
    if let Some((node, scheme)) = endpoint.get("scheme").zip(endpoint.text("scheme")) {
        among(&["http", "https", "HTTP", "HTTPS"], scheme, node, report);
    }
}
