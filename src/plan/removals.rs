//! Reports the stored objects of a plan that no Workload asks for.

use std::cell::LazyCell;

use foldhash::HashSet;

use super::edits::{self, PARENTS_MUTATOR};
use super::entry::{Action, OwnerPlan, Plan, Pruning, Reason};
use super::planner::Planner;
use crate::finding::wording::{quoted, shortened};
use crate::finding::{Finding, Rule, rules};
use crate::kube::Kind;
use crate::package::{API_VERSION, GENERATED_FOLDER, Item, Package, annotation};
use crate::settings::Edits;

rules! {
    PRUNED = "pruned", Info,
        when "a generated object was removed",
        cure "none needed",
        example "# the Workload no longer has\nexpose: {ingress: {host: shop.example.com}}",
        source "changes.md#objects-that-are-no-longer-asked-for";
    NOT_PRUNED = "not-pruned", Warning,
        when "an object names a Workload that does not ask for it, but it may be your own copy, so it stays",
        cure "delete it, or its annotation `fn.kpt.dev/workload`",
        example "# db.yaml, copied from generated/\nmetadata: {name: db, annotations: {fn.kpt.dev/workload: web}}",
        source "changes.md#objects-that-are-no-longer-asked-for";
    CLAIM_REMOVED = "claim-removed", Warning,
        when "a generated claim is no longer asked for; it stays, since it may hold data",
        cure "delete its file and the claim in the cluster, or take it over",
        example "# the Workload no longer has\nstorage: {data: {mountPath: /data, size: 1Gi}}",
        source "https://kubernetes.io/docs/concepts/storage/persistent-volumes/#reclaiming";
    CLAIMS_LEFT_BEHIND = "claims-left-behind", Warning,
        when "a StatefulSet with claims is renamed or removed, so its data stays behind in claims that no pod mounts",
        cure "keep the name, or copy the data",
        example "# a Workload `db` with `kind: StatefulSet` and `storage` is renamed\nmetadata: {name: postgres}",
        source "https://kubernetes.io/docs/concepts/workloads/controllers/statefulset/#stable-storage";
    DUPLICATE_GENERATED = "duplicate-generated", Always,
        when "one generated object is in two files",
        cure "delete one",
        example "# both generated/service_web.yaml and service.yaml hold\nmetadata: {name: web, annotations: {fn.kpt.dev/workload: web}}",
        source "changes.md#objects-that-are-no-longer-asked-for";
}

pub(super) fn report(plan: &Plan<'_>, planner: &Planner<'_>, findings: &mut Vec<Finding>) {
    let Planner { package, settings, .. } = planner;
    let mounted = LazyCell::new(|| mounted_claims(plan));
    let own_it = format!("delete its annotation `{}` to make it your own", annotation::OWNER);
    let mut mistyped = HashSet::default();
    for (owner, entry) in plan.entries() {
        let (Some(item), None) = (entry.old.map(|old| old.item), entry.new) else { continue };
        let reason = reason(owner, &entry.action);
        let (rule, message) = match entry.action {
            Action::Prune(Pruning { was_edited: false, .. }) => (Rule::PRUNED, format!("removed, since {reason}")),
            Action::Prune(_) => {
                let (does, cure) = match settings.edits {
                    Edits::Undo => ("removes", "to keep it,"),
                    _ => ("would remove", "delete it yourself, or"),
                };
                let message = format!(
                    "this object was edited, and rendering {does} it, since {reason}; {cure} move it out of `{GENERATED_FOLDER}/` and {own_it}; {PARENTS_MUTATOR}"
                );
                (edits::rule(settings.edits), message)
            }
            Action::Retain(Reason::Claim) if mounted.contains(&(&item.subject.namespace, &item.subject.name)) => (
                Rule::CLAIM_REMOVED,
                format!(
                    "this claim is no longer generated, but a pod still mounts it, so do not delete it; move its file out of `{GENERATED_FOLDER}/` and {own_it}"
                ),
            ),
            Action::Retain(Reason::Claim) => (
                Rule::CLAIM_REMOVED,
                format!(
                    "this claim stays although {reason}, since it may hold data; once you are sure, delete its file, and the claim in the cluster"
                ),
            ),
            Action::Retain(Reason::UsersCopy { because, .. }) => (
                Rule::NOT_PRUNED,
                format!("this object stays although {reason}, since it {because}; delete it, or {own_it}"),
            ),
            Action::Retain(Reason::Duplicate(first)) => (
                Rule::DUPLICATE_GENERATED,
                format!(
                    "this is a second copy of the generated {}; delete one, or delete this one's `fn.kpt.dev/` annotations to make it your own",
                    package.layout.located(first)
                ),
            ),
            Action::Retain(Reason::MistypedOwner(workload)) => {
                findings.extend(mistyped.insert(owner.owner).then(|| wrong_group(workload)));
                continue;
            }
            _ => continue,
        };
        findings.push(item.finding(rule, &message));
        if matches!(entry.action, Action::Prune(Pruning { is_second_copy: false, .. })) {
            findings.extend(claims_left_behind(item, package));
        }
    }
}

fn reason(owner: &OwnerPlan<'_>, action: &Action<'_>) -> String {
    match (action, owner.source) {
        (Action::Prune(Pruning { is_second_copy: true, .. }), _) => "it is a second copy in the same file".to_owned(),
        (_, Some(source)) => format!("{} no longer asks for it", source.item().subject),
        (_, None) => format!("its Workload {} is gone", quoted(&owner.owner.name)),
    }
}

/// By namespace and name.
fn mounted_claims<'p>(plan: &Plan<'p>) -> HashSet<(&'p str, &'p str)> {
    let objects = plan.entries().filter_map(|(_, entry)| Some(&entry.new?.object));
    let pods = objects.filter_map(|object| Some((object.namespace(), object.pod_template()?.get("spec")?)));
    let volumes = pods.flat_map(|(namespace, pod)| pod.list("volumes").iter().map(move |volume| (namespace, volume)));
    volumes
        .filter_map(|(namespace, it)| Some((namespace, it.get("persistentVolumeClaim")?.text("claimName")?)))
        .collect()
}

fn claims_left_behind<'a>(item: &'a Item, package: &Package<'a>) -> Option<Finding> {
    let object = package.object(item).filter(|_| item.kind() == Some(Kind::StatefulSet))?;
    let template = object.get("spec")?.list("volumeClaimTemplates").first()?.get("metadata")?.text("name")?;
    let message = format!(
        "this StatefulSet goes, and its data stays behind in claims such as {}; one of another name starts its pods on empty claims, so keep this name and selector, or copy the data",
        quoted(&format!("{template}-{}-0", item.subject.name))
    );
    Some(item.finding(Rule::CLAIMS_LEFT_BEHIND, &message))
}

fn wrong_group(workload: &Item) -> Finding {
    let message = format!(
        "with this `apiVersion` the Workload is ignored, and its generated objects would be removed; write `apiVersion: {API_VERSION}`, or delete those objects if this is another project's Workload"
    );
    Finding {
        path: "apiVersion".into(),
        current: Some(shortened(&workload.subject.api_version).into_owned()),
        proposed: Some(API_VERSION.to_owned()),
        ..workload.finding(Rule::WRONG_KIND, &message)
    }
}
