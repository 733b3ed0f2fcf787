//! Faults in how a package is set up around its Workloads.

use foldhash::HashSet;

use crate::finding::{Finding, Rule, rules};
use crate::package::{GENERATED_FOLDER, Item, Package, Role, Source, ancestors, annotation, directory};

rules! {
    NOT_LOCAL_CONFIG = "not-local-config", Warning,
        when "a Workload or a layer that stays in its package lacks `config.kubernetes.io/local-config: \"true\"`",
        cure "add it",
        example "{kind: Workload, metadata: {name: web}}",
        source "https://kpt.dev/reference/annotations/local-config/";
    USER_OBJECT_IN_GENERATED = "user-object-in-generated", Warning,
        when "your own object lies in `generated/`",
        cure "move its file",
        example "# generated/db.yaml\n{kind: Secret, metadata: {name: db}}",
        source "kpt.md";
}

/// Checks the Workloads that kpt renders in place.
pub(super) fn check(sources: &[&Source<'_>], package: &Package<'_>, findings: &mut Vec<Finding>) {
    let layout = &package.layout;
    let workloads = sources.iter().filter(|source| source.id.is_some()).map(|source| source.item());
    let layers = package.items.iter().filter(|item| item.layer().is_some() && !sources.is_empty());
    for workload in workloads.clone().chain(layers).filter(|workload| !workload.marks.local_config) {
        let message = format!(
            "the {} would be applied to the cluster, which refuses it; add the annotation `{}: \"true\"`",
            workload.subject.kind,
            annotation::LOCAL_CONFIG
        );
        findings.push(Finding {
            path: "metadata.annotations".into(),
            ..workload.finding(Rule::NOT_LOCAL_CONFIG, &message)
        });
    }

    let mut homes: HashSet<String> =
        workloads.map(|workload| directory(&layout.file_of(workload)).to_owned()).collect();
    homes.extend(sources.iter().any(|source| source.id.is_none()).then(String::new));
    let is_users = |item: &&Item| !matches!(item.role, Role::Generated(_) | Role::Workload | Role::Kptfile);
    for item in package.items.iter().filter(is_users).filter(|item| item.subject.path.contains(GENERATED_FOLDER)) {
        let file = layout.file_of(item);
        let is_folder =
            |path: &str| path.rsplit('/').next() == Some(GENERATED_FOLDER) && homes.contains(directory(path));
        if ancestors(directory(&file)).any(is_folder) {
            let message = format!(
                "this object is not generated, but lies among those that are; move its file out of `{GENERATED_FOLDER}/`"
            );
            findings.push(item.finding(Rule::USER_OBJECT_IN_GENERATED, &message));
        }
    }
}
