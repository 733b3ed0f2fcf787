//! The pipelines of a package and its sub-packages, and which of them reach an item.

use foldhash::{HashMap, HashSet};

use super::entry::{Action, Entry};
use super::function::{Edit, Function};
use super::selection::Candidate;
use super::sequence::Pipeline;
use crate::finding::wording::quoted;
use crate::finding::{Finding, Rule, rules};
use crate::kube::Kind;
use crate::package::{Expansion, FUNCTION_NAME, Host, Item, Package, ancestors, directory, mutators};

rules! {
    PARENT_MUTATOR_UNDONE = "parent-mutator-undone", Error,
        when "under `kpt.dev/bfs-rendering`, a sub-package rebuilds its objects after its parent's mutator changed them",
        cure "list that mutator in the sub-package too",
        example "metadata: {annotations: {kpt.dev/bfs-rendering: 'true'}}",
        source "pipelines.md#sub-packages";
    NAMESPACE_NOT_SET = "namespace-not-set", Error,
        when "a parent's `set-namespace` would skip an autoscaler, route or monitor of a sub-package that has its own pipeline",
        cure "list `set-namespace` in the sub-package too",
        example "pipeline: {mutators: [{image: set-namespace, configMap: {namespace: prod}}]}",
        source "pipelines.md#sub-packages";
}

/// The real `set-namespace` moves an object of these kinds only if it has a namespace.
const SKIPPED_BY_SET_NAMESPACE: [Kind; 3] = [Kind::HorizontalPodAutoscaler, Kind::HttpRoute, Kind::ServiceMonitor];
const PARENTS_FIRST: &str = "kpt.dev/bfs-rendering";

/// By the package's directory. A Kptfile without mutators has no entry.
pub(super) struct Nesting<'a>(HashMap<&'a str, Pipeline<'a>>);

impl<'a> Nesting<'a> {
    pub(super) fn read(package: &'a Package<'a>, host: Host) -> Self {
        let kptfiles = package.layout.kptfiles().filter(|(_, kptfile)| !mutators(kptfile.tree).is_empty());
        let generated = package.items.iter().filter(|item| host == Host::Render && item.ownership().is_some());
        let rendered: HashSet<_> = generated.map(|item| package.layout.package_of(item)).collect();
        let pipelines = kptfiles.map(|(directory, kptfile)| {
            let is_running = host.is_function() && directory.is_empty() && !kptfile.item.package_path.is_empty();
            (directory, Pipeline::read(kptfile, directory, package, is_running, rendered.contains(directory)))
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

    /// A sub-package's run can't see its parents' pipelines, and so can't follow their `set-namespace`.
    pub(super) fn check_namespaces(
        &self,
        package: &Package<'a>,
        expansions: &[Expansion<'_>],
        findings: &mut Vec<Finding>,
    ) {
        if self.0.len() < 2 {
            return;
        }
        let mut reported = HashSet::default();
        let mut check = |directory: &str, object: Candidate<'_>| {
            let kind = Kind::named(object.identifier("kind")).filter(|kind| SKIPPED_BY_SET_NAMESPACE.contains(kind));
            let mut pipelines = self.over(directory);
            let (Some(kind), Some((home, own)), "") = (kind, pipelines.next(), object.identifier("namespace")) else {
                return;
            };
            if pipelines.flat_map(|(_, parent)| parent.others()).any(|entry| would_move(entry, object))
                && reported.insert(home)
            {
                let message = format!(
                    "a parent package's `set-namespace` skips the {} {}, which would be left without a namespace; list that entry in this sub-package too",
                    kind.name(),
                    quoted(object.identifier("name"))
                );
                let place = own.ours.as_ref().map_or(own.kptfile.tree.root.place, |ours| ours.place);
                own.kptfile.report(findings).add(Rule::NAMESPACE_NOT_SET, place, message);
            }
        };
        for Expansion { source, objects, .. } in expansions {
            for built in objects.iter().flatten() {
                check(&source.owner.package, Candidate::built(&source.owner.name, built));
            }
        }
        // Under kpt the sub-package has been rendered, and this run leaves its Workloads alone.
        let expanded: HashSet<_> = expansions.iter().map(|expansion| &expansion.source.owner.package).collect();
        for item in package.items.iter().filter(|item| item.ownership().is_some() && item.subject.namespace.is_empty())
        {
            let directory = package.layout.package_of(item);
            if !expanded.contains(&directory)
                && let Some(object) = package.object(item)
            {
                check(&directory, Candidate::read(&object));
            }
        }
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

/// Whether the entry is a `set-namespace` that is meant for this object, which has no namespace.
fn would_move(entry: &Entry<'_>, object: Candidate<'_>) -> bool {
    match &entry.action {
        Action::Followed(Edit::Namespace(edit)) => entry.edit_for(object).is_some() && edit.moves_default(),
        _ => entry.function() == Some(Function::Namespace) && entry.may_change(object),
    }
}
