//! The kpt packages among the inputs, and what their Kptfiles say about this function.

use std::path::{Component, Path, PathBuf};

use foldhash::HashMap;

use crate::package::{Document, FUNCTION_NAME, Item, Reader, function_name, mutators};
use crate::run::input::Input;
use crate::yaml::{self, Node};

pub(crate) const KPTFILE: &str = "Kptfile";

/// A position among the inputs.
pub(super) type FileId = usize;
pub(super) type PackageId = usize;

pub(super) struct Packages<'a> {
    /// Each comes after its parent.
    pub all: Vec<KptPackage<'a>>,
    by_directory: HashMap<&'a Path, PackageId>,
}

pub(super) struct KptPackage<'a> {
    pub file: FileId,
    pub directory: &'a Path,
    pub parent: Option<PackageId>,
    /// Absent if it can't be read.
    pub kptfile: Option<Item>,
}

impl<'a> Packages<'a> {
    pub(super) fn find(inputs: &'a [Input]) -> Self {
        let is_kptfile = |input: &Input| input.gives_resources() && input.place.ends_with(KPTFILE);
        let mut kptfiles: Vec<_> = inputs.iter().enumerate().filter(|(_, input)| is_kptfile(input)).collect();
        kptfiles.sort_by_key(|(_, input)| input.place.as_os_str().len());

        let mut packages = Self { all: Vec::new(), by_directory: HashMap::default() };
        let mut reader = Reader::default();
        for (file, input) in kptfiles {
            let directory = input.place.parent().unwrap_or(&input.place);
            let items = read(&mut reader, file, input).into_iter().flatten().map(|document| document.item);
            let kptfile = items.into_iter().find(|item| item.kptfile().is_some());

            packages.all.push(KptPackage { file, directory, parent: packages.around(directory), kptfile });
            packages.by_directory.insert(directory, packages.all.len() - 1);
        }
        packages
    }

    /// The innermost package that holds a path.
    pub(super) fn around(&self, place: &Path) -> Option<PackageId> {
        place.ancestors().skip(1).find_map(|directory| self.by_directory.get(directory).copied())
    }

    /// The package, its parent, and so on.
    pub(super) fn lineage(&self, id: Option<PackageId>) -> impl Iterator<Item = (PackageId, &KptPackage<'a>)> {
        let package = |id: Option<PackageId>| Some((id?, self.all.get(id?)?));
        std::iter::successors(package(id), move |(_, child)| package(child.parent))
    }
}

impl KptPackage<'_> {
    pub(super) fn mutators(&self) -> &[Node] {
        self.kptfile.as_ref().and_then(Item::kptfile).map_or(&[], |kptfile| mutators(kptfile.tree))
    }

    pub(super) fn expands(&self) -> bool {
        self.mutators().iter().any(is_ours)
    }

    pub(super) fn has_other_mutators(&self) -> bool {
        !self.mutators().iter().all(is_ours)
    }

    /// This function's entries. Those of the mutators, whose settings shape the objects, come last.
    pub(super) fn our_entries(&self) -> impl Iterator<Item = &Node> {
        let pipeline = self.kptfile.as_ref().and_then(|item| item.kptfile()?.tree.root.get("pipeline"));
        let validators = pipeline.map_or(&[][..], |pipeline| pipeline.list("validators"));
        validators.iter().chain(self.mutators()).filter(|entry| is_ours(entry))
    }

    /// The file of an entry's `configPath`. kpt refuses one that leaves the package.
    pub(super) fn config_file(&self, entry: &Node) -> Option<PathBuf> {
        let mut inside = PathBuf::new();
        for component in Path::new(entry.text("configPath")?).components() {
            match component {
                Component::Normal(name) => inside.push(name),
                Component::ParentDir if inside.pop() => {}
                Component::CurDir => {}
                _ => return None,
            }
        }
        Some(self.directory.join(inside))
    }
}

fn is_ours(entry: &Node) -> bool {
    function_name(entry).is_some_and(|(name, _)| name == FUNCTION_NAME)
}

pub(super) fn source_of(file: FileId) -> u32 {
    u32::try_from(file).unwrap_or(u32::MAX)
}

/// Reads a file apart from any run, with its position among the inputs as its source.
pub(super) fn read(reader: &mut Reader, file: FileId, input: &Input) -> Result<Vec<Document>, yaml::Error> {
    (reader.source, reader.path) = (source_of(file), Some(input.path().into()));
    reader.documents(yaml::decode(&input.bytes)?, true)
}
