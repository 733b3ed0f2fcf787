//! Deployments, StatefulSets and DaemonSets.

use super::check::Check::{self, Among, Between, OptionalText, Pods};
use super::check::{MAX, is_no_pods};
use super::relations::{lacks, needs, unique};
use super::table::{Table, table};
use super::{pod, selector};
use crate::finding::{Report, Rule};
use crate::kube::format;
use crate::kube::kind::Kind;
use crate::kube::version::KubeVersion;
use crate::yaml::Node;

/// Kubernetes' default.
const PROGRESS_DEADLINE_SECONDS: i64 = 600;

pub(super) const FIELDS: Table<Check> = table! {
    ("DeploymentSpec" | "StatefulSetSpec", "replicas")
    | ("DeploymentSpec" | "StatefulSetSpec" | "DaemonSetSpec", "minReadySeconds")
    | ("DeploymentSpec" | "DaemonSetSpec", "revisionHistoryLimit")
    | ("RollingUpdateStatefulSetStrategy", "partition")
    | ("StatefulSetOrdinals", "start") => Between(0, MAX),
    ("DeploymentSpec", "progressDeadlineSeconds") => Between(1, MAX),
    ("DeploymentStrategy", "type") => Among(&["RollingUpdate", "Recreate", ""]),
    ("StatefulSetUpdateStrategy" | "DaemonSetUpdateStrategy", "type") => Among(&["RollingUpdate", "OnDelete", ""]),
    ("RollingUpdateDeployment", "maxSurge") => Pods(i64::MAX),
    ("RollingUpdateDeployment" | "RollingUpdateStatefulSetStrategy" | "RollingUpdateDaemonSet", "maxUnavailable")
    | ("RollingUpdateDaemonSet", "maxSurge") => Pods(100),
    ("StatefulSetSpec", "serviceName") => OptionalText(format::dns_label),
    ("StatefulSetSpec", "podManagementPolicy") => Among(&["OrderedReady", "Parallel", ""]),
    ("StatefulSetPersistentVolumeClaimRetentionPolicy", "whenDeleted" | "whenScaled") => Among(&["Retain", "Delete", ""]),
};

pub(super) fn check(root: &Node, kind: Kind, version: KubeVersion, report: &mut Report<'_>) {
    let Some(spec) = root.get("spec") else { return };
    let claims = spec.list("volumeClaimTemplates");
    selector::selects_template(spec, report);
    if let Some(template) = spec.get("template") {
        pod::template(template, kind, claims, version, report);
    }
    if let Some(strategy) = spec.get("strategy").or(spec.get("updateStrategy")) {
        rollout(strategy, kind, report);
    }
    match kind {
        Kind::Deployment => deadline(spec, report),
        Kind::StatefulSet => claim_templates(claims, report),
        _ => {}
    }
}

fn rollout(strategy: &Node, kind: Kind, report: &mut Report<'_>) {
    let Some(rolling) = strategy.get("rollingUpdate") else { return };
    if matches!(strategy.text("type"), Some("Recreate" | "OnDelete")) {
        if kind != Kind::DaemonSet {
            lacks("`type: RollingUpdate`", "rollingUpdate", strategy, report);
        }
        return;
    }
    let (surge, unavailable) = (rolling.get("maxSurge"), rolling.get("maxUnavailable"));
    // Only a Deployment surges by default, and every kind takes pods down by default.
    let surges = surge.map_or(kind == Kind::Deployment, |surge| !is_no_pods(surge));
    match (unavailable.filter(|count| is_no_pods(count)), surge) {
        (Some(none), _) if !surges => {
            let cure = if kind == Kind::StatefulSet { "raise it" } else { "raise this or `maxSurge`" };
            report.add(Rule::CONFLICTING_FIELDS, none.place, format!("no pod could ever be replaced; {cure}"));
        }
        (None, Some(surge)) if surges && kind == Kind::DaemonSet && !report.is_faulty(surge.place) => {
            let message = "a DaemonSet either surges or takes pods down; write `maxUnavailable: 0`, or remove this";
            report.add(Rule::CONFLICTING_FIELDS, surge.place, message);
        }
        _ => {}
    }
}

fn deadline(spec: &Node, report: &mut Report<'_>) {
    let deadline = spec.get("progressDeadlineSeconds");
    let seconds = deadline.and_then(Node::as_int).unwrap_or(PROGRESS_DEADLINE_SECONDS);
    if let Some((node, ready)) = spec.get("minReadySeconds").zip(spec.int("minReadySeconds"))
        && ready >= seconds
    {
        let message =
            format!("`progressDeadlineSeconds` ({seconds}) must be greater than `minReadySeconds` ({ready}); raise it");
        report.add(Rule::CONFLICTING_FIELDS, deadline.unwrap_or(node).place, message);
    }
}

/// Each template becomes a volume of its name in every pod.
fn claim_templates(claims: &[Node], report: &mut Report<'_>) {
    for claim in claims {
        needs("spec", "a claim template", claim, report);
        match claim.at(&["metadata", "name"]) {
            Some(name) => report.check(name.place, name.as_str().map_or(Ok(()), format::dns_label)),
            None => {
                report.add(Rule::MISSING_FIELD, claim.place, "a claim template needs `metadata.name`; add it");
            }
        }
    }
    unique(claims.iter().filter_map(|claim| claim.get("metadata")), "name", report);
}
