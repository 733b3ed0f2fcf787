//! Checks an object that goes to the server as it is written.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;

use super::dialect::AsWritten;
use super::object::{read_and_check, read_as};
use super::{metadata, other_kinds};
use crate::finding::{Report, Rule, rules};
use crate::kube::built_in::{BuiltIn, Service};
use crate::kube::format::{self, Outcome};
use crate::kube::kind::Kind;
use crate::kube::version::KubeVersion;
use crate::yaml::{Node, Value};

rules! {
    API_NOT_SERVED = "api-not-served", Error,
        when "a cluster of `kubeVersion` does not serve an object's `apiVersion` and `kind`",
        cure "write the API that the message names",
        example "{apiVersion: policy/v1beta1, kind: PodDisruptionBudget}",
        source "https://kubernetes.io/docs/reference/using-api/deprecation-guide/";
    DEPRECATED_API = "deprecated-api", Warning,
        when "a cluster of `kubeVersion` still serves an API that a later one drops",
        cure "write its successor",
        example "apiVersion: batch/v1beta1  # on 1.22",
        source "https://kubernetes.io/docs/reference/using-api/deprecation-guide/";
}

/// The older APIs whose fields the readers of [`Kind`] know.
const READABLE: [&str; 5] =
    ["batch/v1beta1", "policy/v1beta1", "autoscaling/v2beta2", "networking.k8s.io/v1beta1", "extensions/v1beta1"];

/// Returns whether the object's type is one that Kubernetes itself defines or rules out.
pub(crate) fn built_in(
    root: &mut Node,
    (api_version, kind): (&str, &str),
    version: KubeVersion,
    report: &mut Report<'_>,
) -> bool {
    let place = root.get("apiVersion").unwrap_or(root).place;
    let Some(known) = BuiltIn::of(api_version, kind) else {
        let objection = BuiltIn::objection(api_version, kind).filter(|_| !version.is_newer_than_known());
        return objection.map(|message| report.add(Rule::API_NOT_SERVED, place, message)).is_some();
    };
    let is_current = match known.service(api_version, version) {
        Service::Current => true,
        Service::Older(warning) => {
            if let Some(message) = warning {
                report.add(Rule::DEPRECATED_API, place, message);
            }
            false
        }
        Service::Unknown => return false,
        Service::Refused(message) => {
            report.add(Rule::API_NOT_SERVED, place, message);
            return true;
        }
    };
    // kubectl ignores it there.
    if !known.is_namespaced
        && let Some(metadata) = root.get_mut("metadata")
    {
        metadata.remove("namespace");
    }
    join_base64_lines(root);
    let dialect = AsWritten(version);
    match (Kind::of(api_version, kind), other_kinds::reader(api_version, kind)) {
        (_, Some(read)) => {
            read(root, &dialect, report);
            other_kinds::check(root, kind, version, report);
            check_metadata(root, other_kinds::name_format(kind), report);
        }
        (Some(kind), _) if is_current || READABLE.contains(&api_version) => {
            read_and_check(root, kind, version, &dialect, report);
            // The name of a Job becomes the value of a label.
            check_metadata(
                root,
                if kind == Kind::Job { |name| format::at_most(63, name, "Job's name") } else { |_| Ok(()) },
                report,
            );
        }
        _ => return false,
    }
    true
}

/// The server reads the metadata of a custom resource as that of any other.
pub(crate) fn custom_metadata(root: &mut Node, version: KubeVersion, report: &mut Report<'_>) {
    if let Some(metadata) = root.get_mut("metadata") {
        read_as::<ObjectMeta>(metadata, &AsWritten(version), report);
    }
    metadata::check(root, Kind::HttpRoute, report);
    check_metadata(root, |_| Ok(()), report);
}

fn check_metadata(root: &Node, name_format: fn(&str) -> Outcome, report: &mut Report<'_>) {
    let metadata = root.get("metadata").unwrap_or(root);
    let given = |field| root.at(&["metadata", field]).filter(|node| node.as_str() != Some(""));
    if given("name").or(given("generateName")).is_none() && !report.is_faulty(metadata.place) {
        report.add(Rule::MISSING_FIELD, metadata.place, "`metadata.name` is missing; add it");
    }
    for (field, format) in [("name", name_format), ("namespace", format::dns_label)] {
        if let Some(node) = given(field).filter(|node| !report.is_faulty(node.place)) {
            report.check(node.place, node.as_str().map_or(Ok(()), format));
        }
    }
}

/// Go's decoder passes over line breaks, and k8s-openapi's does not.
fn join_base64_lines(root: &mut Node) {
    fn join(node: &mut Node) {
        if let Value::Text(text) | Value::Plain(text) = &mut node.value
            && text.contains(['\n', '\r'])
        {
            *text = text.replace(['\n', '\r'], "").into();
        }
    }
    root.get_mut("binaryData").into_iter().flat_map(Node::entries_mut).for_each(|(_, value)| join(value));
    root.list_mut("webhooks").iter_mut().filter_map(|hook| hook.at_mut(&["clientConfig", "caBundle"])).for_each(join);
    for keys in [
        &["spec", "caBundle"][..],
        &["spec", "request"],
        &["spec", "conversion", "webhook", "clientConfig", "caBundle"],
    ] {
        root.at_mut(keys).into_iter().for_each(join);
    }
}
