//! The pipelines of a package and its sub-packages, and which of them reach an item.

use foldhash::HashMap;

use super::entry::Entry;
use super::selection::Candidate;
use super::sequence::Pipeline;
use crate::finding::wording::quoted;
use crate::finding::{Finding, Rule, rules};
use crate::package::{FUNCTION_NAME, Host, Item, Package, ancestors, directory, mutators};

rules! {
    PARENT_MUTATOR_UNDONE = "parent-mutator-undone", Warning,
        when "under `kpt.dev/bfs-rendering`, a sub-package rebuilds its objects after its parent's mutator changed them",
        cure "list that mutator in the sub-package too";
}

const PARENTS_FIRST: &str = "kpt.dev/bfs-rendering";

/// By the package's directory. A Kptfile without mutators has no entry.
pub(super) struct Nesting<'a>(HashMap<&'a str, Pipeline<'a>>);

impl<'a> Nesting<'a> {
    pub(super) fn read(package: &'a Package<'a>, host: Host) -> Self {
        let kptfiles = package.layout.kptfiles().filter(|(_, kptfile)| !mutators(kptfile.tree).is_empty());
        let pipelines = kptfiles.map(|(directory, kptfile)| {
            let is_running = host.is_function() && directory.is_empty() && !kptfile.item.package_path.is_empty();
            (directory, Pipeline::read(kptfile, directory, package, is_running))
        });
        Self(pipelines.collect())
    }

    pub(super) fn get(&self, directory: &str) -> Option<&Pipeline<'a>> {
        self.0.get(directory)
    }

    /// The pipelines that run on a package, its own first, with their directories.
    pub(super) fn over<'s>(&'s self, package: &str) -> impl Iterator<Item = (&'a str, &'s Pipeline<'a>)> {
        let nearest = |from: &str| {
            let (directory, pipeline) = ancestors(from).find_map(|above| self.0.get_key_value(above))?;
            Some((*directory, pipeline))
        };
        std::iter::successors(
            nearest(package),
            move |(at, _)| if at.is_empty() { None } else { nearest(directory(at)) },
        )
    }

    /// Where parents run first, a sub-package's run undoes what they did to its objects.
    pub(super) fn check_order(&self, package: &Package<'a>, findings: &mut Vec<Finding>) {
        let layout = &package.layout;
        let puts_parents_first = |directory: &str| {
            let annotations =
                layout.kptfile(directory).and_then(|kptfile| kptfile.tree.root.at(&["metadata", "annotations"]));
            annotations.and_then(|annotations| annotations.text(PARENTS_FIRST)) == Some("true")
        };
        if !layout.kptfiles().any(|(directory, _)| puts_parents_first(directory)) {
            return;
        }
        let mut members: HashMap<_, Vec<&Item>> = HashMap::default();
        for item in package.items.iter().filter(|item| item.workload().is_some() || item.ownership().is_some()) {
            if let Some((home, _)) = self.over(&layout.package_of(item)).next() {
                members.entry(home).or_default().push(item);
            }
        }
        for (home, _) in layout.kptfiles() {
            let (Some(own), Some(members)) = (self.get(home), members.get(home)) else { continue };
            if own.ours.is_none() || !members.iter().any(|item| item.workload().is_some()) {
                continue;
            }
            let generated = members.iter().filter(|item| item.ownership().is_some());
            let is_undone = |entry: &&Entry<'_>| {
                let mut objects = generated.clone().filter_map(|item| package.object(item));
                entry.function().is_some_and(|function| !own.functions.contains(&function))
                    && (entry.selection.takes_all() || objects.any(|object| entry.may_change(Candidate::read(&object))))
            };
            for (_, parent) in self.over(home).skip(1).filter(|(above, _)| ancestors(above).any(puts_parents_first)) {
                if let Some(entry) = parent.others().find(is_undone) {
                    let message = format!(
                        "under `{PARENTS_FIRST}` the sub-package {} runs `{FUNCTION_NAME}` later, which undoes `{}` on its objects; list this entry there too, or remove that annotation",
                        quoted(home),
                        entry.name
                    );
                    parent.kptfile.report(findings).add(Rule::PARENT_MUTATOR_UNDONE, entry.place, message);
                }
            }
        }
    }
}
