//! Holds the objects of a run against each other and against the user's own.

use foldhash::HashMap;

use crate::finding::wording::quoted;
use crate::finding::{Finding, Rule, rules};
use crate::package::{Identity, Item, Layout};

rules! {
    NAME_COLLISION = "name-collision", Guard,
        when "two objects would share kind, namespace and name",
        cure "rename one, or switch the feature off";
}

/// The Workload behind each object of this run.
#[derive(Default)]
pub(super) struct Makers<'a> {
    by_identity: HashMap<Identity, &'a Item>,
    /// By what later functions will call the object, to judge by what they did in the last run.
    by_later_identity: HashMap<Identity, &'a Item>,
}

impl<'a> Makers<'a> {
    pub(super) fn add(
        &mut self,
        identity: Identity,
        workload: &'a Item,
        layout: &Layout<'_>,
        findings: &mut Vec<Finding>,
    ) {
        if let Some(other) = self.by_identity.get(&identity) {
            let message = if std::ptr::eq(*other, workload) {
                format!("this Workload generates {identity} twice; rename a component, or the entry that gives it")
            } else {
                format!("both this Workload and {} generate {identity}; rename one of them", layout.located(other))
            };
            findings.push(workload.finding(Rule::NAME_COLLISION, &message));
        }
        self.by_identity.insert(identity, workload);
    }

    pub(super) fn expect_later(&mut self, identity: Identity, workload: &'a Item) {
        self.by_later_identity.insert(identity, workload);
    }

    /// Checks the items that stay as they are.
    pub(super) fn check(
        &self,
        others: impl Iterator<Item = &'a Item>,
        layout: &Layout<'_>,
        findings: &mut Vec<Finding>,
    ) {
        if self.by_identity.is_empty() {
            return;
        }
        for item in others {
            let identity = Identity::of(&item.subject);
            let Some(workload) = self.by_identity.get(&identity).or_else(|| self.by_later_identity.get(&identity))
            else {
                continue;
            };
            let cure = match item.ownership() {
                Some(ownership) => format!(
                    "that came from the Workload {}, so rename one Workload or delete what is left of that one",
                    quoted(&ownership.owner)
                ),
                None => "rename or remove one, or switch that feature off in the Workload".to_owned(),
            };
            let message =
                format!("{} generates an object that collides with {}; {cure}", workload.subject, layout.located(item));
            findings.push(workload.finding(Rule::NAME_COLLISION, &message));
        }
    }
}
