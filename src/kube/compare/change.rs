//! One field in which two versions of an object differ.

use std::fmt::Write;

use smol_str::SmolStr;

use crate::finding::field_path;
use crate::yaml::{Node, Place, Step};

#[derive(Clone, Debug)]
pub(crate) struct Change<'a> {
    /// From the object's root. An index is that of the new side, except the last one of a removed entry.
    pub path: Vec<Step>,
    /// The same way with the old side's indices.
    pub old_path: Vec<Step>,
    /// Absent if that side lacks the field, or has its default.
    pub old: Option<&'a Node>,
    pub new: Option<&'a Node>,
    pub shape: Shape,
    /// Of the field on that side, or of the nearest one above it.
    pub old_place: Place,
    pub new_place: Place,
    /// For each index of `path`, the value of the key that the entry was paired by.
    pub entry_names: Vec<Option<SmolStr>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Field,
    /// A list without a merge key, or a field inside one. A merge takes such a list whole from one side.
    /// The number is that of the steps to the outermost such list.
    InWholeList(usize),
    /// The entries that both lists have stand in another order. `old` and `new` are the lists.
    Order,
}

impl Change<'_> {
    /// The path without its indices.
    pub(crate) fn keys(&self) -> Vec<&str> {
        keys_of(&self.path)
    }

    /// `spec.ports[1].name`
    pub(crate) fn field(&self) -> String {
        field_path(self.path.iter().cloned())
    }

    /// `spec.containers[web].env[LOG].value`, uncut. It names the same field in every version of the object.
    pub(crate) fn named_field(&self) -> String {
        self.named_field_from(0)
    }

    /// [`Self::named_field`] without its first steps.
    pub(crate) fn named_field_from(&self, skipped: usize) -> String {
        const USERS_MAPS: [&str; 6] = ["data", "binaryData", "labels", "annotations", "matchLabels", "nodeSelector"];
        let is_word = |key: &str| !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let (mut field, mut names, mut is_users_key) = (String::new(), self.entry_names.iter(), false);
        for (depth, step) in self.path.iter().enumerate() {
            let name = if matches!(step, Step::Index(_)) { names.next().and_then(Option::as_ref) } else { None };
            let _ = match (step, name) {
                _ if depth < skipped => Ok(()),
                (Step::Key(key), _) if is_word(key) && !is_users_key => {
                    write!(field, "{}{key}", if field.is_empty() { "" } else { "." })
                }
                (Step::Key(name), _) | (_, Some(name)) => write!(field, "[{name}]"),
                (Step::Index(index), None) => write!(field, "[{index}]"),
            };
            is_users_key = matches!(step, Step::Key(key) if USERS_MAPS.contains(&key.as_str()));
        }
        field
    }

    pub(crate) fn removes_an_entry(&self) -> bool {
        self.new.is_none() && matches!(self.path.last(), Some(Step::Index(_)))
    }

    /// The field as `object` spells it, which may be a default or `null`. The new side was made from `object`.
    pub(crate) fn written<'w>(&self, object: &'w Node) -> Option<&'w Node> {
        self.way_in(object).nth(self.path.len())
    }

    /// The place of [`Self::written`], or of the nearest field above it.
    pub(crate) fn written_place(&self, object: &Node) -> Place {
        self.way_in(object).last().unwrap_or(object).place
    }

    /// As [`Self::written`], for the old side.
    pub(crate) fn written_before<'w>(&self, object: &'w Node) -> Option<&'w Node> {
        let adds_an_entry = self.old.is_none() && matches!(self.path.last(), Some(Step::Index(_)));
        way(object, self.old_path.iter()).nth(self.path.len()).filter(|_| !adds_an_entry)
    }

    /// The nodes from the root of the new side to the field, as far as they exist.
    pub(crate) fn way_in<'w>(&self, object: &'w Node) -> impl Iterator<Item = &'w Node> {
        way(object, self.path.iter().take(self.path.len() - usize::from(self.removes_an_entry())))
    }
}

fn way<'w, 's>(object: &'w Node, mut steps: impl Iterator<Item = &'s Step>) -> impl Iterator<Item = &'w Node> {
    std::iter::successors(Some(object), move |node| match steps.next()? {
        Step::Key(key) => node.entries().iter().find(|(name, _)| name == key).map(|(_, value)| value),
        Step::Index(index) => node.items().get(*index),
    })
}

pub(crate) fn keys_of(path: &[Step]) -> Vec<&str> {
    path.iter().filter_map(|step| if let Step::Key(key) = step { Some(key.as_str()) } else { None }).collect()
}
