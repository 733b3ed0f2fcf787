//! Where a stored object differs from a built one, in the steps that a person would have taken.

use super::pairing::{Keyed, by_key};
use super::seal::Part;
use crate::finding::field_path;
use crate::finding::wording::{all_of, quoted};
use crate::kube::Kind;
use crate::kube::compare::{Normal, are_same};
use crate::package::{Built, annotation};
use crate::yaml::{Node, Place, Step, Value};

pub(super) struct Change<'a> {
    /// From the object's root. An index is that of the stored object, unless the entry was removed.
    pub steps: Vec<Step>,
    /// Absent if that side lacks the field, or has its default.
    pub built: Option<&'a Node>,
    pub stored: Option<&'a Node>,
    /// `stored` as it is written, which may be a default.
    pub written: Option<&'a Node>,
    /// Of the field in the stored object, or of the nearest one above it.
    pub place: Place,
    pub shape: Shape,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Field,
    /// A list without a merge key, or a field inside one. A merge takes such a list whole from one side.
    /// The number is that of the steps to the outermost such list.
    InWholeList(usize),
    /// The entries of a list stand in another order.
    Order,
}

impl Change<'_> {
    pub(super) fn keys(&self) -> Vec<&str> {
        keys_of(&self.steps)
    }

    pub(super) fn path(&self) -> String {
        field_path(self.steps.iter().cloned())
    }

    pub(super) fn part(&self, kind: Kind) -> Part {
        Part::of(kind.name(), &self.keys())
    }

    /// Whether the field is a hash of other fields.
    pub(super) fn is_derived(&self, of: &Built) -> bool {
        match self.keys().as_slice() {
            ["metadata", "name"] => of.kind == Kind::Job && of.object.name() != of.given_name,
            [_, .., "annotations", annotation::CONFIG_HASH] => true,
            _ => false,
        }
    }

    /// Whether the field names a port or an object, which one side of a merge may have renamed.
    pub(super) fn is_reference(&self) -> bool {
        const KEYS: [&str; 5] = ["name", "port", "targetPort", "serviceName", "serviceAccountName"];
        self.built.is_some() && self.stored.is_some() && self.keys().last().is_some_and(|key| KEYS.contains(key))
    }

    /// Whether the sides differ only by maps and lists with nothing in them.
    pub(super) fn is_hollow(&self) -> bool {
        fn is_hollow(node: &Node) -> bool {
            node.scalar().is_none()
                && node.items().iter().all(is_hollow)
                && node.entries().iter().all(|(_, value)| is_hollow(value))
        }
        // Of a list's entry that upstream deleted, an update leaves the name too.
        let is_a_husk = |entry: &Node| {
            let mut rest = entry.entries().iter().filter(|(key, _)| key != "name").peekable();
            rest.peek().is_some() && rest.all(|(_, value)| is_hollow(value))
        };
        match (self.built, self.stored, self.steps.last()) {
            (None, Some(entry), Some(Step::Index(_))) if is_a_husk(entry) => true,
            _ => self.built.into_iter().chain(self.stored).all(is_hollow),
        }
    }
}

/// `` `a`, `b` and 3 more ``. No value is shown, since it may be a secret.
pub(super) fn listed(changes: &[Change<'_>]) -> String {
    let mut paths: Vec<_> = changes.iter().map(|change| quoted(&change.path())).collect();
    // An entry with another name is one removed and one added.
    paths.dedup();
    all_of(paths.into_iter())
}

/// `written` is what `stored` is the meaning of.
pub(super) fn between<'a>(kind: Kind, built: &'a Normal, stored: &'a Normal, written: &'a Node) -> Vec<Change<'a>> {
    let mut walk = Walk { kind, steps: Vec::new(), found: Vec::new() };
    walk.compare(Sides {
        built: Some(built),
        stored: Some(stored),
        written: Some(written),
        place: written.place,
        shape: Shape::Field,
    });
    walk.found
}

