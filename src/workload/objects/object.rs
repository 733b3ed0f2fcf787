//! A generated object, before it has been given a place.

use kube_core::TypeMeta;
use serde_yaml::{Mapping, Value};
use smol_str::SmolStr;

use super::value::{map, non_empty};
use crate::workload::plan::Port;

pub struct Object<'p> {
    pub types: TypeMeta,
    pub name: &'p SmolStr,
    pub(super) labels: &'p [(SmolStr, SmolStr)],
    pub(super) annotations: &'p [(SmolStr, SmolStr)],
    /// The fields after `metadata`.
    pub(super) body: Mapping,
    /// The ports of a Service.
    pub ports: &'p [Port],
}

impl<'p> Object<'p> {
    pub(super) fn new(types: TypeMeta, name: &'p SmolStr, labels: &'p [(SmolStr, SmolStr)], body: Mapping) -> Self {
        Self { types, name, labels, annotations: &[], body, ports: &[] }
    }

    /// The whole object, with `further` annotations after the user's.
    pub fn into_value(self, namespace: &SmolStr, further: &[(SmolStr, SmolStr)]) -> Value {
        let annotations = [self.annotations, further].concat();
        let mut object = map! {
            "apiVersion": self.types.api_version,
            "kind": self.types.kind,
            "metadata": map! {
                "name": self.name,
                "namespace": Some(namespace).filter(|namespace| !namespace.is_empty()),
                "labels": self.labels,
                "annotations": non_empty(&annotations),
            },
        };
        object.extend(self.body);
        Value::Mapping(object)
    }
}

/// The type of an object that k8s-openapi does not have: a CRD's, or an older version.
pub(super) fn types(api_version: &str, kind: &str) -> TypeMeta {
    TypeMeta { api_version: api_version.to_owned(), kind: kind.to_owned() }
}
