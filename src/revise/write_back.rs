//! Puts what a run has changed in a Workload into its text.

use crate::finding::{Finding, Rule, rules};
use crate::package::{Delivery, Expansion, Package};
use crate::yaml::{self, Patch, Span};

rules! {
    CANNOT_EDIT = "cannot-edit", Guard,
        when "a run must change a Workload or a Kptfile, and an anchor, an alias or an unusual layout is in the way",
        cure "write the value out, or make the change by hand";
}

/// Edits the text of each Workload that the run has revised, and that stays in the package.
pub(crate) fn write_back(
    package: &Package<'_>,
    expansions: &[Expansion<'_>],
    patches: &mut [Patch],
    findings: &mut Vec<Finding>,
) {
    let sources = expansions.iter().map(|expansion| &expansion.source);
    for source in sources.filter(|source| source.delivery == Delivery::InPlace && source.id.is_some()) {
        let item = source.item();
        let (Some(revised), Some(patch)) = (&source.revised, patches.get_mut(item.subject.source as usize)) else {
            continue;
        };
        match yaml::edit(package.text(item), source.written.tree, &revised.root) {
            Ok(edit) => patch.extend(edit),
            Err(error) => {
                let message = format!("this Workload must change, but {}, or make the change by hand", error.message);
                findings.push(Finding::new(Rule::CANNOT_EDIT, &item.subject, "spec", Span::at(error.offset), &message));
            }
        }
    }
}
