//! Builds nodes that keep the places of the fields that they come from, leaving out what is absent.

use smol_str::SmolStr;

use super::spec::{Number, PathType, PodCount, PortRef, Protocol, PullPolicy, RolloutType, ServiceType, TextMap};
use crate::read::At;
use crate::yaml::{Node, Place, Value};

/// A map in the order written, without the entries whose value is absent. A value with no place of its own gets the map's.
macro_rules! map {
    ($place:expr; $($key:literal: $value:expr),* $(,)?) => {{
        let place = $place;
        $crate::expand::parts::map_of(place, &mut [$(($key, $crate::expand::parts::Part::node($value, place))),*])
    }};
}
pub(super) use map;

pub(super) fn map_of(place: Place, entries: &mut [(&'static str, Option<Node>)]) -> Node {
    let mut present = Vec::with_capacity(entries.iter().filter(|(_, node)| node.is_some()).count());
    present.extend(entries.iter_mut().filter_map(|(key, node)| Some((SmolStr::new_static(key), node.take()?))));
    Node::new(place, Value::Map(present))
}

/// Something that can be a part of an object.
pub(super) trait Part {
    fn node(self, place: Place) -> Option<Node>;
}

macro_rules! scalars {
    ($($convert:expr => $($part:ty),*;)*) => {$($(
        impl Part for $part {
            fn node(self, place: Place) -> Option<Node> {
                Some(Node::new(place, $convert(self)))
            }
        }
    )*)*};
}

scalars! {
    Value::Text => SmolStr;
    Value::Bool => bool;
    |text: &str| Value::Text(text.into()) => &str;
    |text: &SmolStr| Value::Text(text.clone()) => &SmolStr;
    |number: i32| Value::Int(number.into()) => i32;
    |word| Value::Text(SmolStr::new_static(<&str>::from(word))) => ServiceType, PathType, RolloutType, Protocol, PullPolicy;
    |port| match port {
        PortRef::Number(number) => Value::Int(number.into()),
        PortRef::Name(name) => Value::Text(name),
    } => PortRef;
    |count| match count {
        PodCount::Pods(pods) => Value::Int(pods.into()),
        PodCount::Percent(percent) => Value::Text(smol_str::format_smolstr!("{percent}%")),
    } => PodCount;
}

impl<const LOWEST: i32, const HIGHEST: i32> Part for Number<LOWEST, HIGHEST> {
    fn node(self, place: Place) -> Option<Node> {
        self.0.node(place)
    }
}

impl Part for Node {
    fn node(self, _: Place) -> Option<Node> {
        Some(self)
    }
}

impl Part for &Node {
    fn node(self, _: Place) -> Option<Node> {
        Some(self.clone())
    }
}

impl<T: Part> Part for Option<T> {
    fn node(self, place: Place) -> Option<Node> {
        self?.node(place)
    }
}

impl<T: Part> Part for At<T> {
    fn node(self, _: Place) -> Option<Node> {
        self.value.node(self.place)
    }
}

impl<T: Part + Clone> Part for &At<T> {
    fn node(self, place: Place) -> Option<Node> {
        self.clone().node(place)
    }
}

/// An empty list is left out.
impl<T: Part> Part for Vec<T> {
    fn node(self, place: Place) -> Option<Node> {
        (!self.is_empty())
            .then(|| Node::new(place, Value::List(self.into_iter().filter_map(|item| item.node(place)).collect())))
    }
}

/// Labels or annotations, in order.
pub(super) type Pairs = Vec<(SmolStr, At<SmolStr>)>;

/// An empty map is left out.
impl Part for &[(SmolStr, At<SmolStr>)] {
    fn node(self, place: Place) -> Option<Node> {
        let entries = self.iter().map(|(key, text)| (key.clone(), Node::string(text.place, text.value.clone())));
        (!self.is_empty()).then(|| Node::new(place, Value::Map(entries.collect())))
    }
}

pub(super) fn pairs(map: Option<&TextMap>) -> &[(SmolStr, At<SmolStr>)] {
    map.map_or(&[], |map| &map.0)
}

/// The text of a field whose type has checked it.
pub(super) fn text<T: std::ops::Deref<Target = SmolStr>>(field: &At<T>) -> At<SmolStr> {
    At { place: field.place, value: SmolStr::clone(&field.value) }
}

pub(super) fn non_empty(map: Node) -> Option<Node> {
    (!map.entries().is_empty()).then_some(map)
}

/// Adds the entries of one map to another, in the place of those with the same key.
pub(super) fn extend(map: &mut Node, further: Option<Node>) {
    if let Some(Node { value: Value::Map(entries), .. }) = further {
        entries.into_iter().for_each(|(key, value)| map.set(&key, value));
    }
}

/// Readies a user's part for the output: no nulls, and `name` first wherever the keys are Kubernetes' own.
pub(super) fn tidy(node: &mut Node) {
    const USERS_KEYS: [&str; 6] =
        ["labels", "annotations", "matchLabels", "nodeSelector", "volumeAttributes", "options"];
    match &mut node.value {
        Value::List(items) => items.iter_mut().for_each(tidy),
        Value::Map(entries) => {
            entries.retain(|(_, value)| !value.is_null());
            if let Some(start) =
                entries.iter().position(|(key, _)| key == "name").and_then(|name| entries.get_mut(..=name))
            {
                start.rotate_right(1);
            }
            entries
                .iter_mut()
                .filter(|(key, _)| !USERS_KEYS.contains(&key.as_str()))
                .for_each(|(_, value)| tidy(value));
        }
        _ => {}
    }
}
