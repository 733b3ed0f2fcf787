//! The hand edits of one generated object.

use std::ops::Deref;

use crate::finding::{Finding, Rule};
use crate::kube::compare;
use crate::plan::{self, Versions};
use crate::yaml::Node;

pub(super) struct Edit<'a> {
    pub versions: &'a Versions<'a>,
    pub by_hand: Vec<Change<'a>>,
}

impl Edit<'_> {
    pub(super) fn fields(&self) -> String {
        plan::listed(self.by_hand.iter().map(|change| change.field()))
    }

    /// Reports on the stored object, at the first edited field.
    pub(super) fn report(&self, rule: Rule, message: String, findings: &mut Vec<Finding>) {
        let (Some(change), stored) = (self.by_hand.first(), self.versions.stored) else { return };
        let place = change.written_place(&stored.tree.root);
        stored.report(findings).add(rule, place, message).with(|finding| finding.path = change.field());
    }
}

/// A change from the built object to the stored one.
pub(super) struct Change<'a> {
    change: compare::Change<'a>,
    /// The new value as the stored object spells it, which may be a default.
    pub written: Option<&'a Node>,
}

impl<'a> Change<'a> {
    pub(super) fn new(change: compare::Change<'a>, stored: &'a Node) -> Self {
        Self { written: change.written(stored), change }
    }
}

impl<'a> Deref for Change<'a> {
    type Target = compare::Change<'a>;

    fn deref(&self) -> &Self::Target {
        &self.change
    }
}
