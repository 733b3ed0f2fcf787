//! The rules, in the form in which typed reading calls them.

use super::{features, fields, pod, rbac, required, structs};
use crate::finding::Report;
use crate::kube::kind::Kind;
use crate::kube::version::KubeVersion;
use crate::read::Dialect;
use crate::yaml::Node;

/// For a part that is read apart from its object. A pod counts as a Deployment's, and a rule as a Role's.
#[derive(Clone, Copy)]
pub(crate) struct Rules {
    pub version: KubeVersion,
    /// False for parts that are yet to be completed, of which only single values are checked.
    pub complete: bool,
}

impl Dialect for Rules {
    fn may_have_newer_fields(&self, _owner: &str) -> bool {
        self.version.is_newer_than_known()
    }
    fn check_field(&self, owner: &str, field: &str, node: &Node, report: &mut Report<'_>) {
        Finished(self.version).check_field(owner, field, node, report);
    }

    fn check_struct(&self, owner: &str, node: &Node, report: &mut Report<'_>) {
        if !self.complete {
            return;
        }
        Finished(self.version).check_struct(owner, node, report);
        match owner {
            "PodSpec" => pod::check(node, Kind::Deployment, &[], self.version, report),
            "PolicyRule" => rbac::rule(node, Kind::Role, report),
            _ => {}
        }
    }
}

/// What holds for a finished struct in an object of any kind.
pub(super) struct Finished(pub KubeVersion);

impl Dialect for Finished {
    fn may_have_newer_fields(&self, _owner: &str) -> bool {
        self.0.is_newer_than_known()
    }
    fn check_field(&self, owner: &str, field: &str, node: &Node, report: &mut Report<'_>) {
        features::check(owner, field, node, self.0, report);
        fields::check(owner, field, node, self.0, report);
    }

    fn check_struct(&self, owner: &str, node: &Node, report: &mut Report<'_>) {
        required::check(owner, node, report);
        structs::check(owner, node, report);
    }
}

/// For an object that goes to the server as it is written.
pub(super) struct AsWritten(pub KubeVersion);

impl Dialect for AsWritten {
    fn takes_scalars_as_written(&self) -> bool {
        true
    }

    fn may_have_newer_fields(&self, _owner: &str) -> bool {
        self.0.is_newer_than_known()
    }

    fn further_fields(&self, owner: &str) -> &'static [&'static str] {
        match owner {
            "WithSpec" => &["status"],
            // Only 1.35 has it.
            "PodSpec" if self.0.is_at_least(35) && !self.0.is_at_least(36) => &["workloadRef"],
            _ => &[],
        }
    }

    fn check_field(&self, owner: &str, field: &str, node: &Node, report: &mut Report<'_>) {
        Finished(self.0).check_field(owner, field, node, report);
    }

    fn check_struct(&self, owner: &str, node: &Node, report: &mut Report<'_>) {
        if owner != "WithSpec" || !matches!(node.text("kind"), Some("NetworkPolicy" | "PodDisruptionBudget")) {
            Finished(self.0).check_struct(owner, node, report);
        }
    }
}
