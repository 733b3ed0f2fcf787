//! `render` prints all packages for one cluster, so there their objects may not collide.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::packages::PackageId;
use crate::finding::{Finding, Rule, Subject};
use crate::package::{Identity, Item, Reader};
use crate::run::for_cluster::{Share, is_local};
use crate::run::outcome::Outcome;
use crate::yaml::Span;

#[derive(Default)]
pub(super) struct Printed(HashMap<Identity, Maker>);

/// A Workload, or an object that stands for itself.
pub(super) struct Maker {
    run: Option<PackageId>,
    subject: Subject,
    name_span: Span,
    is_workload: bool,
}

/// What one run prints. `sources` turns its numbers for its texts into positions among the inputs.
pub(super) fn makers(run: Option<PackageId>, outcome: &Outcome<'_>, sources: &[u32]) -> Vec<(Identity, Maker)> {
    let maker = |item: &Item| {
        let source = sources.get(item.subject.source as usize).copied().unwrap_or_default();
        let subject = Subject { source, ..item.subject.clone() };
        Maker { run, subject, name_span: item.name_span, is_workload: item.workload().is_some() }
    };
    let mut makers = Vec::new();
    for (id, (item, share)) in outcome.items.iter().zip(&outcome.shares).enumerate() {
        if let Some(objects) = outcome.edit.replaced.get(&id) {
            let documents = objects.iter().flat_map(|text| Reader::default().documents(text, false)).flatten();
            makers.extend(documents.map(|object| (Identity::of(&object.item.subject), maker(item))));
        } else if !matches!(share, Share::Nothing) {
            makers
                .extend(item.with_listed().filter(|it| !is_local(it)).map(|it| (Identity::of(&it.subject), maker(it))));
        }
    }
    makers
}

impl Printed {
    pub(super) fn insert(&mut self, identity: Identity, new: Maker, findings: &mut Vec<Finding>) {
        let entry = match self.0.entry(identity) {
            Entry::Vacant(entry) => {
                entry.insert(new);
                return;
            }
            Entry::Occupied(entry) => entry,
        };
        let (workload, other) = if new.is_workload { (&new, entry.get()) } else { (entry.get(), &new) };
        // Two objects of the user's own are the user's affair, as they are under kpt.
        if workload.is_workload && workload.run != other.run {
            let message = format!(
                "this Workload's {} collides with {} (in {}); rename one, or render each package by itself",
                entry.key(),
                other.subject,
                other.subject.path
            );
            let (subject, span) = (&workload.subject, workload.name_span);
            findings.push(Finding::new(Rule::NAME_COLLISION, subject, "metadata.name", span, &message));
        }
    }
}
