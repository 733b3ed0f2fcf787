//! What a merge finds. Whether it is worth a finding depends on where the value was written.

use crate::finding::{Report, Rule, rules};
use crate::yaml::Place;

rules! {
    EMPTY_LIST_ADDS_NOTHING = "empty-list-adds-nothing", Warning,
        when "`[]` stands over a list that merges, so the lower entries stay",
        cure "write `{$set: []}` to clear the list",
        example "`sidecars: []` in an overlay",
        source "layers.md#the-merge";
}

#[derive(Debug, PartialEq)]
pub(super) enum Fault {
    /// A directive that is wrong wherever it stands.
    Directive(Rule, Place, String),
    /// A deletion, `$remove` or `$replace` that found nothing.
    Unmatched(Place, String),
    /// Two layers of one kind and order disagree.
    Conflict(Place, Place),
}

impl Fault {
    pub(super) fn empty_list(place: Place) -> Self {
        let message = "this list is merged, so `[]` changes nothing; write `{$set: []}` to clear it, or remove this";
        Self::Directive(Rule::EMPTY_LIST_ADDS_NOTHING, place, message.to_owned())
    }

    /// Reports what is a fault in any document.
    pub(super) fn report_directive(self, report: &mut Report<'_>) {
        if let Self::Directive(rule, place, message) = self {
            report.add_at_key(rule, place, message);
        }
    }
}
