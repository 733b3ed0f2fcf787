//! Splits a spec into its components, each with the defaults of the top level filled in.

use foldhash::{HashMap, HashSet};
use smol_str::{SmolStr, format_smolstr};

use super::context::Context;
use super::kinds;
use super::parts::{Pairs, text};
use super::spec::{Field, Spec, TextMap};
use crate::finding::Rule;
use crate::kube::{Kind, format};
use crate::layers::{Use, WORKLOADS_OWN, use_of};
use crate::read::{At, Placed, fields_of};
use crate::yaml::{Node, Place};

/// What one controller is made from. A Workload without `components` has a single one.
pub(super) struct Component<'s> {
    pub kind: Kind,
    /// The name of its objects, and the place to blame for it.
    pub object_name: At<SmolStr>,
    pub name: Option<&'s SmolStr>,
    pub own: &'s At<Spec>,
    /// Whether no sibling is of another kind, which a default could be meant for.
    pub is_the_only_kind: bool,
    defaults: Option<&'s Spec>,
    /// The fields that don't count: defaults that the component drops, and whatever its kind can't use.
    dropped: Vec<Place>,
}

impl<'s> Component<'s> {
    pub(super) fn is_enabled(&self) -> bool {
        is_enabled(self.own) && self.defaults.is_none_or(is_enabled)
    }

    /// The component's own field, else the default.
    pub(super) fn get<T: Placed + 's>(&self, field: impl Fn(&'s Spec) -> &'s Option<T>) -> Option<&'s T> {
        self.layers(field).last()
    }

    /// The default and then the component's own field, for those that merge.
    pub(super) fn layers<T: Placed + 's>(
        &self,
        field: impl Fn(&'s Spec) -> &'s Option<T>,
    ) -> impl Iterator<Item = &'s T> {
        let layers = self.defaults.map(&field).into_iter().chain([field(self.own)]).flatten();
        layers.filter(|layer| !self.dropped.contains(&layer.place()))
    }

    /// The default's entries, with the component's own in their place or after them.
    pub(super) fn merged(&self, field: impl Fn(&'s Spec) -> &'s Field<TextMap>, cx: &Context<'_, '_>) -> Pairs {
        let (mut merged, mut positions) = (Pairs::new(), HashMap::default());
        for (key, value) in self.layers(field).flat_map(|layer| &layer.0) {
            let position = *positions.entry(key).or_insert(merged.len());
            match merged.get_mut(position) {
                Some((_, old)) => *old = value.clone(),
                None => merged.push((key.clone(), value.clone())),
            }
        }
        merged.retain(|(_, value)| !cx.deletions.contains(&value.place));
        merged
    }

    /// The patches of `podTemplate`, in the order in which they apply.
    pub(super) fn pod_templates<'a>(&self, cx: &Context<'a, '_>) -> Vec<&'a Node> {
        self.layers(|spec| &spec.pod_template).flat_map(|written| cx.node(written.place).one_or_items()).collect()
    }

    /// The written entries of `sidecars`.
    pub(super) fn sidecars<'a>(&self, cx: &Context<'a, '_>) -> &'a [Node] {
        self.get(|spec| &spec.sidecars).map_or(&[], |list| cx.node(list.place).items())
    }

    /// A component with its own `image` does not inherit the tag of another.
    pub(super) fn image_tag(&self) -> Option<&'s impl Placed> {
        if self.own.image.is_some() { self.own.image_tag.as_ref() } else { self.get(|spec| &spec.image_tag) }
    }

    pub(super) fn container_name(&self, cx: &Context<'_, '_>) -> At<SmolStr> {
        match self.get(|spec| &spec.container_name).filter(|name| !cx.report.is_faulty(name.place)) {
            Some(name) => text(name),
            None if cx.is_bare => self.object_name.clone(),
            None => At { place: self.own.place, value: SmolStr::new_static("main") },
        }
    }

    /// The spec that gives `port` and `expose`.
    pub(super) fn exposure(&self) -> &'s Spec {
        self.giver_of(|spec| [place_of(&spec.port), place_of(&spec.expose)])
    }

    /// The top level, if the component's own `expose` takes the place of one that it would inherit.
    pub(super) fn replaced_exposure(&self) -> Option<&'s Spec> {
        let is_inherited = |place: &Place| !self.dropped.contains(place);
        self.defaults.filter(|defaults| {
            self.own.expose.is_some()
                && [place_of(&defaults.port), place_of(&defaults.expose)].iter().flatten().all(is_inherited)
        })
    }

    /// The spec that gives `replicas` and `autoscaling`, if the kind has such a thing.
    pub(super) fn scaling(&self) -> Option<&'s Spec> {
        let scales = use_of("replicas", self.kind) != Use::Never;
        scales.then(|| self.giver_of(|spec| [place_of(&spec.replicas), place_of(&spec.autoscaling)]))
    }

    /// Either field of a pair replaces both defaults.
    fn giver_of(&self, pair: impl Fn(&Spec) -> [Option<Place>; 2]) -> &'s Spec {
        let is_dropped = |spec| pair(spec).iter().flatten().any(|place| self.dropped.contains(place));
        match self.defaults {
            Some(defaults) if pair(self.own) == [None, None] && !is_dropped(defaults) => defaults,
            _ => self.own,
        }
    }
}

pub(super) fn is_enabled(spec: &Spec) -> bool {
    spec.enabled.is_none_or(|enabled| enabled.value)
}

