//! Resolves one component to a Deployment and its companions.

use smol_str::SmolStr;

use super::components::Component;
use super::context::Context;
use super::labels::Labels;
use super::plan::Unit;
use super::ports::Ports;
use super::{metrics, pod, routing, scaling, services};
use crate::read::At;

pub fn resolve(component: &Component<'_>, account: &At<SmolStr>, cx: &mut Context<'_, '_>) -> Unit {
    let labels = Labels::resolve(&component.own.selector, component.name, cx);
    let ports = Ports::resolve(component, cx);
    let pod_template = pod::resolve(component, &labels, &ports, account, cx);
    let monitor = metrics::resolve(component, &labels, &ports, cx);
    let scaling = component.scaling();
    cx.exclusive(("autoscaling", &scaling.autoscaling), ("replicas", &scaling.replicas));
    Unit {
        name: component.object_name.value.clone(),
        replicas: scaling.replicas.map(|replicas| replicas.0),
        rollout: component.get(|spec| &spec.rollout).map(|rollout| scaling::rollout(rollout, cx)).unwrap_or_default(),
        services: services::resolve(component, &labels, &ports, monitor.is_some(), cx),
        ingress: routing::ingress(component, &ports, cx),
        route: routing::route(component, &ports, cx),
        autoscaler: scaling.autoscaling.as_ref().map(|autoscaling| scaling::autoscaler(autoscaling, &pod_template, cx)),
        budget: component.get(|spec| &spec.disruption_budget).and_then(|budget| scaling::budget(budget, scaling, cx)),
        selector: labels.selector().to_vec(),
        labels: labels.all,
        monitor,
        pod_template,
    }
}
