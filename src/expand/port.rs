//! One port of a Service, with the container's port behind it.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::components::Component;
use super::context::Context;
use super::parts::text;
use super::spec::{PortRef, PortSpec, Protocol};
use crate::finding::Rule;
use crate::finding::wording::{quoted, suggestion};
use crate::kube::format;
use crate::kube::validate::pod::containers;
use crate::read::At;
use crate::yaml::Place;

pub(super) const SERVING: SmolStr = SmolStr::new_static("api");
pub(super) const DEFAULT_NUMBER: i32 = 8000;

#[derive(Clone, Debug, Default)]
pub(super) struct Port {
    pub name: Option<SmolStr>,
    pub number: i32,
    /// The container's number.
    pub target: i32,
    /// The name that the Service finds that number by, if the user wrote one.
    pub target_name: Option<SmolStr>,
    pub protocol: Protocol,
    pub app_protocol: Option<At<SmolStr>>,
    pub node_port: Option<At<i32>>,
    /// Absent for the main one.
    pub container: Option<At<SmolStr>>,
}

/// The numbers of the container ports that have a name, by that name and their protocol.
pub(super) type NamedTargets = HashMap<(SmolStr, SmolStr), i32>;

impl Port {
    /// What a number alone stands for.
    pub(super) fn of_number(number: i32, cx: &Context<'_, '_>) -> Self {
        Self { name: (!cx.is_bare).then_some(SERVING), number, target: number, ..Self::default() }
    }

    pub(super) fn of_spec(
        spec: &PortSpec,
        place: Place,
        component: &Component<'_>,
        named: &NamedTargets,
        cx: &mut Context<'_, '_>,
    ) -> Self {
        if let Some(protocol) = &spec.app_protocol {
            cx.require_version(19, "`appProtocol`", protocol.place);
        }
        if let Some(protocol) = spec.protocol.filter(|protocol| protocol.value == Protocol::Sctp) {
            cx.require_version(19, "SCTP", protocol.place);
        }
        let number = cx.required(&spec.port, "port", place).map_or(DEFAULT_NUMBER, |number| number.0);
        let protocol = spec.protocol.unwrap_or_default().value;
        let (target, target_name) = match spec.target_port.as_ref().map(|target| (target.place, &target.value)) {
            None => (number, None),
            Some((place, PortRef::Number(target))) => {
                cx.report.check(place, format::between(1, 65535, (*target).into()));
                (*target, None)
            }
            Some((place, PortRef::Name(name))) => {
                (named_target(name, protocol, place, named, cx).unwrap_or(number), Some(name.clone()))
            }
        };
        Self {
            name: spec.name.as_ref().map(|name| name.0.clone()),
            number,
            target,
            target_name,
            protocol,
            app_protocol: spec.app_protocol.as_ref().map(text),
            node_port: spec.node_port.map(|node_port| At { place: node_port.place, value: node_port.0 }),
            container: spec
                .container
                .as_ref()
                .map(text)
                .filter(|name| name.value != component.container_name(cx).value),
        }
    }

    /// A Service's port may have a name that neither a container nor an Ingress takes.
    pub(super) fn container_port_name(&self) -> Option<&SmolStr> {
        self.name.as_ref().filter(|name| format::port_name(name).is_ok())
    }

    /// How others refer to this port of a Service: by name if they can.
    pub(super) fn reference(&self) -> PortRef {
        self.container_port_name().cloned().map_or(PortRef::Number(self.number), PortRef::Name)
    }
}

/// The named ports that `containerPorts`, `sidecars` and `podTemplate` declare.
pub(super) fn written_targets(component: &Component<'_>, cx: &Context<'_, '_>) -> NamedTargets {
    let own = component.get(|spec| &spec.container_ports).map_or(&[][..], |ports| cx.node(ports.place).items());
    let overlays = component.pod_templates(cx).into_iter().filter_map(|overlay| overlay.get("spec"));
    let of_sidecars = component.sidecars(cx).iter().flat_map(|sidecar| sidecar.list("containerPorts"));
    let ports = own
        .iter()
        .chain(of_sidecars)
        .chain(overlays.flat_map(containers).flat_map(|container| container.list("ports")));
    let named = ports.filter_map(|port| {
        let key = (port.text("name")?.into(), port.text("protocol").unwrap_or("TCP").into());
        Some((key, i32::try_from(port.int("containerPort")?).ok()?))
    });
    named.collect()
}

fn named_target(
    name: &SmolStr,
    protocol: Protocol,
    place: Place,
    named: &NamedTargets,
    cx: &mut Context<'_, '_>,
) -> Option<i32> {
    let number = named.get(&(name.clone(), protocol.name().into())).copied();
    if number.is_none() {
        let mut names: Vec<_> =
            named.keys().filter(|(_, other)| other == protocol.name()).map(|(name, _)| name.as_str()).collect();
        names.sort_unstable();
        let cure = if names.is_empty() {
            "write the number, or declare it in `containerPorts`".to_owned()
        } else {
            suggestion(name, names.iter().copied())
        };
        cx.report.add(
            Rule::UNKNOWN_PORT,
            place,
            format!("no container declares a {} port {}; {cure}", protocol.name(), quoted(name)),
        );
    }
    number
}
