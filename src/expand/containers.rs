//! The pod's containers: the main one, `sidecars` and `initContainers`.

use super::components::Component;
use super::context::Context;
use super::parts::map;
use super::ports::Ports;
use super::{env, listeners, probes, security};
use crate::finding::Rule;
use crate::image;
use crate::kube::pod_security;
use crate::read::Placed;
use crate::yaml::{Node, Place, Value};

fn main(component: &Component<'_>, ports: &Ports<'_>, mut volume_mounts: Vec<Node>, cx: &mut Context<'_, '_>) -> Node {
    let place = component.own.place;
    let written = component.get(|spec| &spec.image).map(|image| cx.node(image.place));
    let tag = component.image_tag().map(|tag| cx.node(tag.place()));
    let cure = if component.name.is_some() { "add it here or at the top level" } else { "add it" };
    let image = tagged_image(written, tag, place, cure, cx);
    let [readiness, liveness, startup] = probes::of_main_container(component, ports, cx);
    let mut layers = component.layers(|spec| &spec.env).map(|env| cx.node(env.place));
    let env = match (layers.next(), layers.next()) {
        (shared, Some(own)) | (Some(own), shared @ None) => env::resolve(shared, own, cx),
        (None, None) => Vec::new(),
    };
    if let Some(written) = component.get(|spec| &spec.mounts) {
        volume_mounts.extend(mounts(cx.node(written.place), cx));
    }
    let mut container = map!(place;
        "name": component.container_name(cx),
        "image": image,
        "imagePullPolicy": component.get(|spec| &spec.image_pull_policy),
        "command": cx.copy(component.get(|spec| &spec.command)),
        "args": cx.copy(component.get(|spec| &spec.args)),
        "ports": listeners::of_main_container(component, ports, cx),
        "envFrom": cx.copy(component.get(|spec| &spec.env_from)),
        "env": env,
        "resources": cx.copy(component.get(|spec| &spec.resources)),
        "startupProbe": startup,
        "readinessProbe": readiness,
        "livenessProbe": liveness,
        "lifecycle": cx.copy(component.get(|spec| &spec.lifecycle)),
        "volumeMounts": volume_mounts,
        "securityContext": security::main_context(component, cx),
    );
    if let Some(cause) = security::restriction(component.get(|spec| &spec.security)) {
        pod_security::harden(&mut container, cause);
    }
    container
}

/// The pod's `containers` and `initContainers`.
pub(super) fn all(
    component: &Component<'_>,
    ports: &Ports<'_>,
    main_mounts: Vec<Node>,
    cx: &mut Context<'_, '_>,
) -> (Vec<Node>, Vec<Node>) {
    let mut running = vec![main(component, ports, main_mounts, cx)];
    let mut init = Vec::new();
    for written in component.get(|spec| &spec.init_containers).map_or(&[][..], |list| cx.node(list.place).items()) {
        if let Some(first) = written.get("first") {
            cx.refuse(
                Rule::CONFLICTING_FIELDS,
                first.place,
                "init containers run in the order of their list; remove this",
            );
        }
        init.extend(other(written, ports, cx));
    }
    let mut before_main = Vec::new();
    for written in component.sidecars(cx) {
        let Some(mut sidecar) = other(written, ports, cx) else { continue };
        if component.kind.is_batch() {
            // An ordinary container that keeps running would keep the Job from ending.
            cx.require_version(29, "a sidecar in a Job", sidecar.place);
            if cx.version.is_at_least(29) {
                sidecar.set("restartPolicy", Node::string(sidecar.place, "Always"));
                init.push(sidecar);
                continue;
            }
        }
        if written.flag("first") == Some(true) { before_main.push(sidecar) } else { running.push(sidecar) }
    }
    running.splice(..0, before_main);
    (running, init)
}

fn other(written: &Node, ports: &Ports<'_>, cx: &mut Context<'_, '_>) -> Option<Node> {
    if !matches!(written.value, Value::Map(_)) {
        return None;
    }
    let declared = written.get("containerPorts").and_then(listeners::declared);
    let [readiness, liveness, startup] =
        probes::of_sidecar(written, declared.as_ref().map_or(&[], Node::items), ports, cx);
    let mut container = map!(written.place;
        "name": written.get("name"),
        "image": tagged_image(written.get("image"), written.get("imageTag"), written.place, "add it", cx),
        "imagePullPolicy": written.get("imagePullPolicy"),
        "command": written.get("command"),
        "args": written.get("args"),
        "ports": declared,
        "envFrom": written.get("envFrom"),
        "env": written.get("env").map(|env| env::resolve(None, env, cx)),
        "resources": written.get("resources"),
        "startupProbe": startup,
        "readinessProbe": readiness,
        "livenessProbe": liveness,
        "lifecycle": written.get("lifecycle"),
        "restartPolicy": written.get("restartPolicy"),
        "volumeMounts": written.get("mounts").map(|written| mounts(written, cx)),
        "securityContext": written.get("security").and_then(|security| security::container_context(security, cx)),
    );
    if let Some(profile) = written.at(&["security", "profile"]).filter(|profile| !cx.report.is_faulty(profile.place)) {
        pod_security::harden(&mut container, profile.place);
        let alone = map!(written.place; "spec": map!(written.place; "containers": vec![&container]));
        pod_security::check(&alone, profile.place, cx.report);
    }
    Some(container)
}

/// It has the place of the tag, if there is one, since that is what changes from one release to the next.
fn tagged_image(image: Option<&Node>, tag: Option<&Node>, owner: Place, cure: &str, cx: &mut Context<'_, '_>) -> Node {
    let Some(image) = image else {
        let message = format!("`image` is missing; {cure}");
        cx.report.add(Rule::MISSING_FIELD, owner, message).with(|finding| finding.path.push_str(".image"));
        return Node::new(owner, Value::Broken);
    };
    match tag.and_then(|tag| Some((tag.place, image.as_str()?, tag.as_str()?))) {
        Some((place, image, tag)) => Node::string(place, image::with_tag(image, tag)),
        None => image.clone(),
    }
}

/// A map is taken in the order of its keys, since kustomize sorts maps and the pod must not depend on the host.
fn mounts(written: &Node, cx: &mut Context<'_, '_>) -> Vec<Node> {
    let volumes = written.one_or_items().iter().flat_map(|map| {
        let mut volumes: Vec<_> = map.entries().iter().collect();
        volumes.sort_unstable_by_key(|(name, _)| name);
        volumes
    });
    let entries = volumes.flat_map(|(name, entries)| entries.one_or_items().iter().map(move |entry| (name, entry)));
    let mounts = entries.filter_map(|(name, entry)| {
        let mut mount = match &entry.value {
            Value::Text(_) => map!(entry.place; "mountPath": entry),
            Value::Map(_) => entry.clone(),
            _ => return None,
        };
        if let Some(repeat) = mount.get("name") {
            cx.refuse(Rule::CONFLICTING_FIELDS, repeat.place, "the key above names the volume; remove this");
        }
        mount.set("name", Node::string(entry.place, name.clone()));
        Some(mount)
    });
    mounts.collect()
}
