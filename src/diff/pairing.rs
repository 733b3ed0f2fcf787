//! Pairs the units of two sides, and the objects of each unit.

use std::collections::BTreeMap;
use std::path::Path;

use foldhash::{HashMap, HashSet};

use super::report::Unbuilt;
use crate::kube::compare::{self, Pair};
use crate::package::{Identity, Object};
use crate::run::applied::Applied;
use crate::run::input::Input;
use crate::run::repository::Unit;
use crate::run::sites::site_of;
use crate::yaml::Node;

pub(crate) struct Side {
    pub inputs: Vec<Input>,
    /// By name. That of the files outside packages and kustomizations is empty.
    pub units: Vec<(String, Unit)>,
}

pub(super) struct Paired<'a> {
    pub name: &'a str,
    pub objects: Vec<Pair<Member<'a>, Member<'a>>>,
}

/// An object of one side.
#[derive(Clone, Copy)]
pub(super) struct Member<'a> {
    object: &'a Applied,
    inputs: &'a [Input],
}

impl<'a> Member<'a> {
    pub(super) fn head(self) -> &'a Node {
        self.object.head()
    }

    pub(super) fn kind(self) -> &'a str {
        self.head().text("kind").unwrap_or_default()
    }

    pub(super) fn whole(self) -> &'a Node {
        self.object.whole(self.inputs)
    }

    pub(super) fn is_spelt_as(self, other: Self) -> bool {
        self.object.text(self.inputs).is_some_and(|text| Some(text) == other.object.text(other.inputs))
    }
}

pub(super) fn pair<'a>(old: &'a Side, new: &'a Side) -> (Vec<Paired<'a>>, Vec<Unbuilt>) {
    let filled = |side: &'a Side| {
        side.units
            .iter()
            .filter(|(_, unit)| !unit.objects.is_empty() || unit.unbuilt.is_some())
            .map(|(name, unit)| (name.as_str(), (name.as_str(), unit)))
    };
    let mut units = compare::pair(filled(old), filled(new));
    join_moved(&mut units);
    let (mut paired, mut unbuilt) = (BTreeMap::new(), Vec::new());
    for (before, after) in units.into_iter().map(Pair::sides) {
        let name = after.or(before).map_or("", |(name, _)| name);
        let [before, after] = [before, after].map(|side| side.map(|(_, unit)| unit));
        if before.into_iter().chain(after).any(|unit| unit.unbuilt.is_some()) {
            unbuilt.push(Unbuilt { name: name.to_owned(), has_changed: contents(before, old) != contents(after, new) });
        } else {
            let [before, after] = [before, after].map(|unit| unit.map_or(&[][..], |unit| &unit.objects));
            paired.insert(name, pair_objects([(before, old), (after, new)]));
        }
    }
    (paired.into_iter().map(|(name, objects)| Paired { name, objects }).collect(), unbuilt)
}

type Named<'a> = (&'a str, &'a Unit);

/// A unit that is gone and one that is new are one if they are the only two that share an object.
fn join_moved<'a>(units: &mut Vec<Pair<Named<'a>, Named<'a>>>) {
    let gone: Vec<_> =
        units.extract_if(.., |it| matches!(it, Pair::Removed(_))).filter_map(|it| it.sides().0).collect();
    let mut owners = HashMap::<_, Vec<_>>::default();
    for (position, (_, unit)) in gone.iter().enumerate() {
        unit.objects.iter().for_each(|object| owners.entry(identity(object.head())).or_default().push(position));
    }
    let is_only_pair = gone.len() == 1 && units.len() == 1;
    let mut gone: Vec<_> = gone.into_iter().map(Some).collect();
    for pair in units.iter_mut() {
        let Pair::Added(new) = *pair else { continue };
        let mut sharing: HashSet<_> =
            new.1.objects.iter().filter_map(|object| owners.get(&identity(object.head()))).flatten().copied().collect();
        sharing.extend(is_only_pair.then_some(0));
        if let Some(old) =
            sharing.iter().next().filter(|_| sharing.len() == 1).and_then(|only| gone.get_mut(*only)?.take())
        {
            *pair = Pair::Both(old, new);
        }
    }
    units.extend(gone.into_iter().flatten().map(Pair::Removed));
}

/// Git may have changed the ends of lines.
fn contents(unit: Option<&Unit>, side: &Side) -> Option<Vec<Vec<u8>>> {
    let files = unit?.unbuilt.as_ref()?.iter().filter_map(|file| side.inputs.get(*file));
    let mut contents: Vec<Vec<u8>> =
        files.map(|input| input.bytes.iter().copied().filter(|byte| *byte != b'\r').collect()).collect();
    contents.sort_unstable();
    Some(contents)
}

pub(super) fn identity(object: &Node) -> Identity {
    let mut identity = Object::from(object).identity();
    if identity.name.is_empty() {
        identity.name = object.at(&["metadata", "generateName"]).and_then(Node::as_str).unwrap_or_default().into();
    }
    identity
}

fn pair_objects<'a>(sides: [(&'a [Applied], &'a Side); 2]) -> Vec<Pair<Member<'a>, Member<'a>>> {
    let identities = sides.map(|(objects, _)| objects.iter().map(|object| identity(object.head())).collect::<Vec<_>>());
    // Plain folders may hold a copy of one object for each environment.
    let repeated: HashSet<_> = identities
        .iter()
        .flat_map(|all| {
            let mut seen = HashSet::default();
            all.iter().filter(move |identity| !seen.insert(*identity))
        })
        .collect();
    let [old, new] = [(sides[0], &identities[0]), (sides[1], &identities[1])].map(|((objects, side), identities)| {
        let folder = |object: &Node| Path::new(&side.inputs.get(site_of(object.place).0)?.name).parent()?.file_name();
        objects
            .iter()
            .zip(identities)
            .map(|(object, it)| {
                ((it, repeated.contains(it).then(|| folder(object.head()))), Member { object, inputs: &side.inputs })
            })
            .collect::<Vec<_>>()
    });
    let mut pairs = compare::pair(old, new);

    let is_hashed = |pair: &mut Pair<Member<'a>, Member<'a>>| matches!(pair, Pair::Added(it) | Pair::Removed(it) if without_hash(it.head()).is_some());
    let (old, new): (Vec<_>, Vec<_>) = pairs.extract_if(.., is_hashed).map(Pair::sides).unzip();
    let [old, new] = [old, new].map(|objects| objects.into_iter().flatten().map(|it| (without_hash(it.head()), it)));
    pairs.extend(compare::pair(old, new));
    pairs
}

/// What a ConfigMap, a Secret or a Job is called without the hashes of kustomize and of this function.
fn without_hash(object: &Node) -> Option<Identity> {
    let mut identity = identity(object);
    let mut name = identity.name.as_str();
    for (length, digits) in [(10, "2456789bcdfghkmt"), (8, "0123456789abcdef")] {
        name = name
            .rsplit_once('-')
            .filter(|(_, hash)| hash.len() == length && hash.chars().all(|c| digits.contains(c)))
            .map_or(name, |(stem, _)| stem);
    }
    let is_hashed =
        name.len() < identity.name.len() && matches!(identity.kind.as_str(), "ConfigMap" | "Secret" | "Job");
    identity.name = name.into();
    is_hashed.then_some(identity)
}
