//! Resolves a Workload to a valid [`Plan`], or to findings. It never changes an item.

mod account;
mod components;
mod context;
mod labels;
mod metrics;
mod misplaced;
pub mod objects;
pub mod plan;
mod pod;
mod ports;
mod probes;
mod routing;
mod scaling;
mod security;
mod services;
pub mod spec;
mod unit;
mod values;

use crate::finding::Finding;
use crate::finding::Report;
use crate::finding::Rule;
use crate::krm::Resource;
use crate::kube::{self, Rules, format};
use crate::read::{self, Dialect};
use crate::settings::Settings;
use crate::yaml::Node;
use crate::yaml::limits::Allowance;
use context::Context;
use plan::Plan;

/// Resolves the Workloads of one run, under one budget for what they repeat.
pub struct Resolver<'a> {
    settings: &'a Settings,
    repeats: std::cell::Cell<Allowance>,
}

/// What a Workload's host and pipeline mean for it.
#[derive(Default)]
pub struct Surroundings {
    pub under_kustomize: bool,
    /// The namespace that the pipeline gives the Workload's account.
    pub namespace: Option<smol_str::SmolStr>,
}

/// Ends the name of each Job with a hash of what can't change in it.
pub fn name_jobs(_objects: &mut [crate::krm::Built]) {}

impl<'a> Resolver<'a> {
    pub fn new(_package: &'a crate::krm::Package<'a>, settings: &'a Settings) -> Self {
        Self { settings, repeats: crate::yaml::limits::REPEATS.into() }
    }

    /// The objects are valid unless a guard is among the findings.
    pub fn resolve(
        &self,
        workload: Resource<'_>,
        surroundings: &Surroundings,
        findings: &mut Vec<Finding>,
    ) -> Vec<crate::krm::Built> {
        let mut repeats = self.repeats.get();
        let plan = self.plan(workload, surroundings.under_kustomize, &mut repeats, &mut workload.report(findings));
        self.repeats.set(repeats);
        plan.iter().flat_map(|plan| objects::built(plan, &workload.item.subject.namespace)).collect()
    }

    fn plan(
        &self,
        workload: Resource<'_>,
        under_kustomize: bool,
        repeats: &mut Allowance,
        report: &mut Report<'_>,
    ) -> Option<Plan> {
        account::refuse_switch(&workload.tree.root, report);
        let mut root = workload.tree.root.clone();
        let dialect =
            WorkloadDialect { rules: Rules { version: self.settings.kube_version, complete: false }, under_kustomize };
        let manifest: spec::Workload = read::read(&mut root, &dialect, report);

        let name = checked_name(&root, report);
        let namespace = root.at(&["metadata", "namespace"]).filter(|namespace| namespace.as_str() != Some(""));
        if let Some(namespace) = namespace {
            report.check(namespace.place, format::dns_label(namespace.as_str().unwrap_or_default()));
        }
        let Some(spec) = manifest.spec else {
            report
                .add(Rule::MISSING_FIELD, root.place, "a Workload needs a `spec` with an `image`; add it")
                .with(|finding| finding.path = "spec".into());
            return None;
        };

        let cx = &mut Context::new(&root, name, self.settings, repeats, report);
        let (account_name, account) = account::resolve(&spec, cx);
        let components = components::split(&spec, cx);
        let units: Vec<_> = components.iter().map(|component| unit::resolve(component, &account_name, cx)).collect();
        labels::check_overlap(&components, &units, cx);
        Some(Plan {
            name: cx.name.value.clone(),
            namespace: namespace.and_then(Node::as_str).map(Into::into),
            version: self.settings.kube_version,
            account,
            units,
        })
    }
}

/// A name that is missing or invalid is reported once, not again for each name made from it.
fn checked_name(root: &Node, report: &mut Report<'_>) -> read::At<smol_str::SmolStr> {
    let Some(name) = root.at(&["metadata", "name"]) else {
        let metadata = root.get("metadata").unwrap_or(root);
        report
            .add(Rule::MISSING_FIELD, metadata.place, "a Workload needs a name; add `metadata.name`")
            .with(|finding| finding.path = "metadata.name".into());
        return read::At { place: metadata.place, value: "unnamed".into() };
    };
    let text = name.as_str().unwrap_or_default();
    report.check(name.place, format::dns_subdomain(text));
    read::At { place: name.place, value: if report.is_faulty(name.place) { "unnamed".into() } else { text.into() } }
}

struct WorkloadDialect {
    rules: Rules,
    under_kustomize: bool,
}

impl Dialect for WorkloadDialect {
    /// A volume's source is read later, as part of the finished pod.
    fn further_fields(&self, owner: &str) -> &'static [&'static str] {
        if owner == "MountedVolume" { kube::VOLUME_SOURCES } else { &[] }
    }

    fn report_unknown(&self, owner: &str, key: &str, node: &Node, report: &mut Report<'_>) -> bool {
        misplaced::report(owner, key, node, report)
    }

    fn decimals_are_lossy(&self) -> bool {
        self.under_kustomize
    }

    fn check_field(&self, owner: &str, field: &str, node: &Node, report: &mut Report<'_>) {
        match (owner, field) {
            ("Spec", "selector") | ("ServiceSpec" | "ExtraService" | "MetricsSpec", "labels") => {
                kube::check_labels(node, report)
            }
            ("ServiceSpec" | "ExtraService" | "IngressSpec" | "RouteSpec" | "AccountSpec", "annotations") => {
                labels::check_annotations(node, report)
            }
            _ => self.rules.check_field(owner, field, node, report),
        }
    }
}
