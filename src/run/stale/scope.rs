//! Where it can be told that an object is missing or left over.

use crate::package::{Item, Package, Role, ancestors, mutators};
use crate::pipeline::our_entry;
use crate::settings::Settings;

pub(super) const CURE: &str = "run `kpt fn render`, and commit the result";

/// Whether the run has every object and Workload of the package.
pub(super) fn is_whole(package: &Package<'_>, settings: &Settings) -> bool {
    let hints_at_more = |item: &Item| item.marks.selected || matches!(item.role, Role::Misspelt);
    !settings.files.some_are_absent && !package.items.iter().any(hints_at_more)
}

/// Whether `kpt fn render` expands the package's Workloads. A package with mutators is left alone by its parents.
pub(super) fn is_expanded(package: &Package<'_>, directory: &str) -> bool {
    let has_mutators = |above: &&str| package.layout.kptfile(above).is_some_and(|it| !mutators(it.tree).is_empty());
    ancestors(directory).find(has_mutators).is_some_and(|nearest| our_entry(package, nearest).is_some())
}
