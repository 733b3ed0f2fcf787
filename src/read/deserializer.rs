//! The serde `Deserializer` over a node.

use std::fmt;

use serde::de::{self, DeserializeSeed, IntoDeserializer, Visitor};

use super::Dialect;
use super::access::{Fields, Items, PlaceAndValue, Variant};
use super::wrappers::{AT, OVERLAY};
use crate::finding::Report;
use crate::finding::Rule;
use crate::finding::wording::{nearest, quoted, suggestion};
use crate::yaml::{Node, Value, scalar};

pub struct Context<'c, 'r> {
    pub dialect: &'c dyn Dialect,
    pub report: &'c mut Report<'r>,
    pub in_overlay: bool,
}

impl Context<'_, '_> {
    /// Reads one node. If its type refuses it, the complaint is reported here.
    pub fn read<'de, S: DeserializeSeed<'de>>(&mut self, node: &mut Node, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(NodeDeserializer { node, context: self }).map_err(|error| {
            if let Error::Complaint(message) = error {
                self.reject(node, Rule::INVALID_VALUE, message);
            }
            Error::Reported
        })
    }

    fn reject(&mut self, node: &mut Node, rule: Rule, message: String) {
        if !matches!(node.value, Value::Broken) {
            self.report.add(rule, node.place, message);
        }
        self.report.mark_unreadable(node.place);
        node.value = Value::Broken;
    }
}

#[derive(Debug)]
pub enum Error {
    Complaint(String),
    Reported,
}

impl de::Error for Error {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::Complaint(message.to_string())
    }
}

impl std::error::Error for Error {}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if let Self::Complaint(message) = self { message } else { "already reported" })
    }
}

pub struct NodeDeserializer<'n, 'c, 'r> {
    pub node: &'n mut Node,
    pub context: &'n mut Context<'c, 'r>,
}

