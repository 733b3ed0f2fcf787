//! From two sides to a report.

use foldhash::HashSet;
use smol_str::SmolStr;

use super::access;
use super::changes::Shown;
use super::effects::{self, Surroundings};
use super::pairing::{self, Member, Paired, Side, identity};
use super::readers::Readers;
use super::report::{Action, Difference, Effect, Report, mark_shared};
use crate::kube::compare::{Normal, Pair, aligned_changes};
use crate::kube::update::{Update, Version};
use crate::package::annotation;
use crate::run::sites::site_of;
use crate::threads;
use crate::yaml::{Node, Place};

const OBJECTS_WORTH_THREADS: usize = 64;

/// The kinds on which the effects of other objects depend. Pods count too, once a network policy is deleted.
const SURROUNDING: [&str; 7] = [
    "Ingress",
    "HTTPRoute",
    "GRPCRoute",
    "TLSRoute",
    "HorizontalPodAutoscaler",
    "ScaledObject",
    "PersistentVolumeClaim",
];

pub(crate) fn compare(old: &Side, new: &Side, shows_env: bool) -> Report {
    let (units, unbuilt) = pairing::pair(old, new);
    let mut report = Report { unbuilt, ..Report::default() };
    let lines = Lines { side: new, starts: new.inputs.iter().map(|_| std::sync::OnceLock::new()).collect() };
    for unit in &units {
        let mut objects = Comparison::new(unit, &lines, shows_env).run();
        report.unchanged += unit.objects.len() - objects.len();
        mark_shared(&mut objects);
        objects.sort_by_cached_key(|it| {
            (it.effects().next().map_or(u8::MAX, |effect| effect as u8), it.action, it.name())
        });
        report.objects.append(&mut objects);
    }
    report
}

/// Finds the line of a place of the new side.
struct Lines<'a> {
    side: &'a Side,
    /// For each input, the offsets of its line breaks.
    starts: Vec<std::sync::OnceLock<Vec<usize>>>,
}

impl Lines<'_> {
    fn site(&self, place: Place) -> Option<String> {
        let (file, offset) = site_of(place);
        // A stream, or what kubectl has written, is nothing that a reader can open.
        let input = self.side.inputs.get(file).filter(|input| input.place.extension().is_some())?;
        let starts = self.starts.get(file)?.get_or_init(|| memchr::memchr_iter(b'\n', &input.bytes).collect());
        Some(format!("{}:{}", input.name.trim_start_matches("./"), 1 + starts.partition_point(|start| *start < offset)))
    }
}

struct Comparison<'a> {
    unit: &'a Paired<'a>,
    lines: &'a Lines<'a>,
    shows_env: bool,
    around: Surroundings<'a>,
    old_hosts: HashSet<&'a str>,
    /// Before and after the change.
    pods: [access::PodLabels<'a>; 2],
}

impl<'a> Comparison<'a> {
    fn new(unit: &'a Paired<'a>, lines: &'a Lines<'a>, shows_env: bool) -> Self {
        let (mut around, mut old_hosts) = (Surroundings::default(), HashSet::default());
        let [mut old_pods, mut new_pods]: [access::PodLabels<'_>; 2] = Default::default();
        let loses_a_policy =
            unit.objects.iter().any(|pair| matches!(pair, Pair::Removed(old) if old.kind() == "NetworkPolicy"));
        let read = |side: Option<Member<'a>>| {
            side.filter(|it| loses_a_policy || SURROUNDING.contains(&it.kind())).map(Member::whole)
        };
        for (old, new) in unit.objects.iter().map(|pair| pair.sides()).map(|(old, new)| (read(old), read(new))) {
            old_hosts.extend(old.into_iter().flat_map(access::hosts));
            old.into_iter().for_each(|old| old_pods.add(old));
            let Some((new, spec)) = new.and_then(|new| Some((new, new.get("spec")?))) else { continue };
            new_pods.add(new);
            around.autoscaled.extend(
                spec.get("scaleTargetRef")
                    .map(|target| (target.text("kind").or(Some("Deployment")), target.text("name"))),
            );
            let is_filled = ["volumeName", "dataSource", "dataSourceRef"].iter().any(|field| spec.get(field).is_some());
            if old.is_none() && new.text("kind") == Some("PersistentVolumeClaim") && !is_filled {
                let identity = identity(new);
                around.empty_claims.insert((identity.namespace, identity.name));
            }
        }
        Self { unit, lines, shows_env, around, old_hosts, pods: [old_pods, new_pods] }
    }

