//! One builder for each kind. Every node that they make keeps the place of the field that it came from.

pub(super) mod account;
mod autoscaler;
mod budget;
mod claim;
mod config_map;
mod controller;
mod ingress;
mod metadata;
mod monitor;
mod policy;
mod rights;
mod rollout;
mod route;
mod service;

use super::context::Context;
use super::peers::Peers;
use super::unit::Unit;
use crate::package::Built;

/// Adds a component's objects, in an order in which they can be applied.
pub(super) fn of_unit(unit: Unit<'_>, peers: &Peers<'_>, objects: &mut Vec<Built>, cx: &mut Context<'_, '_>) {
    let monitor = monitor::build(&unit, cx);
    objects.extend(config_map::build(&unit, cx));
    objects.extend(claim::build(&unit, cx));
    let mut controller = controller::build(&unit, cx);
    let services = service::build(&unit, monitor.is_some(), cx);
    let others = [
        ingress::build(&unit, cx),
        route::build(&unit, cx),
        monitor,
        autoscaler::build(&unit, cx),
        budget::build(&unit, cx),
        policy::build(&unit, peers, cx),
    ];
    if let Some(template) =
        controller.kind.pod_template_path().and_then(|path| controller.object.root_mut().at_mut(path))
    {
        *template = unit.template;
    }
    objects.extend([controller].into_iter().chain(services).chain(others.into_iter().flatten()));
}
