//! The port table. Every reference to a port is resolved here, and never by position.

use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::components::Component;
use super::context::Context;
use super::port::{self, DEFAULT_NUMBER, NamedTargets, Port, SERVING};
use super::spec::{ExposedService, PortEntry, PortRef, Protocol, ServiceType};
use crate::finding::wording::{nearest, one_of, quoted};
use crate::finding::{Rule, rules};
use crate::read::At;
use crate::yaml::Place;

rules! {
    AMBIGUOUS_PORT = "ambiguous-port", Always,
        when "several ports, none named `api`, and a feature that needs one",
        cure "name the port",
        example "expose: {service: {ports: [{name: a, port: 80}, {name: b, port: 81}]}, ingress: {host: a.example.com}}",
        source "workload.md#ports";
    UNKNOWN_PORT = "unknown-port", Always,
        when "a port's name or a Service's number that is not declared, or not TCP",
        cure "use a declared one",
        example "{port: 8080, metrics: {port: admin}}",
        source "workload.md#ports";
    DEFAULT_PORT = "default-port", Info,
        when "`expose` or `enableIngress` without a port gives `api` on 8000",
        cure "set `port`",
        example "expose: {ingress: {host: a.example.com}}",
        source "workload.md#ports";
}

#[derive(Default)]
pub(super) struct Ports<'s> {
    pub declared: Vec<At<Port>>,
    pub service: Option<&'s At<ExposedService>>,
    pub named_targets: NamedTargets,
    /// Positions by name and by the Service's number. Of two ports with one number, TCP wins.
    index: HashMap<PortRef, usize>,
    /// For each of the main container's numbers and protocols, the position of the port that declares it.
    declarers: HashMap<(i32, Protocol), usize>,
    /// The names in `containerPorts`. A probe can use no other container's.
    own_names: HashSet<SmolStr>,
    /// The table has an error of its own, so a reference that misses proves nothing.
    pub is_faulty: bool,
}

impl<'s> Ports<'s> {
    pub(super) fn resolve(component: &Component<'s>, cx: &mut Context<'_, '_>) -> Self {
        let spec = component.exposure();
        let service = spec.expose.as_ref().and_then(|expose| expose.service.as_ref());
        let mut entries = spec.port.as_slice();
        if let Some(service) = service {
            cx.exclusive(("expose.service.port", &service.port), ("port", &spec.port));
            cx.exclusive(("expose.service.ports", &service.ports), ("port", &spec.port));
            if let own @ [_, ..] = cx.one_or_many("port", &service.port, &service.ports) {
                entries = own;
            }
        }
        if let Some(shared) = component.replaced_exposure() {
            let shared_service = shared.expose.as_ref().and_then(|expose| expose.service.as_ref());
            service.zip(shared_service).inspect(|(own, shared)| check_annotations_remain(own, shared, cx));
            if entries.is_empty() {
                entries = shared_service
                    .map(|service| cx.one_or_many("port", &service.port, &service.ports))
                    .filter(|entries| !entries.is_empty())
                    .unwrap_or(shared.port.as_slice());
            }
        }
        let mut table = Self { service, named_targets: port::written_targets(component, cx), ..Self::default() };
        let mut ports: Vec<_> = entries
            .iter()
            .map(|entry| At { place: entry.place, value: table.read(entry, entries.len() > 1, component, cx) })
            .collect();
        check_distinct(&ports, cx);

        let cause =
            spec.expose.as_ref().map(|expose| expose.place).or(component.own.enable_ingress.map(|enable| enable.place));
        if let Some(place) = cause
            && entries.is_empty()
            && !cx.is_bare
        {
            if !cx.report.is_faulty(place) {
                let message = format!("no port is given, so `api` is {DEFAULT_NUMBER}; set `port` to choose another");
                cx.report.add(Rule::DEFAULT_PORT, place, message);
            }
            ports.push(At { place, value: Port::of_number(DEFAULT_NUMBER, cx) });
        }
        let written = component.get(|spec| &spec.container_ports).map(|ports| cx.node(ports.place).items());
        table.own_names =
            written.into_iter().flatten().filter_map(|port| port.text("name")).map(SmolStr::from).collect();
        let declares = written.is_none();
        ports.into_iter().for_each(|port| table.add(port, declares));
        table.is_faulty = entries.iter().any(|entry| cx.report.is_faulty(entry.place));
        table
    }

