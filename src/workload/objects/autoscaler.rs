//! The HorizontalPodAutoscaler.

use k8s_openapi::Resource;
use k8s_openapi::api::apps::v1::Deployment;
use k8s_openapi::api::autoscaling::v2::HorizontalPodAutoscaler;
use kube_core::TypeMeta;

use super::Object;
use super::object::types;
use super::value::{Part, map};
use crate::kube::KubeVersion;
use crate::workload::plan::{Autoscaler, Unit};

pub fn object<'p>(autoscaler: &Autoscaler, unit: &'p Unit, version: KubeVersion) -> Object<'p> {
    let targets = autoscaler.utilization.iter().map(|&(resource, percent)| {
        let target = map! { "type": "Utilization", "averageUtilization": percent };
        map! { "type": "Resource", "resource": map! { "name": resource, "target": target } }.value()
    });
    let listed = autoscaler.metrics.iter().flat_map(|metrics| metrics.items()).map(Part::value);
    let metrics: Vec<_> = targets.chain(listed).collect();
    let spec = map! {
        "scaleTargetRef": map! { "apiVersion": Deployment::API_VERSION, "kind": Deployment::KIND, "name": &unit.name },
        "minReplicas": autoscaler.min_replicas,
        "maxReplicas": autoscaler.max_replicas,
        "metrics": (!metrics.is_empty()).then_some(serde_yaml::Value::Sequence(metrics)),
        "behavior": autoscaler.behavior.as_ref(),
    };
    let types = if version.is_at_least(23) {
        TypeMeta::resource::<HorizontalPodAutoscaler>()
    } else {
        types("autoscaling/v2beta2", HorizontalPodAutoscaler::KIND)
    };
    Object::new(types, &unit.name, &unit.labels, map! { "spec": spec })
}
