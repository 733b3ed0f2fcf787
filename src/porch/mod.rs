//! Porch's FunctionConfigs, and the pipelines that they serve.
//!
//! The behaviour modelled is that of kptdev/porch pull request 1186 at commit 142f316, and under
//! `tagMatching: exact` that of v1.6.3.

mod catalog;
mod config;
mod dispatch;
mod embedded;
mod entries;
mod executor;
mod explain;
mod lifetime;
mod pipeline;
mod repeats;
mod request;
mod shape;
mod verdict;

pub(crate) use explain::explain;

use crate::finding::Finding;
use crate::package::{Item, Package, Resource};
use crate::settings::TagMatching;
use crate::yaml::Patch;
use catalog::Catalog;
use repeats::Remedy;

pub(crate) struct Options<'a> {
    pub default_image_prefix: &'a str,
    pub tag_matching: TagMatching,
    /// False in `check` mode.
    pub remove_repeats: bool,
    /// Whether `no-function-config` is on; while it is off, its findings need not be built.
    pub report_missing_config: bool,
    /// Whether a finding is an error once the `rules` setting applies. A config with one serves nothing.
    pub is_error: &'a dyn Fn(&Finding) -> bool,
}

/// Checks the FunctionConfigs of the package and in `config` (once, if it is also an item; it is
/// never edited), and every pipeline against them. `patches` is indexed by `Subject::source`.
pub(crate) fn check(
    package: &Package<'_>,
    config: Option<&Item>,
    options: &Options<'_>,
    patches: &mut [Patch],
    findings: &mut Vec<Finding>,
) {
    let (items, sources) = (package.items, package.texts);
    let listed = || items.iter().flat_map(Item::function_configs);
    let given = config.into_iter().flat_map(Item::function_configs);
    let only_given = catalog::without_copies_of(given, listed());

    let configs = listed().chain(only_given.iter().copied());
    let catalog =
        Catalog::read(configs, options.default_image_prefix, options.tag_matching, options.is_error, findings);

    let mut check_repeats = |config: Resource<'_>, is_item| {
        let source = config.item.subject.source as usize;
        let remedy = match (sources.get(source), patches.get_mut(source)) {
            _ if !options.remove_repeats => Remedy::Warn,
            (Some(source), Some(patch)) if is_item => Remedy::Remove { source, patch },
            _ => Remedy::Mention,
        };
        repeats::check(config, remedy, findings);
    };
    listed().for_each(|config| check_repeats(config, true));
    only_given.into_iter().for_each(|config| check_repeats(config, false));

    let checker = pipeline::Checker { catalog: &catalog, report_missing_config: options.report_missing_config };
    for kptfile in items.iter().filter_map(Item::kptfile) {
        checker.check(kptfile, &kptfile.tree.root, findings);
    }
    findings.extend(embedded::check(package, &checker));
}
