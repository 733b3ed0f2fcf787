//! Finds generated objects that would share their identity with each other, or with one of the user's own.

use foldhash::{HashMap, HashMapExt};

use crate::finding::wording::quoted;
use crate::finding::{Finding, Rule, rules};
use crate::package::{Delivery, Identity, Item, Package};
use crate::plan::{Action, Plan, Reason, WORKLOADS_WORTH_THREADS};
use crate::threads;

rules! {
    NAME_COLLISION = "name-collision", Always,
        when "two objects would share kind, namespace and name",
        cure "rename one, or switch the feature off",
        example "# beside a Workload `web` with a `port`\nkind: Service\nmetadata: {name: web}",
        source "https://kubernetes.io/docs/concepts/overview/working-with-objects/names/";
}

pub(super) fn check<'a>(plan: &Plan<'a>, package: &Package<'a>, findings: &mut Vec<Finding>) {
    let generators = generators(plan, package, findings);
    if generators.is_empty() {
        return;
    }
    let mut is_settled = vec![false; package.items.len()];
    for (_, entry) in plan.entries() {
        if let Some(settled) = entry.old.and_then(|old| is_settled.get_mut(old.id)) {
            *settled = !matches!(entry.action, Action::Retain(Reason::Claim | Reason::UsersCopy { .. }));
        }
    }
    let others =
        package.items.iter().zip(is_settled).filter(|(item, is_settled)| !is_settled && item.workload().is_none());
    let mut later = None;
    for item in others.flat_map(|(item, _)| item.with_listed()).filter(|item| item.kptfile().is_none()) {
        let identity = Identity::of(&item.subject);
        let later = later.get_or_insert_with(|| later_generators(plan));
        let Some(workload) = generators.get(&identity).or_else(|| later.get(&identity)) else { continue };
        let cure = match item.ownership() {
            Some(ownership) => format!(
                "that came from the Workload {}, so rename one Workload or delete what is left of that one",
                quoted(&ownership.owner)
            ),
            None => "rename or remove one, or switch that feature off in the Workload".to_owned(),
        };
        let message = format!(
            "{} generates an object that collides with {}; {cure}",
            workload.subject,
            package.layout.located(item)
        );
        findings.push(workload.finding(Rule::NAME_COLLISION, &message));
    }
}

/// The Workload behind each object.
fn generators<'a>(plan: &Plan<'a>, package: &Package<'_>, findings: &mut Vec<Finding>) -> HashMap<Identity, &'a Item> {
    let mut generators = HashMap::with_capacity(plan.entries().count());
    let identities = threads::map(&plan.owners, WORKLOADS_WORTH_THREADS, |owner| {
        let built = owner.entries.iter().filter_map(|entry| owner.source.zip(entry.new));
        built.map(|(source, built)| (source, built.object.identity())).collect::<Vec<_>>()
    });
    for (source, identity) in identities.into_iter().flatten() {
        let Some(other) = generators.insert(identity.clone(), source.item()) else { continue };
        let message = if std::ptr::eq(other, source.item()) {
            format!("this Workload generates {identity} twice; rename a component, or the entry that gives it")
        } else {
            format!("both this Workload and {} generate {identity}; rename one of them", package.layout.located(other))
        };
        findings.push(source.item().finding(Rule::NAME_COLLISION, &message));
    }
    generators
}

/// The same by what later functions will call each object, to judge by what they did in the last run.
fn later_generators<'a>(plan: &Plan<'a>) -> HashMap<Identity, &'a Item> {
    let mut generators = HashMap::new();
    for owner in &plan.owners {
        let Some(source) = owner.source.filter(|source| source.delivery == Delivery::InPlace) else { continue };
        let workload = source.item();
        let sibling = owner.entries.iter().filter_map(|entry| entry.old).min_by_key(|old| old.id);
        for (old, built) in owner.entries.iter().filter_map(|entry| Some((entry.old, entry.new?))) {
            let identity = built.object.identity();
            let moved_to = |item: &Item| Identity { namespace: item.subject.namespace.clone(), ..identity.clone() };
            let as_before = old.map(|old| Identity::of(&old.item.subject)).or(sibling.map(|it| moved_to(it.item)));
            // A `set-namespace` after this function has yet to move the user's own objects.
            let unmoved = built.kind.is_namespaced().then(|| moved_to(workload));
            generators
                .extend(as_before.into_iter().chain(unmoved).filter(|it| *it != identity).map(|it| (it, workload)));
        }
    }
    generators
}
