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

/// A component's objects, in an order in which they can be applied.
pub(super) fn of_unit(unit: &Unit<'_>, peers: &Peers<'_>, cx: &mut Context<'_, '_>) -> Vec<Built> {
    let monitor = monitor::build(unit, cx);
    let mut objects = Vec::from_iter(config_map::build(unit, cx));
    objects.extend(claim::build(unit, cx));
    objects.push(controller::build(unit, cx));
    objects.extend(service::build(unit, monitor.is_some(), cx));
    let companions = [
        ingress::build(unit, cx),
        route::build(unit, cx),
        monitor,
        autoscaler::build(unit, cx),
        budget::build(unit, cx),
        policy::build(unit, peers, cx),
    ];
    objects.extend(companions.into_iter().flatten());
    objects
}
