//! What most environments share of one Workload, and what each adds to that.

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use crate::image::ImageRef;
use crate::import::draft::put_in_order;
use crate::import::writer::count_lines;
use crate::layers::{difference, entry_name};
use crate::yaml::{Node, Place, Value};

/// The base, and for each spec its entry in an overlay. Each `env` is a list.
pub(super) fn split(mut specs: Vec<Node>) -> (Node, Vec<Node>) {
    set_tags_apart(specs.iter_mut().collect());
    for list in ["sidecars", "initContainers"] {
        let mut by_name = HashMap::<_, Vec<_>>::default();
        for container in specs.iter_mut().flat_map(|spec| spec.list_mut(list)) {
            by_name.entry(container.text("name").map(SmolStr::from)).or_default().push(container);
        }
        by_name.into_values().for_each(set_tags_apart);
    }
    let mut base = Node::map(Place::ROOT, []);
    let mut overlays = vec![base.clone(); specs.len()];
    for (field, _) in
        by_key(specs.iter().flat_map(|spec| spec.entries().iter().map(|(key, value)| (key.as_str(), value))))
    {
        let values: Vec<_> = specs.iter().map(|spec| spec.get(field)).collect();
        let present: Vec<_> = values.iter().flatten().copied().collect();
        let changes = |shared: Option<&Node>| {
            values.iter().map(|value| difference(field, shared, *value).ok()).collect::<Option<Vec<_>>>()
        };
        let mut shared = Vec::from_iter([false, true].into_iter().filter_map(|only_starts| {
            let sharing = Sharing { total: specs.len(), only_starts };
            sharing.is_most(&present).then(|| sharing.most_common(&present, field == "env"))?
        }));
        // The two are mostly the same, and trying one takes a merge for each environment.
        shared.dedup_by(|one, other| one.means(other));
        let lines = |(shared, changes): &(Option<Node>, Vec<Option<Node>>)| {
            shared.iter().chain(changes.iter().flatten()).map(|it| count_lines(it) + 1).sum::<usize>()
        };
        // An `image` in an overlay drops the base's `imageTag`.
        let is_apart = field == "imageTag" && overlays.iter().any(|overlay| overlay.get("image").is_some());
        let ways = shared
            .into_iter()
            .filter(|_| !is_apart)
            .map(Some)
            .chain([None])
            .filter_map(|shared| Some((changes(shared.as_ref())?, shared)))
            .map(|(changes, shared)| (shared, changes));
        let Some((shared, changes)) = ways.min_by_key(lines) else { continue };
        shared.into_iter().for_each(|value| base.set(field, value));
        overlays
            .iter_mut()
            .zip(changes)
            .for_each(|(overlay, change)| change.into_iter().for_each(|change| overlay.set(field, change)));
    }
    overlays.iter_mut().chain([&mut base]).for_each(put_in_order);
    (base, overlays)
}

/// Where one repository has several tags, an overlay only needs `imageTag`.
fn set_tags_apart(mut specs: Vec<&mut Node>) {
    let images: Vec<_> = specs
        .iter()
        .filter_map(|spec| spec.text("image"))
        .map(|image| (image.to_owned(), ImageRef::split(image)))
        .collect();
    let Some((first, reference)) = images.first().filter(|_| images.len() == specs.len()) else { return };
    let has_version = |(text, it): &(String, ImageRef)| {
        it.repository() == reference.repository() && text.len() > it.repository().len()
    };
    if images.iter().all(has_version) && images.iter().any(|(other, _)| other != first) {
        for (spec, (text, image)) in specs.iter_mut().zip(&images) {
            let place = spec.get("image").map_or(Place::ROOT, |image| image.place);
            spec.set("image", Node::string(Place::ROOT, image.repository()));
            let tag =
                ("imageTag".into(), Node::string(place, text.get(image.repository().len() + 1..).unwrap_or_default()));
            if let Value::Map(entries) = &mut spec.value {
                entries
                    .insert(entries.iter().position(|(key, _)| key == "image").map_or(0, |position| position + 1), tag);
            }
        }
    }
}

/// In the order in which each key first occurs.
fn by_key<'n>(entries: impl Iterator<Item = (&'n str, &'n Node)>) -> Vec<(&'n str, Vec<&'n Node>)> {
    let (mut positions, mut groups) = (HashMap::default(), Vec::<(_, Vec<_>)>::new());
    for (key, value) in entries {
        let position = *positions.entry(key).or_insert(groups.len());
        match groups.get_mut(position) {
            Some((_, values)) => values.push(value),
            None => groups.push((key, vec![value])),
        }
    }
    groups
}