    fn run(&self) -> Vec<Difference> {
        let mut compared = threads::map(&self.unit.objects, OBJECTS_WORTH_THREADS, |pair| self.difference(*pair));
        let with_new_data = compared.iter().flatten().filter(|(_, keys)| !keys.is_empty());
        let namespaces: HashSet<_> = with_new_data.map(|(it, _)| it.identity.namespace.clone()).collect();
        if !namespaces.is_empty() {
            let mut readers = Readers::default();
            let staying = threads::map(&self.unit.objects, OBJECTS_WORTH_THREADS, |pair| match pair {
                Pair::Both(_, new) if namespaces.contains(&identity(new.head()).namespace) => Some(new.whole()),
                _ => None,
            });
            for (new, difference) in staying.into_iter().zip(&compared) {
                let restarts =
                    difference.as_ref().is_some_and(|(it, _)| it.effects().any(|effect| effect == Effect::Restart));
                if let (Some(new), false) = (new, restarts)
                    && new.at(&["spec", "replicas"]).and_then(Node::scalar) != Some(crate::yaml::Scalar::Int(0))
                {
                    readers.add(new);
                }
            }
            for (difference, keys) in compared.iter_mut().flatten() {
                difference.notes.extend(readers.note(&difference.identity, keys));
            }
        }
        compared.into_iter().flatten().map(|(difference, _)| difference).collect()
    }

    /// With the keys of its `data` that have changed. Nothing if the two mean the same.
    fn difference(&self, pair: Pair<Member<'a>, Member<'a>>) -> Option<(Difference, Vec<Option<SmolStr>>)> {
        let pair = match pair {
            Pair::Both(old, new) if old.is_spelt_as(new) => return None,
            Pair::Both(old, new) => Pair::Both(old.whole(), new.whole()),
            Pair::Added(new) => Pair::Added(new.whole()),
            Pair::Removed(old) => Pair::Removed(old.whole()),
        };
        let (mut changes, mut keys) = (Vec::new(), Vec::new());
        let (action, object, notes) = match pair {
            Pair::Added(new) => (Action::Create, new, access::notes(None, new, &self.old_hosts)),
            Pair::Removed(old) => {
                let opened = access::of_deletion(old, &self.pods);
                (Action::Delete, old, effects::of_deletion(old).into_iter().chain(opened).collect())
            }
            Pair::Both(old, new) if old.means(new) => return None,
            Pair::Both(old, new) => {
                let [before, after] = [old, new].map(|object| Normal::as_stored(object, annotation::is_reserved));
                let found = aligned_changes(&before, &after);
                let update = Update {
                    old: Version { written: old, normal: &before },
                    new: Version { written: new, normal: &after },
                };
                let mut notes = effects::of_update(update, &found, &self.around);
                // Taking out a default that was spelt out changes nothing, and yet the server may refuse it.
                let is_refused = notes.iter().any(|note| note.effect == Some(Effect::Refused));
                if found.is_empty() && !is_refused {
                    return None;
                }
                notes.extend(access::notes(Some(&before), &after, &self.old_hosts));
                let shown = Shown { old, new, shows_env: self.shows_env };
                changes.extend(found.iter().map(|change| {
                    let site = change.written(new).and_then(|node| self.lines.site(node.place));
                    super::report::FieldChange { site, ..shown.of(change) }
                }));
                if !is_refused && identity(old) == identity(new) {
                    keys = Readers::changed_keys(&found);
                }
                (Action::Update, new, notes)
            }
        };
        let (unit, api_version) = (self.unit.name.to_owned(), object.text("apiVersion").unwrap_or_default().into());
        Some((Difference { unit, api_version, identity: identity(object), action, notes, changes }, keys))
    }
}
