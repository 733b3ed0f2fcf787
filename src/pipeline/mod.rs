//! The functions that a Kptfile runs around this one. Four of the catalog's are followed: the objects are built as
//! those would leave them, so it does not matter whether they run before or after.

mod config;
mod entry;
mod function;
mod hazards;
mod maps;
mod nesting;
mod replacements;
mod selection;
mod sequence;
mod set_annotations;
mod set_image;
mod set_labels;
mod set_namespace;

use foldhash::HashMap;
use smol_str::SmolStr;

use crate::finding::Finding;
use crate::package::{Built, Delivery, Expansion, Host, Item, Package, Resource, Role, Source};
use crate::yaml::{Node, Place, Step};
use entry::{Action, Entry};
pub(crate) use function::Function;
use nesting::Nesting;
use selection::Candidate;
use sequence::Pipeline;

pub(crate) struct Pipelines<'a> {
    package: &'a Package<'a>,
    host: Host,
    nesting: Nesting<'a>,
    /// For the package of each Workload, the directories whose pipelines run on it. The first is the one that expands it.
    chains: HashMap<String, Vec<&'a str>>,
}

impl<'a> Pipelines<'a> {
    pub(crate) fn read(
        package: &'a Package<'a>,
        sources: &[Source<'_>],
        host: Host,
        findings: &mut Vec<Finding>,
    ) -> Self {
        let nesting = Nesting::read(package, host);
        if host != Host::Render && sources.iter().all(|source| source.delivery != Delivery::Kustomized) {
            nesting.check_order(package, findings);
        }
        let mut chains = HashMap::default();
        for directory in sources.iter().map(|source| &source.owner.package) {
            if !chains.contains_key(directory) {
                chains.insert(directory.clone(), nesting.over(directory).map(|(above, _)| above).collect());
            }
        }
        Self { package, host, nesting, chains }
    }

    fn chain(&self, source: &Source<'_>) -> &[&'a str] {
        match self.chains.get(&source.owner.package) {
            Some(chain) if source.delivery != Delivery::Kustomized => chain,
            _ => &[],
        }
    }

    /// The pipeline that expands the Workload: its own package's, or else the nearest above.
    fn home(&self, source: &Source<'_>) -> Option<&Pipeline<'a>> {
        self.nesting.get(self.chain(source).first()?)
    }

    /// The namespace that the pipeline gives the Workload's account, if that is not the Workload's own.
    pub(crate) fn namespace(&self, source: &Source<'_>) -> Option<SmolStr> {
        sequence::namespace(self.home(source).into_iter(), source.workload(), &source.owner.name)
    }

    /// The same for a Workload that another refers to, which may lie in a sub-package with a pipeline of its own.
    pub(crate) fn namespace_of_peer(&self, workload: Resource<'_>) -> Option<SmolStr> {
        let owner = self.package.layout.as_owner(workload.item);
        sequence::namespace(self.nesting.over(&owner.package).map(|(_, pipeline)| pipeline), workload, &owner.name)
    }

    /// Does to the objects what the functions that can be followed would do.
    pub(crate) fn follow(&self, source: &Source<'_>, objects: &mut [Built]) {
        if let Some(pipeline) = self.home(source) {
            pipeline.follow(source, objects, source.delivery == Delivery::InPlace);
        }
    }

    /// Reports functions that leave the objects stale or broken.
    pub(crate) fn check(&self, expansions: &[Expansion<'_>], findings: &mut Vec<Finding>) {
        if self.host == Host::Render {
            return;
        }
        let mut by_home = std::collections::BTreeMap::<_, Vec<_>>::new();
        for expansion in expansions {
            if let Some(home) = self.chain(&expansion.source).first() {
                by_home.entry(*home).or_default().push(expansion);
            }
        }
        for (home, expansions) in by_home {
            if let Some(pipeline) = self.nesting.get(home) {
                hazards::check(pipeline, &expansions, self.package, findings);
            }
        }
    }

    /// Whether kpt may leave the object otherwise than it was built: a later mutator that is not followed takes it,
    /// or one of a parent package.
    pub(crate) fn may_change_later(&self, source: &Source<'_>, built: &Built) -> bool {
        self.is_changed_by(source, built, &|_| true)
    }

    /// The same for one field, which the catalog's four functions may be known to leave alone.
    pub(crate) fn may_change_field_later(&self, source: &Source<'_>, built: &Built, path: &[Step]) -> bool {
        self.is_changed_by(source, built, &|entry| entry.function().is_none_or(|it| it.can_write(built.kind, path)))
    }

    fn is_changed_by(&self, source: &Source<'_>, built: &Built, counts: &dyn Fn(&Entry<'_>) -> bool) -> bool {
        let Some(home) = self.home(source) else { return false };
        let parents = self.chain(source).iter().skip(1).filter_map(|above| self.nesting.get(above));
        let mut later = home.after.opaque.iter().chain(parents.flat_map(Pipeline::others));
        later.any(|entry| counts(entry) && entry.may_change(Candidate::built(&source.owner.name, built)))
            || (home.after.followed.iter().any(counts) && home.would_change_again(source, built))
    }

    /// What the followed functions before this one do to the object's stored copy. Nothing if there are none.
    pub(crate) fn after_earlier(&self, source: &Source<'_>, built: &Built) -> Option<Built> {
        let earlier = self.home(source).map(|home| &home.before.followed).filter(|earlier| !earlier.is_empty())?;
        let mut built = built.clone();
        sequence::apply(earlier, &source.owner.name, std::slice::from_mut(&mut built));
        Some(built)
    }

    /// Whether a mutator that is not followed may have changed a package's generated object before this run got it.
    pub(crate) fn may_change_earlier(&self, package: &str, stored: &Node) -> bool {
        let mut earlier = self.nesting.over(package).take(1).flat_map(|(_, home)| &home.before.opaque);
        earlier.any(|entry| entry.may_change(Candidate::read(stored)))
    }

    /// Whether the pipeline that expands a package lists the function, before or after this one.
    pub(crate) fn lists(&self, package: &str, function: Function) -> bool {
        self.nesting.over(package).next().is_some_and(|(_, home)| home.functions.contains(&function))
    }

    /// Whether it may have run before this one, and so on the stored objects.
    pub(crate) fn lists_earlier(&self, package: &str, function: Function) -> bool {
        self.nesting.over(package).next().is_some_and(|(_, home)| {
            let earlier = if home.ours.is_some() { &home.before } else { &home.after };
            earlier.followed.iter().any(|entry| entry.function() == Some(function))
        })
    }

    /// For each Kptfile, the first mutator whose work the printed objects lack: it is not followed, or it changes an
    /// item that this run does not build with it.
    pub(crate) fn not_run(&self) -> Vec<(Resource<'a>, Place)> {
        let layout = &self.package.layout;
        let mut unreached: HashMap<_, Vec<&Item>> = HashMap::default();
        for item in self.package.items {
            let skipped = match item.role {
                Role::Workload => 1,
                Role::Foreign | Role::FunctionConfig | Role::List(_) if !item.marks.local_config => 0,
                _ => continue,
            };
            for (directory, _) in self.nesting.over(&layout.package_of(item)).skip(skipped) {
                unreached.entry(directory).or_default().push(item);
            }
        }
        let first = |(directory, kptfile)| {
            let items = unreached.get(directory).map_or(&[][..], Vec::as_slice);
            let is_missed = |entry: &&Entry<'_>| {
                !matches!(entry.action, Action::Followed(_)) || items.iter().any(|item| self.changes(entry, item))
            };
            Some((
                kptfile,
                self.nesting.get(directory)?.others().filter(is_missed).map(|entry| entry.node.place).min()?,
            ))
        };
        layout.kptfiles().filter_map(first).collect()
    }

    fn changes(&self, entry: &Entry<'_>, item: &'a Item) -> bool {
        let (Some(object), Role::Foreign) = (self.package.object(item), &item.role) else { return true };
        entry.edit_for(Candidate::read(&object)).is_some_and(|edit| {
            let mut edited = object.clone();
            edit.apply(&mut edited);
            !edited.means(&object)
        })
    }
}

/// The entry by which a package's own pipeline last runs this function to expand. Its config is its `configMap`, or
/// what `Layout::config_of` finds.
pub(crate) fn our_entry<'a>(package: &Package<'a>, directory: &str) -> Option<&'a Node> {
    let entries = crate::package::mutators(package.layout.kptfile(directory)?.tree).iter().rev();
    let mut entries = entries.map(|node| Entry::read(node, directory, package));
    entries.find(|entry| matches!(entry.action, Action::Expand)).map(|entry| entry.node)
}
