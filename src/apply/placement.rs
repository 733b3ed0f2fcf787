//! Hands out places in files. Two items with one path and index would fail the host's run.

use foldhash::HashMap;
use smol_str::{SmolStr, ToSmolStr};

use crate::finding::wording::LONGEST_PATH;
use crate::package::{Built, GENERATED_FOLDER, Layout, Package, Source, annotation};

/// The most that common file systems take.
const LONGEST_FILE_NAME: usize = 255;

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

    /// The annotations that give a new object its place.
    pub(super) fn place(
        &mut self,
        source: &Source<'_>,
        built: &Built,
        layout: &Layout<'_>,
    ) -> Result<Vec<(SmolStr, SmolStr)>, String> {
        let workload = source.item();
        let path = source.file_for(built);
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
        let given = place.into_iter().filter(|(_, value)| !value.is_empty());
        Ok(given.map(|(key, value)| (SmolStr::new_static(key), value.clone())).collect())
    }
}
