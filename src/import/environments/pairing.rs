//! Finds one application in the controllers of several environments.

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use crate::import::plan::Candidate;

/// Gives controllers whose names differ only in a first or last part the rest as their Workloads' name.
pub(super) fn name_alike(environments: &mut [&mut Vec<Candidate<'_>>]) {
    let mut counts = HashMap::<_, usize>::default();
    environments.iter().flat_map(|all| all.iter()).for_each(|it| *counts.entry(it.name.clone()).or_default() += 1);
    let stems: [fn(&str) -> Option<&str>; 2] =
        [|name| Some(name.rsplit_once('-')?.0), |name| Some(name.split_once('-')?.1)];
    for stem_of in stems {
        // By kind and stem: each environment and position, and whether the name has another part.
        let mut groups = HashMap::<_, Vec<_>>::default();
        for (environment, all) in environments.iter().enumerate() {
            for (position, it) in
                all.iter().enumerate().filter(|(_, it)| counts.get(&it.name) < Some(&environments.len()))
            {
                let names = stem_of(&it.name).into_iter().chain([it.name.as_str()]);
                names.for_each(|name| {
                    groups.entry((it.group.controller.kind, SmolStr::from(name))).or_default().push((
                        environment,
                        position,
                        name == it.name,
                    ))
                });
            }
        }
        let mut groups: Vec<_> = groups.into_iter().collect();
        groups.sort_unstable_by(|one, other| one.0.cmp(&other.0));
        let mut renamed = HashSet::default();
        for ((_, stem), members) in groups {
            let is_unambiguous = members.iter().map(|member| member.0).collect::<HashSet<_>>().len() == members.len();
            let holders = members.iter().filter(|member| member.2).count();
            let is_free = counts.get(&stem).copied().unwrap_or_default() == holders
                && stem.starts_with(|c: char| c.is_ascii_lowercase());
            if members.len() < 2
                || holders == members.len()
                || !is_unambiguous
                || !is_free
                || members.iter().any(|it| renamed.contains(&(it.0, it.1)))
            {
                continue;
            }
            counts.insert(stem.clone(), members.len());
            for (environment, position, _) in members {
                renamed.insert((environment, position));
                environments
                    .get_mut(environment)
                    .and_then(|all| all.get_mut(position))
                    .into_iter()
                    .for_each(|it| it.name = stem.clone());
            }
        }
    }
}

/// An object that belongs to a controller in one environment, and is shared in another, belongs to it in none.
/// `objects` are the kind and name of each environment's.
pub(super) fn choose_one_shape(environments: &mut [&mut Vec<Candidate<'_>>], objects: &[HashSet<(&str, &str)>]) {
    let mut shared = HashSet::default();
    for (all, present) in environments.iter().zip(objects) {
        let related = all
            .iter()
            .flat_map(|it| &it.group.related)
            .map(|it| (it.item.subject.kind.as_str(), it.item.subject.name.as_str()));
        let related: HashSet<_> = related.collect();
        shared.extend(present.difference(&related).map(|(kind, name)| (SmolStr::from(*kind), SmolStr::from(*name))));
    }
    for candidate in environments.iter_mut().flat_map(|all| all.iter_mut()) {
        candidate
            .group
            .related
            .retain(|it| !shared.contains(&(it.item.subject.kind.clone(), it.item.subject.name.clone())));
    }
}
