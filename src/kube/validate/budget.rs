//! PodDisruptionBudgets.

use super::check::Check;
use super::table::{Table, table};

pub(super) const FIELDS: Table<Check> = table! {
    ("PodDisruptionBudgetSpec", "minAvailable" | "maxUnavailable") => Check::Pods(100),
    ("PodDisruptionBudgetSpec", "unhealthyPodEvictionPolicy") => Check::Among(&["IfHealthyBudget", "AlwaysAllow"]),
};
