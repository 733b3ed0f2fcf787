//! Roles and their bindings.

use super::check::Check::{self, Advice, Among, Text};
use super::relations::{narrow, needs, set_field};
use super::table::{Table, table};
use crate::finding::wording::quoted;
use crate::finding::{Report, Rule};
use crate::kube::format::{self, Outcome};
use crate::kube::kind::Kind;
use crate::yaml::Node;

const GROUP: &str = "rbac.authorization.k8s.io";

pub(super) const FIELDS: Table<Check> = table! {
    ("PolicyRule", "verbs" | "resources") => Advice(Rule::GRANTS_NOTHING, lower_case),
    ("PolicyRule", "apiGroups") => Advice(Rule::GRANTS_NOTHING, api_group),
    ("RoleRef", "apiGroup") => Among(&[GROUP, ""]),
    ("RoleRef", "kind") => Among(&["Role", "ClusterRole"]),
    ("RoleRef", "name") => Text(format::path_segment),
    ("Subject", "kind") => Among(&["ServiceAccount", "User", "Group"]),
};

pub(super) fn role(root: &Node, kind: Kind, report: &mut Report<'_>) {
    root.list("rules").iter().for_each(|entry| rule(entry, kind, report));
}

pub(super) fn rule(rule: &Node, kind: Kind, report: &mut Report<'_>) {
    let Some(urls) = set_field(rule, "nonResourceURLs") else {
        return super::required::fields(&["apiGroups", "resources"], rule, report);
    };
    if kind == Kind::Role {
        let message = "only a ClusterRole can grant this; move the rule to `clusterRules`";
        report.add(Rule::INVALID_VALUE, urls.place, message);
    } else if ["apiGroups", "resources", "resourceNames"].iter().any(|field| set_field(rule, field).is_some()) {
        report.add_at_key(Rule::CONFLICTING_FIELDS, urls.place, "a rule is for URLs or for resources; split it in two");
    }
}

pub(super) fn binding(root: &Node, kind: Kind, report: &mut Report<'_>) {
    if kind == Kind::ClusterRoleBinding {
        narrow(&["ClusterRole"], root.at(&["roleRef", "kind"]), report);
    }
    for subject in root.list("subjects") {
        if subject.text("kind") != Some("ServiceAccount") {
            narrow(&[GROUP], set_field(subject, "apiGroup"), report);
            continue;
        }
        if let Some(group) = set_field(subject, "apiGroup") {
            report.add(Rule::INVALID_VALUE, group.place, "a ServiceAccount has no group; remove this");
        }
        if let Some((node, name)) = set_field(subject, "name").zip(subject.text("name")) {
            report.check(node.place, format::dns_subdomain(name));
        }
        if kind == Kind::ClusterRoleBinding {
            needs("namespace", "an account in a ClusterRoleBinding", subject, report);
        }
    }
}

/// RBAC compares exactly, so `GET` or `Pods` is accepted and then grants nothing.
fn lower_case(text: &str) -> Outcome {
    if text.to_lowercase() == text {
        Ok(())
    } else {
        Err(format!("{} matches no request; write it in lower case, and a resource in the plural", quoted(text)))
    }
}

/// An `apiVersion` in the place of a group grants nothing either.
fn api_group(text: &str) -> Outcome {
    let group = match text.split_once('/') {
        Some((group, _)) => group,
        None if text == "v1" => "",
        None => return lower_case(text),
    };
    Err(format!("{} matches no request, since a group has no version; write {}", quoted(text), quoted(group)))
}
