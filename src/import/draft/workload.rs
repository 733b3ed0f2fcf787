//! Puts the parts of a Workload together.

use smol_str::SmolStr;

use super::choice::Choice;
use super::metadata::{Shared, annotations_of, common_labels, labels_of, name_of};
use super::nodes::{Comparer, Entries, NEW, fields, joined, list, map, non_empty, text};
use super::services::{is_headless, ports_of};
use super::volumes::Mounts;
use super::{
    account, container, controller, pod_fields, ports, related, routing, security, services, sidecars, volumes,
};
use crate::import::comments::Notes;
use crate::import::group::Group;
use crate::import::obstacle::Obstacle;
use crate::import::original::Original;
use crate::kube::Kind;
use crate::package::{API_VERSION, Object, annotation};
use crate::yaml::{Node, Value};

/// The fields of `spec` in the order that reads best: what runs, how it is reached, how it is run, and the rest.
const ORDER: &str = "enabled bare kind name schedule timeZone image imageTag imagePullPolicy containerName command args env envFrom \
    resources containerPorts port expose probes lifecycle metrics volumes mounts storage initContainers sidecars security \
    terminationGracePeriodSeconds replicas autoscaling disruptionBudget rollout statefulSet cronJob job nodeSelector \
    tolerations affinity spread priorityClassName selector selectorOnObjects selectorOnController labels objectLabels controllerLabels podLabels \
    annotations podAnnotations serviceAccount automountToken podTemplate patches";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    /// With every field that a Workload has.
    Short,
    /// With the other containers and the rest of the pod in `podTemplate`, which can say anything.
    Literal,
}

pub(crate) fn put_in_order(spec: &mut Node) {
    spec.entries_mut().sort_by_cached_key(|(key, _)| ORDER.split(' ').position(|known| known == key));
}

pub(crate) struct Draft<'a> {
    pub workload: Node,
    /// The controller comes first.
    pub covered: Vec<&'a Original<'a>>,
    /// Why each other related object has no part in it.
    pub unused: Vec<Obstacle>,
}

pub(crate) fn draft<'a>(group: &Group<'a>, name: &SmolStr, style: Style, notes: &Notes) -> Draft<'a> {
    let (object, compare) = (&group.controller.object, Comparer(notes));
    let choice = Choice::of(group, compare);
    let covered: Vec<_> = std::iter::once(group.controller).chain(choice.members()).collect();
    let own_name = name_of(object).cloned().unwrap_or(text(""));
    let name = if object.name() == name { own_name.clone() } else { text(name.clone()) };
    let shared = Shared { compare, name: &own_name, labels: common_labels(covered.iter().copied(), compare) };

    let mut spec = spec(group.controller, &choice, &name, style, &shared).unwrap_or(Node::map(NEW, []));
    put_in_order(&mut spec);
    put_names_first(&mut spec);
    let metadata = fields([
        ("name", Some(name)),
        ("namespace", object.at(&["metadata", "namespace"]).cloned()),
        ("annotations", fields([(annotation::LOCAL_CONFIG, Some(text("true")))])),
    ]);
    let root = [
        ("apiVersion", Some(text(API_VERSION))),
        ("kind", Some(text("Workload"))),
        ("metadata", metadata),
        ("spec", Some(spec)),
    ];
    Draft { workload: Node::map(NEW, root), unused: choice.unused(group), covered }
}

/// Input that went through kustomize has sorted keys, which hides each entry's name in its middle.
fn put_names_first(node: &mut Node) {
    match &mut node.value {
        Value::Map(entries) => entries.iter_mut().for_each(|(_, value)| put_names_first(value)),
        Value::List(items) => {
            for item in items {
                if let Value::Map(entries) = &mut item.value {
                    entries.sort_by_key(|(key, _)| key != "name");
                }
                put_names_first(item);
            }
        }
        _ => {}
    }
}

