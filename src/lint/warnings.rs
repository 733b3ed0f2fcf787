//! Collects what the rules find.

use foldhash::HashSet;

use super::survey::Member;
use crate::finding::{Added, Finding, Rule};
use crate::package::Item;
use crate::yaml::{Node, Place};

/// A node, after the object that it is part of.
pub(super) type Site<'s, 'a> = (&'s Member<'a>, &'s Node);

pub(super) struct Warnings<'f> {
    findings: &'f mut Vec<Finding>,
    /// A default that several components share is reported once.
    seen: HashSet<(*const Item, Place, Rule)>,
}

impl<'f> Warnings<'f> {
    pub(super) fn new(findings: &'f mut Vec<Finding>) -> Self {
        Self { findings, seen: HashSet::default() }
    }

    /// Reports at the field that the node came from.
    pub(super) fn add(&mut self, rule: Rule, (member, node): Site<'_, '_>, message: &str) -> Added<'_> {
        // Another tool fills a placeholder in.
        let is_open = !member.is_generated
            && node.as_str().is_some_and(|text| text.contains("${"))
            && rule != Rule::VARIABLE_WITHOUT_SHELL;
        if is_open || !self.seen.insert((member.workload_key(), node.place, rule)) {
            return Added::new(None);
        }
        let (subject, places) = (&member.written.item.subject, &member.written.tree.places);
        self.findings.push(Finding::at(rule, subject, places, node.place, message));
        Added::new(self.findings.last_mut())
    }

    /// Reports at one site, and shows the other under a label.
    pub(super) fn add_pair(
        &mut self,
        rule: Rule,
        site: Site<'_, '_>,
        message: &str,
        (other, node): Site<'_, '_>,
        label: &str,
    ) -> Added<'_> {
        self.add(rule, site, message).related(
            &other.written.item.subject,
            &other.written.tree.places,
            node.place,
            label,
        )
    }
}
