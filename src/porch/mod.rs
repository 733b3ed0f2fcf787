//! Porch's FunctionConfigs, and the Kptfile pipelines that they serve.
//!
//! The behaviour modelled is that of kptdev/porch pull request 1186 at commit 142f316.

mod catalog;
mod config;
mod dispatch;
mod entries;
mod explain;
mod pipeline;
mod repeats;
mod shape;
mod verdict;

pub use explain::explain;

use crate::finding::Finding;
use crate::krm::{Item, Package, Resource};
use crate::settings::TagMatching;
use crate::yaml::Patch;
use catalog::Catalog;
use repeats::Remedy;

pub struct Options<'a> {
    pub default_image_prefix: &'a str,
    pub tag_matching: TagMatching,
    /// False in `check` mode.
    pub remove_repeats: bool,
    /// Whether `no-function-config` is on; while it is off, its findings need not be built.
    pub report_missing_config: bool,
    /// Whether a finding is an error once the `rules` setting applies. A config with one serves nothing.
    pub is_error: &'a dyn Fn(&Finding) -> bool,
}

/// Checks the FunctionConfigs among `items` and in `config` (once, if it is also an item; it is
/// never edited), and every Kptfile against them. `sources` and `patches` are both indexed by
/// `Subject::source`.
pub fn check(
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
    let catalog = Catalog::read(configs, options.default_image_prefix, options.is_error, findings);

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

    for kptfile in items.iter().filter_map(Item::kptfile) {
        pipeline::check(kptfile, &catalog, options.report_missing_config, findings);
    }
}
