//! The pod template: built from the first-class fields, patched by `podTemplate`, then validated.
//!
//! Every node keeps the place of the field that it came from, so one check of the finished pod
//! blames the right field, whoever wrote it.

use std::collections::{HashMap, HashSet};

use k8s_openapi::api::core::v1::PodSpec;
use smol_str::SmolStr;

use super::components::Component;
use super::context::Context;
use super::labels::Labels;
use super::plan::Protocol;
use super::ports::Ports;
use super::spec::{Env, EnvValue};
use super::{probes, security};
use crate::finding::Rule;
use crate::finding::wording::quoted;
use crate::kube::validate::pod::containers;
use crate::kube::validate::ports::protocol;
use crate::kube::{VOLUME_SOURCES, env_references, merge, pod_security};
use crate::read::At;
use crate::yaml::{Node, Place, Value};

const MAIN_CONTAINER: &str = "main";

pub fn resolve(
    component: &Component<'_>,
    labels: &Labels,
    ports: &Ports<'_>,
    account: &At<SmolStr>,
    cx: &mut Context<'_, '_>,
) -> Node {
    let restriction = security::restriction(component.get(|spec| &spec.security));
    let mut template = base(component, labels, ports, account, cx);
    let mut is_patched = false;
    for overlay in component.layers(|spec| &spec.pod_template).map(|overlay| cx.node(overlay.place)).collect::<Vec<_>>()
    {
        if !overlay.entries().is_empty() {
            (template, is_patched) = (merge::apply(template, overlay, cx.report), true);
        }
    }
    for list in ["containers", "initContainers"] {
        for container in template.get_mut("spec").map_or(&mut [][..], |spec| spec.list_mut(list)) {
            probes::number_grpc_ports(container, cx);
            if let Some(cause) = restriction {
                pod_security::harden(container, cause);
            }
        }
    }

    // The metadata was checked where it was written, and has no rules across its fields.
    if let Some(spec) = template.get_mut("spec") {
        cx.validate::<PodSpec>(spec);
    } else {
        cx.report.add(
            Rule::MISSING_FIELD,
            template.place,
            "this removes the pod's whole `spec`; remove single fields instead",
        );
    }
    if let Some(profile) = restriction.filter(|profile| !cx.report.is_faulty(*profile)) {
        pod_security::check(&template, profile, cx.report);
    }
    if let Some(spec) = template.get("spec") {
        check_volumes_are_mounted(component, spec, cx);
        if is_patched {
            labels.check_template(&template, cx.report);
            check_targets_remain(ports, spec, cx);
        }
    }
    template
}

fn list(place: Place, items: Vec<Node>) -> Option<Node> {
    (!items.is_empty()).then(|| Node::new(place, Value::List(items)))
}

fn base(
    component: &Component<'_>,
    labels: &Labels,
    ports: &Ports<'_>,
    account: &At<SmolStr>,
    cx: &mut Context<'_, '_>,
) -> Node {
    let place = component.own.place;
    let label_nodes = labels.all.iter().map(|(key, value)| (key.clone(), Node::string(place, value.clone()))).collect();
    let volumes = written_volumes(component, cx)
        .iter()
        .map(|volume| only(volume, |key| key == "name" || VOLUME_SOURCES.contains(&key)));
    let grace = component.get(|spec| &spec.termination_grace_period_seconds);
    let spec = [
        ("serviceAccountName", Some(Node::string(account.place, account.value.clone()))),
        ("terminationGracePeriodSeconds", grace.map(|grace| Node::new(grace.place, Value::Int(grace.0.into())))),
        ("securityContext", component.get(|spec| &spec.security).and_then(security::pod_context)),
        ("containers", list(place, vec![main_container(component, ports, cx)])),
        ("volumes", list(place, volumes.collect())),
    ];
    let metadata = Node::map(place, [("labels", Some(Node::new(place, Value::Map(label_nodes))))]);
    Node::map(place, [("metadata", Some(metadata)), ("spec", Some(Node::map(place, spec)))])
}

fn main_container(component: &Component<'_>, ports: &Ports<'_>, cx: &mut Context<'_, '_>) -> Node {
    let place = component.own.place;
    let name = component.get(|spec| &spec.container_name).filter(|name| !cx.report.is_faulty(name.place));
    let image = match component.get(|spec| &spec.image) {
        Some(image) => Node::string(image.place, image.0.clone()),
        None => {
            let message = if component.name.is_some() {
                "`image` is missing; add it here or at the top level"
            } else {
                "`image` is missing; add it"
            };
            cx.report.add(Rule::MISSING_FIELD, place, message).with(|finding| finding.path.push_str(".image"));
            Node::new(place, Value::Broken)
        }
    };
    let container_ports = ports.of_container().filter(|_| !ports.is_faulty).map(|port| {
        let fields = [
            ("name", port.name.clone().map(|name| Node::string(port.place, name))),
            ("containerPort", Some(Node::new(port.place, Value::Int(port.target.into())))),
            ("protocol", (port.protocol != Protocol::Tcp).then(|| Node::string(port.place, port.protocol.name()))),
        ];
        Node::map(port.place, fields)
    });
    let mounted = written_volumes(component, cx).iter().filter(|volume| volume.get("mountPath").is_some());
    let mounts = mounted.map(|volume| only(volume, |key| matches!(key, "name" | "mountPath" | "readOnly" | "subPath")));
    let [readiness, liveness, startup] = probes::resolve(component, ports, cx);
    let fields = [
        (
            "name",
            Some(name.map_or(Node::string(place, MAIN_CONTAINER), |name| Node::string(name.place, name.0.clone()))),
        ),
        ("image", Some(image)),
        ("command", cx.copy(component.get(|spec| &spec.command))),
        ("args", cx.copy(component.get(|spec| &spec.args))),
        ("ports", list(place, container_ports.collect())),
        ("envFrom", cx.copy(component.get(|spec| &spec.env_from))),
        ("env", list(place, env(component, cx))),
        ("resources", cx.copy(component.get(|spec| &spec.resources))),
        ("startupProbe", startup),
        ("readinessProbe", readiness),
        ("livenessProbe", liveness),
        ("volumeMounts", list(place, mounts.collect())),
        ("securityContext", component.get(|spec| &spec.security).and_then(security::container_context)),
    ];
    let mut container = Node::map(place, fields);
    if let Some(cause) = security::restriction(component.get(|spec| &spec.security)) {
        pod_security::harden(&mut container, cause);
    }
    container
}

