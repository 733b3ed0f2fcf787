//! The layers of a run, and which of them each Workload gets.

use foldhash::{HashMap, HashSet};

use super::layer::{Layer, doc_of};
use super::stack;
use crate::finding::wording::{nearest, quoted};
use crate::finding::{Finding, Rule, Subject, rules};
use crate::package::{Host, Item, ItemId, LayerKind, Layout, Package, Resource, Role, Source, ancestors, mutators};
use crate::yaml::limits::REPEATS;
use crate::yaml::{Node, Place, Tree};

rules! {
    LAYER_NOT_APPLIED = "layer-not-applied", Error,
        when "a layer matches a Workload of a sub-package that has its own mutators, and so can't reach it",
        cure "copy the layer into the sub-package, or leave that package's pipeline to its parent",
        example "# beside sub/Kptfile, which has mutators\n{kind: WorkloadDefaults, metadata: {name: platform}}",
        source "layers.md#which-workloads-a-layer-reaches";
    MATCHES_NOTHING = "matches-nothing", Info,
        when "the labels of a WorkloadDefaults select no Workload",
        cure "none needed, if the file also serves other applications",
        example "match: {labels: {tier: wbe}}",
        source "layers.md#which-workloads-a-layer-reaches";
}

#[derive(Default)]
pub(crate) struct Layers<'a> {
    pub(super) items: &'a [Item],
    /// The lowest comes first.
    all: Vec<Layer<'a>>,
    by_doc: HashMap<u32, usize>,
    /// By a Workload's text and where it starts there, the positions of its layers.
    of_workload: HashMap<(u32, usize), Vec<usize>>,
    /// The layers of sub-packages that kpt has rendered already.
    judged_earlier: HashSet<ItemId>,
}

fn key_of(workload: &Item) -> (u32, usize) {
    (workload.subject.source, workload.span.start())
}

