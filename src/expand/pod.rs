//! The pod template: built from the first-class fields, patched by `podTemplate`, then validated.
//!
//! Every node keeps the place of the field that it came from, so one check of the finished pod
//! blames the right field, whoever wrote it.

use foldhash::HashSet;
use smol_str::SmolStr;

use super::components::Component;
use super::context::Context;
use super::files::{self, File};
use super::labels::Labels;
use super::parts::{map, non_empty, tidy};
use super::ports::Ports;
use super::{containers, listeners, overrides, probes, security, spread, storage};
use crate::finding::Rule;
use crate::kube::validate::{self, pod};
use crate::kube::{VOLUME_SOURCES, merge, pod_security};
use crate::read::At;
use crate::yaml::{Node, Value};

pub(super) fn resolve(
    component: &Component<'_>,
    labels: &Labels,
    ports: &Ports<'_>,
    files: &[File],
    account: Option<&At<SmolStr>>,
    cx: &mut Context<'_, '_>,
) -> Node {
    let restriction = security::restriction(component.get(|spec| &spec.security));
    let mut template = base(component, labels, ports, files, account, cx);
    let mut is_patched = false;
    for overlay in component.pod_templates(cx).into_iter().filter(|overlay| !overlay.entries().is_empty()) {
        let mut overridden = Vec::new();
        (template, is_patched) = (merge::pod_template(template, overlay, &mut overridden, cx.report), true);
        overrides::report(overridden, cx);
    }
    if is_patched {
        labels.check_template(&template, cx.report);
    }
    let Some(spec) = template.get_mut("spec") else {
        let message = "this removes the pod's whole `spec`; remove single fields instead";
        cx.report.add(Rule::MISSING_FIELD, template.place, message);
        return template;
    };
    listeners::declare_on_sidecars(ports, spec, cx);
    for list in ["containers", "initContainers"] {
        for container in spec.list_mut(list) {
            probes::number_grpc_ports(container, cx);
            if let Some(cause) = restriction {
                pod_security::harden(container, cause);
            }
        }
    }

    // The metadata was checked where it was written, and has no rules across its fields.
    validate_spec(component, spec, cx);
    check_volumes_are_mounted(component, spec, cx);
    if is_patched {
        listeners::check_targets_remain(ports, spec, cx);
    }
    if is_patched || component.get(|spec| &spec.affinity).is_some() || component.get(|spec| &spec.spread).is_some() {
        validate::repeated_label_keys(&template, cx.version, cx.report);
    }
    check_profile(component, &template, cx);
    tidy(&mut template);
    template
}

pub(super) fn check_profile(component: &Component<'_>, template: &Node, cx: &mut Context<'_, '_>) {
    if let Some(profile) = security::restriction(component.get(|spec| &spec.security))
        && !cx.report.is_faulty(profile)
    {
        pod_security::check(template, profile, cx.report);
    }
}

/// Judges the spec with the volumes that a StatefulSet's controller adds. Those replace any of the same name.
fn validate_spec(component: &Component<'_>, spec: &mut Node, cx: &mut Context<'_, '_>) {
    let mut added = storage::template_volumes(component, cx);
    if added.is_empty() {
        return validate::pod_spec(spec, component.kind, cx.version, cx.report);
    }
    let declared: HashSet<_> = spec.list("volumes").iter().filter_map(|volume| volume.text("name")).collect();
    for hidden in added.extract_if(.., |volume| volume.text("name").is_some_and(|name| declared.contains(name))) {
        // Many existing StatefulSets declare their claim as a volume too.
        if !cx.is_bare {
            let message = "a volume has this name too, and Kubernetes mounts the claim in its place; rename one";
            cx.report.add_at_key(Rule::IGNORED_FIELD, hidden.place, message);
        }
    }
    let (had_volumes, own) = (spec.get("volumes").is_some(), spec.list("volumes").len());
    let place = spec.get("volumes").unwrap_or(spec).place;
    spec.set("volumes", Node::new(place, Value::List([spec.list("volumes"), &added].concat())));
    validate::pod_spec(spec, component.kind, cx.version, cx.report);
    match spec.get_mut("volumes") {
        Some(Node { value: Value::List(volumes), .. }) if had_volumes => volumes.truncate(own),
        _ => drop(spec.remove("volumes")),
    }
}

