//! Tells a hand edit from the work of an earlier function or of a merge.

use std::cell::OnceCell;

use super::entry::Cause;
use super::planner::Planner;
use super::seal::{Part, Parts, Seal, meaning};
use super::versions::Versions;
use crate::kube::Kind;
use crate::kube::compare::{self, Change, Shape};
use crate::package::{Built, Source, annotation, mutators};
use crate::yaml::{Node, Place, Step, Value};

/// For the objects of one Workload.
pub(crate) struct Causes<'a> {
    planner: &'a Planner<'a>,
    source: &'a Source<'a>,
    /// The parts in which one of the stored objects still fits its seal.
    intact_somewhere: OnceCell<Parts>,
}

impl<'a> Causes<'a> {
    pub(crate) fn new(planner: &'a Planner<'a>, source: &'a Source<'a>) -> Self {
        Self { planner, source, intact_somewhere: OnceCell::new() }
    }

    /// What leads from the built object to the stored one. Later mutators are not allowed for.
    pub(crate) fn of<'v>(&self, versions: &'v Versions<'_>) -> Vec<(Change<'v>, Cause)> {
        if versions.old == *versions.latest() {
            return Vec::new();
        }
        let changes = compare::changes(versions.expected(), &versions.old);
        // A merge pairs containers by name, so after a rename on one side it keeps the other side's beside it.
        let has_renamed_container =
            changes.iter().any(|it| it.old.is_none() && it.keys().last() == Some(&"containers"));
        let cause_of = |change: &Change<'_>| {
            let part = part_of(change, versions.built);
            if !versions.broken.has(part) || self.is_earlier_work(part, versions) {
                return Cause::Input;
            }
            // Each side of a Git merge has its own hashes, and its own order of new entries.
            if versions.outdated().has(part) && (is_derived(change, versions.built) || change.shape == Shape::Order) {
                return Cause::Input;
            }
            if !self.source.follows_update {
                return Cause::HandEdit;
            }
            let follows_a_rename =
                is_reference(change) || (has_renamed_container && change.keys().contains(&"containers"));
            if is_empty_remnant(change) || (part.writer().is_some() && self.may_lack_variants_mutators()) {
                Cause::Input
            } else if change.shape == Shape::Order
                || (versions.outdated().has(part) && self.may_be_overruled(change, versions))
                || (follows_a_rename && versions.has_new_inputs())
                || self.is_entry_of_the_other_side(change, versions)
            {
                Cause::Merge
            } else {
                Cause::HandEdit
            }
        };
        let caused = changes.into_iter().map(|change| {
            let cause = cause_of(&change);
            (change, cause)
        });
        caused.collect()
    }

    /// Whether a function before this one can have broken the seal, since it is new or has a new config.
    fn is_earlier_work(&self, part: Part, versions: &Versions<'_>) -> bool {
        let (pipelines, package) = (self.planner.pipelines, &self.source.owner.package);
        let Some(function) = part.writer().filter(|function| pipelines.lists_earlier(package, *function)) else {
            return false;
        };
        // With a new config, a function that writes to every object breaks every seal.
        let is_as_before = || {
            matches!(part, Part::Labels | Part::Annotations)
                && !self.source.follows_update
                && pipelines.earlier_takes_all(package, function)
                && self.intact_somewhere().has(part)
        };
        versions.outdated().has(part) && !is_as_before()
    }

    fn intact_somewhere(&self) -> Parts {
        *self.intact_somewhere.get_or_init(|| {
            let objects =
                self.planner.stored_of(self.source).iter().filter_map(|old| self.planner.package.object(old.item));
            let broken = objects.filter_map(|object| Some(Seal::on(&object)?.mismatches(&meaning(&object))));
            broken.flat_map(|broken| Part::ALL.into_iter().filter(move |part| !broken.has(*part))).collect()
        })
    }

    /// If a blueprint changed its own pipeline, Porch renders the upgrade without the PackageVariant's mutators.
    fn may_lack_variants_mutators(&self) -> bool {
        let is_variants = |entry: &Node| entry.text("name").is_some_and(|name| name.starts_with("PackageVariant."));
        let kptfile = self.planner.package.layout.kptfile("");
        self.source.item().package_path == "/" && kptfile.is_some_and(|it| !mutators(it.tree).iter().any(is_variants))
    }

    /// Whether the Workload spells one of the node's values more often than it does with its layers.
    fn is_dropped_by_layer(&self, stored: &Node) -> bool {
        let Some(merged) = &self.source.merged else { return false };
        let count = |root: &Node, value: &Node| {
            let mut count = 0_usize;
            root.visit(&mut |node| {
                count +=
                    usize::from(node.means(value) || node.as_str().is_some_and(|text| Some(text) == value.as_str()))
            });
            count
        };
        let own = &self.source.own_tree().root;
        stored.any(&mut |value| value.scalar().is_some() && count(own, value) > count(&merged.root, value))
    }

    /// An update takes a Workload's list whole from one side, and merges the same list of an object by name.
    fn comes_from_a_list(&self, built: Place) -> bool {
        let tree = self.source.workload().tree;
        let mut above = tree.places.ancestry(built).filter_map(|it| tree.places.find(&tree.root, it));
        above.any(|node| matches!(node.value, Value::List(_)))
    }

    /// Whether the stored object has one more entry in such a list. Its seal is then upstream's, and fits the build.
    fn is_entry_of_the_other_side(&self, change: &Change<'_>, versions: &Versions<'_>) -> bool {
        let (None, Some((Step::Index(_), list))) = (change.old, change.old_path.split_last()) else { return false };
        let entries = built_at(list, versions).map_or(&[][..], Node::items);
        entries.iter().any(|entry| self.comes_from_a_list(entry.place))
    }

    /// Whether an update merges this field otherwise in the object than in the Workload. The object then has one
    /// side's value, or lacks what neither side alone gave.
    fn may_be_overruled(&self, change: &Change<'_>, versions: &Versions<'_>) -> bool {
        let tree = self.source.workload().tree;
        let keys_to = |place: Place| -> Vec<_> {
            let steps = tree.places.steps(place).skip(1).take(3);
            steps.filter_map(|step| if let Step::Key(key) = step { Some(key) } else { None }).collect()
        };
        let overrides_a_field =
            |built: &Node| match keys_to(built.place).iter().map(|key| key.as_str()).collect::<Vec<_>>().as_slice() {
                ["podTemplate" | "patches", ..] | ["components", _, "podTemplate"] => true,
                ["components", _, field] => tree.root.at(&["spec", field]).is_some(),
                _ => false,
            };

        // Upstream's object has the Workload's value where a layer of the clone has another, or none.
        let is_layered = || match (change.old, change.new) {
            (Some(built), _) => built.any(&mut |node| tree.places.is_merged_in(node.place)),
            (None, stored) => stored.is_some_and(|stored| self.is_dropped_by_layer(stored)),
        };
        match change.shape {
            _ if is_layered() => true,
            Shape::InWholeList(depth) => !is_copied_list(change.path.get(..depth), versions, self.source),
            _ => {
                change.written(&versions.stored.tree.root).is_none()
                    || change.old.is_some_and(overrides_a_field)
                    || self.comes_from_a_list(change.old_place)
            }
        }
    }
}

