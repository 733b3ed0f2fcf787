//! What one expansion may write more than once.

use crate::finding::{Report, Rule};
use crate::yaml::Place;
use crate::yaml::limits::{self, Allowance};

pub(super) struct Budget {
    pub left: Allowance,
    pub is_exceeded: bool,
}

impl Budget {
    pub(super) fn new(left: Allowance) -> Self {
        Self { left, is_exceeded: false }
    }

    /// Pays for that many further copies of something of this size, or reports that it can't.
    pub(super) fn affords(
        &mut self,
        copies: usize,
        (nodes, bytes): (usize, usize),
        place: Place,
        report: &mut Report<'_>,
    ) -> bool {
        let is_affordable = self.left.spend(copies.saturating_mul(nodes), copies.saturating_mul(bytes));
        if !is_affordable {
            self.is_exceeded = true;
            let message = format!(
                "this repeats more than the limit of {} for one run; split the package, or share less",
                limits::REPEATS
            );
            report.add(Rule::TOO_LARGE, place, message);
        }
        is_affordable
    }
}
