//! Expands one Workload, and lets it see the package around it. The result depends on nothing but the arguments.

use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::budget::Budget;
use super::context::Context;
use super::digest::Digest;
use super::expansion::{self, Neighbours, Surroundings};
use super::peers::Components;
use super::spec::Spec;
use super::{config_hash, files, inheritance, reading};
use crate::layers::Layers;
use crate::package::{Expanded, Item, Package, Resource};
use crate::read::At;
use crate::settings::Settings;
use crate::yaml::Node;
use crate::yaml::limits::{self, Allowance};

/// Messages list no more.
const MOST_SUGGESTIONS: usize = 100;
/// The names that an object had before an inner kustomization renamed it, joined by commas.
const PREVIOUS_NAMES: &str = "internal.config.kubernetes.io/previousNames";

/// Each of its fields but the first three only saves working something out twice.
pub(crate) struct Resolver<'a> {
    package: &'a Package<'a>,
    settings: &'a Settings,
    layers: &'a Layers<'a>,
    summaries: Memo<ItemKey, Arc<Components>>,
    data_hashes: Memo<ItemKey, Result<String, &'static str>>,
    /// The hash of the `files` of each Workload, by the name of their ConfigMap.
    file_hashes: OnceLock<HashMap<SmolStr, Vec<(&'a Item, String)>>>,
    /// The hashes of what kustomize's generators made, by kind and name.
    generated_hashes: OnceLock<HashMap<(SmolStr, SmolStr), Vec<String>>>,
    workload_names: OnceLock<Vec<SmolStr>>,
    too_large: OnceLock<HashSet<ItemKey>>,
}

/// An item's text, and where it starts there.
type ItemKey = (u32, usize);

fn key_of(item: &Item) -> ItemKey {
    (item.subject.source, item.span.start())
}

struct Memo<K, V>(Mutex<HashMap<K, V>>);

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    /// Two threads may both work the value out, and get the same.
    fn get(&self, key: K, work_out: impl FnOnce() -> V) -> V {
        let values = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = values().get(&key).cloned();
        known.unwrap_or_else(|| {
            let value = work_out();
            values().insert(key, value.clone());
            value
        })
    }
}

impl<'a> Resolver<'a> {
    pub(crate) fn new(package: &'a Package<'a>, settings: &'a Settings, layers: &'a Layers<'a>) -> Self {
        Self {
            package,
            settings,
            layers,
            summaries: Memo(Mutex::default()),
            data_hashes: Memo(Mutex::default()),
            file_hashes: OnceLock::new(),
            generated_hashes: OnceLock::new(),
            workload_names: OnceLock::new(),
            too_large: OnceLock::new(),
        }
    }

    /// `allowance` bounds what the Workload may write more than once.
    pub(crate) fn expand(
        &self,
        workload: Resource<'_>,
        surroundings: &Surroundings<'_>,
        allowance: Allowance,
    ) -> Expanded {
        let item = workload.item;
        let data: config_hash::Lookup<'_> = &|kind, name| {
            self.data_hashes(
                kind,
                name,
                item,
                surroundings.namespace.is_some() || workload.namespace() != item.subject.namespace,
            )
        };
        let neighbours = Neighbours {
            workloads: &|name| self.workloads_named(name, item, surroundings),
            workload_names: &|| {
                self.workload_names().iter().filter(|name| **name != item.subject.name).cloned().collect()
            },
            data: (!(surroundings.under_kustomize && self.is_generator(item))).then_some(data),
            generated: &|kind, name| {
                self.generated_hashes().get(&(kind.into(), name.into())).cloned().unwrap_or_default()
            },
        };
        let (mut findings, mut budget) = (Vec::new(), Budget::new(allowance));
        let report = &mut workload.report(&mut findings);
        let conditions = self.conditions(surroundings.under_kustomize);
        let objects = reading::read(&workload.tree.root, conditions, &mut budget, report, |spec, cx| {
            expansion::expand(spec, surroundings, &neighbours, cx)
        });
        let objects = objects.unwrap_or_default();