fn base(
    component: &Component<'_>,
    labels: &Labels,
    ports: &Ports<'_>,
    files: &[File],
    account: Option<&At<SmolStr>>,
    cx: &mut Context<'_, '_>,
) -> Node {
    let place = component.own.place;
    let written = written_volumes(component, cx).iter();
    let volumes = written
        .map(|volume| only(volume, |key| key == "name" || VOLUME_SOURCES.contains(&key)))
        .chain(storage::volumes(component, cx))
        .chain(files::volume(component, files));
    let volumes: Vec<_> = volumes.collect();
    let mounted = written_volumes(component, cx).iter().filter(|volume| volume.get("mountPath").is_some());
    let mounts = mounted.map(|volume| only(volume, |key| matches!(key, "name" | "mountPath" | "readOnly" | "subPath")));
    let mounts = mounts.chain(storage::mounts(component, cx)).chain(files::mounts(files)).collect();
    let (running, init) = containers::all(component, ports, mounts, cx);
    let spec = map!(place;
        "serviceAccountName": account,
        "automountServiceAccountToken": component.get(|spec| &spec.automount_token),
        "restartPolicy": component.kind.is_batch().then_some("Never"),
        "terminationGracePeriodSeconds": component.get(|spec| &spec.termination_grace_period_seconds),
        "securityContext": security::pod_context(component, cx),
        "initContainers": init,
        "containers": running,
        "volumes": volumes,
        "nodeSelector": cx.copy(component.get(|spec| &spec.node_selector)).and_then(non_empty),
        "affinity": cx.copy(component.get(|spec| &spec.affinity)).and_then(non_empty),
        "tolerations": cx.copy(component.get(|spec| &spec.tolerations).filter(|list| !cx.node(list.place).items().is_empty())),
        "topologySpreadConstraints": spread::constraints(component, labels, cx),
        "priorityClassName": component.get(|spec| &spec.priority_class_name).filter(|name| !name.is_empty()),
    );
    let annotations = cx.copy(component.get(|spec| &spec.pod_annotations)).and_then(non_empty);
    let metadata = map!(place; "labels": labels.of_pods.as_slice(), "annotations": annotations);
    map!(place; "metadata": non_empty(metadata), "spec": spec)
}

fn written_volumes<'a>(component: &Component<'_>, cx: &Context<'a, '_>) -> &'a [Node] {
    component.get(|spec| &spec.volumes).map_or(&[], |volumes| cx.node(volumes.place).items())
}

fn only(map: &Node, keeps: impl Fn(&str) -> bool) -> Node {
    Node::new(map.place, Value::Map(map.entries().iter().filter(|(key, _)| keeps(key)).cloned().collect()))
}

fn check_volumes_are_mounted(component: &Component<'_>, spec: &Node, cx: &mut Context<'_, '_>) {
    let volumes = written_volumes(component, cx).iter().map(|volume| (volume.text("name"), volume));
    let claims = storage::entries(component, cx)
        .into_iter()
        .map(|(name, storage)| (Some(name.as_str()), cx.node(storage.place)));
    let unmounted: Vec<_> = volumes.chain(claims).filter(|(_, volume)| volume.get("mountPath").is_none()).collect();
    if unmounted.is_empty() {
        return;
    }
    let uses = pod::containers(spec)
        .flat_map(|container| container.list("volumeMounts").iter().chain(container.list("volumeDevices")));
    let mounted: HashSet<_> = uses.filter_map(|mount| mount.text("name")).collect();
    for (name, volume) in unmounted {
        let is_used = name.is_some_and(|name| mounted.contains(name));
        let describes_a_mount = volume.get("readOnly").or(volume.get("subPath")).is_some();
        if (!is_used || describes_a_mount) && !cx.report.is_faulty(volume.place) {
            cx.report.add(Rule::MISSING_FIELD, volume.place, "`mountPath` is missing; add it");
        }
    }
}
