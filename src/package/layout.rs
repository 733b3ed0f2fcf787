//! Which kpt package each item belongs to.
//!
//! Under `kpt fn render` an item's path starts at its own package; under `kpt fn eval` it starts at
//! the root. Here every path starts at the package that is running, whose own directory is `""`.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use foldhash::HashMap;
use smol_str::format_smolstr;

use super::item::{Item, ItemId, Owner, Resource};
use super::kptfile::mutators;

use crate::finding::wording::{LONGEST_PATH, shortened};
use crate::yaml::Node;

pub(crate) struct Layout<'a> {
    /// The running package's `package-path`.
    root: &'a str,
    kptfiles: BTreeMap<String, Resource<'a>>,
    items: &'a [Item],
    first_of_file: OnceLock<HashMap<String, (Option<u32>, ItemId)>>,
}

impl<'a> Layout<'a> {
    pub(crate) fn new(items: &'a [Item]) -> Self {
        let paths = items.iter().map(|item| item.package_path.as_str()).filter(|path| !path.is_empty());
        let root =
            paths.reduce(|root, path| ancestors(root).find(|root| below(root, path).is_some()).unwrap_or_default());
        let mut layout =
            Self { root: root.unwrap_or_default(), kptfiles: BTreeMap::new(), items, first_of_file: OnceLock::new() };
        for kptfile in items.iter().filter_map(Item::kptfile) {
            layout.kptfiles.entry(directory(&layout.file_of(kptfile.item)).to_owned()).or_insert(kptfile);
        }
        layout
    }

    pub(crate) fn file_of(&self, item: &Item) -> String {
        self.file_beside(item, &item.subject.path)
    }

    /// The file that a path annotation means on an item with this one's `package-path`.
    pub(crate) fn file_beside(&self, item: &Item, path: &str) -> String {
        joined(below(self.root, &item.package_path).unwrap_or_default(), path)
    }

    pub(crate) fn package_of(&self, item: &Item) -> String {
        match below(self.root, &item.package_path).filter(|_| !item.package_path.is_empty()) {
            Some(package) => package.to_owned(),
            None if self.kptfiles.is_empty() => String::new(),
            None => ancestors(directory(&self.file_of(item)))
                .find(|above| self.kptfiles.contains_key(*above))
                .unwrap_or_default()
                .to_owned(),
        }
    }

    /// How a Workload's objects name it.
    pub(crate) fn as_owner(&self, workload: &Item) -> Owner {
        let name = match (&workload.subject.namespace, &workload.subject.name) {
            (namespace, name) if namespace.is_empty() => name.clone(),
            (namespace, name) => format_smolstr!("{namespace}/{name}"),
        };
        Owner { package: self.package_of(workload), name }
    }

    /// `Service web (in sub/web.yaml)`
    pub(crate) fn located(&self, item: &Item) -> String {
        match item.subject.file() {
            Some(_) => format!("{} (in {})", item.subject, shortened(&self.file_of(item))),
            None => item.subject.to_string(),
        }
    }

    pub(crate) fn kptfile(&self, package: &str) -> Option<Resource<'a>> {
        self.kptfiles.get(package).copied()
    }

    /// Each package's directory and Kptfile, a parent before its sub-packages.
    pub(crate) fn kptfiles(&self) -> impl Iterator<Item = (&str, Resource<'a>)> {
        self.kptfiles.iter().map(|(package, kptfile)| (package.as_str(), *kptfile))
    }

    /// The item at the `configPath` of an entry in the package's Kptfile.
    pub(crate) fn config_of(&self, package: &str, entry: &Node) -> Option<&'a Item> {
        let file = joined(package, entry.text("configPath")?);
        let first_of_file = self.first_of_file.get_or_init(|| {
            let mut first_of_file = HashMap::default();
            for (id, item) in self.items.iter().enumerate() {
                let first = first_of_file.entry(self.file_of(item)).or_insert((item.subject.index, id));
                *first = (item.subject.index, id).min(*first);
            }
            first_of_file
        });
        self.items.get(first_of_file.get(&file)?.1)
    }

    /// Whether the Kptfile of the package, or of one above it, is among the items.
    pub(crate) fn is_visible(&self, package: &str) -> bool {
        ancestors(package).any(|above| self.kptfiles.contains_key(above))
    }

    /// The Kptfiles with mutators that have run on a sub-package before the running package does.
    pub(crate) fn earlier_pipelines(&self, package: &str) -> impl Iterator<Item = Resource<'a>> {
        let below_root = ancestors(package).filter(|above| !above.is_empty());
        below_root.filter_map(|above| self.kptfile(above)).filter(|kptfile| !mutators(kptfile.tree).is_empty())
    }
}

/// Without empty segments and `.`.
pub(crate) fn joined(directory: &str, path: &str) -> String {
    let mut joined = String::with_capacity(directory.len() + path.len() + 1);
    for segment in directory.split('/').chain(path.split('/')).filter(|segment| !matches!(*segment, "" | ".")) {
        joined.extend([if joined.is_empty() { "" } else { "/" }, segment]);
    }
    joined
}

pub(crate) fn directory(file: &str) -> &str {
    file.rsplit_once('/').map_or("", |(directory, _)| directory)
}

/// The directory itself, its parent, and so on up to `""`.
pub(crate) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    let start = path.get(..path.floor_char_boundary(LONGEST_PATH));
    std::iter::successors(start, |path| (!path.is_empty()).then(|| directory(path)))
}

/// The rest of `path`, if it is `root` or lies under it.
fn below<'p>(root: &str, path: &'p str) -> Option<&'p str> {
    let rest = path.strip_prefix(root.trim_end_matches('/'))?;
    (rest.is_empty() || rest.starts_with('/') || root.is_empty()).then(|| rest.trim_matches('/'))
}