        let is_valid = !findings.iter().any(|finding| finding.rule.is_always_an_error());
        let repeated = allowance.less(budget.left);
        Expanded { objects: is_valid.then_some(objects), findings, repeated: (!budget.is_exceeded).then_some(repeated) }
    }

    fn conditions(&self, under_kustomize: bool) -> reading::Conditions<'a> {
        reading::Conditions { version: self.settings.kube_version, under_kustomize, layers: self.layers }
    }

    /// kustomize sends a generator nothing but itself. One that is a legacy plugin has no annotation of kustomize's.
    fn is_generator(&self, workload: &Item) -> bool {
        let is_legacy_config = !workload.marks.from_kustomize && workload.subject.path.is_empty();
        self.package.items.len() <= 1 && (workload.marks.function || is_legacy_config)
    }

    fn workloads(&self) -> impl Iterator<Item = Resource<'a>> + use<'a> {
        self.package.items.iter().filter_map(Item::workload)
    }

    fn workload_names(&self) -> &[SmolStr] {
        self.workload_names.get_or_init(|| {
            self.workloads().take(MOST_SUGGESTIONS).map(|workload| workload.item.subject.name.clone()).collect()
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
    ) -> Vec<(String, Arc<Components>)> {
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
            let summary = self.summaries.get(key_of(workload.item), || {
                self.layers.with_merged(workload, |workload| {
                    let namespace =
                        (surroundings.namespace_of_peer)(workload).unwrap_or_else(|| workload.namespace().into());
                    Arc::new(self.quietly(workload, |spec, cx| expansion::summary(spec, &namespace, cx)))
                })
            });
            (shown, summary)
        });
        summaries.collect()
    }

    /// Looks into another Workload. Its faults are reported when it is expanded itself.
    fn quietly<T: Default>(
        &self,
        workload: Resource<'_>,
        look: impl FnOnce(&At<Spec>, &mut Context<'_, '_>) -> T,
    ) -> T {
        if self.too_large().contains(&key_of(workload.item)) {
            return T::default();
        }
        let (findings, budget) = (&mut Vec::new(), &mut Budget::new(limits::REPEATS));
        let report = &mut workload.report(findings);
        reading::read(&workload.tree.root, self.conditions(false), budget, report, look).unwrap_or_default()
    }

    /// The Workloads whose components pass the limit of the run, which then fails. Looking into them would be unbounded.
    fn too_large(&self) -> &HashSet<ItemKey> {
        self.too_large.get_or_init(|| {
            let mut left = limits::REPEATS;
            let beyond = self.workloads().filter(|workload| {
                let (copies, (nodes, bytes)) = inheritance::copies(&workload.tree.root);
                !left.spend(copies.saturating_mul(nodes), copies.saturating_mul(bytes))
            });
            beyond.map(|workload| key_of(workload.item)).collect()
        })
    }

    /// An absent namespace matches any, and a followed `set-namespace` may or may not have reached the object yet.
    fn data_hashes(&self, kind: &str, name: &str, asker: &Item, is_moved: bool) -> Result<Vec<String>, String> {
        let is_reachable = |item: &Item| {
            let (own, other) = (&asker.subject.namespace, &item.subject.namespace);
            own.is_empty() || other.is_empty() || own == other || is_moved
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
        let hashes = items.into_iter().map(|item| {
            let hash =
                self.data_hashes.get(key_of(item), || config_hash::of_item(item, self.package.object(item).as_deref()));
            hash.map_err(|fault| format!("{} {fault}", self.package.layout.located(item)))
        });
        hashes.collect()
    }

    /// From the Workloads and not from their last output, which is one render behind.
    fn file_hashes(&self) -> &HashMap<SmolStr, Vec<(&'a Item, String)>> {
        self.file_hashes.get_or_init(|| {
            let mut hashes: HashMap<_, Vec<_>> = HashMap::default();
            for workload in self.workloads() {
                for (name, hash) in
                    self.layers.with_merged(workload, |merged| self.quietly(merged, expansion::file_hashes))
                {
                    hashes.entry(name).or_default().push((workload.item, hash));
                }
            }
            hashes
        })
    }

    /// kustomize resolves a reference by any name that the object has had.
    fn generated_hashes(&self) -> &HashMap<(SmolStr, SmolStr), Vec<String>> {
        self.generated_hashes.get_or_init(|| {
            let mut hashes: HashMap<_, Vec<_>> = HashMap::default();
            for item in
                self.package.items.iter().filter(|item| ["ConfigMap", "Secret"].contains(&item.subject.kind.as_str()))
            {
                let object = self.package.object(item);
                let Some(object) = object.filter(|object| config_hash::is_hashed_by_kustomize(item, object)) else {
                    continue;
                };
                let hash = Digest::default()
                    .text(&config_hash::of_data(&object))
                    .text(object.text("type").unwrap_or_default())
                    .hex(16);
                let previous = object.at(&["metadata", "annotations", PREVIOUS_NAMES]).and_then(Node::as_str);
                let names: HashSet<_> = previous.unwrap_or_default().split(',').chain([object.name()]).collect();
                for name in names {
                    hashes.entry((item.subject.kind.clone(), name.into())).or_default().push(hash.clone());
                }
            }
            hashes.values_mut().for_each(|hashes| hashes.sort_unstable());
            hashes
        })
    }
}
