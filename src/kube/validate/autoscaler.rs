//! HorizontalPodAutoscalers.

use super::check::Check::{self, Among, Between, Text};
use super::check::MAX;
use super::relations::{exactly_with, narrow};
use super::resources::{amount, positive_amount, resource_name};
use super::table::{Table, table};
use crate::finding::{Report, Rule};
use crate::kube::format::{self, Outcome};
use crate::yaml::Node;

const METRIC_SOURCES: [(&str, &str); 5] = [
    ("Resource", "resource"),
    ("ContainerResource", "containerResource"),
    ("Pods", "pods"),
    ("Object", "object"),
    ("External", "external"),
];

pub const FIELDS: Table<Check> = table! {
    ("HorizontalPodAutoscalerSpec", "minReplicas" | "maxReplicas")
    | ("MetricTarget", "averageUtilization")
    | ("HPAScalingPolicy", "value") => Between(1, MAX),
    ("MetricSpec", "type") => Among(&["Resource", "ContainerResource", "Pods", "Object", "External"]),
    ("MetricTarget", "type") => Among(&["Utilization", "Value", "AverageValue"]),
    ("MetricTarget", "value" | "averageValue") => Text(positive_amount),
    ("MetricIdentifier", "name") | ("CrossVersionObjectReference", "name" | "kind") => Text(format::path_segment),
    ("CrossVersionObjectReference", "apiVersion") => Text(api_version),
    ("ContainerResourceMetricSource", "name") => Text(resource_name),
    ("ContainerResourceMetricSource", "container") => Text(format::dns_label),
    ("HPAScalingRules", "tolerance") => Text(|text| amount(text).map(drop)),
    ("HPAScalingRules", "selectPolicy") => Among(&["Max", "Min", "Disabled"]),
    ("HPAScalingRules", "stabilizationWindowSeconds") => Between(0, 3600),
    ("HPAScalingPolicy", "type") => Among(&["Pods", "Percent"]),
    ("HPAScalingPolicy", "periodSeconds") => Between(1, 1800),
};

pub fn bounds(spec: &Node, report: &mut Report<'_>) {
    if let Some((fewest, most)) = spec.get("minReplicas").zip(spec.int("maxReplicas"))
        && most > 0
        && fewest.as_int() > Some(most)
    {
        let message = format!("this is above `maxReplicas` ({most}); lower it, or raise that");
        report.add(Rule::CONFLICTING_FIELDS, fewest.place, message);
    }
}

pub fn metric(metric: &Node, report: &mut Report<'_>) {
    if METRIC_SOURCES.iter().any(|(name, _)| metric.text("type") == Some(name)) {
        for (name, source) in METRIC_SOURCES {
            exactly_with(source, "type", name, metric, report);
        }
    }
}

pub fn target(target: &Node, report: &mut Report<'_>) {
    if target.get("type").is_some_and(|kind| report.is_faulty(kind.place)) {
        return;
    }
    for (name, field) in [("Utilization", "averageUtilization"), ("Value", "value"), ("AverageValue", "averageValue")] {
        exactly_with(field, "type", name, target, report);
    }
}

pub fn target_type(allowed: &[&str], source: &Node, report: &mut Report<'_>) {
    narrow(allowed, source.at(&["target", "type"]), report);
}

pub fn scaling_rules(rules: &Node, report: &mut Report<'_>) {
    if rules.get("policies").is_some_and(|policies| policies.items().is_empty()) {
        report.add(Rule::MISSING_FIELD, rules.place, "`policies` is empty; add a policy, or remove the list");
    }
}

fn api_version(text: &str) -> Outcome {
    format::demand(text.matches('/').count() <= 1, text, "API version", "write `VERSION` or `GROUP/VERSION`")
}