/// All components, also those that are switched off.
pub(super) fn split<'s>(spec: &'s At<Spec>, cx: &mut Context<'_, '_>) -> Vec<Component<'s>> {
    let may_have_name = cx.is_bare && spec.components.is_none();
    if let Some(place) = place_of(&spec.name).filter(|_| !may_have_name) {
        let message = "only a component has a `name` here; move it under the Workload's `metadata`";
        cx.refuse(Rule::UNKNOWN_FIELD, place, message);
    }
    let Some(components) = &spec.components else {
        let kind = kinds::written(spec).unwrap_or(Kind::Deployment);
        let dropped = refuse_unusable(spec, kind, cx);
        let name = spec.name.as_ref().filter(|name| may_have_name && !cx.report.is_faulty(name.place));
        let object_name = name.map_or_else(|| cx.name.clone(), text);
        return vec![Component {
            kind,
            object_name,
            name: None,
            own: spec,
            is_the_only_kind: true,
            defaults: None,
            dropped,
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
    let mut components: Vec<_> = components.0.iter().map(|(name, own)| component(name, own, spec, cx)).collect();
    if components.windows(2).any(|pair| matches!(pair, [one, next] if one.kind != next.kind)) {
        components.iter_mut().for_each(|component| component.is_the_only_kind = false);
    }
    refuse_unused(spec, &components, cx);
    components
}

fn component<'s>(
    name: &'s SmolStr,
    own: &'s At<Spec>,
    defaults: &'s At<Spec>,
    cx: &mut Context<'_, '_>,
) -> Component<'s> {
    let written = cx.node(own.place);
    for (field, node) in WORKLOADS_OWN.iter().filter_map(|field| Some((field, written.get(field)?))) {
        let message = format!("a component has no `{field}` of its own; move it to the top level of `spec`");
        cx.report.add_at_key(Rule::UNKNOWN_FIELD, node.place, message);
    }
    let mut object_name = own
        .name
        .as_ref()
        .map_or_else(|| At { place: own.place, value: format_smolstr!("{}-{name}", cx.name.value) }, text);
    if let Err(message) = format::label_value(name).and_then(|()| format::dns_subdomain(&object_name)) {
        cx.report.add_at_key(Rule::INVALID_VALUE, object_name.place, message);
        object_name.value = format_smolstr!("unnamed-{}", own.place.index());
    }

    let is_null = |field: &str| written.entries().iter().any(|(key, value)| key == field && value.is_null());
    let inherited_kind = if is_null("kind") || is_null("schedule") { None } else { kinds::written(defaults) };
    let kind = kinds::written(own).or(inherited_kind).unwrap_or(Kind::Deployment);
    let mut dropped = refuse_unusable(own, kind, cx);
    let known = fields_of::<Spec>();
    let is_merged = |field: &str| written.get(field).is_some_and(|own| cx.merged.contains(&own.place));
    let is_dropped = |field: &str| {
        known.contains(&field) && (is_null(field) || is_merged(field) || use_of(field, kind) != Use::Inherited)
    };
    let shared = cx.node(defaults.place).entries();
    dropped.extend(shared.iter().filter(|(field, _)| is_dropped(field)).map(|(_, default)| default.place));
    Component { kind, object_name, name: Some(name), own, is_the_only_kind: true, defaults: Some(defaults), dropped }
}

fn place_of<T>(field: &Field<T>) -> Option<Place> {
    field.as_ref().map(|field| field.place)
}

/// Returns the places of the fields that it reports. If the kind itself is faulty, they prove nothing.
fn refuse_unusable(spec: &At<Spec>, kind: Kind, cx: &mut Context<'_, '_>) -> Vec<Place> {
    let is_known = spec.kind.is_none_or(|kind| !cx.report.is_faulty(kind.place));
    let fields = cx.node(spec.place).entries().iter();
    let unusable = fields.filter(|(field, value)| !value.is_null() && use_of(field, kind) == Use::Never);
    let places = unusable.map(|(field, value)| {
        if is_known {
            let message = format!("a {} has no `{field}`; {}", kind.name(), kinds::cure(field, kind));
            cx.refuse(Rule::CONFLICTING_FIELDS, value.place, message);
        }
        value.place
    });
    places.collect()
}

fn refuse_unused(spec: &At<Spec>, components: &[Component<'_>], cx: &mut Context<'_, '_>) {
    let kinds: HashSet<_> = components.iter().map(|component| component.kind).collect();
    if kinds.is_empty()
        || components.iter().filter_map(|component| component.own.kind).any(|kind| cx.report.is_faulty(kind.place))
    {
        return;
    }
    for (field, default) in cx.node(spec.place).entries().iter().filter(|(_, default)| !default.is_null()) {
        if kinds.iter().all(|kind| use_of(field, *kind) != Use::Inherited) {
            let message = format!(
                "no component is of a kind that inherits `{field}`; remove it, or move it into the one that it is for"
            );
            cx.refuse(Rule::CONFLICTING_FIELDS, default.place, message);
        }
    }
}

fn refuse_unshareable(spec: &Spec, cx: &mut Context<'_, '_>) {
    let expose = spec.expose.as_ref();
    let fields = [
        place_of(&spec.selector),
        place_of(&spec.enable_ingress),
        place_of(&spec.storage),
        expose.and_then(|expose| place_of(&expose.service.as_ref()?.name)),
        expose.and_then(|expose| place_of(&expose.ingress)),
        expose.and_then(|expose| place_of(&expose.route)),
        expose.and_then(|expose| place_of(&expose.extra_services)),
    ];
    for place in fields.into_iter().flatten() {
        cx.refuse(
            Rule::CONFLICTING_FIELDS,
            place,
            "components can't share this; move it into the component that it is for",
        );
    }
}