/// A component's entry takes the position of the default that it replaces, so that other defaults can
/// still refer to it. If it refers to a variable after that position, it goes to the end instead.
fn env(component: &Component<'_>, cx: &Context<'_, '_>) -> Vec<Node> {
    let mut layers = component.layers(|spec| &spec.env).map(|layer| match &layer.value {
        Env::Map(map) => map.0.iter().map(|(name, value)| env_entry(name, value, cx)).collect(),
        Env::List(list) => cx.node(list.place).items().to_vec(),
        Env::Unreadable => Vec::new(),
    });
    let defaults: Vec<Node> = layers.next().unwrap_or_default();
    let Some(own) = layers.next() else { return defaults };

    let name_of = |entry: &Node| SmolStr::from(entry.text("name").unwrap_or_default());
    let mut positions: HashMap<SmolStr, usize> = defaults.iter().map(name_of).zip(0..).collect();
    let mut replaceable = positions.clone();
    let mut slots: Vec<Option<Node>> = defaults.into_iter().map(Some).collect();
    for entry in own {
        let needed =
            env_references(entry.text("value").unwrap_or_default()).filter_map(|name| positions.get(name)).max();
        match replaceable.remove(&name_of(&entry)).and_then(|position| Some((position, slots.get_mut(position)?))) {
            Some((position, slot)) if needed <= Some(&position) => *slot = Some(entry),
            default => {
                default.and_then(|(_, slot)| slot.take());
                positions.insert(name_of(&entry), slots.len());
                slots.push(Some(entry));
            }
        }
    }
    slots.into_iter().flatten().collect()
}

fn env_entry(name: &SmolStr, value: &At<EnvValue>, cx: &Context<'_, '_>) -> Node {
    let field = match &value.value {
        EnvValue::Literal(text) => ("value", Some(Node::string(value.place, text.clone()))),
        EnvValue::From(source) => ("valueFrom", cx.copy(Some(source))),
        EnvValue::Unreadable => ("value", None),
    };
    Node::map(value.place, [("name", Some(Node::string(value.place, name.clone()))), field])
}

fn written_volumes<'a>(component: &Component<'_>, cx: &Context<'a, '_>) -> &'a [Node] {
    component.get(|spec| &spec.volumes).map_or(&[], |volumes| cx.node(volumes.place).items())
}

fn only(map: &Node, keeps: impl Fn(&str) -> bool) -> Node {
    Node::new(map.place, Value::Map(map.entries().iter().filter(|(key, _)| keeps(key)).cloned().collect()))
}

fn check_volumes_are_mounted(component: &Component<'_>, spec: &Node, cx: &mut Context<'_, '_>) {
    let uses = containers(spec)
        .flat_map(|container| container.list("volumeMounts").iter().chain(container.list("volumeDevices")));
    let mounted: HashSet<_> = uses.filter_map(|mount| mount.text("name")).collect();
    for volume in written_volumes(component, cx).iter().filter(|volume| volume.get("mountPath").is_none()) {
        let is_used = volume.text("name").is_some_and(|name| mounted.contains(name));
        let describes_a_mount = volume.get("readOnly").or(volume.get("subPath")).is_some();
        if (!is_used || describes_a_mount) && !cx.report.is_faulty(volume.place) {
            cx.report.add(Rule::MISSING_FIELD, volume.place, "`mountPath` is missing; add it");
        }
    }
}

/// An overlay must not take away a port that the Service sends traffic to.
fn check_targets_remain(ports: &Ports<'_>, spec: &Node, cx: &mut Context<'_, '_>) {
    let declared = containers(spec).flat_map(|container| container.list("ports"));
    let declared: HashSet<_> = declared.map(|port| (port.int("containerPort"), protocol(port))).collect();
    if ports.is_faulty || !ports.has_service() || cx.report.is_faulty(spec.place) {
        return;
    }
    for port in
        ports.of_container().filter(|port| !declared.contains(&(Some(port.target.into()), port.protocol.name())))
    {
        let target = quoted(&format!("{}/{}", port.target, port.protocol.name()));
        let message = format!(
            "this takes away the container port {target}, which the Service uses; change the port under `expose` instead"
        );
        cx.report.add(Rule::UNKNOWN_PORT, spec.get("containers").unwrap_or(spec).place, message);
    }
}
