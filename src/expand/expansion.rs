//! The steps from one Workload to its objects: resolve, build, patch, validate.

use std::sync::Arc;

use smol_str::SmolStr;

use super::components::{self, Component};
use super::context::Context;
use super::peers::{Components, Namesakes, Peer, Peers};
use super::spec::Spec;
use super::unit::{self, Unit};
use super::{config_hash, files, job_name, objects, patches, pod, unquoted};
use crate::finding::Rule;
use crate::kube::{Kind, validate};
use crate::package::{Built, Resource};
use crate::read::At;
use crate::yaml::{Node, Value};

/// etcd's limit for one request.
const LARGEST_OBJECT: usize = 1536 * 1024;

/// What a Workload's host and pipeline mean for it.
pub(crate) struct Surroundings<'a> {
    pub under_kustomize: bool,
    /// The namespace that the pipeline gives the Workload's account.
    pub namespace: Option<SmolStr>,
    /// The same for another Workload.
    pub namespace_of_peer: &'a dyn Fn(Resource<'_>) -> Option<SmolStr>,
    /// Does to the objects what the pipeline would.
    pub follow: &'a dyn Fn(&mut [Built]),
}

/// What the rest of the package means for it.
pub(super) struct Neighbours<'a> {
    pub workloads: Namesakes<'a>,
    pub workload_names: &'a dyn Fn() -> Vec<SmolStr>,
    /// Absent in a kustomize generator, which sees no other object.
    pub data: Option<config_hash::Lookup<'a>>,
    pub generated: job_name::Generated<'a>,
}

pub(super) fn expand(
    spec: &At<Spec>,
    surroundings: &Surroundings<'_>,
    neighbours: &Neighbours<'_>,
    cx: &mut Context<'_, '_>,
) -> Vec<Built> {
    if !components::is_enabled(spec) {
        return Vec::new();
    }
    let namespace = surroundings.namespace.clone().or_else(|| Some(cx.namespace.as_ref()?.value.clone()));
    let (account, mut objects) = objects::account::build(spec, namespace.as_ref(), cx);
    let components = components::split(spec, cx);
    let units = units(&components, account.as_ref(), cx);
    unit::check_overlap(&units, cx);

    let has_policy = components.iter().any(|component| component.get(|spec| &spec.network_policy).is_some());
    let namespace = namespace.unwrap_or_default();
    let peers = Peers {
        siblings: if has_policy { pods(&components, &units, &namespace) } else { Components::default() },
        others: neighbours.workloads,
        other_names: neighbours.workload_names,
        namespace,
    };
    let controllers: Vec<_> = units.iter().map(|unit| (unit.component, !unit.files.is_empty())).collect();
    for unit in units {
        objects::of_unit(unit, &peers, &mut objects, cx);
    }
    let is_patched = patches::apply(spec, &components, &mut objects, cx);
    for (built, is_patched) in objects.iter_mut().zip(&is_patched) {
        if *is_patched || !is_checked_as_built(built.kind) {
            validate::object(built.object.root_mut(), built.kind, cx.version, cx.report);
        }
        check_size(built, cx);
        if cx.under_kustomize {
            unquoted::check(&built.object, "", cx);
        }
    }

    let own_data = config_hash::of_own(&objects);
    let templates = objects.iter_mut().zip(is_patched).filter(|(built, _)| built.kind.pod_template_path().is_some());
    for ((built, is_patched), (component, has_files)) in templates.zip(controllers) {
        let Some(template) = built.kind.pod_template_path().and_then(|path| built.object.root_mut().at_mut(path))
        else {
            continue;
        };
        if is_patched {
            pod::check_profile(component, template, cx);
        }
        config_hash::annotate(component, has_files, template, &own_data, neighbours.data, cx);
    }
    if !cx.report.is_faulty(cx.root.place) {
        cx.layers.check_reach(cx.root, &objects, &cx.overridden, cx.report);
    }
    // A Job's name depends on its final image and labels.
    (surroundings.follow)(&mut objects);
    if !cx.is_bare {
        objects
            .iter_mut()
            .filter(|built| built.kind == Kind::Job)
            .for_each(|job| job_name::add_hash(job, neighbours.generated, cx));
    }
    objects
}

/// The pods of a Workload, as the policies of others see them.
pub(super) fn summary(spec: &At<Spec>, namespace: &SmolStr, cx: &mut Context<'_, '_>) -> Components {
    let components = components::split(spec, cx);
    let units = units(&components, None, cx);
    pods(&components, &units, namespace)
}

/// The hash of each component's `files`, by the name of their ConfigMap.
pub(super) fn file_hashes(spec: &At<Spec>, cx: &mut Context<'_, '_>) -> Vec<(SmolStr, String)> {
    let components = components::split(spec, cx);
    let hashes = components.iter().filter(|component| component.is_enabled()).filter_map(|component| {
        let fields = files::config_map_fields(component, &files::resolve(component, cx))?;
        Some((files::config_map_name(component).value, config_hash::of_data(&fields)))
    });
    hashes.collect()
}

fn units<'s>(
    components: &'s [Component<'s>],
    account: Option<&At<SmolStr>>,
    cx: &mut Context<'_, '_>,
) -> Vec<Unit<'s>> {
    components
        .iter()
        .filter(|component| component.is_enabled())
        .map(|component| Unit::resolve(component, account, cx))
        .collect()
}

fn pods(components: &[Component<'_>], units: &[Unit<'_>], namespace: &SmolStr) -> Components {
    let key = |component: &Component<'_>| component.name.cloned().unwrap_or_default();
    let running =
        units.iter().map(|unit| (key(unit.component), Some(Arc::new(Peer::of(unit).in_namespace(namespace.clone())))));
    components.iter().map(|component| (key(component), None)).chain(running).collect()
}

/// Whether every value in such an object has passed the server's rules on its way from the Workload.
fn is_checked_as_built(kind: Kind) -> bool {
    !matches!(
        kind,
        Kind::StatefulSet
            | Kind::DaemonSet
            | Kind::Job
            | Kind::CronJob
            | Kind::PersistentVolumeClaim
            | Kind::NetworkPolicy
            | Kind::ClusterRole
            | Kind::ServiceMonitor
    )
}

fn check_size(built: &Built, cx: &mut Context<'_, '_>) {
    /// The server stores no names of fields, but at least a tag and a length with each value.
    fn least_stored(node: &Node) -> usize {
        2 + match &node.value {
            Value::List(items) => items.iter().map(least_stored).sum(),
            Value::Map(entries) => entries.iter().map(|(_, value)| least_stored(value)).sum(),
            _ => node.as_str().map_or(0, str::len),
        }
    }
    if built.kind != Kind::ConfigMap && least_stored(&built.object) > LARGEST_OBJECT {
        let message = format!(
            "the {} would be larger than 1.5 MiB, which no API server stores; move the bulk into the image or a volume",
            built.kind.name()
        );
        cx.report.add(Rule::TOO_LARGE, built.object.place, message);
    }
}
