//! serde's views of a node's children.

use serde::de::{self, DeserializeSeed, IntoDeserializer, Visitor};
use smol_str::SmolStr;

use super::deserializer::{Context, Error, NodeDeserializer};
use crate::finding::wording::{nearest, one_of, quoted};
use crate::yaml::Node;

pub struct Items<'n, 'c, 'r> {
    pub items: std::slice::IterMut<'n, Node>,
    pub context: &'n mut Context<'c, 'r>,
}

impl<'de> de::SeqAccess<'de> for Items<'_, '_, '_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        self.items.next().map(|item| self.context.read(item, seed)).transpose()
    }
}

/// The entries of a map, or the known fields of a struct.
pub struct Fields<'n, 'c, 'r> {
    entries: &'n mut [(SmolStr, Node)],
    /// The position after the entry whose key was last handed out.
    next: usize,
    /// A struct's name and fields.
    of: Option<(&'static str, &'static [&'static str])>,
    /// The fields that misspelt keys were taken for.
    guessed: Vec<&'static str>,
    context: &'n mut Context<'c, 'r>,
}

impl<'n, 'c, 'r> Fields<'n, 'c, 'r> {
    pub fn new(
        entries: &'n mut [(SmolStr, Node)],
        of: Option<(&'static str, &'static [&'static str])>,
        context: &'n mut Context<'c, 'r>,
    ) -> Self {
        Self { entries, next: 0, of, guessed: Vec::new(), context }
    }

    /// The key of the next entry that is to be read.
    fn advance(&mut self) -> Option<SmolStr> {
        loop {
            let (key, node) = self.entries.get(self.next)?;
            self.next += 1;
            let is_instruction =
                self.context.in_overlay && (key.starts_with('$') || (node.is_null() && self.of.is_none()));
            match self.of {
                _ if is_instruction => {}
                None => return Some(key.clone()),
                Some((_, fields)) if fields.contains(&key.as_str()) => {
                    if !node.is_null() {
                        return Some(key.clone());
                    }
                }
                Some((owner, fields)) => {
                    if let Some(field) = self.unknown(owner, fields) {
                        return Some(SmolStr::new_static(field));
                    }
                }
            }
        }
    }

    /// Reports the current key. A clear typo is then read as the field that was meant, so that
    /// the field's absence causes no second error.
    fn unknown(&mut self, owner: &str, fields: &'static [&'static str]) -> Option<&'static str> {
        let (key, node) = self.entries.get(self.next.checked_sub(1)?)?;
        let further = self.context.dialect.further_fields(owner);
        if further.contains(&key.as_str()) {
            return None;
        }
        if self.context.dialect.report_unknown(owner, key, node, self.context.report) {
            self.context.report.mark_unreadable(node.place);
            return None;
        }
        let known = || fields.iter().chain(further).copied();
        let shown = key.split_inclusive('=').next().unwrap_or(key);
        let meant = nearest(key, known());
        let cure = meant.map_or_else(
            || format!("remove it, or write {}", one_of(known())),
            |meant| format!("did you mean `{meant}`?"),
        );
        let rule = self.context.dialect.unknown_field_rule();
        let added =
            self.context.report.add_at_key(rule, node.place, format!("unknown field {}; {cure}", quoted(shown)));
        if let Some(meant) = meant {
            added.propose(shown, meant);
        }
        self.context.report.mark_unreadable(node.place);

        // Where an unknown field is no error, reading it as another would be a guess.
        let meant = meant.filter(|meant| rule.is_guard() && fields.contains(meant) && !self.guessed.contains(meant))?;
        self.guessed.push(meant);
        self.entries.iter().all(|(key, _)| key != meant).then_some(meant)
    }
}

impl<'de> de::MapAccess<'de> for Fields<'_, '_, '_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        self.advance().map(|key| seed.deserialize(key.as_str().into_deserializer())).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        let (key, node) =
            self.next.checked_sub(1).and_then(|current| self.entries.get_mut(current)).ok_or(Error::Reported)?;
        let value = self.context.read(node, seed)?;
        if let Some((owner, _)) = self.of {
            self.context.dialect.check_field(owner, key, node, self.context.report);
        }
        Ok(value)
    }
}

/// What [`super::At`] reads: a place, then the value, which is left out if it is unreadable.
pub struct PlaceAndValue<'n, 'c, 'r> {
    value: NodeDeserializer<'n, 'c, 'r>,
    place_is_read: bool,
}

impl<'n, 'c, 'r> PlaceAndValue<'n, 'c, 'r> {
    pub fn new(value: NodeDeserializer<'n, 'c, 'r>) -> Self {
        Self { value, place_is_read: false }
    }
}

impl<'de> de::SeqAccess<'de> for PlaceAndValue<'_, '_, '_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        if std::mem::replace(&mut self.place_is_read, true) {
            Ok(self.value.context.read(self.value.node, seed).ok())
        } else {
            seed.deserialize(self.value.node.place.0.into_deserializer()).map(Some)
        }
    }
}

/// A variant that was chosen by the node's form, and holds the node itself.
pub struct Variant<'n, 'c, 'r> {
    pub name: &'static str,
    pub value: NodeDeserializer<'n, 'c, 'r>,
}

impl<'de, 'n, 'c, 'r> de::EnumAccess<'de> for Variant<'n, 'c, 'r> {
    type Error = Error;
    type Variant = NodeDeserializer<'n, 'c, 'r>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self::Variant), Error> {
        Ok((seed.deserialize(self.name.into_deserializer())?, self.value))
    }
}

impl<'de> de::VariantAccess<'de> for NodeDeserializer<'_, '_, '_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _len: usize, visitor: V) -> Result<V::Value, Error> {
        de::Deserializer::deserialize_seq(self, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: &'static [&'static str], visitor: V) -> Result<V::Value, Error> {
        de::Deserializer::deserialize_struct(self, "", fields, visitor)
    }
}
