//! The port table. Every reference to a port is resolved here, and never by position.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use smol_str::SmolStr;

use super::components::Component;
use super::context::Context;
use super::plan::{Port, PortRef, Protocol};
use super::spec::{PortEntry, ServiceSpec};
use crate::finding::Rule;
use crate::finding::wording::{nearest, one_of, quoted};
use crate::read::At;
use crate::yaml::Place;

const SERVING: SmolStr = SmolStr::new_static("api");
const DEFAULT_NUMBER: i32 = 8000;

#[derive(Default)]
pub struct Ports<'s> {
    pub declared: Vec<At<Port>>,
    pub service: Option<&'s At<ServiceSpec>>,
    /// Positions by name and by the Service's number. Of two ports with one number, TCP wins.
    index: HashMap<PortRef, usize>,
    /// For each of the container's numbers and protocols, the position of the port that names it.
    namers: HashMap<(i32, Protocol), usize>,
    /// The table has an error of its own, so a reference that misses proves nothing.
    pub is_faulty: bool,
}

impl<'s> Ports<'s> {
    pub fn resolve(component: &Component<'s>, cx: &mut Context<'_, '_>) -> Self {
        let spec = component.exposure();
        let service = spec.expose.as_ref().and_then(|expose| expose.service.as_ref());
        let mut entries = spec.port.as_slice();
        if let Some(service) = service {
            cx.exclusive(("expose.service.port", &service.port), ("port", &spec.port));
            cx.exclusive(("expose.service.ports", &service.ports), ("port", &spec.port));
            entries = Some(cx.one_or_many("port", &service.port, &service.ports))
                .filter(|own| !own.is_empty())
                .unwrap_or(entries);
        }
        let mut ports = Self { service, ..Self::default() };
        let mut numbers = HashSet::new();
        for entry in entries {
            let port = declared_port(entry, entries.len() > 1, cx);
            if !cx.report.is_faulty(entry.place) && !numbers.insert((port.number, port.protocol)) {
                let message = format!(
                    "an earlier port has the number {} too; give each its own, or another `protocol`",
                    port.number
                );
                cx.report.add(
                    Rule::DUPLICATE_ENTRY,
                    cx.node(entry.place).get("port").map_or(entry.place, |number| number.place),
                    message,
                );
            }
            ports.add(At { place: entry.place, value: port }, cx);
        }
        let cause =
            spec.expose.as_ref().map(|expose| expose.place).or(component.own.enable_ingress.map(|enable| enable.place));
        if let Some(place) = cause.filter(|_| entries.is_empty()) {
            if !cx.report.is_faulty(place) {
                cx.report.add(
                    Rule::DEFAULT_PORT,
                    place,
                    format!("no port is given, so `api` is {DEFAULT_NUMBER}; set `port` to choose another"),
                );
            }
            ports.add(At { place, value: api_port(DEFAULT_NUMBER) }, cx);
        }
        ports.is_faulty = entries.iter().any(|entry| cx.report.is_faulty(entry.place));
        ports
    }

    fn add(&mut self, port: At<Port>, cx: &mut Context<'_, '_>) {
        let position = self.declared.len();
        if let Some(name) = &port.name
            && self.index.insert(PortRef::Name(name.clone()), position).is_some()
            && !cx.report.is_faulty(port.place)
        {
            let place = cx.node(port.place).get("name").map_or(port.place, |name| name.place);
            cx.report.add(
                Rule::DUPLICATE_ENTRY,
                place,
                format!("an earlier port has the name {} too; give each its own", quoted(name)),
            );
        }
        claim(self.index.entry(PortRef::Number(port.number)), position, port.protocol == Protocol::Tcp);
        claim(self.namers.entry((port.target, port.protocol)), position, port.name == Some(SERVING));
        self.declared.push(port);
    }

    pub fn has_service(&self) -> bool {
        !self.declared.is_empty()
            && self.service.and_then(|service| service.enabled).is_none_or(|enabled| enabled.value)
    }

