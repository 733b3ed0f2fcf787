//! A scrape timeout above the interval that Prometheus uses where a monitor sets none.

use super::survey::{Survey, list_at};
use super::warnings::Warnings;
use crate::expand::spec::milliseconds;
use crate::finding::{Rule, rules};
use crate::kube::Kind;

rules! {
    LONG_SCRAPE_TIMEOUT = "long-scrape-timeout", Warning,
        when "`scrapeTimeout` is above the default interval of 30 s, and no `interval` is set",
        cure "set `interval`",
        example "metrics: {endpoint: {scrapeTimeout: 60s}}",
        source "https://prometheus-operator.dev/docs/api-reference/api/";
}

const DEFAULT_INTERVAL_MS: u64 = 30_000;

pub(super) fn check(survey: &Survey<'_>, warnings: &mut Warnings<'_>) {
    for monitor in survey.judged(Kind::ServiceMonitor) {
        for endpoint in list_at(monitor.root, &["spec", "endpoints"]).iter().filter(|one| one.get("interval").is_none())
        {
            if let Some(timeout) = endpoint.get("scrapeTimeout")
                && timeout.as_str().and_then(|text| milliseconds(text).ok()) > Some(DEFAULT_INTERVAL_MS)
            {
                let message = "this is above the default interval of 30 s, and the Prometheus operator drops such a monitor; set an `interval` that is at least as long";
                warnings.add(Rule::LONG_SCRAPE_TIMEOUT, (monitor, timeout), message);
            }
        }
    }
}
