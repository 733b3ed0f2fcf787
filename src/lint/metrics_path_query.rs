//! A query in the path that Prometheus scrapes.

use super::survey::{Survey, list_at};
use super::warnings::Warnings;
use crate::finding::Rule;
use crate::kube::Kind;

pub(super) fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    for monitor in survey.generated(Kind::ServiceMonitor) {
        for path in list_at(monitor.root, &["spec", "endpoints"]).iter().filter_map(|endpoint| endpoint.get("path")) {
            if path.as_str().is_some_and(|text| text.contains('?')) {
                let message = "Prometheus sends this `?` as `%3F`, so the scrape asks for another path; move the query to the endpoint's `params`, through `patches`";
                warnings.add(Rule::METRICS_PATH_QUERY, (monitor, path), message);
            }
        }
    }
}