fn spec(original: &Original<'_>, choice: &Choice<'_>, name: &Node, style: Style, shared: &Shared<'_>) -> Option<Node> {
    let (object, kind, compare) = (&original.object, original.kind?, shared.compare);
    let mut spec = object.get("spec")?.clone();
    let selector = if kind.is_batch() { None } else { spec.remove("selector")?.remove("matchLabels") };
    let mut template = object.pod_template()?.clone();
    let labels = labels(object, &mut template, selector.as_ref(), choice, shared);
    let account = template.get_mut("spec")?.remove("serviceAccountName");
    let mut account = account::draft(choice, account, name, shared);
    let token = template.get_mut("spec").filter(|_| style == Style::Short);
    let token = token.and_then(|pod| account::take_token(pod, account.as_mut(), compare));
    let pod = pod(template, &mut spec, (kind, style), selector.as_ref(), choice, shared);

    let main = choice.services.first();
    let own = fields([
        ("bare", Some(Node::new(NEW, Value::Bool(true)))),
        ("kind", object.get("kind").filter(|_| !matches!(kind, Kind::Deployment | Kind::CronJob)).cloned()),
        ("name", compare.unless(Some(shared.name), name)),
        ("schedule", spec.remove("schedule")),
        ("timeZone", spec.remove("timeZone")),
        ("replicas", spec.remove("replicas")),
        ("rollout", controller::rollout(&mut spec, kind)),
        ("annotations", annotations_of(object)),
        ("serviceAccount", account),
        ("automountToken", token),
    ]);
    let headless = main.filter(|main| is_headless(main)).and_then(|main| name_of(&main.object));
    let rest = controller::rest(spec, kind, headless, compare);
    let around = around(choice, selector.as_ref(), shared);
    [labels, pod, rest, around, fields([("selector", selector)])].into_iter().fold(own, joined)
}

/// Takes out of the pod template the labels that other fields give it.
fn labels(
    controller: &Object<'_>,
    template: &mut Node,
    selector: Option<&Node>,
    choice: &Choice<'_>,
    shared: &Shared<'_>,
) -> Option<Node> {
    let compare = shared.compare;
    let selected = selector.map_or(&[][..], Node::entries);
    let (mut everywhere, mut on_objects) = compare.split(&shared.labels, labels_of(template));
    let given = [selected, &everywhere].concat();
    // Takes the selector's labels out of these, if they have them all.
    let take_selector = |labels: &mut Entries| {
        let has_all = !selected.is_empty() && compare.split(selected, labels).1.is_empty();
        if has_all {
            *labels = compare.split(labels, selected).1;
        }
        has_all
    };
    let has_selector = take_selector(&mut everywhere);
    let further = map(NEW, compare.split(labels_of(template), &given).1);
    if let Some(metadata) = template.get_mut("metadata") {
        match further {
            Some(further) => metadata.set("labels", further),
            None => drop(metadata.remove("labels")),
        }
    }
    let mut on_controller = compare.split(labels_of(controller), &shared.labels).1;
    if choice.members().next().is_none() {
        std::mem::swap(&mut on_objects, &mut on_controller);
    }
    let controller_has_selector = take_selector(&mut on_controller);
    let switch = |is_on: bool| is_on.then(|| Node::new(NEW, Value::Bool(true)));
    fields([
        ("selectorOnObjects", switch(has_selector)),
        ("selectorOnController", switch(controller_has_selector)),
        ("labels", map(NEW, everywhere)),
        ("objectLabels", map(NEW, on_objects)),
        ("controllerLabels", map(NEW, on_controller)),
    ])
}

