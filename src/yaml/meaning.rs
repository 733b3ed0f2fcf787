//! What a node means, whatever its spelling.

use super::scalar;
use super::tree::{Node, Value};

/// A scalar as kubectl reads it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scalar<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(&'a str),
}

impl Node {
    /// Nothing for a list, a map or what could not be read.
    pub(crate) fn scalar(&self) -> Option<Scalar<'_>> {
        Some(match &self.value {
            Value::Null => Scalar::Null,
            Value::Bool(flag) => Scalar::Bool(*flag),
            Value::Int(number) => Scalar::Int(*number),
            Value::Text(text) => Scalar::Text(text),
            Value::Plain(text) if let Some(flag) = scalar::boolean(text) => Scalar::Bool(flag),
            Value::Plain(text) if let Some(number) = scalar::integer(text) => Scalar::Int(number),
            Value::Plain(text) if scalar::is_number(text) => {
                text.replace('_', "").parse().map_or(Scalar::Text(text), Scalar::Float)
            }
            Value::Plain(text) => Scalar::Text(text),
            Value::List(_) | Value::Map(_) | Value::Broken => return None,
        })
    }

    /// Whether every YAML reader takes the two for the same value, in whatever key order and quoting.
    pub(crate) fn means(&self, other: &Self) -> bool {
        match (&self.value, &other.value) {
            (Value::List(ours), Value::List(theirs)) => {
                ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(ours, theirs)| ours.means(theirs))
            }
            (Value::Map(ours), Value::Map(theirs)) => ours.len() == theirs.len() && maps_agree(ours, theirs),
            (Value::Plain(plain), Value::Text(text)) | (Value::Text(text), Value::Plain(plain)) => {
                plain == text && scalar::is_surely_string(plain)
            }
            (Value::Plain(plain), Value::Int(number)) | (Value::Int(number), Value::Plain(plain)) => {
                scalar::quoted_integer(plain) == Some(*number)
            }
            (Value::Plain(plain), Value::Bool(flag)) | (Value::Bool(flag), Value::Plain(plain)) => {
                plain.parse() == Ok(*flag)
            }
            _ => self.scalar().is_some_and(|ours| Some(ours) == other.scalar()),
        }
    }
}

type Entry = (smol_str::SmolStr, Node);

fn maps_agree(ours: &[Entry], theirs: &[Entry]) -> bool {
    let agree = |(ours, theirs): (&Entry, &Entry)| ours.0 == theirs.0 && ours.1.means(&theirs.1);
    if ours.iter().zip(theirs).all(|(ours, theirs)| ours.0 == theirs.0) {
        return ours.iter().zip(theirs).all(agree);
    }
    let [ours, theirs] = [ours, theirs].map(|entries| {
        let mut sorted: Vec<_> = entries.iter().collect();
        sorted.sort_unstable_by_key(|(key, _)| key);
        sorted
    });
    ours.into_iter().zip(theirs).all(agree)
}
