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

pub fn built(plan: &Plan, namespace: &smol_str::SmolStr) -> Vec<crate::krm::Built> {
    use crate::yaml::{Node, Value};
    fn node(value: &serde_yaml::Value) -> Node {
        let value = match value {
            serde_yaml::Value::Bool(flag) => Value::Bool(*flag),
            serde_yaml::Value::Number(number) => Value::Int(number.as_i64().unwrap_or_default()),
            serde_yaml::Value::String(text) => Value::Text(text.into()),
            serde_yaml::Value::Sequence(items) => Value::List(items.iter().map(node).collect()),
            serde_yaml::Value::Mapping(entries) => Value::Map(
                entries.iter().map(|(key, value)| (key.as_str().unwrap_or_default().into(), node(value))).collect(),
            ),
            _ => Value::Null,
        };
        Node::new(Default::default(), value)
    }
    let mut templates = plan.units.iter().map(|unit| &unit.pod_template);
    let built = objects(plan).filter_map(|object| {
        let (kind, given_name) = (crate::kube::Kind::named(&object.types.kind)?, object.name.clone());
        let mut root = node(&object.into_value(namespace, &[]));
        if let Some(template) = kind.pod_template_path().and_then(|path| root.at_mut(path)) {
            *template = templates.next()?.clone();
            tidy(template);
        }
        Some(crate::krm::Built { kind, given_name, object: root.into() })
    });
    built.collect()
}

fn tidy(node: &mut crate::yaml::Node) {
    match &mut node.value {
        crate::yaml::Value::List(items) => items.iter_mut().for_each(tidy),
        crate::yaml::Value::Map(entries) => {
            entries.retain(|(_, value)| !value.is_null());
            entries.sort_by_key(|(key, _)| key != "name");
            entries.iter_mut().for_each(|(_, value)| tidy(value));
        }
        _ => {}
    }
}