    fn read(
        &self,
        entry: &At<PortEntry>,
        is_one_of_several: bool,
        component: &Component<'_>,
        cx: &mut Context<'_, '_>,
    ) -> Port {
        if is_one_of_several && !matches!(&entry.value, PortEntry::Full(spec) if spec.name.is_some()) {
            let message = "with several ports each needs a `name`; add one, and call the serving port `api`";
            cx.report.add(Rule::MISSING_FIELD, entry.place, message);
        }
        match &entry.value {
            PortEntry::Full(spec) => Port::of_spec(spec, entry.place, component, &self.named_targets, cx),
            PortEntry::Number(number) => Port::of_number(number.0, cx),
            PortEntry::Unreadable => Port::of_number(DEFAULT_NUMBER, cx),
        }
    }

    fn add(&mut self, port: At<Port>, declares: bool) {
        let position = self.declared.len();
        self.index.extend(port.name.clone().map(|name| (PortRef::Name(name), position)));
        claim(self.index.entry(PortRef::Number(port.number)), position, port.protocol == Protocol::Tcp);
        if declares && port.container.is_none() && port.target_name.is_none() {
            claim(self.declarers.entry((port.target, port.protocol)), position, port.name == Some(SERVING));
        }
        self.declared.push(port);
    }

    pub(super) fn has_service(&self) -> bool {
        let is_headless = self.service.and_then(|service| service.headless).is_some_and(|headless| headless.value);
        (!self.declared.is_empty() || is_headless)
            && self.service.and_then(|service| service.enabled).is_none_or(|enabled| enabled.value)
    }

    /// Reports a feature that can't do without the main Service, if that is switched off.
    pub(super) fn require_service(&self, feature: &str, place: Place, cx: &mut Context<'_, '_>) -> Option<()> {
        if self.declared.is_empty() || self.has_service() {
            return Some(());
        }
        cx.report.add(
            Rule::CONFLICTING_FIELDS,
            place,
            format!("{feature} needs the Service; remove it, or remove `expose.service.enabled: false`"),
        );
        None
    }

    /// The ports that the main container declares: one for each of its numbers and protocols.
    pub(super) fn of_main_container(&self) -> impl Iterator<Item = &At<Port>> {
        let is_declarer =
            |(position, port): &(usize, &At<Port>)| self.declarers.get(&(port.target, port.protocol)) == Some(position);
        self.declared.iter().enumerate().filter(is_declarer).map(|(_, port)| port)
    }

    /// How a probe refers to the container's side of a port.
    pub(super) fn container_reference(&self, port: &Port) -> PortRef {
        if let Some(name) = port.target_name.as_ref().filter(|name| self.own_names.contains(*name)) {
            return PortRef::Name(name.clone());
        }
        let declarer =
            self.declarers.get(&(port.target, port.protocol)).and_then(|position| self.declared.get(*position));
        declarer
            .and_then(|declarer| declarer.container_port_name().cloned())
            .map_or(PortRef::Number(port.target), PortRef::Name)
    }

    pub(super) fn get(&self, reference: &PortRef) -> Option<&Port> {
        self.declared.get(*self.index.get(reference)?).map(|port| &port.value)
    }

    /// The only port, else the one with the preferred name, else `api`.
    pub(super) fn serving(&self, preferred: Option<&'static str>) -> Option<&Port> {
        match self.declared.as_slice() {
            [only] => Some(only),
            _ => preferred
                .map(SmolStr::new_static)
                .into_iter()
                .chain([SERVING])
                .find_map(|name| self.get(&PortRef::Name(name))),
        }
    }

    pub(super) fn candidates(&self) -> String {
        one_of(
            self.declared
                .iter()
                .map(|port| port.name.as_ref().map_or_else(|| port.number.to_string(), SmolStr::to_string)),
        )
    }

