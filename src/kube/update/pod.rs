//! Updates of a pod, and of any controller's template for pods.

use foldhash::HashMap;

use super::check::{Check, Outcome, Update, Version};
use super::fixed::RECREATE;
use super::service::check_ports;
use crate::kube::compare::{are_same, pod_path, type_of};
use crate::kube::validate::pod::containers;
use crate::yaml::Node;

fn pod_of(object: &Node) -> Option<&Node> {
    object.at(pod_path(object)?)?.get("spec")
}

/// Whether the new version names another account in vain. The live object holds the name in two fields, an apply
/// removes only the one that was written, and the server fills that in again from the other.
pub(crate) fn keeps_its_account(update: Update<'_>) -> bool {
    fn names(version: Version<'_>) -> [Option<&str>; 2] {
        ["serviceAccountName", "serviceAccount"].map(|field| pod_of(version.written)?.text(field))
    }
    let in_force =
        |names: [Option<&str>; 2]| names.into_iter().flatten().find(|name| !name.is_empty()).map(str::to_owned);
    let (old, new) = (names(update.old), names(update.new));
    let live = in_force(old);
    let left = |old: Option<&str>| live.as_deref().filter(|_| old.is_none());
    live != in_force(new) && live == in_force([new[0].or(left(old[0])), new[1].or(left(old[1]))])
}

pub(super) fn drop_account(template: &mut Node) {
    if let Some(pod) = template.get_mut("spec") {
        pod.remove("serviceAccountName");
        pod.remove("serviceAccount");
    }
}

pub(super) fn check_template(check: &mut Check<'_>) {
    let Some((old, new)) = pod_of(check.old).zip(pod_of(check.new)) else { return };
    if keeps_its_account(check.update) {
        check.add(
            Outcome::Ignored,
            new.place,
            "its pods keep their service account, which the live object also holds in `serviceAccount`",
            "name the account in `serviceAccountName`, even if it is `default`",
        );
    }
    if matches!(type_of(check.new).1, "Job" | "Pod") {
        return;
    }
    let old: HashMap<_, _> = containers(old).map(|container| (container.text("name"), container)).collect();
    for container in containers(new) {
        if let Some(old) = old.get(&container.text("name")) {
            check_ports(old.list("ports"), container.list("ports"), "containerPort", check);
        }
    }
}

/// A running pod takes new images, a shorter deadline, more tolerations and fewer scheduling gates.
pub(super) fn check_bare(check: &mut Check<'_>) {
    const LOOSE: [&str; 3] = ["activeDeadlineSeconds", "tolerations", "schedulingGates"];
    let Some((old, new)) = check.old.get("spec").zip(check.new.get("spec")) else { return };
    let keeps_account = keeps_its_account(check.update);
    let strip = |pod: &mut Node| {
        LOOSE.into_iter().for_each(|field| drop(pod.remove(field)));
        if keeps_account {
            pod.remove("serviceAccountName");
            pod.remove("serviceAccount");
        }
        for list in ["containers", "initContainers"] {
            for container in pod.list_mut(list) {
                container.remove("image");
                container.remove("imagePullPolicy");
            }
        }
    };
    let policies = |version: Version<'_>| {
        let all = version.written.get("spec").into_iter().flat_map(containers);
        all.map(|container| container.text("imagePullPolicy").map(str::to_owned)).collect::<Vec<_>>()
    };
    let changes_policy = policies(check.update.old) != policies(check.update.new)
        && !containers(old)
            .map(|it| it.text("imagePullPolicy"))
            .eq(containers(new).map(|it| it.text("imagePullPolicy")));
    let has_all = |whole: &Node, part: &Node, field| {
        let without_time = |entry: &Node| {
            let mut entry = entry.clone();
            entry.remove("tolerationSeconds");
            entry
        };
        let whole: Vec<_> = whole.list(field).iter().map(without_time).collect();
        part.list(field).iter().map(without_time).all(|entry| whole.iter().any(|other| are_same(&entry, other)))
    };
    let deadline = |pod: &Node| pod.int("activeDeadlineSeconds").unwrap_or(i64::MAX);
    let is_allowed =
        has_all(new, old, "tolerations") && has_all(old, new, "schedulingGates") && deadline(new) <= deadline(old);
    if !is_allowed || changes_policy || check.differ_without(&["spec"], strip) {
        check.refuse_change(&["spec"], RECREATE);
    }
}
