//! The one form that all spellings of an object share.

use std::ops::Deref;

use smol_str::{SmolStr, format_smolstr};

use super::defaults::{drop_defaults, fields_of};
use super::equal::are_same;
use super::field::{Content, Field, Pruner};
use super::stored;
use crate::kube::quantity;
use crate::yaml::{Node, Scalar, Value};

/// An object without its defaults, with sorted keys and typed scalars. Each node keeps its place.
#[derive(Clone, Debug)]
pub(crate) struct Normal(Node);

impl Normal {
    /// `is_ignored` picks the annotations of the object itself that do not count.
    pub(crate) fn of(object: &Node, is_ignored: impl Fn(&str) -> bool) -> Self {
        Self::from_owned(object.clone(), is_ignored)
    }

    pub(crate) fn from_owned(mut root: Node, is_ignored: impl Fn(&str) -> bool) -> Self {
        if let Some(Node { value: Value::Map(annotations), .. }) = root.at_mut(&["metadata", "annotations"]) {
            annotations.retain(|(key, _)| !is_ignored(key));
        }
        drop_defaults(&mut root, &|_, _| false);
        let fields = fields_of(&root);
        respell(&mut root, Content::Fields(fields));
        Self(root)
    }

    /// Closer to what a server stores: it knows more kinds and more defaults than a seal may.
    pub(crate) fn as_stored(object: &Node, is_ignored: impl Fn(&str) -> bool) -> Self {
        let mut root = object.clone();
        match stored::type_of(object) {
            ("", "Secret") => {
                stored::unwrap_base64(root.get_mut("data"));
                stored::fold_string_data(&mut root);
            }
            ("", "ConfigMap") => stored::unwrap_base64(root.get_mut("binaryData")),
            _ => {}
        }
        let Self(mut root) = Self::from_owned(root, |key| is_ignored(key) || stored::is_bookkeeping(key));
        let pruner = Pruner { drops_empty_lists: stored::is_built_in(object), keep: &|_, _| false };
        for fields in stored::tables_of(object) {
            pruner.prune(&mut root, fields);
            respell(&mut root, Content::Fields(fields));
        }
        Self(root)
    }
}

impl PartialEq for Normal {
    fn eq(&self, other: &Self) -> bool {
        are_same(&self.0, &other.0)
    }
}

impl Deref for Normal {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.0
    }
}

fn respell(node: &mut Node, content: Content) {
    if matches!(content, Content::Quantity)
        && let Some(amount) = amount(node)
    {
        node.value = Value::Text(spell_amount(amount));
    }
    match &mut node.value {
        Value::List(items) => items.iter_mut().for_each(|item| respell(item, content)),
        Value::Map(entries) => {
            entries.sort_unstable_by(|(left, _), (right, _)| left.cmp(right));
            for (key, value) in entries {
                let inner = match content {
                    Content::Fields(fields) => Field::find(fields, key).map(|field| field.content),
                    Content::Quantities => Some(Content::Quantity),
                    Content::Strings | Content::Quantity => None,
                };
                respell(value, inner.unwrap_or(Content::Fields(&[])));
            }
        }
        Value::Plain(text) => {
            let text = text.clone();
            node.value = match node.scalar() {
                Some(Scalar::Bool(flag)) => Value::Bool(flag),
                Some(Scalar::Int(number)) => Value::Int(number),
                Some(Scalar::Float(number)) => Value::Plain(format_smolstr!("{number:?}")),
                _ => Value::Text(text),
            };
        }
        _ => {}
    }
}

fn amount(node: &Node) -> Option<f64> {
    match node.scalar()? {
        Scalar::Int(number) => Some(number as f64),
        Scalar::Float(number) => Some(number),
        Scalar::Text(text) => quantity::parse(text).ok(),
        Scalar::Null | Scalar::Bool(_) => None,
    }
}

/// One spelling for each amount, and one that a message can show.
fn spell_amount(amount: f64) -> SmolStr {
    const UNITS: [(&str, f64); 6] =
        [("Gi", 1_073_741_824.0), ("G", 1e9), ("Mi", 1_048_576.0), ("M", 1e6), ("Ki", 1024.0), ("", 1.0)];
    let thousandths = (amount * 1e3).round();
    match UNITS.iter().find(|(_, size)| amount % size == 0.0) {
        _ if amount == 0.0 => "0".into(),
        Some((unit, size)) => format_smolstr!("{}{unit}", amount / size),
        None if thousandths / 1e3 == amount => format_smolstr!("{thousandths}m"),
        None => format_smolstr!("{amount}"),
    }
}
