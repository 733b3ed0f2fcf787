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
    fn check_field(&self, owner: &str, field: &str, node: &Node, report: &mut Report<'_>) {
        features::check(owner, field, node, self.0, report);
        fields::check(owner, field, node, self.0, report);
    }

    fn check_struct(&self, owner: &str, node: &Node, report: &mut Report<'_>) {
        required::check(owner, node, report);
        structs::check(owner, node, report);
    }
}
