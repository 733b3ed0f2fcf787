//! The annotation by which a Workload or any other object silences rules for itself.

use foldhash::{HashMap, HashSet};

use super::survey::is_users_own;
use crate::finding::wording::{nearest, quoted};
use crate::finding::{Finding, Report, Rule, Subject};
use crate::package::annotation::ALLOW;
use crate::package::{Expansion, Package, Stored};
use crate::settings::Settings;
use crate::yaml::Node;

/// It borrows nothing, so that it can be applied after the last stage of a run.
#[derive(Default)]
pub(crate) struct Allowances {
    by_subject: HashMap<Subject, HashSet<Rule>>,
    /// The Workload of each object that an earlier run generated.
    workload_of: HashMap<Subject, Subject>,
}

impl Allowances {
    /// Reports each id that is no rule's, or that of a rule which is always an error.
    pub(crate) fn read(
        package: &Package<'_>,
        expansions: &[Expansion<'_>],
        stored: &Stored<'_>,
        settings: &Settings,
        findings: &mut Vec<Finding>,
    ) -> Self {
        let mut allowances = Self::default();
        let others = package.all().filter(|item| item.marks.allows_rules && is_users_own(item));
        for resource in others.filter_map(|item| package.resource(item)) {
            if let Some(annotation) = resource.tree.root.at(&["metadata", "annotations", ALLOW]) {
                // A render does not judge the user's own objects.
                let mut faults = Vec::new();
                allowances
                    .by_subject
                    .insert(resource.item.subject.clone(), rules(annotation, &mut resource.report(&mut faults)));
                findings.extend(faults.into_iter().filter(|_| settings.judges_all()));
            }
        }
        for source in expansions.iter().map(|expansion| &expansion.source) {
            let workload = source.workload();
            let Some(annotation) = workload.tree.root.at(&["metadata", "annotations", ALLOW]) else { continue };
            let subject = &workload.item.subject;
            allowances.by_subject.insert(subject.clone(), rules(annotation, &mut workload.report(findings)));
            let objects = stored.of(&source.owner).iter();
            allowances.workload_of.extend(objects.map(|object| (object.item.subject.clone(), subject.clone())));
        }
        allowances.by_subject.values_mut().for_each(|rules| rules.retain(|rule| !settings.is_locked(*rule)));
        allowances
    }

    /// Drops the findings that are allowed.
    pub(crate) fn apply(&self, findings: &mut Vec<Finding>) {
        if !self.by_subject.is_empty() {
            findings.retain(|finding| !self.allows(finding));
        }
    }

    fn allows(&self, finding: &Finding) -> bool {
        let is_allowed_for = |subject: &Subject| {
            let workload = self.workload_of.get(subject).unwrap_or(subject);
            self.by_subject.get(workload).is_some_and(|rules| rules.contains(&finding.rule))
        };
        // A finding at one of the user's own objects is about the Workloads that it points to.
        is_allowed_for(&finding.subject)
            || (finding.subject.kind != "Workload"
                && finding.related.iter().any(|other| is_allowed_for(&other.subject)))
    }
}

fn rules(annotation: &Node, report: &mut Report<'_>) -> HashSet<Rule> {
    let Some(text) = annotation.as_str() else {
        report.add(Rule::WRONG_TYPE, annotation.place, "an annotation is text; write the rule ids with commas between");
        return HashSet::default();
    };
    let mut rules = HashSet::default();
    for id in text.split(|c: char| c == ',' || c.is_whitespace()).filter(|id| !id.is_empty()) {
        let message = match Rule::from_id(id) {
            Some(rule) if rule.is_always_an_error() => {
                format!("`{id}` is always an error, so it can't be allowed; remove it")
            }
            Some(rule) => {
                rules.insert(rule);
                continue;
            }
            None => match Rule::all().find_map(|rule| nearest(id, [rule.id()])) {
                Some(meant) => format!("there is no rule {}; did you mean `{meant}`?", quoted(id)),
                None => format!("there is no rule {}; see the manual's list of rules", quoted(id)),
            },
        };
        report.add(Rule::INVALID_VALUE, annotation.place, message);
    }
    rules
}
