//! The Deployment.

use k8s_openapi::api::apps::v1::Deployment;
use kube_core::TypeMeta;

use super::Object;
use super::value::map;
use crate::workload::plan::Unit;

pub fn object(unit: &Unit) -> Object<'_> {
    let rollout = &unit.rollout;
    let rolling_update = map! { "maxSurge": rollout.max_surge, "maxUnavailable": rollout.max_unavailable };
    let strategy =
        map! { "type": rollout.strategy, "rollingUpdate": Some(rolling_update).filter(|map| !map.is_empty()) };
    let spec = map! {
        "replicas": unit.replicas,
        "minReadySeconds": rollout.min_ready_seconds,
        "progressDeadlineSeconds": rollout.progress_deadline_seconds,
        "revisionHistoryLimit": rollout.revision_history_limit,
        "strategy": Some(strategy).filter(|map| !map.is_empty()),
        "selector": map! { "matchLabels": unit.selector.as_slice() },
        "template": &unit.pod_template,
    };
    Object::new(TypeMeta::resource::<Deployment>(), &unit.name, &unit.labels, map! { "spec": spec })
}
