//! How the tables of defaults describe a field, and the walk that applies them.

use crate::yaml::{Node, Scalar, Value};

#[derive(Clone, Copy)]
pub(super) struct Field {
    pub key: &'static str,
    pub content: Content,
    pub default: Implied,
}

#[derive(Clone, Copy)]
pub(super) enum Content {
    /// The fields of a map, or of each entry of a list.
    Fields(&'static [Field]),
    /// A map whose keys the user picks. The server does not take a `null` in it for an absent key.
    Strings,
    Quantity,
    Quantities,
}

/// The value that says no more than leaving the field out.
#[derive(Clone, Copy)]
pub(super) enum Implied {
    Nothing,
    Empty,
    Value(Scalar<'static>),
    /// Is given the map that holds the field, and the field's value.
    When(fn(&Node, &Node) -> bool),
}

const fn leaf(key: &'static str, default: Implied) -> Field {
    Field { key, content: Content::Fields(&[]), default }
}

pub(super) const fn text(key: &'static str, default: &'static str) -> Field {
    leaf(key, Implied::Value(Scalar::Text(default)))
}

pub(super) const fn int(key: &'static str, default: i64) -> Field {
    leaf(key, Implied::Value(Scalar::Int(default)))
}

pub(super) const fn flag(key: &'static str, default: bool) -> Field {
    leaf(key, Implied::Value(Scalar::Bool(default)))
}

pub(super) const fn when(key: &'static str, is_default: fn(&Node, &Node) -> bool) -> Field {
    leaf(key, Implied::When(is_default))
}

/// A map that means nothing when it is empty.
pub(super) const fn group(key: &'static str, fields: &'static [Field]) -> Field {
    Field { key, content: Content::Fields(fields), default: Implied::Empty }
}

/// A list, or a map whose mere presence counts.
pub(super) const fn within(key: &'static str, fields: &'static [Field]) -> Field {
    Field { key, content: Content::Fields(fields), default: Implied::Nothing }
}

pub(super) const fn strings(key: &'static str) -> Field {
    Field { key, content: Content::Strings, default: Implied::Empty }
}

pub(super) const fn quantity(key: &'static str) -> Field {
    Field { key, content: Content::Quantity, default: Implied::Nothing }
}

pub(super) const fn quantities(key: &'static str) -> Field {
    Field { key, content: Content::Quantities, default: Implied::Empty }
}

impl Field {
    pub(super) const fn implied_when(self, is_default: fn(&Node, &Node) -> bool) -> Self {
        Self { default: Implied::When(is_default), ..self }
    }

    pub(super) fn find(fields: &'static [Self], key: &str) -> Option<&'static Self> {
        fields.iter().find(|field| field.key == key)
    }

    fn is_implied(&self, owner: &Node, value: &Node) -> bool {
        match self.default {
            Implied::Nothing => false,
            Implied::Empty => is_empty_map(value),
            Implied::Value(default) => value.scalar() == Some(default),
            Implied::When(is_default) => is_default(owner, value),
        }
    }
}

pub(super) fn is_empty_map(node: &Node) -> bool {
    matches!(&node.value, Value::Map(entries) if entries.is_empty())
}

pub(super) fn number(node: &Node) -> Option<i64> {
    if let Some(Scalar::Int(number)) = node.scalar() { Some(number) } else { None }
}

pub(super) struct Pruner<'a> {
    /// The server stores no empty list of a built-in kind, but it does for a custom one.
    pub drops_empty_lists: bool,
    pub keep: &'a dyn Fn(&str, &Node) -> bool,
}

impl Pruner<'_> {
    /// Children come first, so that a map of defaults goes whole. Siblings are judged before any of them goes.
    pub(super) fn prune(&self, node: &mut Node, fields: &'static [Field]) {
        let entries = match &mut node.value {
            Value::List(items) => return items.iter_mut().for_each(|item| self.prune(item, fields)),
            Value::Map(entries) => entries,
            _ => return,
        };
        entries.retain(|(_, value)| !value.is_null());
        for (key, value) in
            entries.iter_mut().filter(|(_, value)| matches!(value.value, Value::Map(_) | Value::List(_)))
        {
            match Field::find(fields, key).map(|field| field.content) {
                Some(Content::Fields(inner)) => self.prune(value, inner),
                Some(_) => {}
                None => self.prune(value, &[]),
            }
        }
        let is_implied = |key: &str, value: &Node| {
            (self.drops_empty_lists && matches!(&value.value, Value::List(items) if items.is_empty()))
                || Field::find(fields, key).is_some_and(|field| field.is_implied(node, value))
        };
        let implied = node.entries().iter().enumerate();
        let implied = implied.filter(|(_, (key, value))| is_implied(key, value) && !(self.keep)(key, value));
        let mut implied = implied.map(|(index, _)| index).collect::<Vec<_>>().into_iter().peekable();
        if let Value::Map(entries) = &mut node.value {
            let mut indices = 0..;
            entries.retain(|_| indices.next().is_none_or(|index| implied.next_if_eq(&index).is_none()));
        }
    }
}
