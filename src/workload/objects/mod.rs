//! Turns a [`Plan`] into objects. It can't fail, decides nothing and sees no other item.

mod account;
mod autoscaler;
mod budget;
mod deployment;
mod ingress;
mod monitor;
mod object;
mod route;
mod service;
mod value;

pub use object::Object;

use crate::workload::plan::Plan;

/// The objects in an order in which they can be applied.
pub fn objects(plan: &Plan) -> impl Iterator<Item = Object<'_>> {
    let account = plan.account.iter().flat_map(|account| account::objects(account, plan));
    let units = plan.units.iter().flat_map(|unit| {
        let companions = [
            unit.ingress.as_ref().map(|ingress| ingress::object(ingress, unit, plan.version)),
            unit.route.as_ref().map(|route| route::object(route, unit)),
            unit.monitor.as_ref().map(|monitor| monitor::object(monitor, unit)),
            unit.autoscaler.as_ref().map(|autoscaler| autoscaler::object(autoscaler, unit, plan.version)),
            unit.budget.as_ref().map(|budget| budget::object(budget, unit, plan.version)),
        ];
        let services = unit.services.iter().map(|service| service::object(service, unit));
        [deployment::object(unit)].into_iter().chain(services).chain(companions.into_iter().flatten())
    });
    account.chain(units)
}
