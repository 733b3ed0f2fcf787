//! A Service.

use k8s_openapi::api::core::v1 as core;
use kube_core::TypeMeta;

use super::Object;
use super::value::{list, map};
use crate::workload::plan::{Protocol, Service, Unit};

pub fn object<'p>(service: &'p Service, unit: &Unit) -> Object<'p> {
    // The target is a number, so that the Service also reaches the old pods of a Deployment that is taken over.
    let ports = service.ports.iter().map(|port| {
        map! {
            "name": port.name.as_ref(),
            "port": port.number,
            "targetPort": port.target,
            "protocol": (port.protocol != Protocol::Tcp).then(|| port.protocol.name()),
            "appProtocol": port.app_protocol.as_ref(),
            "nodePort": port.node_port,
        }
    });
    let spec = map! {
        "type": service.kind,
        "clusterIP": service.headless.then_some("None"),
        "selector": unit.selector.as_slice(),
        "ports": list(ports),
    };
    let object =
        Object::new(TypeMeta::resource::<core::Service>(), &service.name, &service.labels, map! { "spec": spec });
    Object { annotations: &service.annotations, ports: &service.ports, ..object }
}
