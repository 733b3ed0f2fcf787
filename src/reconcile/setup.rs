//! Faults in how a package is set up around its Workloads.

use std::collections::{BTreeSet, HashSet};

use super::packages::{Packages, ancestors, directory};
use super::placement::FOLDER;
use super::sources::Source;
use crate::finding::Finding;
use crate::finding::Rule;
use crate::krm::{Body, FUNCTION_NAME, Item, Resource, annotation, function_name, mutators};

/// Catalog functions that edit the generated objects but skip the Workload.
const UNDONE_MUTATORS: [&str; 4] = ["set-namespace", "set-labels", "set-annotations", "set-image"];

/// Checks the Workloads that kpt renders in place, and the pipelines of the packages in `running`.
pub fn check(
    sources: &[&Source<'_>],
    running: &BTreeSet<&str>,
    items: &[Item],
    packages: &Packages<'_>,
    findings: &mut Vec<Finding>,
) {
    for kptfile in running.iter().filter_map(|package| packages.kptfile(package)) {
        check_mutator_order(kptfile, findings);
    }
    let workloads = sources.iter().filter(|source| source.id.is_some()).map(|source| source.workload.item);
    for workload in workloads.clone().filter(|workload| !workload.marks.local_config) {
        let message = format!(
            "the Workload would be applied to the cluster, which refuses it; add the annotation `{}: \"true\"`",
            annotation::LOCAL_CONFIG
        );
        findings.push(Finding {
            path: "metadata.annotations".into(),
            ..workload.finding(Rule::NOT_LOCAL_CONFIG, &message)
        });
    }

    let mut homes: HashSet<String> =
        workloads.map(|workload| directory(&packages.file_of(workload)).to_owned()).collect();
    homes.extend(sources.iter().any(|source| source.id.is_none()).then(String::new));
    let is_users = |item: &&Item| !matches!(item.body, Body::Generated(_) | Body::Workload(_) | Body::Kptfile(_));
    for item in items.iter().filter(is_users).filter(|item| item.subject.path.contains(FOLDER)) {
        let file = packages.file_of(item);
        let is_folder = |path: &str| path.rsplit('/').next() == Some(FOLDER) && homes.contains(directory(path));
        if ancestors(directory(&file)).any(is_folder) {
            let message = format!(
                "this object is not generated, but lies among those that are; move its file out of `{FOLDER}/`"
            );
            findings.push(item.finding(Rule::USER_OBJECT_IN_GENERATED, &message));
        }
    }
}

fn check_mutator_order(kptfile: Resource<'_>, findings: &mut Vec<Finding>) {
    let entries: Vec<_> = mutators(kptfile.tree).iter().filter_map(function_name).collect();
    let ours = entries.iter().rposition(|(name, _)| *name == FUNCTION_NAME).unwrap_or_default();
    let mut report = kptfile.report(findings);
    for (name, node) in entries.iter().take(ours).filter(|(name, _)| UNDONE_MUTATORS.contains(name)) {
        let message = format!(
            "`{FUNCTION_NAME}` runs later and rebuilds its objects, which undoes `{name}` on them; move this entry after it"
        );
        report.add(Rule::MUTATOR_ORDER, node.place, message);
    }
}
