//! The annotations that give a generated object its owner and its file.

use std::collections::HashMap;

use smol_str::{SmolStr, ToSmolStr};

use super::packages::{Packages, directory};
use super::sources::Source;
use crate::finding::wording::LONGEST_PATH;
use crate::krm::{Item, annotation};
use crate::workload::objects::Object;

pub const FOLDER: &str = "generated";
/// The most that common file systems take.
const LONGEST_FILE_NAME: usize = 255;

pub type Annotations = Vec<(SmolStr, SmolStr)>;

pub fn ownership(source: &Source<'_>, object: &Object<'_>) -> Annotations {
    let mut annotations = vec![
        (SmolStr::new_static(annotation::OWNER), source.owner.name.clone()),
        (SmolStr::new_static(annotation::GENERATED_NAME), object.name.clone()),
    ];
    annotations.extend(
        source.id.is_none().then(|| (SmolStr::new_static(annotation::EXTERNAL_OWNER), SmolStr::new_static("true"))),
    );
    annotations
}

/// Hands out places in files. Two items with one path and index would fail the host's run.
pub struct Files {
    next_index: HashMap<String, u64>,
}

impl Files {
    pub fn new(items: &[Item], packages: &Packages<'_>) -> Self {
        let mut next_index = HashMap::new();
        for item in items.iter().filter(|item| item.subject.path.contains(FOLDER)) {
            let next: &mut u64 = next_index.entry(packages.file_of(item)).or_default();
            *next = (*next).max(u64::from(item.subject.index.unwrap_or_default()) + 1);
        }
        Self { next_index }
    }

    /// The place of an object that has no predecessor.
    pub fn place(
        &mut self,
        source: &Source<'_>,
        object: &Object<'_>,
        packages: &Packages<'_>,
    ) -> Result<Annotations, String> {
        let workload = source.workload.item;
        let name = format!("{}_{}.yaml", object.types.kind.to_lowercase(), object.name);
        if name.len() > LONGEST_FILE_NAME {
            return Err(format!(
                "the file of the {} would have a name of more than {LONGEST_FILE_NAME} characters; shorten the name",
                object.types.kind
            ));
        }
        if workload.subject.path.len() + workload.package_path.len() > LONGEST_PATH {
            return Err(format!("the Workload's path has more than {LONGEST_PATH} characters; move its file"));
        }
        let home = if source.id.is_some() { directory(&workload.subject.path) } else { "" };
        let segments = [home, FOLDER, &workload.subject.namespace, &name];
        let path = SmolStr::from(
            segments.into_iter().filter(|segment| !matches!(*segment, "" | ".")).collect::<Vec<_>>().join("/"),
        );
        let next = self.next_index.entry(packages.file_beside(workload, &path)).or_default();
        let index = next.to_smolstr();
        *next += 1;

        let place = [
            (annotation::LEGACY_PATH, &path),
            (annotation::LEGACY_INDEX, &index),
            (annotation::PATH, &path),
            (annotation::INDEX, &index),
        ];
        let package = Some((annotation::PACKAGE_PATH, &workload.package_path)).filter(|(_, path)| !path.is_empty());
        Ok(place.into_iter().chain(package).map(|(key, value)| (SmolStr::new_static(key), value.clone())).collect())
    }
}
