//! What becomes of a generated object that is no longer asked for.

use crate::finding::{Finding, Rule};
use crate::krm::{Item, Layout};

pub fn prune(item: &Item, reason: &str, _layout: &Layout<'_>, findings: &mut Vec<Finding>) -> bool {
    findings.push(item.finding(Rule::PRUNED, &format!("removed, since {reason}")));
    true
}
