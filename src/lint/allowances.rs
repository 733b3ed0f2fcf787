//! The annotation by which a Workload silences rules for itself.

use foldhash::{HashMap, HashSet};

use crate::finding::wording::{nearest, quoted};
use crate::finding::{Finding, Report, Rule, Subject};
use crate::package::{Expansion, Package, Stored};
use crate::yaml::Node;

const ANNOTATION: &str = "fn.kpt.dev/allow";

/// It borrows nothing, so that it can be applied after the last stage of a run.
#[derive(Default)]
pub(crate) struct Allowances {
    by_workload: HashMap<Subject, HashSet<Rule>>,
    /// The Workload of each object that an earlier run generated.
    workload_of: HashMap<Subject, Subject>,
}

impl Allowances {
    /// Reports each id that is no rule's, or a guard's.
    pub(crate) fn read(
        package: &Package<'_>,
        expansions: &[Expansion<'_>],
        stored: &Stored<'_>,
        findings: &mut Vec<Finding>,
    ) -> Self {
        let mut allowances = Self::default();
        let _ = package;
        for source in expansions.iter().map(|expansion| &expansion.source) {
            let workload = source.workload();
            let Some(annotation) = workload.tree.root.at(&["metadata", "annotations", ANNOTATION]) else { continue };
            let subject = &workload.item.subject;
            allowances.by_workload.insert(subject.clone(), rules(annotation, &mut workload.report(findings)));
            let objects = stored.of(&source.owner).iter();
            allowances.workload_of.extend(objects.map(|object| (object.item.subject.clone(), subject.clone())));
        }
        allowances
    }

    /// Drops the findings that are allowed.
    pub(crate) fn apply(&self, findings: &mut Vec<Finding>) {
        if !self.by_workload.is_empty() {
            findings.retain(|finding| !self.allows(finding));
        }
    }

    fn allows(&self, finding: &Finding) -> bool {
        let is_allowed_for = |subject: &Subject| {
            let workload = self.workload_of.get(subject).unwrap_or(subject);
            self.by_workload.get(workload).is_some_and(|rules| rules.contains(&finding.rule))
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
            Some(rule) if rule.is_guard() => format!("`{id}` guards valid output, so it can't be allowed; remove it"),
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
