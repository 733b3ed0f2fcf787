//! The forms of `env`.

use k8s_openapi::api::core::v1 as core;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use smol_str::SmolStr;

use super::shapes::{forms, maps};
use super::values::KeyReference;
use crate::read::{At, Entries, Fragment};

/// A list entry with one of these keys is in Kubernetes' form. Any other is `NAME: VALUE`.
pub(crate) const ENV_VAR_FIELDS: [&str; 3] = ["name", "value", "valueFrom"];

forms! {
    #[expect(dead_code, reason = "the variables are built from the node")]
    Env { "map" => Map(Entries<At<EnvValue>>), "list" => List(Vec<At<EnvEntry>>), }
    /// A value, or the body of Kubernetes' `valueFrom`.
    #[expect(dead_code, reason = "the variable is built from the node")]
    EnvValue { "scalar" => Literal(SmolStr), "map" => From(Fragment<EnvSource>), }
}

maps! {
    #[expect(dead_code, reason = "the node goes into the pod as it is")]
    pub(crate) struct EnvSource {
        /// The value, in a form that a downstream package can turn into a source.
        value: Option<SmolStr>,
        /// `NAME/KEY`, short for `secretKeyRef`.
        secret: Option<KeyReference>,
        /// `NAME/KEY`, short for `configMapKeyRef`.
        config_map: Option<KeyReference>,
        /// Whether the pod starts without that `secret` or `configMap`.
        optional: Option<bool>,
        /// A path such as `metadata.name`, short for `fieldRef`.
        field: Option<SmolStr>,
        secret_key_ref: Option<Fragment<core::SecretKeySelector>>,
        config_map_key_ref: Option<Fragment<core::ConfigMapKeySelector>>,
        field_ref: Option<Fragment<core::ObjectFieldSelector>>,
        resource_field_ref: Option<Fragment<core::ResourceFieldSelector>>,
        file_key_ref: Option<Fragment<core::FileKeySelector>>,
    }
}

/// An entry of the list form. The finished pod's check reports a key that Kubernetes' form does not have.
#[derive(Debug, Default)]
pub(crate) struct EnvEntry;

impl<'de> Deserialize<'de> for EnvEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self)
    }
}

impl<'de> Visitor<'de> for EnvEntry {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a variable")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self, A::Error> {
        let mut is_first = true;
        while let Some(key) = map.next_key::<SmolStr>()? {
            match key.as_str() {
                "name" | "value" => _ = map.next_value::<Option<SmolStr>>()?,
                "valueFrom" => _ = map.next_value::<Option<Fragment<core::EnvVarSource>>>()?,
                _ if is_first => _ = map.next_value::<At<EnvValue>>()?,
                _ => _ = map.next_value::<IgnoredAny>()?,
            }
            is_first = false;
        }
        Ok(self)
    }
}

impl schemars::JsonSchema for EnvEntry {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "EnvEntry".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({
            "description": "`NAME: VALUE`, or Kubernetes' entry with `name`.",
            "anyOf": [
                generator.subschema_for::<core::EnvVar>(),
                {"type": "object", "maxProperties": 1, "additionalProperties": generator.subschema_for::<EnvValue>()},
            ],
        })
    }
}
