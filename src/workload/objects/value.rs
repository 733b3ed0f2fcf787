//! Builds ordered values, leaving out what is absent.

use serde_yaml::{Mapping, Value};
use smol_str::SmolStr;

use crate::workload::plan::{PathType, PodCount, PortRef, RolloutType, ServiceType};
use crate::yaml::{self, Node};

/// A mapping in the order written, without the entries whose value is `None`.
macro_rules! map {
    ($($key:literal: $value:expr),* $(,)?) => {
        $crate::workload::objects::value::mapping([$(($key, $crate::workload::objects::value::Part::value($value))),*])
    };
}
pub(super) use map;

pub fn mapping<const N: usize>(entries: [(&str, Value); N]) -> Mapping {
    let mut mapping = Mapping::with_capacity(entries.iter().filter(|(_, value)| !value.is_null()).count());
    for (key, value) in entries.into_iter().filter(|(_, value)| !value.is_null()) {
        mapping.insert(key.into(), value);
    }
    mapping
}

pub fn list<T: Part>(items: impl IntoIterator<Item = T>) -> Value {
    Value::Sequence(items.into_iter().map(Part::value).collect())
}

pub fn non_empty<T>(items: &[T]) -> Option<&[T]> {
    (!items.is_empty()).then_some(items)
}

/// Something that can be a part of an object.
pub trait Part {
    fn value(self) -> Value;
}

macro_rules! parts {
    ($($convert:expr => $($part:ty),*;)*) => {$($(
        impl Part for $part {
            fn value(self) -> Value {
                $convert(self)
            }
        }
    )*)*};
}

parts! {
    Value::from => Value, Mapping, String, &str, i32, bool;
    |text: &SmolStr| text.as_str().into() => &SmolStr;
    list => &[SmolStr];
    |word| serde_yaml::to_value(word).unwrap_or_default() => ServiceType, PathType, RolloutType;
}

impl<T: Part> Part for Option<T> {
    fn value(self) -> Value {
        self.map_or(Value::Null, Part::value)
    }
}

impl Part for &[(SmolStr, SmolStr)] {
    fn value(self) -> Value {
        Value::Mapping(self.iter().map(|(key, value)| (key.value(), value.value())).collect())
    }
}

impl Part for PortRef {
    fn value(self) -> Value {
        match self {
            Self::Number(number) => number.into(),
            Self::Name(name) => name.as_str().into(),
        }
    }
}

impl Part for PodCount {
    fn value(self) -> Value {
        match self {
            Self::Pods(pods) => pods.into(),
            Self::Percent(percent) => format!("{percent}%").into(),
        }
    }
}

/// In the user's order, but with `name` first and without nulls.
impl Part for &Node {
    fn value(self) -> Value {
        match &self.value {
            yaml::Value::Null | yaml::Value::Broken => Value::Null,
            yaml::Value::Plain(text) | yaml::Value::Text(text) => text.value(),
            yaml::Value::Int(number) => (*number).into(),
            yaml::Value::Bool(flag) => (*flag).into(),
            yaml::Value::List(items) => list(items),
            yaml::Value::Map(entries) => {
                let mut mapping = Mapping::with_capacity(entries.len());
                let names = entries.iter().filter(|(key, _)| key == "name");
                for (key, node) in
                    names.chain(entries.iter().filter(|(key, _)| key != "name")).filter(|(_, node)| !node.is_null())
                {
                    mapping.insert(key.value(), node.value());
                }
                Value::Mapping(mapping)
            }
        }
    }
}
