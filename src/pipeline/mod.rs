//! The functions that a Kptfile runs around this one. Four of the catalog's are followed: the objects are built as
//! those would leave them, so it does not matter whether they run before or after.

mod config;
mod dependencies;
mod entry;
mod function;
mod hazards;
mod maps;
mod nesting;
mod not_run;
mod renaming;
mod replacements;
mod selection;
mod sequence;
mod set_annotations;
mod set_image;
mod set_labels;
mod set_namespace;
mod setters;

use foldhash::HashMap;
use smol_str::{SmolStr, format_smolstr};

use crate::finding::Finding;
use crate::package::{Built, Delivery, Expansion, Host, Item, Package, Resource, Source};
use crate::yaml::{Node, Place, Step, Tree};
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
    /// By package and owner, the Workloads whose pipeline renames things before it expands them.
    renamable: HashMap<(String, SmolStr), &'a Item>,
}

impl<'a> Pipelines<'a> {
    pub(crate) fn read(
        package: &'a Package<'a>,
        sources: &[Source<'a>],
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
        let mut pipelines = Self { package, host, nesting, chains, renamable: HashMap::default() };
        let renamable = sources.iter().filter(|source| pipelines.home(source).is_some_and(Pipeline::renames_first));
        pipelines.renamable = renamable
            .map(|source| ((source.owner.package.clone(), source.owner.name.clone()), source.item()))
            .collect();
        pipelines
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
    pub(crate) fn namespace(&self, source: &Source<'_>, workload: Resource<'_>) -> Option<SmolStr> {
        sequence::namespace(self.home(source).into_iter(), workload, &source.owner.name)
    }

    /// The same for a Workload that another refers to, which may lie in a sub-package with a pipeline of its own.
    pub(crate) fn namespace_of_peer(&self, workload: Resource<'_>) -> Option<SmolStr> {
        let owner = self.package.layout.as_owner(workload.item);
        sequence::namespace(self.nesting.over(&owner.package).map(|(_, pipeline)| pipeline), workload, &owner.name)
    }

    /// Does to the objects what the functions that can be followed would do.
    pub(crate) fn follow(&self, source: &Source<'_>, workload: Resource<'_>, objects: &mut [Built]) {
        let Some(pipeline) = self.home(source) else { return };
        if pipeline.renames_first() {
            objects
                .iter_mut()
                .for_each(|built| pipeline.renames.update_references(built.object.root_mut(), self.package));
        }
        pipeline.follow(source, workload, objects, source.delivery == Delivery::InPlace);
    }

    /// The owner and the given name that a stored object has now, if an earlier entry has renamed its Workload.
    pub(crate) fn renamed_owner(&self, package: &str, owner: &str, given_name: &str) -> Option<(SmolStr, SmolStr)> {
        if self.renamable.is_empty() {
            return None;
        }
        let (namespace, old) = owner.split_at(owner.find('/').map_or(0, |slash| slash + 1));
        let new = self.nesting.over(package).next()?.1.renames.apply(old);
        let new_owner = format_smolstr!("{namespace}{new}");
        let exists = |owner: &str| self.renamable.contains_key(&(package.to_owned(), owner.into()));
        (exists(&new_owner) && !exists(owner)).then(|| (new_owner, given_name.replacen(old, &new, 1).into()))
    }

    /// A generated item as it is on disk, if an earlier entry may have renamed it or what it refers to.
    pub(crate) fn before_renaming(&self, stored: Resource<'_>) -> Option<Tree> {
        if self.renamable.is_empty() {
            return None;
        }
        let directory = self.package.layout.package_of(stored.item);
        let (_, home) = self.nesting.over(&directory).next().filter(|(_, home)| home.renames_first())?;
        // The user's objects are renamed along with the Workload, unless it calls them by their present names.
        let renamed = self.renamed_owner(&directory, &stored.item.ownership()?.owner, "");
        let workload = renamed.and_then(|(owner, _)| self.renamable.get(&(directory, owner)));
        let spec = workload.and_then(|item| item.workload()?.tree.root.get("spec"));
        let root =
            home.renames.take_back(stored, self.package, &|name| spec.is_some_and(|spec| !mentions(spec, name)))?;
        Some(Tree { root, places: stored.tree.places.clone() })
    }

    /// Whether an entry with `mode: seal` will record the objects as the pipeline leaves them.
    pub(crate) fn is_closed(&self, source: &Source<'_>) -> bool {
        self.home(source).is_some_and(|home| home.is_closed)
    }

    /// Reports functions that leave the objects stale or broken.
    pub(crate) fn check(&self, expansions: &[Expansion<'a>], findings: &mut Vec<Finding>) {
        if self.host == Host::Render {
            return;
        }
        self.nesting.check_namespaces(self.package, expansions, findings);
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

    /// Whether it may have run before this one, and so on the stored objects.
    pub(crate) fn lists_earlier(&self, package: &str, function: Function) -> bool {
        self.earlier(package, function).next().is_some()
    }

    /// Whether such an entry has no selectors, and so has treated all stored objects alike.
    pub(crate) fn earlier_takes_all(&self, package: &str, function: Function) -> bool {
        self.earlier(package, function).any(|entry| entry.selection.takes_all())
    }

    fn earlier(&self, package: &str, function: Function) -> impl Iterator<Item = &Entry<'a>> {
        let home = self.nesting.over(package).next().map(|(_, home)| home);
        let earlier = home
            .into_iter()
            .flat_map(|home| if home.ours.is_some() { &home.before.followed } else { &home.after.followed });
        earlier.filter(move |entry| entry.function() == Some(function))
    }

    /// For each Kptfile, the first mutator whose work the printed objects lack.
    pub(crate) fn not_run(&self) -> Vec<(Resource<'a>, Place)> {
        not_run::find(&self.nesting, self.package)
    }
}

/// Whether the name is one of the node's values, alone or as in `NAME/KEY`.
fn mentions(node: &Node, name: &str) -> bool {
    node.any(&mut |node| node.as_str().is_some_and(|text| text.split('/').next() == Some(name)))
}

/// The entry by which a package's own pipeline last runs this function to expand. Its config is its `configMap`, or
/// what `Layout::config_of` finds.
pub(crate) fn our_entry<'a>(package: &Package<'a>, directory: &str) -> Option<&'a Node> {
    let entries = crate::package::mutators(package.layout.kptfile(directory)?.tree).iter().rev();
    let mut entries = entries.map(|node| Entry::read(node, directory, package));
    entries.find(|entry| matches!(entry.action, Action::Expand)).map(|entry| entry.node)
}
