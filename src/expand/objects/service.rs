//! The main Service, the extra ones, and a StatefulSet's headless one.

use std::ops::RangeInclusive;

use foldhash::HashSet;
use smol_str::{SmolStr, format_smolstr};

use super::metadata::Metadata;
use super::monitor::SERVICE_LABEL;
use crate::expand::context::Context;
use crate::expand::labels::custom_selector;
use crate::expand::parts::{Part, map, pairs, text};
use crate::expand::port::Port;
use crate::expand::ports::check_distinct;
use crate::expand::spec::{ExposedService, ExtraPort, ExtraService, Field, PortRef, Protocol, ServiceType, TextMap};
use crate::expand::unit::Unit;
use crate::finding::wording::quoted;
use crate::finding::{Rule, rules};
use crate::kube::{Kind, format};
use crate::package::Built;
use crate::read::At;
use crate::yaml::Place;

rules! {
    NODE_PORT_RANGE = "node-port-range", Warning,
        when "a node port is outside 30000 to 32767, the range that a cluster has unless it was changed",
        cure "choose one in your cluster's range",
        example "expose: {service: {type: NodePort, port: {port: 80, nodePort: 8080}}}",
        source "https://kubernetes.io/docs/concepts/services-networking/service/#type-nodeport";
}

/// What a cluster has unless it was configured otherwise.
const USUAL_NODE_PORTS: RangeInclusive<i32> = 30000..=32767;

#[derive(Default)]
struct Service<'s> {
    place: Place,
    name: At<SmolStr>,
    labels: Option<&'s TextMap>,
    annotations: Option<&'s TextMap>,
    selector: Option<&'s At<TextMap>>,
    kind: Field<ServiceType>,
    headless: Field<bool>,
    ports: Vec<At<Port>>,
    is_scraped: bool,
}

pub(super) fn build(unit: &Unit<'_>, is_scraped: bool, cx: &mut Context<'_, '_>) -> Vec<Built> {
    let mut services = Vec::new();
    if unit.ports.has_service() {
        services.push(main(unit, is_scraped, cx));
    }
    if let Some(name) = governing_name(unit, cx).filter(|_| !main_is_headless(unit)) {
        let (place, ports) = (unit.component.own.place, shared(&unit.ports.declared));
        if !cx.report.is_faulty(name.place) {
            cx.report.check(name.place, format::service_name(&name));
        }
        services.push(Service { place, name, headless: Some(At { place, value: true }), ports, ..Service::default() });
    }
    if let Some(extras) = unit.component.own.expose.as_ref().and_then(|expose| expose.extra_services.as_ref()) {
        let labels = &unit.labels.of_pods;
        let label_bytes = labels.iter().map(|(key, value)| key.len() + value.len()).sum();
        if cx.affords(extras.len(), (labels.len() + unit.ports.declared.len() * 4, label_bytes), extras.place) {
            services.extend(extras.iter().filter_map(|spec| extra(spec, unit, cx)));
        }
    }
    services.into_iter().map(|service| object(service, unit, cx)).collect()
}

/// The headless Service that gives a StatefulSet's pods their names, unless the user names one.
pub(super) fn governing_name(unit: &Unit<'_>, cx: &Context<'_, '_>) -> Option<At<SmolStr>> {
    let written = unit.component.get(|spec| &spec.stateful_set).and_then(|spec| cx.node(spec.place).get("serviceName"));
    if unit.component.kind != Kind::StatefulSet || written.is_some() {
        None
    } else if main_is_headless(unit) {
        Some(unit.service_name())
    } else {
        (!cx.is_bare).then(|| At { place: unit.name().place, value: format_smolstr!("{}-headless", unit.name().value) })
    }
}

fn main_is_headless(unit: &Unit<'_>) -> bool {
    unit.ports.has_service()
        && unit.ports.service.and_then(|service| service.headless).is_some_and(|headless| headless.value)
}

