//! What the runs of a repository give, one by one and together.

use std::path::PathBuf;

use foldhash::HashMap;

use crate::finding::Finding;
use crate::lint::Counts;
use crate::run::applied::Applied;

#[derive(Default)]
pub(crate) struct Verdict {
    /// Their `Subject::source` is a position among the inputs.
    pub findings: Vec<Finding>,
    /// What `render` prints, each after the position of the input that it stands for.
    pub documents: Vec<(usize, String)>,
    pub has_resources: bool,
    pub counts: Counts,
    /// Only if trees were asked for.
    pub units: Vec<Unit>,
}

/// A package, a kustomization, or all the files outside those.
pub(crate) struct Unit {
    /// Absolute. Absent for the files outside.
    pub directory: Option<PathBuf>,
    pub objects: Vec<Applied>,
    /// Set if only kustomize can build it: all the inputs that it reads.
    pub unbuilt: Option<Vec<usize>>,
}

impl Verdict {
    /// `sources` turns a run's numbers for its texts into positions among the inputs.
    pub(super) fn add_findings(&mut self, findings: Vec<Finding>, sources: &[u32]) {
        let input_of = |source: u32| sources.get(source as usize).copied().unwrap_or_default();
        for mut finding in findings {
            finding.subject.source = input_of(finding.subject.source);
            finding.related.iter_mut().for_each(|other| other.subject.source = input_of(other.subject.source));
            self.findings.push(finding);
        }
    }

    /// Several runs may read one file, such as a base or settings. Only the first reports a fault there.
    pub(super) fn join(parts: Vec<Self>) -> Self {
        let mut all = Self::default();
        let mut reporters = HashMap::default();
        for (number, mut part) in parts.into_iter().enumerate() {
            let mut messages = foldhash::HashSet::default();
            part.findings.retain(|it| {
                let key = (it.subject.source, it.span.start(), it.rule, it.severity as u8, it.path.clone());
                messages.insert((key.clone(), it.message.clone())) && *reporters.entry(key).or_insert(number) == number
            });
            all.findings.append(&mut part.findings);
            all.documents.append(&mut part.documents);
            all.units.append(&mut part.units);
            all.has_resources |= part.has_resources;
            all.counts.objects += part.counts.objects;
            all.counts.without_schema += part.counts.without_schema;
        }
        all.findings.sort_by_key(|finding| (finding.subject.source, finding.span.start()));
        all.documents.sort_by_key(|(input, _)| *input);
        all
    }
}
