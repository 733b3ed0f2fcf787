//! Generated objects that a render would remove.

use super::scope::{CURE, is_whole};
use crate::finding::{Finding, Rule};
use crate::package::Package;
use crate::settings::{Mode, Settings};

/// Call it after reconciling, which alone decides what may be pruned.
pub(crate) fn report_leftovers(package: &Package<'_>, settings: &Settings, findings: &mut Vec<Finding>) {
    if settings.mode != Mode::Check || !is_whole(package, settings) {
        return;
    }
    let message = format!("this object is left over, and a render would remove it; {CURE}");
    let leftovers: Vec<_> = findings
        .iter()
        .filter(|finding| finding.rule == Rule::PRUNED)
        .map(|pruned| Finding::new(Rule::STALE_OUTPUT, &pruned.subject, &pruned.path, pruned.span, &message))
        .collect();
    findings.extend(leftovers);
}