fn built_at<'v>(path: &[Step], versions: &'v Versions<'_>) -> Option<&'v Node> {
    path.iter().try_fold(&**versions.expected(), |node, step| match step {
        Step::Key(key) => node.get(key),
        Step::Index(index) => node.items().get(*index),
    })
}

/// Whether the built list is one of the Workload's own, word for word. An update takes the same side of both.
fn is_copied_list(path: Option<&[Step]>, versions: &Versions<'_>, source: &Source<'_>) -> bool {
    let list = built_at(path.unwrap_or_default(), versions);
    let tree = source.workload().tree;
    list.is_some_and(|list| {
        let is_top_level = tree.places.steps(list.place).count() == 2;
        is_top_level && tree.places.find(&tree.root, list.place).is_some_and(|written| written.means(list))
    })
}

pub(super) fn part_of(change: &Change<'_>, built: &Built) -> Part {
    Part::of(built.kind.name(), &change.keys())
}

/// Whether the field is a hash of other fields.
pub(crate) fn is_derived(change: &Change<'_>, of: &Built) -> bool {
    match change.keys().as_slice() {
        ["metadata", "name"] => of.kind == Kind::Job && of.object.name() != of.given_name,
        [_, .., "annotations", annotation::CONFIG_HASH] => true,
        _ => false,
    }
}

/// Whether the field names a port or an object, which one side of a merge may have renamed.
fn is_reference(change: &Change<'_>) -> bool {
    const KEYS: [&str; 5] = ["name", "port", "targetPort", "serviceName", "serviceAccountName"];
    change.old.is_some() && change.new.is_some() && change.keys().last().is_some_and(|key| KEYS.contains(key))
}

/// Whether the sides differ only by maps and lists with nothing in them, as an update leaves them.
fn is_empty_remnant(change: &Change<'_>) -> bool {
    fn is_empty(node: &Node) -> bool {
        node.scalar().is_none()
            && node.items().iter().all(is_empty)
            && node.entries().iter().all(|(_, it)| is_empty(it))
    }
    // Of a list's entry that upstream deleted, an update leaves the name too.
    let is_name_only_entry = |entry: &Node| {
        let mut rest = entry.entries().iter().filter(|(key, _)| key != "name").peekable();
        rest.peek().is_some() && rest.all(|(_, value)| is_empty(value))
    };
    match (change.old, change.new, change.path.last()) {
        (None, Some(entry), Some(Step::Index(_))) if is_name_only_entry(entry) => true,
        _ => change.old.into_iter().chain(change.new).all(is_empty),
    }
}
