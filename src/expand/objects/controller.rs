//! The Deployment, StatefulSet, DaemonSet, Job or CronJob.

use super::metadata::Metadata;
use super::{claim, rollout, service};
use crate::expand::context::Context;
use crate::expand::parts::{Part, extend, map, non_empty};
use crate::expand::unit::Unit;
use crate::finding::Rule;
use crate::finding::wording::quoted;
use crate::kube::Kind;
use crate::package::Built;
use crate::read::{At, Placed};
use crate::yaml::Node;

/// Its pod template is left empty, for the caller to move the unit's into.
pub(super) fn build(unit: &Unit<'_>, cx: &mut Context<'_, '_>) -> Built {
    let component = unit.component;
    let spec = match component.kind {
        Kind::Job => job_spec(unit, cx),
        Kind::CronJob => cron_job_spec(unit, cx),
        _ => long_running_spec(unit, cx),
    };
    let mut labels = component.merged(|spec| &spec.controller_labels, cx);
    match component.get(|spec| &spec.selector_on_controller) {
        Some(At { value: true, .. }) => drop(labels.splice(..0, unit.labels.selector.iter().cloned())),
        Some(&At { value: false, place }) if !cx.is_bare => {
            let message =
                "only a bare Workload's controller can lack the selector's labels; remove this, or set `bare`";
            cx.report.add(Rule::CONFLICTING_FIELDS, place, message);
        }
        _ => {}
    }
    let metadata = Metadata {
        name: unit.name().clone(),
        labels: unit.labels.of_object(&labels, cx.report),
        annotations: component.merged(|spec| &spec.annotations, cx),
    };
    metadata.with_spec(component.kind, spec, cx)
}

fn long_running_spec(unit: &Unit<'_>, cx: &mut Context<'_, '_>) -> Node {
    let (component, place) = (unit.component, unit.component.own.place);
    let scaling = component.scaling();
    // Many manifests have both, and taking `replicas` out of one that is live scales it down to one pod.
    if let Some(scaling) = scaling
        && !cx.is_bare
    {
        cx.exclusive(("autoscaling", &scaling.autoscaling), ("replicas", &scaling.replicas));
    }
    let mut spec = map!(place; "replicas": scaling.and_then(|scaling| scaling.replicas), "serviceName": service::governing_name(unit, cx));
    let mut others = other_fields(component.get(|spec| &spec.stateful_set), cx);
    let mut claims = if component.kind == Kind::StatefulSet { claim::templates(component, cx) } else { Vec::new() };
    if let Some(written) = others.as_mut().and_then(|others| others.remove("volumeClaimTemplates")) {
        claims.extend_from_slice(written.items());
    }
    extend(&mut spec, others);
    extend(&mut spec, Some(rollout::fields(component, cx)));
    let selector = &unit.labels.selector;
    let rest = map!(place;
        "selector": map!(selector.place; "matchLabels": selector.as_slice()),
        "template": map!(place;),
        "volumeClaimTemplates": claims,
    );
    extend(&mut spec, Some(rest));
    spec
}

fn job_spec(unit: &Unit<'_>, cx: &mut Context<'_, '_>) -> Node {
    let mut spec = map!(unit.component.own.place;);
    extend(&mut spec, other_fields(unit.component.get(|spec| &spec.job), cx));
    spec.set("template", map!(spec.place;));
    spec
}

fn cron_job_spec(unit: &Unit<'_>, cx: &mut Context<'_, '_>) -> Node {
    let (component, place) = (unit.component, unit.component.own.place);
    let mut spec = map!(place;
        "schedule": component.get(|spec| &spec.schedule),
        "timeZone": component.get(|spec| &spec.time_zone),
        // Runs that overlap are seldom meant, and pile up when one hangs.
        "concurrencyPolicy": (!cx.is_bare).then_some("Forbid"),
    );
    extend(&mut spec, other_fields(component.get(|spec| &spec.cron_job), cx));
    let labels = if cx.is_bare { None } else { unit.labels.of_object(&[], cx.report).as_slice().node(place) };
    spec.set(
        "jobTemplate",
        map!(place; "metadata": non_empty(map!(place; "labels": labels)), "spec": job_spec(unit, cx)),
    );
    spec
}

/// A copy of `statefulSet`, `job` or `cronJob`, without the fields that the Workload has another word for.
fn other_fields(written: Option<&impl Placed>, cx: &mut Context<'_, '_>) -> Option<Node> {
    const FIRST_CLASS: [(&str, &str); 10] = [
        ("template", "write `podTemplate`"),
        ("jobTemplate", "write `job` and `podTemplate`"),
        ("selector", "remove it"),
        ("manualSelector", "remove it"),
        ("replicas", "move it up one level"),
        ("schedule", "move it up one level"),
        ("timeZone", "move it up one level"),
        ("updateStrategy", "write `rollout`"),
        ("minReadySeconds", "move it under `rollout`"),
        ("revisionHistoryLimit", "move it under `rollout`"),
    ];
    let mut fields = cx.tidy_copy(written)?;
    for (field, cure) in FIRST_CLASS {
        if let Some(node) = fields.remove(field) {
            cx.refuse(
                Rule::CONFLICTING_FIELDS,
                node.place,
                format!("the Workload itself gives {}; {cure}", quoted(field)),
            );
        }
    }
    Some(fields)
}