fn main<'s>(unit: &Unit<'s>, is_scraped: bool, cx: &mut Context<'_, '_>) -> Service<'s> {
    let name = unit.service_name();
    if !cx.report.is_faulty(cx.name.place) {
        cx.report.check(name.place, format::service_name(&name));
    }
    let first_port = unit.ports.declared.first().map(|port| port.place);
    let place = unit.ports.service.map(|spec| spec.place).or(first_port).unwrap_or_default();
    let service = Service { place, name, ports: unit.ports.declared.clone(), is_scraped, ..Service::default() };
    let Some(At { value: ExposedService { labels, annotations, selector, r#type, headless, .. }, .. }) =
        unit.ports.service
    else {
        return service;
    };
    Service {
        labels: labels.as_ref(),
        annotations: annotations.as_ref(),
        selector: selector.as_ref(),
        kind: *r#type,
        headless: *headless,
        ..service
    }
}

/// A node port belongs to one Service.
fn shared(ports: &[At<Port>]) -> Vec<At<Port>> {
    ports.iter().map(|port| At { place: port.place, value: Port { node_port: None, ..port.value.clone() } }).collect()
}

fn extra<'s>(spec: &'s At<ExtraService>, unit: &Unit<'_>, cx: &mut Context<'_, '_>) -> Option<Service<'s>> {
    let ports =
        spec.ports.as_ref().map_or_else(|| shared(&unit.ports.declared), |entries| extra_ports(entries, unit, cx));
    let is_headless = spec.headless.is_some_and(|headless| headless.value);
    if spec.ports.as_ref().map_or(ports.is_empty(), |entries| entries.is_empty()) && !is_headless {
        let place = spec.ports.as_ref().map_or(spec.place, |entries| entries.place);
        cx.report.add(
            Rule::MISSING_FIELD,
            place,
            "a Service needs a port; name one, or remove `ports` to get them all",
        );
    }
    Some(Service {
        place: spec.place,
        name: text(cx.required(&spec.name, "name", spec.place)?),
        labels: spec.labels.as_ref(),
        annotations: spec.annotations.as_ref(),
        selector: spec.selector.as_ref(),
        kind: spec.r#type,
        headless: spec.headless,
        ports,
        is_scraped: false,
    })
}

fn extra_ports(entries: &[At<ExtraPort>], unit: &Unit<'_>, cx: &mut Context<'_, '_>) -> Vec<At<Port>> {
    let mut seen = HashSet::default();
    let ports = entries.iter().filter_map(|entry| {
        let port = match &entry.value {
            ExtraPort::Shared(reference) => {
                let port = unit.ports.named(&At { place: entry.place, value: reference.clone() }, cx)?;
                if !seen.insert((port.number, port.protocol)) {
                    cx.report.add(Rule::DUPLICATE_ENTRY, entry.place, "this port is listed twice; remove one");
                }
                Port { node_port: None, ..port.clone() }
            }
            ExtraPort::Full(spec) => {
                if let Some(container) = &spec.container {
                    cx.refuse(
                        Rule::CONFLICTING_FIELDS,
                        container.place,
                        "only the main Service's ports are declared on a container; remove this",
                    );
                }
                Port::of_spec(spec, entry.place, unit.component, &unit.ports.named_targets, cx)
            }
            ExtraPort::Unreadable => return None,
        };
        if port.name.is_none() && entries.len() > 1 && !cx.report.is_faulty(entry.place) && !unit.ports.is_faulty {
            cx.report.add(Rule::MISSING_FIELD, entry.place, "with several ports each needs a `name`; add one");
        }
        Some(At { place: entry.place, value: port })
    });
    let ports: Vec<_> = ports.collect();
    if !unit.ports.is_faulty {
        check_distinct(&ports, cx);
    }
    ports
}

fn object(service: Service<'_>, unit: &Unit<'_>, cx: &mut Context<'_, '_>) -> Built {
    check_type(&service, cx);
    check_annotations(&service, cx);
    check_node_ports(&service, cx);
    let Service { place, name, .. } = service;
    if !cx.service_names.insert(name.value.clone()) {
        let message = format!("this Workload has two Services named {}; give each its own name", quoted(&name));
        cx.report.add(Rule::NAME_COLLISION, name.place, message);
    }
    let mut labels = unit.labels.of_object(pairs(service.labels), cx.report);
    if !cx.is_bare {
        labels.retain(|(key, _)| {
            *key != SERVICE_LABEL || (!service.is_scraped && name.value == unit.service_name().value)
        });
        labels.extend(service.is_scraped.then(|| (SERVICE_LABEL, At { place, value: name.value.clone() })));
    }
    // The target is a number unless the user names it, so that the Service also reaches the old pods of a
    // controller that is taken over.
    let ports = service.ports.iter().map(|port| {
        map!(port.place;
            "name": port.name.as_ref(),
            "port": port.number,
            "targetPort": port.target_name.clone().map_or(PortRef::Number(port.target), PortRef::Name),
            "protocol": (port.protocol != Protocol::Tcp).then_some(port.protocol),
            "appProtocol": port.app_protocol.as_ref(),
            "nodePort": port.node_port,
        )
    });
    let selector = match service.selector {
        Some(custom) => custom_selector(custom, cx).as_slice().node(custom.place),
        None => unit.labels.pod_selector(place, cx.report),
    };
    let spec = map!(place;
        "type": service.kind,
        "clusterIP": service.headless.filter(|headless| headless.value).map(|headless| At { place: headless.place, value: "None" }),
        "selector": selector,
        "ports": ports.collect::<Vec<_>>(),
    );
    Metadata { name, labels, annotations: pairs(service.annotations).to_vec() }.with_spec(Kind::Service, spec, cx)
}

fn check_type(service: &Service<'_>, cx: &mut Context<'_, '_>) {
    let Some(kind) = service.kind.filter(|kind| kind.value != ServiceType::ClusterIp) else { return };
    if let Some(headless) = service.headless.filter(|headless| headless.value) {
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
fn check_annotations(service: &Service<'_>, cx: &mut Context<'_, '_>) {
    let get = |wanted| service.annotations?.0.iter().find(|(key, _)| key == wanted).map(|(_, value)| value);
    if let Some(ranges) = get("service.beta.kubernetes.io/load-balancer-source-ranges") {
        if service.kind.is_none_or(|kind| kind.value != ServiceType::LoadBalancer) {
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

fn check_node_ports(service: &Service<'_>, cx: &mut Context<'_, '_>) {
    let has_node_ports =
        service.kind.is_some_and(|kind| kind.value != ServiceType::ClusterIp || cx.report.is_faulty(kind.place));
    for port in &service.ports {
        let Some(At { place, value: number }) = port.node_port else { continue };
        // Two protocols of one port may share a node port.
        let holder = (service.name.value.clone(), port.number);
        if !has_node_ports {
            let message = "`nodePort` needs the Service's `type` to be `NodePort` or `LoadBalancer`; set it";
            cx.report.add(Rule::CONFLICTING_FIELDS, place, message);
        } else if !cx.report.is_faulty(place)
            && *cx.node_ports.entry(number).or_insert_with(|| holder.clone()) != holder
        {
            let message = format!("another port of this Workload has the node port {number}; choose a free one");
            cx.report.add(Rule::DUPLICATE_ENTRY, place, message);
        } else if !USUAL_NODE_PORTS.contains(&number) {
            let message = format!(
                "a cluster refuses {number} unless its range of node ports was changed; choose one from 30000 to 32767"
            );
            cx.report.add(Rule::NODE_PORT_RANGE, place, message);
        }
    }
}
