//! An update, and the means to note its obstacles.

use crate::kube::compare::{Normal, are_same};
use crate::yaml::{Node, Place};

#[derive(Clone, Copy)]
pub(crate) struct Version<'a> {
    /// Shows which defaults are spelt out: an apply removes only what an earlier one wrote.
    pub written: &'a Node,
    pub normal: &'a Normal,
}

#[derive(Clone, Copy)]
pub(crate) struct Update<'a> {
    pub old: Version<'a>,
    pub new: Version<'a>,
}

/// A reason why the cluster would not end up with the new version. It holds no text of the user's.
pub(crate) struct Obstacle {
    pub outcome: Outcome,
    /// In the new version.
    pub place: Place,
    pub what_happens: String,
    pub cure: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    /// Under client-side and server-side apply alike.
    Refused,
    RefusedServerSide,
    /// The server takes the update, and the live object stays as it is in this field.
    Ignored,
    /// The server takes the update, with a result that nobody wants.
    Harmful,
}

/// The obstacles of one update, while they are gathered.
pub(super) struct Check<'a> {
    pub update: Update<'a>,
    pub old: &'a Node,
    pub new: &'a Node,
    pub found: Vec<Obstacle>,
}

impl<'a> Check<'a> {
    pub(super) fn add(&mut self, outcome: Outcome, place: Place, what_happens: impl Into<String>, cure: &'static str) {
        self.found.push(Obstacle { outcome, place, what_happens: what_happens.into(), cure });
    }

    /// The place of the field in the new version, or of the nearest one above it.
    pub(super) fn place(&self, keys: &[&str]) -> Place {
        let nearest = |end| self.update.new.written.at(keys.get(..end)?);
        (0..=keys.len()).rev().find_map(nearest).map(|node| node.place).unwrap_or_default()
    }

    /// The place of the first difference at or below a field, if there is one.
    pub(super) fn changed(&self, keys: &[&str]) -> Option<Place> {
        let (old, new) = (self.old.at(keys), self.new.at(keys));
        differ(old, new).then(|| first_difference(old, new).unwrap_or_else(|| self.place(keys)))
    }

    pub(super) fn refuse_change(&mut self, keys: &[&str], cure: &'static str) {
        if let Some(place) = self.changed(keys) {
            self.refuse_at(place, keys, cure);
        }
    }

    pub(super) fn refuse_at(&mut self, place: Place, keys: &[&str], cure: &'static str) {
        self.add(Outcome::Refused, place, format!("the server refuses this change of `{}`", keys.join(".")), cure);
    }

    pub(super) fn texts(&self, keys: &[&str]) -> [Option<&'a str>; 2] {
        [self.old, self.new].map(|object| object.at(keys)?.as_str())
    }

    /// Whether the two versions differ at `keys` once `strip` has had a copy of each.
    pub(super) fn differ_without(&self, keys: &[&str], strip: impl Fn(&mut Node)) -> bool {
        let stripped = |object: &Node| {
            let mut part = object.at(keys)?.clone();
            strip(&mut part);
            Some(part)
        };
        self.changed(keys).is_some() && differ(stripped(self.old).as_ref(), stripped(self.new).as_ref())
    }
}

fn differ(old: Option<&Node>, new: Option<&Node>) -> bool {
    old.zip(new).map_or(old.is_some() != new.is_some(), |(old, new)| !are_same(old, new))
}

/// The place of the first node of `new` that `old` lacks or has otherwise.
fn first_difference(old: Option<&Node>, new: Option<&Node>) -> Option<Place> {
    let new = new.filter(|_| differ(old, new))?;
    let Some(old) = old else { return Some(new.place) };
    let entries = old.entries().iter().zip(new.entries()).map(|(old, new)| (&old.1, &new.1));
    let mut children = old.items().iter().zip(new.items()).chain(entries);
    children.find_map(|(old, new)| first_difference(Some(old), Some(new))).or(Some(new.place))
}