#[derive(Clone, Copy)]
struct Sharing {
    /// How many environments there are.
    total: usize,
    /// An overlay's new entries come last. So a list ends before the first entry that has one of those before it.
    only_starts: bool,
}

impl Sharing {
    fn is_most(self, values: &[&Node]) -> bool {
        2 * values.len() > self.total
    }

    /// What more than half of the environments have.
    fn most_common(self, values: &[&Node], is_env: bool) -> Option<Node> {
        let first = *values.first()?;
        if values.iter().all(|value| !value.entries().is_empty()) {
            let keys =
                by_key(values.iter().flat_map(|map| map.entries().iter().map(|(key, value)| (key.as_str(), value))));
            let shared = keys
                .iter()
                .filter(|(_, values)| self.is_most(values))
                .filter_map(|(key, values)| Some((SmolStr::from(*key), self.most_common(values, *key == "env")?)));
            return Some(Node::new(first.place, Value::Map(shared.collect()))).filter(|map| !map.entries().is_empty());
        }
        let named: Option<Vec<_>> = values
            .iter()
            .flat_map(|list| list.items())
            .map(|entry| Some((entry_name(entry, is_env)?, entry)))
            .collect();
        if let Some(entries) = named.filter(|entries| !entries.is_empty()) {
            let mut shared = by_key(entries.into_iter());
            shared.retain(|(_, entries)| self.is_most(entries));
            for list in values.iter().filter(|_| self.only_starts) {
                let mut own = list.items().iter().filter_map(|entry| entry_name(entry, is_env));
                let names: HashSet<_> = own.clone().collect();
                let in_order = shared.iter().take_while(|(name, _)| !names.contains(name) || own.next() == Some(name));
                shared.truncate(in_order.count());
            }
            // An entry that all have keeps its position in the base, even if its value is one environment's.
            let shared = shared.into_iter().filter_map(|(_, entries)| {
                (!is_env).then(|| self.most_common(&entries, false)).flatten().or_else(|| majority(&entries).cloned())
            });
            return Some(Node::new(first.place, Value::List(shared.collect()))).filter(|list| !list.items().is_empty());
        }
        let candidate = majority(values)?;
        let count = values.iter().filter(|value| value.means(candidate)).count();
        (2 * count > self.total || !candidate.items().is_empty()).then(|| candidate.clone())
    }
}

/// The value that more than half are, if there is one. Otherwise any.
fn majority<'n>(values: &[&'n Node]) -> Option<&'n Node> {
    let (mut leader, mut lead) = (*values.first()?, 0_usize);
    for value in values {
        leader = if lead == 0 { value } else { leader };
        lead = if leader.means(value) { lead + 1 } else { lead - 1 };
    }
    Some(leader)
}

/// Takes out of the overlay's entries what each of them says. There must be one for each Workload.
pub(super) fn take_common(entries: &mut [&mut Node]) -> Option<Node> {
    let (first, others) = entries.split_first().filter(|(_, others)| !others.is_empty())?;
    let mut common = Node::clone(first);
    common.retain(|field, value| {
        // `all` switches nothing on, and deletes nothing that may be absent.
        let is_plain = !value.any(&mut |node| node.entries().iter().any(|(key, _)| key.starts_with('$')));
        let is_shareable = is_plain
            && !matches!(
                field,
                "enabled"
                    | "port"
                    | "expose"
                    | "probes"
                    | "autoscaling"
                    | "disruptionBudget"
                    | "metrics"
                    | "storage"
                    | "patches"
            );
        match &mut value.value {
            Value::List(variables) if field == "env" => {
                // These come first, so they must start each list.
                let shared = |other: &&mut Node| {
                    variables.iter().zip(other.list("env")).take_while(|(one, other)| one.means(other)).count()
                };
                let length = others.iter().map(shared).min().unwrap_or_default();
                variables.truncate(length);
                is_shareable && length > 0
            }
            _ => is_shareable && others.iter().all(|other| other.get(field).is_some_and(|it| it.means(value))),
        }
    });
    for entry in entries {
        entry.retain(|field, value| match (common.get(field), &mut value.value) {
            (Some(shared), Value::List(variables)) if field == "env" => {
                variables.drain(..shared.items().len());
                !variables.is_empty()
            }
            (shared, _) => shared.is_none(),
        });
    }
    Some(common).filter(|common| !common.entries().is_empty())
}