    /// Reports a feature that can't do without the main Service, if that is switched off.
    pub fn require_service(&self, feature: &str, place: Place, cx: &mut Context<'_, '_>) -> Option<()> {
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

    /// The ports that the container declares: one for each of its numbers and protocols.
    pub fn of_container(&self) -> impl Iterator<Item = &At<Port>> {
        let is_namer =
            |(position, port): &(usize, &At<Port>)| self.namers.get(&(port.target, port.protocol)) == Some(position);
        self.declared.iter().enumerate().filter(is_namer).map(|(_, port)| port)
    }

    /// How a probe refers to the container's side of a port.
    pub fn container_reference(&self, port: &Port) -> PortRef {
        let namer = self.namers.get(&(port.target, port.protocol)).and_then(|position| self.declared.get(*position));
        namer.and_then(|namer| namer.name.clone()).map_or(PortRef::Number(port.target), PortRef::Name)
    }

    pub fn get(&self, reference: &PortRef) -> Option<&Port> {
        self.declared.get(*self.index.get(reference)?).map(|port| &port.value)
    }

    /// The only port, else the one with the preferred name, else `api`.
    pub fn serving(&self, preferred: Option<&'static str>) -> Option<&Port> {
        match self.declared.as_slice() {
            [only] => Some(only),
            _ => preferred
                .map(SmolStr::new_static)
                .into_iter()
                .chain([SERVING])
                .find_map(|name| self.get(&PortRef::Name(name))),
        }
    }

    pub fn candidates(&self) -> String {
        one_of(
            self.declared
                .iter()
                .map(|port| port.name.as_ref().map_or_else(|| port.number.to_string(), SmolStr::to_string)),
        )
    }

    /// The Service's port that the user named.
    pub fn named(&self, reference: &At<PortRef>, cx: &mut Context<'_, '_>) -> Option<&Port> {
        let port = self.get(reference);
        if port.is_none() && !self.is_faulty {
            let names = self.declared.iter().filter_map(|port| port.name.as_deref());
            let cure = match &reference.value {
                _ if self.declared.is_empty() => "declare it under `expose.service`".to_owned(),
                PortRef::Name(name) if let Some(meant) = nearest(name, names) => format!("did you mean `{meant}`?"),
                PortRef::Number(number) if self.namers.contains_key(&(*number, Protocol::Tcp)) => {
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
    pub fn tcp(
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

/// The first to come keeps a slot, unless a later one has precedence.
fn claim<K>(slot: Entry<'_, K, usize>, position: usize, has_precedence: bool) {
    let holder = slot.or_insert(position);
    if has_precedence {
        *holder = position;
    }
}

fn api_port(number: i32) -> Port {
    Port { name: Some(SERVING), number, target: number, ..Port::default() }
}

fn declared_port(entry: &At<PortEntry>, is_one_of_several: bool, cx: &mut Context<'_, '_>) -> Port {
    if is_one_of_several && !matches!(&entry.value, PortEntry::Full(spec) if spec.name.is_some()) {
        cx.report.add(
            Rule::MISSING_FIELD,
            entry.place,
            "with several ports each needs a `name`; add one, and call the serving port `api`",
        );
    }
    let spec = match &entry.value {
        PortEntry::Full(spec) => spec,
        PortEntry::Number(number) => return api_port(number.0),
        PortEntry::Unreadable => return api_port(DEFAULT_NUMBER),
    };
    if let Some(protocol) = &spec.app_protocol {
        cx.require_version(19, "`appProtocol`", protocol.place);
    }
    if let Some(protocol) = spec.protocol.filter(|protocol| protocol.value == Protocol::Sctp) {
        cx.require_version(19, "SCTP", protocol.place);
    }
    let number = cx.required(&spec.port, "port", entry.place).map_or(DEFAULT_NUMBER, |number| number.0);
    Port {
        name: spec.name.as_ref().map(|name| name.0.clone()),
        number,
        target: spec.target_port.map_or(number, |target| target.0),
        protocol: spec.protocol.unwrap_or_default().value,
        app_protocol: spec.app_protocol.as_ref().map(|protocol| protocol.0.clone()),
        node_port: spec.node_port.map(|node_port| node_port.0),
    }
}
