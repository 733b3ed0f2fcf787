//! Ingresses, in `networking.k8s.io/v1` and in the `v1beta1` of Kubernetes 1.18.

use k8s_openapi::api::core::v1::TypedLocalObjectReference;
use k8s_openapi::api::networking::v1::IngressTLS;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use serde::Deserialize;

use super::check::Check::{self, Among, Between, OptionalText, Text};
use super::relations::{at_least_one, exactly_one, needs, set_field};
use super::table::{Table, table};
use crate::finding::{Report, Rule};
use crate::kube::format;
use crate::kube::version::KubeVersion;
use crate::yaml::Node;

const CLASS_ANNOTATION: &str = "kubernetes.io/ingress.class";

/// Declares the older shape, which k8s-openapi no longer has.
macro_rules! beta {
    ($($item:item)*) => {$(
        #[derive(Default, Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[serde(rename_all = "camelCase")]
        #[expect(dead_code, reason = "it is read for the checks that reading makes")]
        $item
    )*};
}

beta! {
    pub(super) struct BetaIngressSpec {
        ingress_class_name: Option<String>,
        backend: Option<BetaIngressBackend>,
        tls: Option<Vec<IngressTLS>>,
        rules: Option<Vec<BetaIngressRule>>,
    }

    struct BetaIngressRule {
        host: Option<String>,
        http: Option<BetaIngressPaths>,
    }

    struct BetaIngressPaths {
        paths: Option<Vec<BetaIngressPath>>,
    }

    struct BetaIngressPath {
        path: Option<String>,
        path_type: Option<String>,
        backend: Option<BetaIngressBackend>,
    }

    struct BetaIngressBackend {
        service_name: Option<String>,
        service_port: Option<IntOrString>,
        resource: Option<TypedLocalObjectReference>,
    }
}

pub(super) const FIELDS: Table<Check> = table! {
    ("IngressSpec" | "BetaIngressSpec", "ingressClassName") => Text(format::dns_subdomain),
    ("IngressRule" | "BetaIngressRule", "host") => OptionalText(format::host),
    ("IngressTLS", "hosts") => Text(|host| format::dns_subdomain(host.strip_prefix("*.").unwrap_or(host))),
    ("IngressTLS", "secretName") => OptionalText(format::dns_subdomain),
    ("HTTPIngressPath" | "BetaIngressPath", "path") => OptionalText(format::url_path),
    ("HTTPIngressPath" | "BetaIngressPath", "pathType") => Among(&["Prefix", "Exact", "ImplementationSpecific"]),
    ("IngressServiceBackend", "name") | ("BetaIngressBackend", "serviceName") => Text(format::service_name),
    ("BetaIngressBackend", "servicePort") => Check::Port,
    ("ServiceBackendPort", "name") => OptionalText(format::port_name),
    ("ServiceBackendPort", "number") => Between(0, 65535),
};

pub(super) fn check(root: &Node, version: KubeVersion, report: &mut Report<'_>) {
    let Some(spec) = root.get("spec") else { return };
    let is_beta = root.text("apiVersion").is_some_and(|api| api.ends_with("/v1beta1"));
    let fallback = if is_beta { "backend" } else { "defaultBackend" };
    at_least_one(&["rules", fallback], spec, report);
    if let Some((class, annotation)) =
        spec.get("ingressClassName").zip(root.at(&["metadata", "annotations", CLASS_ANNOTATION]))
    {
        if class.as_str() == annotation.as_str() {
            version.require(27, &format!("a class beside the annotation `{CLASS_ANNOTATION}`"), class.place, report);
        } else {
            let message = format!("the annotation `{CLASS_ANNOTATION}` names another class; remove the annotation");
            report.add(Rule::CONFLICTING_FIELDS, class.place, message);
        }
    }
    let paths = spec.list("rules").iter().filter_map(|rule| rule.get("http")).flat_map(|http| http.list("paths"));
    for path in paths.clone().filter(|path| matches!(path.text("pathType"), Some("Prefix" | "Exact"))) {
        needs("path", "this `pathType`", path, report);
        if let Some((node, text)) = path.get("path").zip(path.text("path")) {
            report.check(node.place, format::literal_path(text));
        }
    }
    for target in paths.filter_map(|path| path.get("backend")).chain(spec.get(fallback)) {
        backend(target, is_beta, report);
    }
}

fn backend(backend: &Node, is_beta: bool, report: &mut Report<'_>) {
    exactly_one(&[if is_beta { "serviceName" } else { "service" }, "resource"], backend, report);
    if backend.get("serviceName").is_some() {
        needs("servicePort", "`serviceName`", backend, report);
    }
    if let Some(port) = backend.at(&["service", "port"]).filter(|port| !report.is_faulty(port.place)) {
        match (set_field(port, "name"), set_field(port, "number")) {
            (Some(_), Some(_)) => exactly_one(&["name", "number"], port, report),
            (None, None) => {
                report.add(Rule::MISSING_FIELD, port.place, "a port needs a `name` or a `number`; add one");
            }
            _ => {}
        }
    }
    if let Some(resource) = backend.get("resource") {
        for (field, check) in [
            ("apiGroup", format::dns_subdomain as fn(&str) -> format::Outcome),
            ("kind", format::path_segment),
            ("name", format::path_segment),
        ] {
            if let Some((node, text)) = resource.get(field).zip(resource.text(field)) {
                report.check(node.place, check(text));
            }
        }
    }
}
