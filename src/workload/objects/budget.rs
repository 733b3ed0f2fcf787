//! The PodDisruptionBudget.

use k8s_openapi::Resource;
use k8s_openapi::api::policy::v1::PodDisruptionBudget;
use kube_core::TypeMeta;

use super::Object;
use super::object::types;
use super::value::map;
use crate::kube::KubeVersion;
use crate::workload::plan::{Budget, Unit};

pub fn object<'p>(budget: &Budget, unit: &'p Unit, version: KubeVersion) -> Object<'p> {
    let selector = map! { "matchLabels": unit.selector.as_slice() };
    let spec = match *budget {
        Budget::MinAvailable(count) => map! { "minAvailable": count, "selector": selector },
        Budget::MaxUnavailable(count) => map! { "maxUnavailable": count, "selector": selector },
    };
    let types = if version.is_at_least(21) {
        TypeMeta::resource::<PodDisruptionBudget>()
    } else {
        types("policy/v1beta1", PodDisruptionBudget::KIND)
    };
    Object::new(types, &unit.name, &unit.labels, map! { "spec": spec })
}
