//! Which Workloads a run expands, and what becomes of each.

use std::collections::HashMap;

use smol_str::{SmolStr, format_smolstr};

use super::Host;
use super::packages::Packages;
use crate::finding::Finding;
use crate::finding::Rule;
use crate::krm::{FUNCTION_NAME, Item, ItemId, Resource, function_name, mutators};

/// A Workload to expand.
pub struct Source<'a> {
    pub workload: Resource<'a>,
    /// Absent if it is only the functionConfig.
    pub id: Option<ItemId>,
    pub delivery: Delivery,
    pub owner: Owner,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Delivery {
    /// The Workload stays, and its objects get an owner and a file.
    InPlace,
    /// Plain objects replace the Workload and what it generated earlier.
    Printed,
    /// Plain objects replace the Workload, and nothing else is touched.
    Kustomized,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Owner {
    pub package: String,
    /// `[NAMESPACE/]NAME`
    pub name: SmolStr,
}

pub fn find<'a>(
    items: &'a [Item],
    config: Option<&'a Item>,
    packages: &Packages<'a>,
    host: Host,
    findings: &mut Vec<Finding>,
) -> Vec<Source<'a>> {
    let config = config.and_then(Item::workload);
    // Earlier functions may have edited the item, but never the functionConfig, so the item counts.
    let is_twin = |item: &Item| config.is_some_and(|config| owner_name(config.item) == owner_name(item));
    let from_kpt = items.iter().any(|item| item.marks.from_kpt && !item.marks.from_kustomize);
    let config_is_kustomized = config.is_some_and(|config| config.item.is_kustomize_config()) && !from_kpt;

    let listed = items.iter().enumerate().filter_map(|(id, item)| Some((Some(id), item.workload()?)));
    let only_config = config.filter(|_| !listed.clone().any(|(_, workload)| is_twin(workload.item)));
    let mut owners = HashMap::new();
    let mut sources = Vec::new();
    for (id, workload) in listed.chain(only_config.map(|config| (None, config))) {
        let item = workload.item;
        let is_generator = config_is_kustomized && is_twin(item) && item.subject.path.is_empty();
        let delivery = match host {
            Host::Files { .. } => Delivery::Printed,
            Host::Function if !item.marks.from_kustomize && !is_generator => Delivery::InPlace,
            Host::Function | Host::LegacyPlugin => Delivery::Kustomized,
        };
        let owner =
            Owner { package: id.map(|_| packages.package_of(item)).unwrap_or_default(), name: owner_name(item) };
        if delivery == Delivery::InPlace && is_left_alone(item, &owner.package, packages, findings) {
            continue;
        }
        if let Some(first) = owners.insert(owner.clone(), item).filter(|_| !item.subject.name.is_empty()) {
            let message = format!(
                "{} has the same name, so their objects would collide; rename or remove one",
                packages.located(first)
            );
            findings.push(item.finding(Rule::NAME_COLLISION, &message));
            continue;
        }
        sources.push(Source { workload, id, delivery, owner });
    }
    sources
}

fn owner_name(item: &Item) -> SmolStr {
    let subject = &item.subject;
    if subject.namespace.is_empty() {
        subject.name.clone()
    } else {
        format_smolstr!("{}/{}", subject.namespace, subject.name)
    }
}

/// Rebuilding the objects of a sub-package would undo what its own mutators did to them.
fn is_left_alone(workload: &Item, package: &str, packages: &Packages<'_>, findings: &mut Vec<Finding>) -> bool {
    let mut entries = packages.earlier_pipelines(package).flat_map(|kptfile| mutators(kptfile.tree)).peekable();
    let has_mutators = entries.peek().is_some();
    if has_mutators && !entries.filter_map(function_name).any(|(name, _)| name == FUNCTION_NAME) {
        let message = format!(
            "this sub-package has mutators of its own, so its parent leaves it alone; add `{FUNCTION_NAME}` to those mutators"
        );
        findings.push(workload.finding(Rule::SUBPACKAGE_NOT_EXPANDED, &message));
    }
    has_mutators
}
