//! Porch's FunctionConfigs, and the Kptfile pipelines that they serve.
//!
//! PLACEHOLDER: the interface that the rest of the crate calls. Useful parts:
//! `Item::function_configs`, `Item::kptfile`, `Resource::report`, `read::read` (on a clone of the
//! root) or the lenient `Node` accessors, and for the edit `Places::list_layout`, `ListEdit::remove`
//! and `ListLayout::apply`. Duplicate keys are already reported. `rules` overrides apply later.

use crate::finding::Finding;
use crate::krm::Item;
use crate::yaml::Patch;

pub struct Options<'a> {
    pub default_image_prefix: &'a str,
    /// False in `check` mode.
    pub remove_repeats: bool,
    /// Whether `no-function-config` is on; while it is off, its findings need not be built.
    pub report_missing_config: bool,
}

/// Checks the FunctionConfigs among `items` and in `config` (once, if it is also an item; it is
/// never edited), and every Kptfile against them. `sources` and `patches` are both indexed by
/// `Subject::source`.
pub fn check(
    _items: &[Item],
    _config: Option<&Item>,
    _options: &Options<'_>,
    _sources: &[&str],
    _patches: &mut [Patch],
    _findings: &mut Vec<Finding>,
) {
}

/// The text of `krm-workload explain IMAGE [--tag RANGE]`, given the configs among `items`, whose
/// faults go to `findings`. The error is one line about a bad `image` or `tag`.
pub fn explain(
    _image: &str,
    _tag: Option<&str>,
    _items: &[Item],
    _default_image_prefix: &str,
    _findings: &mut Vec<Finding>,
) -> Result<String, String> {
    Err(String::new())
}
