//! What typed reading of a Workload checks beyond its types.

use super::misplaced;
use crate::finding::{Report, Rule};
use crate::kube::{self, Rules};
use crate::package::annotation;
use crate::read::Dialect;
use crate::yaml::Node;

pub(super) struct WorkloadDialect {
    pub rules: Rules,
    pub under_kustomize: bool,
}

impl Dialect for WorkloadDialect {
    /// A volume's source is read later, as part of the finished pod.
    fn further_fields(&self, owner: &str) -> &'static [&'static str] {
        if owner == "MountedVolume" { kube::VOLUME_SOURCES } else { &[] }
    }

    fn report_unknown(&self, owner: &str, key: &str, node: &Node, report: &mut Report<'_>) -> bool {
        misplaced::report(owner, key, node, report)
    }

    fn may_have_newer_fields(&self, owner: &str) -> bool {
        kube::is_part_of_a_pod(owner) && self.rules.may_have_newer_fields(owner)
    }

    fn decimals_are_lossy(&self) -> bool {
        self.under_kustomize
    }

    /// Of Kubernetes' own structs, only `ObjectMeta` has labels and annotations.
    fn check_field(&self, owner: &str, field: &str, node: &Node, report: &mut Report<'_>) {
        match (owner, field) {
            ("ObjectMeta", _) => self.rules.check_field(owner, field, node, report),
            ("Spec" | "ExposedService" | "ExtraService" | "MetricsSpec" | "DisruptionBudget", "selector")
            | (_, "labels" | "objectLabels" | "controllerLabels" | "podLabels") => kube::check_labels(node, report),
            ("Spec", "podAnnotations") => kube::check_annotations(node, report),
            (_, "annotations" | "roleAnnotations") => {
                kube::check_annotations(node, report);
                check_reserved(node, report);
            }
            _ => self.rules.check_field(owner, field, node, report),
        }
    }
}

/// Checks the annotations that a user gives a generated object.
pub(super) fn check_reserved(annotations: &Node, report: &mut Report<'_>) {
    for (_, node) in annotations.entries().iter().filter(|(key, _)| annotation::is_reserved(key)) {
        report.add_at_key(
            Rule::INVALID_VALUE,
            node.place,
            "this annotation belongs to the host or to this function; remove it",
        );
    }
}
