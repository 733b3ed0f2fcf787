//! A query in the path that Prometheus scrapes.

use super::survey::{Survey, list_at};
use super::warnings::Warnings;
use crate::finding::{Rule, rules};
use crate::kube::Kind;

rules! {
    METRICS_PATH_QUERY = "metrics-path-query", Warning,
        when "the metrics path has a query, which Prometheus escapes",
        cure "patch it into the endpoint's `params`",
        example "metrics: {path: '/metrics?format=text'}",
        source "https://prometheus-operator.dev/docs/api-reference/api/";
}

pub(super) fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    for monitor in survey.judged(Kind::ServiceMonitor) {
        for path in list_at(monitor.root, &["spec", "endpoints"]).iter().filter_map(|endpoint| endpoint.get("path")) {
            if path.as_str().is_some_and(|text| text.contains('?')) {
                let message = "Prometheus sends this `?` as `%3F`, so the scrape asks for another path; move the query to the endpoint's `params`, through `patches`";
                warnings.add(Rule::METRICS_PATH_QUERY, (monitor, path), message);
            }
        }
    }
}
