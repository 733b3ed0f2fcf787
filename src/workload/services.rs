//! The main Service and the extra ones.

use std::collections::HashSet;

use smol_str::SmolStr;

use super::components::Component;
use super::context::Context;
use super::labels::{Labels, pairs};
use super::metrics;
use super::plan::{Port, Service, ServiceType};
use super::ports::Ports;
use super::spec::{ExtraService, Field, ServiceSpec, TextMap};
use crate::finding::Rule;
use crate::finding::wording::quoted;
use crate::kube::format;
use crate::read::At;

pub fn resolve(
    component: &Component<'_>,
    labels: &Labels,
    ports: &Ports<'_>,
    is_scraped: bool,
    cx: &mut Context<'_, '_>,
) -> Vec<Service> {
    let mut services = Vec::new();
    if ports.has_service() {
        services.push(main_service(&component.object_name, labels, ports, is_scraped, cx));
    }
    let Some(extras) = component.own.expose.as_ref().and_then(|expose| expose.extra_services.as_ref()) else {
        return services;
    };
    let label_bytes = labels.all.iter().map(|(key, value)| key.len() + value.len()).sum();
    if cx.affords(extras.len(), (labels.all.len() + ports.declared.len() * 4, label_bytes), extras.place) {
        services.extend(extras.iter().filter_map(|extra| extra_service(extra, labels, ports, cx)));
    }
    services
}

fn main_service(
    name: &At<SmolStr>,
    labels: &Labels,
    ports: &Ports<'_>,
    is_scraped: bool,
    cx: &mut Context<'_, '_>,
) -> Service {
    let absent = ServiceSpec::default();
    let spec = ports.service.map_or(&absent, |spec| &spec.value);
    if !cx.report.is_faulty(cx.name.place) {
        cx.report.check(name.place, format::service_name(name));
    }
    check_node_ports(name, ports, &spec.r#type, cx);
    let mut service = Service {
        name: name.value.clone(),
        labels: labels.with(spec.labels.as_ref(), cx.report),
        annotations: pairs(spec.annotations.as_ref()),
        kind: spec.r#type.map(|kind| kind.value),
        headless: spec.headless.is_some_and(|headless| headless.value),
        ports: ports.declared.iter().map(|port| port.value.clone()).collect(),
    };
    if is_scraped {
        service.labels.retain(|(key, _)| *key != metrics::SERVICE_LABEL);
        service.labels.push((metrics::SERVICE_LABEL, name.value.clone()));
    }
    check_service(&service, name.place, &spec.r#type, &spec.headless, cx);
    check_annotations(&service, spec.annotations.as_ref(), cx);
    service
}

fn extra_service(
    spec: &At<ExtraService>,
    labels: &Labels,
    ports: &Ports<'_>,
    cx: &mut Context<'_, '_>,
) -> Option<Service> {
    let mut chosen: Vec<&Port> = ports.declared.iter().map(|port| &port.value).collect();
    if let Some(references) = &spec.ports {
        if references.is_empty() {
            cx.report.add(
                Rule::MISSING_FIELD,
                references.place,
                "a Service needs a port; name one, or remove `ports` to get them all",
            );
        }
        let mut seen = HashSet::new();
        let named = references.iter().filter_map(|reference| {
            let port = ports.named(reference, cx)?;
            if !seen.insert((port.number, port.protocol)) {
                cx.report.add(Rule::DUPLICATE_ENTRY, reference.place, "this port is listed twice; remove one");
            }
            Some(port)
        });
        chosen = named.collect();
    }
    let name = cx.required(&spec.name, "name", spec.place)?;
    let mut service = Service {
        name: name.0.clone(),
        labels: labels.with(spec.labels.as_ref(), cx.report),
        annotations: pairs(spec.annotations.as_ref()),
        kind: spec.r#type.map(|kind| kind.value),
        headless: spec.headless.is_some_and(|headless| headless.value),
        // A node port belongs to one Service, the main one.
        ports: chosen.into_iter().map(|port| Port { node_port: None, ..port.clone() }).collect(),
    };
    service.labels.retain(|(key, _)| *key != metrics::SERVICE_LABEL);
    check_service(&service, name.place, &spec.r#type, &spec.headless, cx);
    check_annotations(&service, spec.annotations.as_ref(), cx);
    Some(service)
}

fn check_service(
    service: &Service,
    name: crate::yaml::Place,
    kind: &Field<ServiceType>,
    headless: &Field<bool>,
    cx: &mut Context<'_, '_>,
) {
    if !cx.service_names.insert(service.name.clone()) {
        let message = format!("this Workload has two Services named {}; give each its own name", quoted(&service.name));
        cx.report.add(Rule::NAME_COLLISION, name, message);
    }
    let Some(kind) = kind.filter(|kind| kind.value != ServiceType::ClusterIP) else { return };
    if let Some(headless) = headless.filter(|headless| headless.value) {
        cx.report.add(
            Rule::CONFLICTING_FIELDS,
            headless.place,
            "only a Service of the type `ClusterIP` can be headless; remove `headless` or `type`",
        );
    }
    if kind.value == ServiceType::LoadBalancer && service.ports.array_windows().any(|[a, b]| a.protocol != b.protocol) {
        cx.require_version(24, "a load balancer with several protocols", kind.place);
    }
}

/// The annotations that the API server itself reads.
fn check_annotations(service: &Service, annotations: Option<&TextMap>, cx: &mut Context<'_, '_>) {
    let get = |wanted| annotations?.0.iter().find(|(key, _)| key == wanted).map(|(_, value)| value);
    if let Some(ranges) = get("service.beta.kubernetes.io/load-balancer-source-ranges") {
        if service.kind != Some(ServiceType::LoadBalancer) {
            cx.report.add_at_key(
                Rule::CONFLICTING_FIELDS,
                ranges.place,
                "this needs `type: LoadBalancer`; set that, or remove this",
            );
        } else if !ranges.trim().is_empty() {
            cx.report.check(ranges.place, ranges.split(',').map(str::trim).try_for_each(format::cidr));
        }
    }
    let modes = get("service.kubernetes.io/topology-mode").zip(get("service.kubernetes.io/topology-aware-hints"));
    if let Some((_, old)) = modes.filter(|(new, old)| new.value != old.value) {
        cx.report.add_at_key(
            Rule::CONFLICTING_FIELDS,
            old.place,
            "this contradicts `topology-mode`, its successor; remove it",
        );
    }
}

fn check_node_ports(service: &SmolStr, ports: &Ports<'_>, kind: &Field<ServiceType>, cx: &mut Context<'_, '_>) {
    let has_node_ports =
        kind.is_some_and(|kind| kind.value != ServiceType::ClusterIP || cx.report.is_faulty(kind.place));
    for port in &ports.declared {
        let Some((number, written)) = port.node_port.zip(cx.node(port.place).get("nodePort")) else { continue };
        // Two protocols of one port may share a node port.
        let holder = (service.clone(), port.number);
        if !has_node_ports {
            cx.report.add(
                Rule::CONFLICTING_FIELDS,
                written.place,
                "`nodePort` needs the Service's `type` to be `NodePort` or `LoadBalancer`; set it",
            );
        } else if !cx.report.is_faulty(written.place)
            && *cx.node_ports.entry(number).or_insert_with(|| holder.clone()) != holder
        {
            cx.report.add(
                Rule::DUPLICATE_ENTRY,
                written.place,
                format!("another port of this Workload has the node port {number}; choose a free one"),
            );
        }
    }
}
