//! The Ingress.

use k8s_openapi::api::networking::v1 as networking;
use kube_core::TypeMeta;
use serde_yaml::Mapping;

use super::Object;
use super::object::types;
use super::value::{list, map, non_empty};
use crate::kube::KubeVersion;
use crate::workload::plan::{Ingress, Port, Unit};

pub fn object<'p>(ingress: &'p Ingress, unit: &'p Unit, version: KubeVersion) -> Object<'p> {
    let is_v1 = version.is_at_least(19);
    let rule = |host| {
        let paths = ingress.paths.iter().map(
            |path| map! { "path": &path.path, "pathType": path.kind, "backend": backend(&path.port, unit, is_v1) },
        );
        map! { "host": host, "http": map! { "paths": list(paths) } }
    };
    let hosts = ingress.hosts.iter().map(Some).chain(ingress.hosts.is_empty().then_some(None));
    let spec = map! {
        "ingressClassName": ingress.class_name.as_ref(),
        "tls": ingress.tls_secret_name.as_ref().map(|secret| list([map! { "hosts": non_empty(&ingress.hosts), "secretName": secret }])),
        "rules": list(hosts.map(rule)),
    };
    let types =
        if is_v1 { TypeMeta::resource::<networking::Ingress>() } else { types("networking.k8s.io/v1beta1", "Ingress") };
    Object { annotations: &ingress.annotations, ..Object::new(types, &unit.name, &unit.labels, map! { "spec": spec }) }
}

fn backend(port: &Port, unit: &Unit, is_v1: bool) -> Mapping {
    if !is_v1 {
        return map! { "serviceName": &unit.name, "servicePort": port.reference() };
    }
    let port = map! { "name": port.name.as_ref(), "number": port.name.is_none().then_some(port.number) };
    map! { "service": map! { "name": &unit.name, "port": port } }
}