pub(super) fn keys_of(steps: &[Step]) -> Vec<&str> {
    steps.iter().filter_map(|step| if let Step::Key(key) = step { Some(key.as_str()) } else { None }).collect()
}

#[derive(Clone, Copy)]
struct Sides<'a> {
    built: Option<&'a Node>,
    stored: Option<&'a Node>,
    written: Option<&'a Node>,
    place: Place,
    shape: Shape,
}

struct Walk<'a> {
    kind: Kind,
    steps: Vec<Step>,
    found: Vec<Change<'a>>,
}

impl<'a> Walk<'a> {
    fn note(&mut self, Sides { built, stored, written, place, shape }: Sides<'a>) {
        self.found.push(Change { steps: self.steps.clone(), built, stored, written, place, shape });
    }

    fn descend(&mut self, step: Step, sides: Sides<'a>) {
        self.steps.push(step);
        self.compare(Sides { place: sides.written.map_or(sides.place, |node| node.place), ..sides });
        self.steps.pop();
    }

    fn compare(&mut self, sides: Sides<'a>) {
        if sides.built.zip(sides.stored).is_some_and(|(built, stored)| are_same(built, stored)) {
            return;
        }
        match (sides.built.map(|node| &node.value), sides.stored.map(|node| &node.value)) {
            (Some(Value::Map(_)), Some(Value::Map(_))) => self.maps(sides),
            (Some(Value::Map(entries)), None) | (None, Some(Value::Map(entries)))
                if !entries.is_empty() && self.is_metadata() =>
            {
                self.maps(sides);
            }
            (Some(Value::List(built)), Some(Value::List(stored))) => self.lists(built, stored, sides),
            (Some(Value::List(built)), None) if !built.is_empty() => self.lists(built, &[], sides),
            (None, Some(Value::List(stored))) if !stored.is_empty() => self.lists(&[], stored, sides),
            _ => self.note(sides),
        }
    }

    /// Such a map comes and goes with its entries, which lie in several parts of the seal.
    fn is_metadata(&self) -> bool {
        matches!(keys_of(&self.steps).as_slice(), [.., "metadata"] | [.., "metadata", "labels" | "annotations"])
    }

    fn maps(&mut self, sides: Sides<'a>) {
        let [built, stored, written] = [sides.built, sides.stored, sides.written].map(by_key);
        let mut keys: Vec<_> = built.keys().chain(stored.keys()).copied().collect();
        keys.sort_unstable();
        keys.dedup();
        for key in keys {
            let [built, stored, written] = [&built, &stored, &written].map(|map| map.get(key).copied());
            self.descend(Step::Key(key.into()), Sides { built, stored, written, ..sides });
        }
    }

    fn lists(&mut self, built: &'a [Node], stored: &'a [Node], sides: Sides<'a>) {
        let written = sides.written.map_or(&[][..], Node::items);
        let whole = if sides.shape == Shape::Field {
            Sides { shape: Shape::InWholeList(self.steps.len()), ..sides }
        } else {
            sides
        };
        let (partners, sides) = match Keyed::pair(self.kind, &keys_of(&self.steps), built, stored) {
            Some(Keyed { partners, removed, keeps_order }) => {
                if !keeps_order {
                    self.note(Sides { shape: Shape::Order, ..sides });
                }
                for (index, entry) in removed {
                    self.descend(
                        Step::Index(index),
                        Sides { built: Some(entry), stored: None, written: None, ..sides },
                    );
                }
                (partners, sides)
            }
            None if built.len() == stored.len() => (built.iter().map(Some).collect(), whole),
            None => return self.note(whole),
        };
        for (index, (built, entry)) in partners.into_iter().zip(stored).enumerate() {
            self.descend(
                Step::Index(index),
                Sides { built, stored: Some(entry), written: written.get(index), ..sides },
            );
        }
    }
}
