//! Which controllers are whole objects that a Workload can be tried for, and what each Workload is called.

use foldhash::HashSet;
use smol_str::{SmolStr, format_smolstr};

use super::obstacle::Obstacle;
use super::original::Original;
use crate::kube::Kind;
use crate::kube::validate::pod::containers;
use crate::package::Package;

pub(super) fn check(controller: &Original<'_>) -> Result<(), Obstacle> {
    let object = &controller.object;
    let refuse = |node, reason: &str| Err(Obstacle::within(controller, node, reason));
    let incomplete = |node, field: &str| refuse(node, &format!("it has no {field}, so it is a patch or is incomplete"));
    if let Some(prefix) = object.at(&["metadata", "generateName"]) {
        return refuse(Some(prefix), "each `kubectl create` gives it a new name, and a Workload's objects keep theirs");
    }
    if object.name().is_empty() {
        return incomplete(object.get("metadata"), "name");
    }
    if object.text("apiVersion").is_some_and(|api| api.starts_with("extensions/") || api.starts_with("apps/v1beta")) {
        return refuse(object.get("apiVersion"), "no cluster since 1.16 serves this API; move it to `apps/v1`");
    }
    let Some(pod) = object
        .pod_template()
        .and_then(|template| template.get("spec"))
        .filter(|pod| !pod.list("containers").is_empty())
    else {
        return incomplete(object.get("spec"), "containers");
    };
    if !controller.kind.is_some_and(Kind::is_batch) && object.at(&["spec", "selector"]).is_none() {
        return incomplete(object.get("spec"), "`selector`");
    }
    if let Some(expressions) = object.at(&["spec", "selector", "matchExpressions"]) {
        return refuse(Some(expressions), "a Workload's selector has only labels");
    }
    for container in containers(pod) {
        match container.text("image") {
            None => return incomplete(Some(container), "`image` here"),
            Some(image) if image.contains(['$', '{', '<', '%']) || image.starts_with("ko://") => {
                return refuse(
                    container.get("image"),
                    "this image is a placeholder; import the file after it has been filled in",
                );
            }
            Some(_) => {}
        }
    }
    Ok(())
}

/// The namespaces and names of the Workloads so far.
pub(super) struct Names(HashSet<(SmolStr, SmolStr)>);

impl Names {
    pub(super) fn of(package: &Package<'_>) -> Self {
        let subjects = package.items.iter().filter_map(|item| Some(&item.workload()?.item.subject));
        Self(subjects.map(|subject| (subject.namespace.clone(), subject.name.clone())).collect())
    }

    /// The controller's name, or that and its kind where a controller of another kind has it too.
    pub(super) fn take(&mut self, controller: &Original<'_>) -> Option<SmolStr> {
        let subject = &controller.item.subject;
        let candidates = [subject.name.clone(), format_smolstr!("{}-{}", subject.name, subject.kind.to_lowercase())];
        candidates.into_iter().find(|name| self.0.insert((subject.namespace.clone(), name.clone())))
    }
}
