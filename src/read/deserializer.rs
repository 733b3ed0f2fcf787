//! The serde `Deserializer` over a node, and its views of the node's children. They call each other.
//!
//! What is generic here is compiled once for each of some 300 types. So it stays small, and the rest is never inlined.

use std::fmt;

use serde::de::{self, DeserializeSeed, IntoDeserializer, Visitor};
use smol_str::SmolStr;

use super::dialect::Dialect;
use super::wrappers::{AT, OVERLAY};
use super::{rewritten, unknown};
use crate::finding::Rule;
use crate::finding::wording::{nearest, quoted, suggestion};
use crate::finding::{Report, rules};
use crate::yaml::{Node, Scalar, Value, scalar};

rules! {
    WRONG_TYPE = "wrong-type", Always,
        when "a list where a map belongs, text for a number, a null for a string",
        cure "write the type that is named",
        example "args: serve",
        source "workload.md";
    MISSING_FIELD = "missing-field", Always,
        when "a required field is absent or empty (a warning for a FunctionConfig's `binaryExecutor.path`)",
        cure "add it",
        example "autoscaling: {minReplicas: 2}",
        source "workload.md";
}

pub(super) struct Context<'c, 'r> {
    pub dialect: &'c dyn Dialect,
    pub report: &'c mut Report<'r>,
    pub in_overlay: bool,
}

impl Context<'_, '_> {
    /// Reads one node. If its type refuses it, the complaint is reported here.
    #[inline(never)]
    pub(super) fn read<'de, S: DeserializeSeed<'de>>(&mut self, node: &mut Node, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(NodeDeserializer { node, context: self }).map_err(|error| self.report_error(node, error))
    }

    #[cold]
    #[inline(never)]
    fn report_error(&mut self, node: &mut Node, error: Error) -> Error {
        if let Error::Complaint(message) = error {
            self.reject(node, Rule::INVALID_VALUE, message);
        }
        Error::Reported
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
pub(super) enum Error {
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

pub(super) struct NodeDeserializer<'n, 'c, 'r> {
    pub node: &'n mut Node,
    pub context: &'n mut Context<'c, 'r>,
}

impl<'c, 'r> NodeDeserializer<'_, 'c, 'r> {
    /// The message never shows the value, which may be a secret that was written in the wrong place.
    #[cold]
    #[inline(never)]
    fn wrong_type(&mut self, wanted: &str) {
        // In an overlay this stands for null, which `kpt pkg update` would drop.
        if self.context.in_overlay && self.node.entries().len() == 1 && self.node.text("$patch") == Some("delete") {
            self.node.value = Value::Null;
            return;
        }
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
            Some(text) => {
                let is_quoted = self.is_literal() && matches!(self.node.value, Value::Text(_));
                let message = format!(
                    "{} can't be read here; write {wanted}{}",
                    quoted(text),
                    if is_quoted { ", without quotes" } else { "" }
                );
                self.context.reject(self.node, Rule::WRONG_TYPE, message);
            }
            None => self.wrong_type(wanted),
        }
    }

    fn number(&self) -> Option<i64> {
        match &self.node.value {
            Value::Int(number) => Some(*number),
            Value::Plain(text) if self.is_literal() => match self.node.scalar() {
                Some(Scalar::Float(number)) if number.fract() == 0.0 && number.abs() < 1e18 => Some(number as i64),
                _ => scalar::integer(text),
            },
            Value::Plain(text) => scalar::integer(text),
            Value::Text(text) if !self.is_literal() => scalar::quoted_integer(text),
            _ => None,
        }
    }

    fn is_literal(&self) -> bool {
        self.context.dialect.takes_scalars_as_written()
    }

