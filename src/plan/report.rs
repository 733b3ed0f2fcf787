//! The findings of a plan.

use super::entry::Plan;
use super::planner::Planner;
use super::{edits, removals, stale};
use crate::finding::Finding;
use crate::settings::Mode;

impl<'a> Planner<'a> {
    pub(crate) fn report(&self, plan: &Plan<'a>, findings: &mut Vec<Finding>) {
        edits::report(plan, self, findings);
        findings.extend(plan.owners.iter().flat_map(|owner| &owner.effects).cloned());
        stale::report_hidden_files(plan, self, findings);
        if self.settings.mode == Mode::Check {
            stale::report(plan, self, findings);
        }
        removals::report(plan, self, findings);
    }
}