    /// The Service's port that the user named.
    pub(super) fn named(&self, reference: &At<PortRef>, cx: &mut Context<'_, '_>) -> Option<&Port> {
        let port = self.get(reference);
        if port.is_none() && !self.is_faulty {
            let names = self.declared.iter().filter_map(|port| port.name.as_deref());
            let cure = match &reference.value {
                _ if self.declared.is_empty() => "declare it under `expose.service`".to_owned(),
                PortRef::Name(name) if let Some(meant) = nearest(name, names) => format!("did you mean `{meant}`?"),
                PortRef::Number(number) if self.declarers.contains_key(&(*number, Protocol::Tcp)) => {
                    format!("that is the container's number, so write {}", self.candidates())
                }
                _ => format!("write {}", self.candidates()),
            };
            cx.report.add(
                Rule::UNKNOWN_PORT,
                reference.place,
                format!("the Service has no port {}; {cure}", reference.value),
            );
        }
        port
    }

    /// The TCP port that the user named, or else the serving port for whatever is at `user`.
    pub(super) fn tcp(
        &self,
        named: Option<&At<PortRef>>,
        preferred: Option<&'static str>,
        user: Place,
        cx: &mut Context<'_, '_>,
    ) -> Option<&Port> {
        let port = match named {
            Some(reference) => self.named(reference, cx),
            None => self.serving(preferred),
        };
        let place = named.map_or(user, |reference| reference.place);
        let (rule, message) = match port {
            Some(port) if port.protocol == Protocol::Tcp => return Some(port),
            _ if self.is_faulty => return None,
            Some(port) => (
                Rule::UNKNOWN_PORT,
                format!(
                    "the port {} is {}, but this needs TCP; name a TCP port",
                    port.reference(),
                    port.protocol.name()
                ),
            ),
            None if named.is_some() => return None,
            None if self.declared.is_empty() => {
                (Rule::UNKNOWN_PORT, "this needs a port, and none is declared; set `port` beside `image`".to_owned())
            }
            None => (
                Rule::AMBIGUOUS_PORT,
                format!("there are several ports and none is named `api`; set `port` here to {}", self.candidates()),
            ),
        };
        cx.report.add(rule, place, message);
        None
    }
}

/// An annotation is what keeps a load balancer off the internet.
fn check_annotations_remain(own: &At<ExposedService>, shared: &ExposedService, cx: &mut Context<'_, '_>) {
    let is_load_balancer =
        |service: &ExposedService| service.r#type.is_some_and(|kind| kind.value == ServiceType::LoadBalancer);
    let has_annotations = shared.annotations.as_ref().is_some_and(|annotations| !annotations.0.is_empty());
    if is_load_balancer(own) && is_load_balancer(shared) && has_annotations && own.annotations.is_none() {
        let message = "this replaces the shared load balancer, whose `annotations` may be what keeps it private; repeat them here, or write `annotations: {}`";
        cx.report.add_at_key(Rule::MISSING_FIELD, own.place, message);
    }
}

/// The first to come keeps a slot, unless a later one has precedence.
fn claim<K>(slot: Entry<'_, K, usize>, position: usize, has_precedence: bool) {
    let holder = slot.or_insert(position);
    if has_precedence {
        *holder = position;
    }
}

/// Reports each port of one Service that has the number or the name of an earlier one.
pub(super) fn check_distinct(ports: &[At<Port>], cx: &mut Context<'_, '_>) {
    if ports.len() < 2 {
        return;
    }
    let (mut numbers, mut names) = (HashSet::default(), HashSet::default());
    for port in ports {
        let is_readable = !cx.report.is_faulty(port.place);
        let has_new_name = port.name.as_ref().is_none_or(|name| names.insert(name));
        let (field, message) = match &port.name {
            _ if !is_readable => continue,
            _ if !numbers.insert((port.number, port.protocol)) => (
                "port",
                format!("an earlier port has the number {} too; give each its own, or another `protocol`", port.number),
            ),
            Some(name) if !has_new_name => {
                ("name", format!("an earlier port has the name {} too; give each its own", quoted(name)))
            }
            _ => continue,
        };
        cx.report.add(
            Rule::DUPLICATE_ENTRY,
            cx.node(port.place).get(field).map_or(port.place, |field| field.place),
            message,
        );
    }
}