    /// Go leaves the zero value where a list or a map of strings holds a null.
    #[inline(never)]
    fn require_literal_text(&mut self) {
        let found = match self.node.scalar() {
            Some(Scalar::Null) => return self.node.value = Value::Text(SmolStr::default()),
            Some(Scalar::Bool(_)) => "a boolean",
            Some(Scalar::Int(_) | Scalar::Float(_)) => "a number",
            _ => return,
        };
        self.context.reject(
            self.node,
            Rule::WRONG_TYPE,
            format!("without quotes this is {found}, and text belongs here; put it in quotes"),
        );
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
    #[inline(never)]
    fn text(&mut self, wanted: &str) -> &str {
        match &self.node.value {
            Value::Text(_) => {}
            Value::Plain(text) => self.node.value = Value::Text(text.clone()),
            Value::Int(number) => self.node.value = Value::Text(smol_str::format_smolstr!("{number}")),
            _ => self.wrong_type(wanted),
        }
        self.node.as_str().unwrap_or_default()
    }

    #[inline(never)]
    fn fields(&mut self, of: Option<(&'static str, &'static [&'static str])>) -> Fields<'_, 'c, 'r> {
        if self.node.is_null() && self.is_literal() {
            self.node.value = Value::Map(Vec::new());
        } else if self.node.is_null() {
            self.wrong_type("a map, or `{}` for an empty one");
        } else if !matches!(self.node.value, Value::Map(_)) {
            let keys =
                of.map(|(_, fields)| format!(" with {}", crate::finding::wording::one_of(fields))).unwrap_or_default();
            self.wrong_type(&format!("a map{keys}"));
        }
        let entries = if let Value::Map(entries) = &mut self.node.value { entries.as_mut_slice() } else { &mut [] };
        Fields::new(entries, of, self.context)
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

    /// Types for "a number or a name" ask for this, and so does free-form JSON in a manifest.
    fn deserialize_any<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Error> {
        if self.is_literal() {
            match (&self.node.value, self.node.scalar()) {
                (Value::Map(_), _) => return self.deserialize_map(visitor),
                (Value::List(_), _) => return self.deserialize_seq(visitor),
                (_, Some(Scalar::Null)) => return visitor.visit_unit(),
                (_, Some(Scalar::Bool(flag))) => return visitor.visit_bool(flag),
                (_, Some(Scalar::Float(number))) if self.number().is_none() => return visitor.visit_f64(number),
                _ if let Some(number) = self.number() => {
                    self.node.value = Value::Int(number);
                    return visitor.visit_i64(number);
                }
                _ => {}
            }
        }
        match self.number() {
            Some(_) => visitor.visit_i32(self.integer()),
            None => visitor.visit_str(self.text("a number or a string")),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Error> {
        // Also in quotes: kustomize sends an unquoted `on` as `"on"`.
        let flag = if let Value::Bool(flag) = self.node.value {
            Some(flag)
        } else if self.is_literal() && matches!(self.node.value, Value::Text(_)) {
            None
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
        if self.context.dialect.decimals_are_lossy() {
            rewritten::check(self.node, self.context.report);
        }
        if self.is_literal() {
            self.require_literal_text();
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
                if self.node.is_null() && self.is_literal() {
                    self.node.value = Value::Int(0);
                }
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
        visitor.visit_map(self.fields(None))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        mut self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let value = visitor.visit_map(self.fields(Some((name, fields))))?;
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
        let text = SmolStr::from(self.text("a string"));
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

struct Items<'n, 'c, 'r> {
    items: std::slice::IterMut<'n, Node>,
    context: &'n mut Context<'c, 'r>,
}

impl<'de> de::SeqAccess<'de> for Items<'_, '_, '_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        self.items.next().map(|item| self.context.read(item, seed)).transpose()
    }
}

/// The entries of a map, or the known fields of a struct.
struct Fields<'n, 'c, 'r> {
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
    fn new(
        entries: &'n mut [(SmolStr, Node)],
        of: Option<(&'static str, &'static [&'static str])>,
        context: &'n mut Context<'c, 'r>,
    ) -> Self {
        Self { entries, next: 0, of, guessed: Vec::new(), context }
    }

    /// The key of the next entry that is to be read.
    #[inline(never)]
    fn advance(&mut self) -> Option<&str> {
        loop {
            let current = self.next;
            let (key, node) = self.entries.get(current)?;
            self.next += 1;
            let is_instruction =
                self.context.in_overlay && (key.starts_with('$') || (node.is_null() && self.of.is_none()));
            match self.of {
                _ if is_instruction => {}
                Some((owner, fields)) if !fields.contains(&key.as_str()) => {
                    if let Some(field) = self.unknown(owner, fields) {
                        return Some(field);
                    }
                }
                Some(_) if node.is_null() => {}
                _ => return self.entries.get(current).map(|(key, _)| key.as_str()),
            }
        }
    }

    /// Reports the current key. A clear typo is then read as the field that was meant, so that
    /// the field's absence causes no second error.
    fn unknown(&mut self, owner: &str, fields: &'static [&'static str]) -> Option<&'static str> {
        let (key, node) = self.entries.get(self.next.checked_sub(1)?)?;
        let meant = unknown::report(owner, fields, (key, node), self.context.dialect, self.context.report)?;
        if self.guessed.contains(&meant) {
            return None;
        }
        self.guessed.push(meant);
        self.entries.iter().all(|(key, _)| key != meant).then_some(meant)
    }
}

impl<'de> de::MapAccess<'de> for Fields<'_, '_, '_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        self.advance().map(|key| seed.deserialize(key.into_deserializer())).transpose()
    }

    #[inline(never)]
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
struct PlaceAndValue<'n, 'c, 'r> {
    value: NodeDeserializer<'n, 'c, 'r>,
    place_is_read: bool,
}

impl<'n, 'c, 'r> PlaceAndValue<'n, 'c, 'r> {
    fn new(value: NodeDeserializer<'n, 'c, 'r>) -> Self {
        Self { value, place_is_read: false }
    }
}

impl<'de> de::SeqAccess<'de> for PlaceAndValue<'_, '_, '_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        if std::mem::replace(&mut self.place_is_read, true) {
            Ok(self.value.context.read(self.value.node, seed).ok())
        } else {
            seed.deserialize(u64::from(self.value.node.place).into_deserializer()).map(Some)
        }
    }
}

/// A variant that was chosen by the node's form, and holds the node itself.
struct Variant<'n, 'c, 'r> {
    name: &'static str,
    value: NodeDeserializer<'n, 'c, 'r>,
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
