//! What becomes of an update when it is applied to a cluster that has the old version.
//!
//! The rules are those of kube-apiserver 1.34, and of `kubectl apply` with and without `--server-side`.

mod controllers;
mod fixed;
mod pod;
mod service;
mod storage;

pub(crate) use pod::keeps_its_account;

use super::compare::{Normal, are_same, type_of};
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

impl<'a> Update<'a> {
    pub(crate) fn obstacles(self) -> Vec<Obstacle> {
        let mut check = Check { update: self, old: self.old.normal, new: self.new.normal, found: Vec::new() };
        fixed::check(&mut check);
        match type_of(self.new.normal) {
            ("apps", "Deployment") => controllers::check_deployment(&mut check),
            ("apps", "StatefulSet") => controllers::check_stateful_set(&mut check),
            ("batch", "Job") => controllers::check_job(&mut check),
            ("", "Pod") => pod::check_bare(&mut check),
            ("", "Service") => service::check(&mut check),
            ("", "PersistentVolumeClaim") => storage::check_claim(&mut check),
            ("", "PersistentVolume") => storage::check_volume(&mut check),
            ("", "ConfigMap" | "Secret") => storage::check_data(&mut check),
            ("apiextensions.k8s.io", "CustomResourceDefinition") => storage::check_definition(&mut check),
            _ => {}
        }
        pod::check_template(&mut check);
        check.found
    }

    /// For a controller that the new version leaves to an autoscaler.
    pub(crate) fn scale_obstacle(self) -> Option<Obstacle> {
        let had = self.old.normal.at(&["spec", "replicas"]).and_then(Node::as_int).filter(|had| *had > 1)?;
        let spec = self.new.written.get("spec").filter(|spec| spec.get("replicas").is_none())?;
        Some(Obstacle {
            outcome: Outcome::Harmful,
            place: spec.place,
            what_happens: format!("its {had} pods drop to 1 without `replicas`, until the autoscaler acts"),
            cure: "first run `kubectl apply set-last-applied` with the new object, or under server-side apply let another field manager apply `replicas`",
        })
    }
}

/// The obstacles of one update, while they are gathered.
struct Check<'a> {
    update: Update<'a>,
    old: &'a Node,
    new: &'a Node,
    found: Vec<Obstacle>,
}

impl<'a> Check<'a> {
    fn add(&mut self, outcome: Outcome, place: Place, what_happens: impl Into<String>, cure: &'static str) {
        self.found.push(Obstacle { outcome, place, what_happens: what_happens.into(), cure });
    }

    /// The place of the field in the new version, or of the nearest one above it.
    fn place(&self, keys: &[&str]) -> Place {
        let nearest = |end| self.update.new.written.at(keys.get(..end)?);
        (0..=keys.len()).rev().find_map(nearest).map(|node| node.place).unwrap_or_default()
    }

    /// The place of the first difference at or below a field, if there is one.
    fn changed(&self, keys: &[&str]) -> Option<Place> {
        let (old, new) = (self.old.at(keys), self.new.at(keys));
        differ(old, new).then(|| first_difference(old, new).unwrap_or_else(|| self.place(keys)))
    }

    fn refuse_change(&mut self, keys: &[&str], cure: &'static str) {
        if let Some(place) = self.changed(keys) {
            self.refuse_at(place, keys, cure);
        }
    }

    fn refuse_at(&mut self, place: Place, keys: &[&str], cure: &'static str) {
        self.add(Outcome::Refused, place, format!("the server refuses this change of `{}`", keys.join(".")), cure);
    }

    fn texts(&self, keys: &[&str]) -> [Option<&'a str>; 2] {
        [self.old, self.new].map(|object| object.at(keys)?.as_str())
    }

    /// Whether the two versions differ at `keys` once `strip` has had a copy of each.
    fn differ_without(&self, keys: &[&str], strip: impl Fn(&mut Node)) -> bool {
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
