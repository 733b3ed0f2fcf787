//! Splits a spec into its components, each with the defaults of the top level filled in.

use smol_str::{SmolStr, format_smolstr};

use super::context::Context;
use super::spec::{Field, Spec};
use crate::finding::Rule;
use crate::kube::format;
use crate::read::{At, Placed, fields_of};
use crate::yaml::{Node, Place};

/// What one Deployment is made from. A Workload without `components` has a single one.
pub struct Component<'s> {
    /// The name of its objects, and the place to blame for it.
    pub object_name: At<SmolStr>,
    pub name: Option<&'s SmolStr>,
    pub own: &'s At<Spec>,
    defaults: Option<&'s Spec>,
    /// The defaults that the component sets to null.
    dropped: Vec<Place>,
}

impl<'s> Component<'s> {
    /// The component's own field, else the default.
    pub fn get<T: Placed + 's>(&self, field: impl Fn(&'s Spec) -> &'s Option<T>) -> Option<&'s T> {
        self.layers(field).last()
    }

    /// The default and then the component's own field, for those that merge.
    pub fn layers<T: Placed + 's>(&self, field: impl Fn(&'s Spec) -> &'s Option<T>) -> impl Iterator<Item = &'s T> {
        let default = self.defaults.map(&field).filter(|default| !self.drops(default));
        default.into_iter().chain([field(self.own)]).flatten()
    }

    /// The spec that gives `port` and `expose`.
    pub fn exposure(&self) -> &'s Spec {
        self.giver_of(|spec| [place_of(&spec.port), place_of(&spec.expose)])
    }

    /// The spec that gives `replicas` and `autoscaling`.
    pub fn scaling(&self) -> &'s Spec {
        self.giver_of(|spec| [place_of(&spec.replicas), place_of(&spec.autoscaling)])
    }

    /// Either field of a pair replaces both defaults.
    fn giver_of(&self, pair: impl Fn(&Spec) -> [Option<Place>; 2]) -> &'s Spec {
        let is_kept = |defaults: &&Spec| !pair(defaults).iter().flatten().any(|place| self.dropped.contains(place));
        self.defaults.filter(|_| pair(self.own) == [None, None]).filter(is_kept).unwrap_or(self.own)
    }

    fn drops<T: Placed>(&self, default: &Option<T>) -> bool {
        default.as_ref().is_some_and(|default| self.dropped.contains(&default.place()))
    }
}

pub fn split<'s>(spec: &'s At<Spec>, cx: &mut Context<'_, '_>) -> Vec<Component<'s>> {
    let Some(components) = &spec.components else {
        return vec![Component {
            object_name: cx.name.clone(),
            name: None,
            own: spec,
            defaults: None,
            dropped: Vec::new(),
        }];
    };
    if components.0.is_empty() {
        cx.report.add(
            Rule::MISSING_FIELD,
            components.place,
            "`components` is empty, so nothing would run; add a component, or remove the field",
        );
    }
    refuse_unshareable(spec, cx);
    if !cx.affords(components.0.len().saturating_sub(1), shared_size(spec.place, cx), components.place) {
        return Vec::new();
    }
    let fields = fields_of::<Spec>();
    let named = components.0.iter().map(|(name, own)| {
        for (field, place) in
            [("components", place_of(&own.components)), ("serviceAccount", place_of(&own.service_account))]
        {
            if let Some(place) = place {
                cx.report.add_at_key(
                    Rule::UNKNOWN_FIELD,
                    place,
                    format!("a component has no `{field}` of its own; move it to the top level of `spec`"),
                );
            }
        }
        let full_name = format_smolstr!("{}-{name}", cx.name.value);
        let validity = format::label_value(name).and_then(|()| format::dns_subdomain(&full_name));
        let value = if validity.is_ok() { full_name } else { format_smolstr!("unnamed-{}", own.place.0) };
        if let Err(message) = validity {
            cx.report.add_at_key(Rule::INVALID_VALUE, own.place, message);
        }
        let nulls = cx
            .node(own.place)
            .entries()
            .iter()
            .filter(|(key, value)| value.is_null() && fields.contains(&key.as_str()));
        let dropped = nulls.filter_map(|(key, _)| Some(cx.node(spec.place).get(key)?.place)).collect();
        Component { object_name: At { place: own.place, value }, name: Some(name), own, defaults: Some(spec), dropped }
    });
    named.collect()
}

fn place_of<T>(field: &Field<T>) -> Option<Place> {
    field.as_ref().map(|field| field.place)
}

fn refuse_unshareable(spec: &Spec, cx: &mut Context<'_, '_>) {
    let expose = spec.expose.as_ref();
    let fields = [
        place_of(&spec.selector),
        place_of(&spec.enable_ingress),
        expose.and_then(|expose| place_of(&expose.ingress)),
        expose.and_then(|expose| place_of(&expose.route)),
        expose.and_then(|expose| place_of(&expose.extra_services)),
    ];
    for place in fields.into_iter().flatten() {
        cx.report.add_at_key(
            Rule::CONFLICTING_FIELDS,
            place,
            "components can't share this; move it into the component that it is for",
        );
        cx.report.mark_unreadable(place);
    }
}

/// The size of what each component gets a copy of.
fn shared_size(spec: Place, cx: &Context<'_, '_>) -> (usize, usize) {
    let defaults = cx.node(spec).entries().iter().filter(|(key, _)| key != "components" && key != "serviceAccount");
    let sized = |(key, node): &(SmolStr, Node)| (node.size().0, node.size().1 + key.len());
    defaults.chain(cx.workload_labels()).map(sized).fold((0, 0), |sum, size| (sum.0 + size.0, sum.1 + size.1))
}
