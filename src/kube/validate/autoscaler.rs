//! HorizontalPodAutoscalers.

use super::check::Check::{self, Among, Between, Text};
use super::check::MAX;
use super::relations::{exactly_one, exactly_with, narrow, needs};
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

const TARGETS: [(&str, &str); 3] =
    [("Utilization", "averageUtilization"), ("Value", "value"), ("AverageValue", "averageValue")];

pub(super) const FIELDS: Table<Check> = table! {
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

pub(super) fn spec(spec: &Node, report: &mut Report<'_>) {
    if let Some(target) = spec.get("scaleTargetRef")
        && target.text("kind") != Some("ReplicationController")
        && !target.text("apiVersion").is_some_and(|api| api.contains('/'))
    {
        let place = target.get("apiVersion").unwrap_or(target).place;
        report.add(Rule::INVALID_VALUE, place, "the target's `apiVersion` needs a group; write one such as `apps/v1`");
    }
    if let Some((fewest, most)) = spec.get("minReplicas").zip(spec.int("maxReplicas"))
        && most > 0
        && fewest.as_int() > Some(most)
    {
        let message = format!("this is above `maxReplicas` ({most}); lower it, or raise that");
        report.add(Rule::CONFLICTING_FIELDS, fewest.place, message);
    }
}

pub(super) fn metric(metric: &Node, report: &mut Report<'_>) {
    if METRIC_SOURCES.iter().any(|(name, _)| metric.text("type") == Some(name)) {
        for (name, source) in METRIC_SOURCES {
            exactly_with(source, "type", name, metric, report);
        }
    }
}

/// The controller goes by which of the source's `amounts` is there, whatever the `type` says.
pub(super) fn target(amounts: &[&str], source: &Node, report: &mut Report<'_>) {
    let Some(target) = source.get("target").filter(|target| !report.is_faulty(target.place)) else { return };
    exactly_one(amounts, target, report);
    let used = TARGETS.iter().find(|(_, field)| amounts.contains(field) && target.get(field).is_some());
    if let Some((name, field)) = used
        && let Some(kind) = target.get("type").filter(|kind| kind.as_str() != Some(name))
        && !report.is_faulty(target.place)
    {
        report.add(Rule::IGNORED_FIELD, kind.place, format!("the autoscaler goes by `{field}`; write `{name}`"));
    }
}

/// Only here does the `type` choose the amount.
pub(super) fn object_target(source: &Node, report: &mut Report<'_>) {
    let Some(target) = source.get("target") else { return };
    narrow(&["Value", "AverageValue"], target.get("type"), report);
    if let Some((name, field)) = TARGETS.iter().find(|(name, _)| target.text("type") == Some(name))
        && !report.is_faulty(target.place)
    {
        needs(field, &format!("`type: {name}`"), target, report);
    }
}

pub(super) fn scaling_rules(rules: &Node, report: &mut Report<'_>) {
    if rules.get("policies").is_some_and(|policies| policies.items().is_empty()) {
        report.add(Rule::MISSING_FIELD, rules.place, "`policies` is empty; add a policy, or remove the list");
    }
}

fn api_version(text: &str) -> Outcome {
    format::demand(text.matches('/').count() <= 1, text, "API version", "write `VERSION` or `GROUP/VERSION`")
}