/// The fields that give the pod, with `podTemplate`. `spec` is the controller's.
fn pod(
    mut template: Node,
    spec: &mut Node,
    (kind, style): (Kind, Style),
    selector: Option<&Node>,
    choice: &Choice<'_>,
    shared: &Shared<'_>,
) -> Option<Node> {
    let compare = shared.compare;
    let mut pod = template.remove("spec")?;
    let served = choice.services.first().map_or(&[][..], |service| ports_of(service));
    let is_short = style == Style::Short;
    // In a Job, `sidecars` would make them init containers.
    let has_sidecars = is_short && !kind.is_batch();
    let position = if has_sidecars { sidecars::main_position(pod.list("containers"), served, shared.name) } else { 0 };
    let is_restricted = is_short && security::take_profile(&mut pod, compare);
    let mut mounts = Mounts::of(&pod, position, compare);
    let mut others = pod.remove("containers")?.items().to_vec();
    let mut main = (position < others.len()).then(|| others.remove(position))?;
    let ports = ports::of_container(served, main.remove("ports"), compare);
    if kind.is_batch() && compare.agree(pod.get("restartPolicy"), Some(&text("Never"))) {
        pod.remove("restartPolicy");
    }
    let own = fields([
        ("image", main.remove("image")),
        ("containerName", compare.unless(main.get("name"), shared.name)),
        ("command", main.remove("command")),
        ("args", main.remove("args")),
        ("env", main.remove("env").map(|list| container::env(list, compare))),
        ("envFrom", main.remove("envFrom")),
        ("resources", main.remove("resources")),
        ("containerPorts", ports.declared),
        ("probes", container::probes(&mut main, ports.probed.as_ref(), compare)),
        ("volumes", volumes::volumes(&mut pod, &mut mounts, compare)),
        ("storage", volumes::storage(spec, &mut mounts, compare)),
        ("security", security::of_main(&mut pod, &mut main, is_restricted)),
        ("terminationGracePeriodSeconds", pod.remove("terminationGracePeriodSeconds")),
    ]);
    mounts.leave_rest(&mut main, compare);

    let mut short = None;
    if is_short {
        let convert = |containers: &[Node], first: usize| -> (Vec<_>, Vec<_>) {
            containers.iter().enumerate().map(|(index, it)| sidecars::draft(it, index < first, compare)).unzip()
        };
        let (init, rest) = convert(pod.list("initContainers"), 0);
        let init = list(pod.remove("initContainers").map_or(NEW, |list| list.place), init);
        list(NEW, rest.into_iter().flatten().collect()).into_iter().for_each(|rest| pod.set("initContainers", rest));
        let (beside, rest) = convert(if has_sidecars { &others } else { &[] }, position);
        others.splice(..beside.len(), rest.into_iter().flatten());
        let containers = fields([
            ("mounts", sidecars::mounts(&mut main, compare)),
            ("initContainers", init),
            ("sidecars", list(NEW, beside)),
        ]);
        short =
            joined(containers, pod_fields::take(&mut pod, template.get_mut("metadata"), &mut main, selector, compare));
    }
    let name = main.remove("name");
    let main = non_empty(main).and_then(|rest| joined(fields([("name", name)]), Some(rest)));
    let rest = joined(Some(pod), fields([("containers", list(NEW, main.into_iter().chain(others).collect()))]));
    let metadata = template.remove("metadata").and_then(non_empty);
    joined(joined(own, short), fields([("podTemplate", fields([("metadata", metadata), ("spec", rest)]))]))
}

/// The fields that give the related objects, but for the account.
fn around(choice: &Choice<'_>, selector: Option<&Node>, shared: &Shared<'_>) -> Option<Node> {
    let main = choice.services.first();
    let served = main.map_or(&[][..], |service| ports_of(service));
    let (port, services) = services::draft(&choice.services, selector, shared);
    let routing = fields([
        ("ingress", field_for(choice.ingress, |ingress| routing::ingress(ingress, served, shared))),
        ("route", field_for(choice.route, |route| routing::route(route, served, shared))),
    ]);
    fields([
        ("port", port),
        ("expose", joined(services, routing)),
        ("metrics", field_for(choice.monitor, |monitor| related::metrics(monitor, &main?.object, shared))),
        ("autoscaling", field_for(choice.autoscaler, |autoscaler| related::autoscaling(autoscaler, shared))),
        ("disruptionBudget", field_for(choice.budget, |budget| related::budget(budget, selector, shared))),
    ])
}

/// The field takes the place of the object's `spec`, so that a fault of the whole field is traced to that object.
fn field_for(original: Option<&Original<'_>>, draft: impl FnOnce(&Node) -> Option<Node>) -> Option<Node> {
    let object = &original?.object;
    Some(Node { place: object.get("spec")?.place, ..draft(object)? })
}