impl<'a> Layers<'a> {
    /// With `may_lack_files`, only some files of a directory were named.
    pub(crate) fn read(
        package: &Package<'a>,
        sources: &[Source<'a>],
        host: Host,
        may_lack_files: bool,
        findings: &mut Vec<Finding>,
    ) -> Self {
        let (mut layers, mut faults) = (Self { items: package.items, ..Self::default() }, Vec::new());
        for (id, item) in package.items.iter().enumerate() {
            let Some((kind, resource)) = item.layer() else { continue };
            let layer = Layer::read(kind, id, resource, package.layout.package_of(item), &mut faults);
            if host.is_function() && package.layout.earlier_pipelines(&layer.package).next().is_some() {
                layers.judged_earlier.insert(id);
            }
            layers.all.push(layer);
        }
        if layers.all.is_empty() {
            return layers;
        }
        // Of two with one name, a sub-package's own comes later.
        layers
            .all
            .sort_by_cached_key(|it| (it.kind, it.order, it.resource.item.subject.name.clone(), it.package.len()));
        layers.by_doc = layers.all.iter().map(|layer| doc_of(layer.id)).zip(0..).collect();

        let configs = sources.iter().filter(|source| source.id.is_none()).map(|source| (source.written, String::new()));
        let listed = package.items.iter().filter_map(Item::workload).map(|it| (it, package.layout.package_of(it.item)));
        let workloads: Vec<_> = listed.chain(configs).collect();
        let hints_at_more = |item: &Item| item.marks.selected || matches!(item.role, Role::Misspelt);
        let may_lack_some = (may_lack_files && workloads.is_empty()) || package.items.iter().any(hints_at_more);
        layers.refuse_namesakes(&package.layout, &mut faults);
        layers.assign(&workloads, !may_lack_some, &package.layout, &mut faults);
        let earlier: HashSet<_> =
            layers.judged_earlier.iter().filter_map(|id| package.items.get(*id)).map(|it| &it.subject).collect();
        findings.extend(faults.into_iter().filter(|fault| !earlier.contains(&fault.subject)));
        layers
    }

    /// Layers of one order go by name, so two of one name would depend on the order of the items.
    fn refuse_namesakes(&self, layout: &Layout<'_>, findings: &mut Vec<Finding>) {
        let mut seen = HashMap::default();
        for Layer { kind, package, resource: Resource { item, .. }, .. } in &self.all {
            if let Some(first) = seen.insert((kind, package, &item.subject.name), item) {
                let message = format!("{} has the same name; rename one", layout.located(first));
                findings.push(item.finding(Rule::NAME_COLLISION, &message));
            }
        }
    }

    fn assign(
        &mut self,
        workloads: &[(Resource<'_>, String)],
        has_all: bool,
        layout: &Layout<'_>,
        findings: &mut Vec<Finding>,
    ) {
        let present: HashSet<_> =
            self.all.iter().map(|it| (it.kind, &*it.resource.item.subject.name, &*it.package)).collect();
        let has_mutators = |package: &str| layout.kptfile(package).is_some_and(|it| !mutators(it.tree).is_empty());
        let mut left = REPEATS;
        for (position, layer) in self.all.iter().enumerate() {
            let (item, report) = (layer.resource.item, &mut layer.resource.report(findings));
            let below = workloads.iter().filter(|(_, package)| ancestors(package).any(|above| above == layer.package));
            let (nodes, bytes) = layer.shared.as_ref().map(Node::size).unwrap_or_default();
            let name_place = layer.resource.tree.root.at(&["metadata", "name"]).map_or(Place::ROOT, |name| name.place);
            let mut matches_any = false;
            for (workload, package) in below.clone().filter(|(workload, _)| layer.matches(*workload)) {
                matches_any = true;
                let mut between = ancestors(package).take_while(|above| *above != layer.package);
                if let Some(apart) =
                    ancestors(package).take_while(|above| *above != layer.package).find(|above| has_mutators(above))
                {
                    if !between.any(|above| {
                        above.len() >= apart.len() && present.contains(&(layer.kind, &item.subject.name, above))
                    }) {
                        let message = format!(
                            "this matches a Workload of the sub-package {}, which kpt renders by itself and without this layer; copy the layer there, or remove that package's mutators",
                            quoted(apart)
                        );
                        report.add(Rule::LAYER_NOT_APPLIED, name_place, message);
                    }
                    continue;
                }
                let copies = 1 + workload.tree.root.at(&["spec", "components"]).map_or(0, |it| it.entries().len());
                if !left.spend(copies.saturating_mul(nodes), copies.saturating_mul(bytes)) {
                    let message = format!(
                        "with a copy of this for each Workload, the run passes the limit of {REPEATS}; split the package, or share less"
                    );
                    report.add(Rule::TOO_LARGE, name_place, message);
                    break;
                }
                self.of_workload.entry(key_of(workload.item)).or_default().push(position);
            }
            if !has_all {
                continue;
            }
            let keys: HashSet<_> =
                below.clone().filter(|_| !layer.names.is_empty()).flat_map(|(it, _)| layer.keys_for(*it)).collect();
            let mut unknown: Vec<_> = layer.names.iter().filter(|(name, _)| !keys.contains(*name)).collect();
            unknown.sort_unstable_by_key(|(_, place)| **place);
            for (name, place) in unknown {
                let meant = nearest(name, below.clone().map(|(workload, _)| workload.item.subject.name.as_str()));
                let cure = meant
                    .map_or("add it, or remove this".to_owned(), |meant| format!("did you mean {}?", quoted(meant)));
                let message = format!("there is no Workload {} here; {cure}", quoted(name));
                report.add_at_key(Rule::UNKNOWN_REFERENCE, *place, message);
            }
            if let Some(selector) = layer.selector.as_ref().filter(|it| !matches_any && it.labels.is_some()) {
                report.add_at_key(
                    Rule::MATCHES_NOTHING,
                    selector.place,
                    "no Workload here has these labels under its `metadata`",
                );
            }
        }
    }

    /// The Workload with its layers, if it has any. `id` lets [`Self::locate`] find the Workload's own values again.
    pub(crate) fn merge(
        &self,
        workload: Resource<'_>,
        id: Option<ItemId>,
        findings: &mut Vec<Finding>,
    ) -> Option<Tree> {
        let positions = self.of_workload.get(&key_of(workload.item))?;
        let layers: Vec<_> = positions.iter().filter_map(|position| self.all.get(*position)).collect();
        let root = stack::merge(workload, &layers, findings)?;
        Some(workload.tree.merged(root, id.map_or(0, doc_of)))
    }

    /// Lends a Workload with its layers. Their faults are reported when it is expanded itself.
    pub(crate) fn with_merged<R>(&self, workload: Resource<'_>, work: impl FnOnce(Resource<'_>) -> R) -> R {
        let merged = self.merge(workload, None, &mut Vec::new());
        work(Resource { item: workload.item, tree: merged.as_ref().unwrap_or(workload.tree) })
    }

    /// Each spec that this run's layers hold.
    pub(crate) fn specs(&self) -> Vec<(Resource<'a>, &'a Node)> {
        let own = self.all.iter().filter(|layer| !self.judged_earlier.contains(&layer.id));
        own.flat_map(|layer| layer.written_specs().map(|spec| (layer.resource, spec))).collect()
    }

    /// The layers that are dropped from the output, as their Workloads are.
    pub(crate) fn leaving(&self, host: Host) -> impl Iterator<Item = ItemId> {
        self.all.iter().filter(move |it| !host.is_function() || it.resource.item.marks.from_kustomize).map(|it| it.id)
    }

    pub(super) fn at(&self, origin: Place) -> Option<&Layer<'a>> {
        self.all.get(*self.by_doc.get(&origin.doc())?)
    }

    /// Whether the value was written under `defaults` or `all`.
    pub(crate) fn is_shared(&self, origin: Place) -> bool {
        self.at(origin).is_some_and(|layer| layer.shares(origin))
    }

    /// The overlay that gave one of the node's values. The node's places are origins.
    pub(crate) fn overlay_within(&self, node: &Node) -> Option<&'a Subject> {
        let mut found = None;
        node.visit(&mut |node| found = found.or(self.at(node.place).filter(|layer| layer.kind == LayerKind::Overlay)));
        found.map(|layer| &layer.resource.item.subject)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }
}
