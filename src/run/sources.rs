//! Which Workloads a run expands, and what becomes of each.

use foldhash::HashMap;

use super::setup;
use crate::finding::{Finding, Rule, rules};
use crate::package::{Delivery, FUNCTION_NAME, Host, Item, Layout, Package, Source, function_name, mutators};
use crate::settings::{Mode, Settings};

rules! {
    SELECTOR_ACTIVE = "selector-active", Error,
        when "kpt's `selectors`, `exclude` or `--match-*` may hide earlier output (a warning of `check` and `render`)",
        cure "remove them from this function",
        example "pipeline: {mutators: [{image: krm-workload, selectors: [{kind: Workload}]}]}",
        source "https://kpt.dev/book/04-using-functions/";
    SUBPACKAGE_NOT_EXPANDED = "subpackage-not-expanded", Error,
        when "a sub-package has mutators, and none is this function",
        cure "add it to them",
        example "# sub/Kptfile, beside a Workload\npipeline: {mutators: [{image: set-labels}]}",
        source "pipelines.md#sub-packages";
}

/// The Workloads to expand. Reports what is wrong with the package around them.
pub(crate) fn sources<'a>(
    package: &Package<'a>,
    config: Option<&'a Item>,
    host: Host,
    settings: &Settings,
    findings: &mut Vec<Finding>,
) -> Vec<Source<'a>> {
    let sources = find(package, config, host, findings);
    let is_kpts = |source: &&Source<'_>| {
        source.delivery == Delivery::InPlace
            || (host == Host::Check
                && source.delivery == Delivery::Printed
                && package.layout.is_visible(&source.owner.package))
    };
    let in_place: Vec<_> = sources.iter().filter(is_kpts).collect();
    setup::check(&in_place, package, findings);
    if settings.mode == Mode::Expand && package.items.iter().any(|item| item.marks.selected) {
        let message = "a selector may hide this Workload's earlier output, which would then be written again; remove `selectors`, `exclude` and `--match-*` from this function";
        findings.extend(in_place.iter().map(|source| source.item().finding(Rule::SELECTOR_ACTIVE, message)));
    }
    sources
}

fn find<'a>(
    package: &Package<'a>,
    config: Option<&'a Item>,
    host: Host,
    findings: &mut Vec<Finding>,
) -> Vec<Source<'a>> {
    let Package { items, layout, .. } = package;
    let config = config.and_then(Item::workload);
    // Earlier functions may have edited the item, but never the functionConfig, so the item counts.
    let is_twin = |item: &Item| {
        config
            .map(|config| &config.item.subject)
            .is_some_and(|twin| twin.name == item.subject.name && twin.namespace == item.subject.namespace)
    };

    let listed = items.iter().enumerate().filter_map(|(id, item)| Some((Some(id), item.workload()?)));
    let only_config = config.filter(|_| !listed.clone().any(|(_, workload)| is_twin(workload.item)));
    let mut owners = HashMap::default();
    let mut sources = Vec::new();
    let mut earlier = EarlierPipelines { layout, name_us: HashMap::default() };
    for (id, workload) in listed.chain(only_config.map(|config| (None, config))) {
        let item = workload.item;
        let delivery = match host {
            Host::Render | Host::Check if item.marks.from_kustomize => Delivery::Kustomized,
            Host::Render | Host::Check => Delivery::Printed,
            Host::Function { runs_generator: true, .. } if is_twin(item) && item.subject.path.is_empty() => {
                Delivery::Kustomized
            }
            Host::Function { .. } if !item.marks.from_kustomize => Delivery::InPlace,
            Host::Function { .. } | Host::LegacyPlugin => Delivery::Kustomized,
        };
        let mut owner = layout.as_owner(item);
        if id.is_none() {
            owner.package.clear();
        }
        if delivery == Delivery::InPlace && earlier.leave_alone(item, &owner.package, findings) {
            continue;
        }
        if let Some(first) = owners.insert(owner.clone(), item).filter(|_| !item.subject.name.is_empty()) {
            let message = format!(
                "{} has the same name, so their objects would collide; rename or remove one",
                layout.located(first)
            );
            findings.push(item.finding(Rule::NAME_COLLISION, &message));
            continue;
        }
        sources.push(Source::new(workload, id, delivery, owner));
    }
    sources
}

/// The pipelines of sub-packages, which have run before this one.
struct EarlierPipelines<'a, 'l> {
    layout: &'l Layout<'a>,
    /// Whether a Kptfile lists this function, so that each is read once.
    name_us: HashMap<*const Item, bool>,
}

impl EarlierPipelines<'_, '_> {
    /// Rebuilding the objects of a sub-package would undo what its own mutators did to them.
    fn leave_alone(&mut self, workload: &Item, package: &str, findings: &mut Vec<Finding>) -> bool {
        let mut kptfiles = self.layout.earlier_pipelines(package).peekable();
        let has_mutators = kptfiles.peek().is_some();
        let is_expanded = kptfiles.any(|kptfile| {
            *self.name_us.entry(kptfile.item).or_insert_with(|| {
                mutators(kptfile.tree).iter().filter_map(function_name).any(|(name, _)| name == FUNCTION_NAME)
            })
        });
        if has_mutators && !is_expanded {
            let message = format!(
                "this sub-package has mutators of its own, so its parent leaves it alone; add `{FUNCTION_NAME}` to those mutators"
            );
            findings.push(workload.finding(Rule::SUBPACKAGE_NOT_EXPANDED, &message));
        }
        has_mutators
    }
}
