//! Expands the Workloads of one run, under one budget for what they repeat, and lets each see the package around it.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;
use smol_str::SmolStr;

use super::context::Context;
use super::expansion::{self, Neighbours, Surroundings};
use super::peers::Components;
use super::spec::Spec;
use super::{config_hash, files};
use crate::finding::Finding;
use crate::kube::KubeVersion;
use crate::package::{Built, Item, Package, Resource};
use crate::read::At;
use crate::settings::Settings;
use crate::yaml::limits::{self, Allowance};

/// Messages list no more.
const MOST_SUGGESTIONS: usize = 100;

pub(crate) struct Resolver<'a> {
    package: &'a Package<'a>,
    version: KubeVersion,
    repeats: Cell<Allowance>,
    /// What is worked out once for each item, by its address.
    summaries: RefCell<HashMap<*const Item, Rc<Components>>>,
    data_hashes: RefCell<HashMap<*const Item, Option<String>>>,
    /// The hash of the `files` of each Workload, by the name of their ConfigMap.
    file_hashes: OnceCell<HashMap<SmolStr, Vec<(&'a Item, String)>>>,
    workload_names: OnceCell<Vec<SmolStr>>,
}

impl<'a> Resolver<'a> {
    pub(crate) fn new(package: &'a Package<'a>, settings: &Settings) -> Self {
        Self {
            package,
            version: settings.kube_version,
            repeats: Cell::new(limits::REPEATS),
            summaries: RefCell::default(),
            data_hashes: RefCell::default(),
            file_hashes: OnceCell::new(),
            workload_names: OnceCell::new(),
        }
    }

    /// The objects are valid unless a guard is among the findings.
    pub(crate) fn resolve(
        &self,
        workload: Resource<'_>,
        surroundings: &Surroundings<'_>,
        findings: &mut Vec<Finding>,
    ) -> Vec<Built> {
        let neighbours = Neighbours {
            workloads: &|name| self.workloads_named(name, workload.item, surroundings),
            workload_names: &|| {
                self.workload_names().iter().filter(|name| **name != workload.item.subject.name).cloned().collect()
            },
            data: &|kind, name| self.data_hashes(kind, name, workload.item, surroundings.namespace.as_ref()),
        };
        let report = &mut workload.report(findings);
        let objects = expansion::read(
            &workload.tree.root,
            self.version,
            surroundings.under_kustomize,
            &self.repeats,
            report,
            |spec, cx| expansion::expand(spec, surroundings, &neighbours, cx),
        );
        objects.unwrap_or_default()
    }

    fn workload_names(&self) -> &[SmolStr] {
        self.workload_names.get_or_init(|| {
            let workloads = self.package.items.iter().filter_map(Item::workload);
            workloads.take(MOST_SUGGESTIONS).map(|workload| workload.item.subject.name.clone()).collect()
        })
    }

    /// Those in the asker's own package hide any others, and so do those in its own namespace.
    fn nearest<'i>(&self, mut items: Vec<&'i Item>, asker: &Item) -> Vec<&'i Item> {
        if items.len() > 1 {
            let (layout, package) = (&self.package.layout, self.package.layout.package_of(asker));
            let tests: [&dyn Fn(&Item) -> bool; 2] =
                [&|item| layout.package_of(item) == package, &|item| item.subject.namespace == asker.subject.namespace];
            for is_near in tests {
                if items.iter().any(|item| is_near(item)) {
                    items.retain(|item| is_near(item));
                }
            }
        }
        items
    }

    fn workloads_named(
        &self,
        name: &str,
        asker: &Item,
        surroundings: &Surroundings<'_>,
    ) -> Vec<(String, Rc<Components>)> {
        if name == asker.subject.name {
            return Vec::new();
        }
        let named = self.package.named("Workload", name).filter(|item| item.workload().is_some());
        let items = self.nearest(named.collect(), asker);
        let is_one = items.len() == 1;
        let summaries = items.into_iter().filter_map(Item::workload).map(|workload| {
            let shown = if is_one {
                name.to_owned()
            } else {
                format!("{name} of {}", self.package.layout.located(workload.item))
            };
            let mut summaries = self.summaries.borrow_mut();
            let summary = summaries.entry(workload.item).or_insert_with(|| {
                let moved = (surroundings.namespace_of_peer)(workload);
                let namespace = moved.as_ref().unwrap_or(&workload.item.subject.namespace);
                Rc::new(self.quietly(workload, |spec, cx| expansion::summary(spec, namespace, cx)))
            });
            (shown, Rc::clone(summary))
        });
        summaries.collect()
    }

    /// Looks into another Workload. Its faults are reported when it is expanded itself.
    fn quietly<T: Default>(
        &self,
        workload: Resource<'_>,
        look: impl FnOnce(&At<Spec>, &mut Context<'_, '_>) -> T,
    ) -> T {
        let mut findings = Vec::new();
        expansion::read(
            &workload.tree.root,
            self.version,
            false,
            &self.repeats,
            &mut workload.report(&mut findings),
            look,
        )
        .unwrap_or_default()
    }

    /// An absent namespace matches any, and a followed `set-namespace` may or may not have reached the object yet.
    fn data_hashes(
        &self,
        kind: &str,
        name: &str,
        asker: &Item,
        later_namespace: Option<&SmolStr>,
    ) -> Result<Vec<String>, String> {
        let is_reachable = |item: &Item| {
            let (own, other) = (&asker.subject.namespace, &item.subject.namespace);
            own.is_empty() || other.is_empty() || own == other || later_namespace.is_some()
        };
        let is_applied =
            |item: &Item| item.subject.api_version == "v1" && item.ownership().is_none() && !item.marks.local_config;
        let items = self.nearest(
            self.package.named(kind, name).filter(|item| is_applied(item) && is_reachable(item)).collect(),
            asker,
        );
        if items.is_empty() && kind == "ConfigMap" && name.ends_with(files::SUFFIX) {
            let generated = self.file_hashes().get(name).into_iter().flatten();
            return Ok(generated
                .filter(|(workload, _)| is_reachable(workload))
                .map(|(_, hash)| hash.clone())
                .collect());
        }
        let mut known = self.data_hashes.borrow_mut();
        let hashes = items.into_iter().map(|item| {
            let hash = known
                .entry(item)
                .or_insert_with(|| self.package.object(item).map(|object| config_hash::of_data(&object)));
            hash.clone().ok_or_else(|| self.package.layout.located(item))
        });
        hashes.collect()
    }

    /// From the Workloads and not from their last output, which is one render behind.
    fn file_hashes(&self) -> &HashMap<SmolStr, Vec<(&'a Item, String)>> {
        self.file_hashes.get_or_init(|| {
            let mut hashes: HashMap<_, Vec<_>> = HashMap::default();
            for workload in self.package.items.iter().filter_map(Item::workload) {
                for (name, hash) in self.quietly(workload, expansion::file_hashes) {
                    hashes.entry(name).or_default().push((workload.item, hash));
                }
            }
            hashes
        })
    }
}
