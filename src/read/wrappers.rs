//! Types that ask the deserializer for more than a value.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use smol_str::SmolStr;

use crate::yaml::Place;

/// Newtype names that the deserializer acts on.
pub(super) const AT: &str = "$At";
pub(super) const OVERLAY: &str = "$Overlay";

/// A value with its place. If it can't be read, that is reported and it is `T`'s default.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct At<T> {
    pub place: Place,
    pub value: T,
}

impl<T> Deref for At<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<'de, T: Deserialize<'de> + Default> Deserialize<'de> for At<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct PlaceAndValue<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de> + Default> Visitor<'de> for PlaceAndValue<T> {
            type Value = At<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a place and a value")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut pair: A) -> Result<At<T>, A::Error> {
                Ok(At {
                    place: pair.next_element()?.unwrap_or_default(),
                    value: pair.next_element()?.unwrap_or_default(),
                })
            }
        }

        deserializer.deserialize_newtype_struct(AT, PlaceAndValue(PhantomData))
    }
}

/// A node that is checked as a `T` but stays in its tree, with its order and its places.
#[derive(Debug)]
pub(crate) struct Fragment<T> {
    pub place: Place,
    shape: PhantomData<T>,
}

impl<'de, T: Deserialize<'de> + Default> Deserialize<'de> for Fragment<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        At::<T>::deserialize(deserializer).map(|at| Self { place: at.place, shape: PhantomData })
    }
}

/// A value that knows where it was written.
pub(crate) trait Placed {
    fn place(&self) -> Place;
}

impl<T> Placed for At<T> {
    fn place(&self) -> Place {
        self.place
    }
}

impl<T> Placed for Fragment<T> {
    fn place(&self) -> Place {
        self.place
    }
}

/// A strategic merge patch for a `T`: it may also hold nulls and `$` directives.
#[derive(Debug, Default, serde::Deserialize, JsonSchema)]
#[serde(rename = "$Overlay")]
#[schemars(inline)]
pub(crate) struct Overlay<T>(T);

/// A map in source order.
#[derive(Debug)]
pub(crate) struct Entries<T>(pub Vec<(SmolStr, T)>);

impl<T> Default for Entries<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Entries<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct InOrder<T>(Entries<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for InOrder<T> {
            type Value = Entries<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a map")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Entries<T>, A::Error> {
                let Self(mut entries) = self;
                while let Some(entry) = map.next_entry()? {
                    entries.0.push(entry);
                }
                Ok(entries)
            }
        }

        deserializer.deserialize_map(InOrder(Self::default()))
    }
}

/// In the JSON Schema a wrapper is invisible.
macro_rules! schema_of {
    ($($wrapper:ident => $inner:ty),*) => {$(
        impl<T: JsonSchema> JsonSchema for $wrapper<T> {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                <$inner>::schema_name()
            }

            fn json_schema(generator: &mut SchemaGenerator) -> Schema {
                generator.subschema_for::<$inner>()
            }
        }
    )*};
}

schema_of!(At => T, Fragment => T, Entries => std::collections::BTreeMap<String, T>);
