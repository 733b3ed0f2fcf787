//! Finds a value of an overlay's `workloads` that reaches no object.

use foldhash::HashSet;

use super::directive::{is_on, switch};
use super::fields::{WORKLOADS_OWN, merges_in_components};
use super::scope::Layers;
use crate::finding::{Report, Rule, field_path, rules};
use crate::package::Built;
use crate::yaml::{Node, Place};

rules! {
    OVERLAY_WITHOUT_EFFECT = "overlay-without-effect", Error,
        when "a value under an overlay's `workloads` reaches no object, since every component overrides it or a lower patch hides it",
        cure "write it where the message says",
        example "# every component has its own `replicas`\nworkloads: {shop: {replicas: 5}}",
        source "layers.md#nothing-is-ignored";
}

impl Layers<'_> {
    /// `workload` is merged, and gave `objects`. Each of `overridden` is a value that a patch replaced, with that patch.
    pub(crate) fn check_reach(
        &self,
        workload: &Node,
        objects: &[Built],
        overridden: &[(Node, Place)],
        report: &mut Report<'_>,
    ) {
        let (Some(spec), false) = (workload.get("spec"), self.is_empty()) else { return };
        let places = report.places();
        let is_entrys =
            |place: Place| self.at(places.origin(place)).is_some_and(|layer| !layer.shares(places.origin(place)));
        let mut suspects = Vec::new();
        for (old, by) in overridden.iter().filter(|(_, by)| !is_entrys(*by)) {
            let cause = format!("`{}` overrides it; change that instead", field_path(places.steps(*by)));
            old.visit(&mut |value| {
                suspects.extend((value.scalar().is_some() && is_entrys(value.place)).then(|| (value, cause.clone())))
            });
        }
        let hidden =
            overridden_by_components(spec).into_iter().filter(|value| value.any(&mut |it| is_entrys(it.place)));
        suspects
            .extend(hidden.map(|value| (value, "every component has its own; move it under `components`".to_owned())));
        if suspects.is_empty() {
            return;
        }
        let mut reached = HashSet::default();
        objects.iter().for_each(|built| built.object.visit(&mut |node| reached.extend([places.origin(node.place)])));
        for (value, cause) in suspects {
            let mut first = None;
            value.visit(&mut |node| first = first.or(is_entrys(node.place).then_some(node.place)));
            if let Some(place) = first.filter(|_| !value.any(&mut |node| reached.contains(&places.origin(node.place))))
            {
                report.add_at_key(
                    Rule::OVERLAY_WITHOUT_EFFECT,
                    place,
                    format!("this reaches no object, since {cause}"),
                );
            }
        }
    }
}

/// The values of the top level that every component has a value of its own for.
fn overridden_by_components(spec: &Node) -> Vec<&Node> {
    let components = spec.get("components").map_or(&[][..], Node::entries).iter().map(|(_, component)| component);
    let components: Vec<_> = components.filter(|component| switch(component) != Some(false)).collect();
    let is_default = |field: &str| !WORKLOADS_OWN.contains(&field) && !matches!(field, "enabled" | "podTemplate");
    let mut values = Vec::new();
    for (field, value) in
        spec.entries().iter().filter(|(field, value)| is_default(field) && is_on(value) && !components.is_empty())
    {
        let replacers: &[&str] = match field.as_str() {
            "port" | "expose" => &["port", "expose"],
            "replicas" | "autoscaling" => &["replicas", "autoscaling"],
            "imageTag" => &["imageTag", "image"],
            field => &[field],
        };
        if !components.iter().all(|it| it.entries().iter().any(|(own, _)| replacers.contains(&own.as_str()))) {
            continue;
        }
        if merges_in_components(field) {
            let entries = value.entries().iter().filter(|(key, _)| key != "enabled").map(|(_, entry)| entry);
            values.extend(entries.chain(value.items()));
        } else {
            values.push(value);
        }
    }
    values
}
