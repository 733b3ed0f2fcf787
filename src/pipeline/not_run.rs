//! The mutators whose work is missing from what `render` prints.

use foldhash::HashMap;

use super::entry::{Action, Entry};
use super::nesting::Nesting;
use super::selection::Candidate;
use super::setters::{self, Effect};
use crate::package::{Item, Package, Resource, Role};
use crate::yaml::Place;

/// For each Kptfile, the first mutator that would still change something.
pub(super) fn find<'a>(nesting: &Nesting<'a>, package: &Package<'a>) -> Vec<(Resource<'a>, Place)> {
    // Each item that a pipeline runs on, and whether that pipeline is the nearest.
    let mut members: HashMap<_, Vec<(&Item, bool)>> = HashMap::default();
    for item in package.items.iter().filter(|item| !matches!(item.role, Role::Kptfile | Role::Generated(_))) {
        for (depth, (directory, _)) in nesting.over(&package.layout.package_of(item)).enumerate() {
            members.entry(directory).or_default().push((item, depth == 0));
        }
    }
    let first = |(directory, kptfile)| {
        let (pipeline, members) = (nesting.get(directory)?, members.get(directory)?);
        let is_missed = |entry: &&Entry<'_>| {
            members.iter().any(|(item, is_nearest)| {
                let is_foreseen = *is_nearest && pipeline.foresees(entry);
                would_change(entry, item, package)
                    || (item.workload().is_some() && !is_foreseen && reaches_objects(entry))
            })
        };
        Some((kptfile, pipeline.others().filter(is_missed).map(|entry| entry.node.place).min()?))
    };
    package.layout.kptfiles().filter_map(first).collect()
}

fn reaches_objects(entry: &Entry<'_>) -> bool {
    !matches!(entry.action, Action::ApplySetters(_)) && entry.selection.may_take_generated()
}

fn would_change<'a>(entry: &Entry<'_>, item: &'a Item, package: &Package<'a>) -> bool {
    let is_workload = item.workload().is_some();
    let Some(object) = package.object(item) else { return true };
    let candidate = Candidate::read(&object);
    match &entry.action {
        _ if !entry.selection.selects(candidate) => false,
        Action::ApplySetters(config) => setters::effect(*config, item, package, &[&[]]) == Effect::Changes,
        _ if item.marks.local_config && !is_workload => false,
        Action::Followed(_) if is_workload => false,
        Action::Followed(_) if matches!(item.role, Role::List(_)) => true,
        Action::Followed(_) => entry.edit_for(candidate).is_some_and(|edit| {
            let mut edited = object.clone();
            edit.apply(&mut edited);
            !edited.means(&object)
        }),
        Action::EnsureNameSubstring(Some(rename)) => {
            rename.changes(object.name())
                && !["Namespace", "CustomResourceDefinition", "APIService"].contains(&item.subject.kind.as_str())
        }
        _ => entry.may_change(candidate),
    }
}
