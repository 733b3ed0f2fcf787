//! The annotations that give a generated object its owner and its file.

use foldhash::HashMap;
use smol_str::{SmolStr, ToSmolStr};

use crate::finding::wording::LONGEST_PATH;
use crate::package::{Built, GENERATED_FOLDER, Layout, Package, Source, annotation, directory};

/// The most that common file systems take.
const LONGEST_FILE_NAME: usize = 255;

/// Names the object's Workload on it.
pub(super) fn mark(source: &Source<'_>, built: &mut Built) {
    built.object.annotate(annotation::OWNER, source.owner.name.clone());
    built.object.annotate(annotation::GENERATED_NAME, built.given_name.clone());
    if source.id.is_none() {
        built.object.annotate(annotation::EXTERNAL_OWNER, "true");
    }
}

/// The path annotation of an object that has no predecessor.
pub(crate) fn file_for(source: &Source<'_>, built: &Built) -> SmolStr {
    let workload = source.item();
    // The names of roles and bindings may hold what no file name can.
    let is_portable = |c: char| c.is_ascii_alphanumeric() || "-._".contains(c);
    let home = if source.id.is_some() { directory(&workload.subject.path) } else { "" };
    let mut path = String::with_capacity(128);
    for folder in [home, GENERATED_FOLDER, &workload.subject.namespace] {
        if !matches!(folder, "" | ".") {
            path.extend([folder, "/"]);
        }
    }
    path.extend(built.kind.name().chars().map(|c| c.to_ascii_lowercase()).chain(['_']));
    path.extend(built.given_name.chars().map(|c| if is_portable(c) { c } else { '_' }));
    (path + ".yaml").into()
}

/// Hands out places in files. Two items with one path and index would fail the host's run.
pub(super) struct Files {
    next_index: HashMap<String, u64>,
}

impl Files {
    pub(super) fn new(package: &Package<'_>) -> Self {
        let mut next_index = HashMap::default();
        for item in package.items.iter().filter(|item| item.subject.path.contains(GENERATED_FOLDER)) {
            let next: &mut u64 = next_index.entry(package.layout.file_of(item)).or_default();
            *next = (*next).max(u64::from(item.subject.index.unwrap_or_default()) + 1);
        }
        Self { next_index }
    }

    /// Gives a place to an object that has no predecessor.
    pub(super) fn place(&mut self, source: &Source<'_>, built: &mut Built, layout: &Layout<'_>) -> Result<(), String> {
        let workload = source.item();
        let path = file_for(source, built);
        if path.rsplit('/').next().is_some_and(|name| name.len() > LONGEST_FILE_NAME) {
            return Err(format!(
                "the file of the {} would have a name of more than {LONGEST_FILE_NAME} characters; shorten the name",
                built.kind.name()
            ));
        }
        if workload.subject.path.len() + workload.package_path.len() > LONGEST_PATH {
            return Err(format!("the Workload's path has more than {LONGEST_PATH} characters; move its file"));
        }
        let next = self.next_index.entry(layout.file_beside(workload, &path)).or_default();
        let index = next.to_smolstr();
        *next += 1;

        let place = [
            (annotation::LEGACY_PATH, &path),
            (annotation::LEGACY_INDEX, &index),
            (annotation::PATH, &path),
            (annotation::INDEX, &index),
            (annotation::PACKAGE_PATH, &workload.package_path),
        ];
        for (key, value) in place.into_iter().filter(|(_, value)| !value.is_empty()) {
            built.object.annotate(key, value.clone());
        }
        Ok(())
    }
}