impl NodeDeserializer<'_, '_, '_> {
    /// The message never shows the value, which may be a secret that slipped into the wrong place.
    fn wrong_type(&mut self, wanted: &str) {
        let found = match self.node.value {
            Value::List(_) => "a list",
            Value::Map(_) => "a map",
            Value::Null => "null",
            _ => "a single value",
        };
        self.context.reject(self.node, Rule::WRONG_TYPE, format!("this is {found}; write {wanted}"));
    }

    fn wrong_scalar(&mut self, wanted: &str) {
        match self.node.as_str() {
            Some(text) => self.context.reject(
                self.node,
                Rule::WRONG_TYPE,
                format!("{} can't be read here; write {wanted}", quoted(text)),
            ),
            None => self.wrong_type(wanted),
        }
    }

    fn number(&self) -> Option<i64> {
        match &self.node.value {
            Value::Int(number) => Some(*number),
            Value::Plain(text) => scalar::integer(text),
            Value::Text(text) => scalar::quoted_integer(text),
            _ => None,
        }
    }

    fn integer<T: TryFrom<i64> + Default>(mut self) -> T {
        let Some(number) = self.number() else {
            self.wrong_scalar("a whole number");
            return T::default();
        };
        self.node.value = Value::Int(number);
        T::try_from(number).unwrap_or_else(|_| {
            self.context.reject(
                self.node,
                Rule::INVALID_VALUE,
                format!("{number} is out of range; write a number that fits in 32 bits"),
            );
            T::default()
        })
    }

    /// Makes the node a string, and returns it.
    fn text(&mut self, wanted: &str) -> &str {
        match &self.node.value {
            Value::Text(_) => {}
            Value::Plain(text) => self.node.value = Value::Text(text.clone()),
            Value::Int(number) => self.node.value = Value::Text(smol_str::format_smolstr!("{number}")),
            _ => self.wrong_type(wanted),
        }
        self.node.as_str().unwrap_or_default()
    }

    fn fields<'de, V: Visitor<'de>>(
        &mut self,
        of: Option<(&'static str, &'static [&'static str])>,
        visitor: V,
    ) -> Result<V::Value, Error> {
        if self.node.is_null() {
            self.wrong_type("a map, or `{}` for an empty one");
        } else if !matches!(self.node.value, Value::Map(_)) {
            let keys =
                of.map(|(_, fields)| format!(" with {}", crate::finding::wording::one_of(fields))).unwrap_or_default();
            self.wrong_type(&format!("a map{keys}"));
        }
        let entries = if let Value::Map(entries) = &mut self.node.value { entries.as_mut_slice() } else { &mut [] };
        visitor.visit_map(Fields::new(entries, of, self.context))
    }

    /// Picks the variant that is named after the node's form.
    fn variant_by_form<'de, V: Visitor<'de>>(
        mut self,
        forms: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let form = match self.node.value {
            Value::List(_) => "list",
            Value::Map(_) => "map",
            _ => "scalar",
        };
        if forms.contains(&form) {
            return visitor.visit_enum(Variant { name: form, value: self });
        }
        let wanted: Vec<_> = forms.iter().map(|form| if *form == "scalar" { "string" } else { form }).collect();
        self.wrong_type(&format!("a {}", wanted.join(" or a ")));
        Err(Error::Reported)
    }
}

impl<'de> de::Deserializer<'de> for NodeDeserializer<'_, '_, '_> {
    type Error = Error;

    /// Of the types that are read, only those for "a number or a name" ask for this.
    fn deserialize_any<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Error> {
        match self.number() {
            Some(_) => visitor.visit_i32(self.integer()),
            None => visitor.visit_str(self.text("a number or a string")),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Error> {
        // Also in quotes: kustomize sends an unquoted `on` as `"on"`.
        let flag = if let Value::Bool(flag) = self.node.value {
            Some(flag)
        } else {
            self.node.as_str().and_then(scalar::boolean)
        };
        match flag {
            Some(flag) => self.node.value = Value::Bool(flag),
            None => self.wrong_scalar("`true` or `false`"),
        }
        visitor.visit_bool(flag.unwrap_or_default())
    }

    fn deserialize_i32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_i32(self.integer())
    }

    fn deserialize_i64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_i64(self.integer())
    }

    fn deserialize_str<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Error> {
        if self.context.dialect.decimals_are_lossy()
            && matches!(&self.node.value, Value::Plain(text) if scalar::is_decimal(text))
        {
            let message = "kustomize rewrites an unquoted decimal before any function sees it, dropping trailing zeros; put this value in quotes";
            self.context.report.add(Rule::UNQUOTED_DECIMAL, self.node.place, message);
        }
        let wanted = if self.node.is_null() { "a string, or `\"\"` for an empty one" } else { "a string" };
        visitor.visit_str(self.text(wanted))
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.node.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        mut self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        match name {
            AT => visitor.visit_seq(PlaceAndValue::new(self)),
            OVERLAY => {
                let Context { dialect, report, .. } = self.context;
                let context = &mut Context { dialect: *dialect, report, in_overlay: true };
                visitor.visit_newtype_struct(NodeDeserializer { node: self.node, context })
            }
            "Quantity" => {
                if let Some(number) = self.number().filter(|_| !self.node.as_str().is_some_and(scalar::is_decimal)) {
                    self.node.value = Value::Int(number);
                }
                visitor.visit_str(self.text("a quantity such as `500m` or `128Mi`"))
            }
            _ => visitor.visit_newtype_struct(self),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Error> {
        if !matches!(self.node.value, Value::List(_)) {
            self.wrong_type("a list");
        }
        let items = if let Value::List(items) = &mut self.node.value { items.as_mut_slice() } else { &mut [] };
        visitor.visit_seq(Items { items: items.iter_mut(), context: self.context })
    }

    fn deserialize_map<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Error> {
        self.fields(None, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        mut self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let value = self.fields(Some((name, fields)), visitor)?;
        if matches!(self.node.value, Value::Map(_)) {
            self.context.dialect.check_struct(name, self.node, self.context.report);
        }
        Ok(value)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        mut self,
        _name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        if variants.contains(&"map") {
            return self.variant_by_form(variants, visitor);
        }
        let text = smol_str::SmolStr::from(self.text("a string"));
        if variants.contains(&text.as_str()) {
            return visitor.visit_enum(text.as_str().into_deserializer());
        }
        if !matches!(self.node.value, Value::Broken) {
            let message =
                format!("{} is not allowed here; {}", quoted(&text), suggestion(&text, variants.iter().copied()));
            let added = self.context.report.add(Rule::INVALID_VALUE, self.node.place, message);
            if let Some(meant) = nearest(&text, variants.iter().copied()) {
                added.propose(&text, meant);
            }
        }
        self.context.report.mark_unreadable(self.node.place);
        Err(Error::Reported)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i128 u8 u16 u32 u64 u128 f32 f64 char bytes byte_buf unit unit_struct tuple tuple_struct identifier
    }
}
