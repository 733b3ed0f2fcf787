//! Values with rules of their own. Each is checked once, where it is read.

use std::ops::Deref;

use schemars::JsonSchema;
use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer};
use smol_str::SmolStr;

use crate::finding::wording::quoted;
use crate::image::{self, ImageRef};
use crate::kube::format::{self, Outcome};

/// How a RoleBinding names a ClusterRole.
pub(crate) const CLUSTER_ROLE_PREFIX: &str = "ClusterRole/";

macro_rules! checked_text {
    ($($(#[$doc:meta])* $name:ident: $check:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, JsonSchema)]
        #[schemars(inline)]
        pub(crate) struct $name(pub SmolStr);

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let text = SmolStr::deserialize(deserializer)?;
                $check(&text).map(|()| Self(text)).map_err(D::Error::custom)
            }
        }

        impl Deref for $name {
            type Target = SmolStr;

            fn deref(&self) -> &SmolStr {
                &self.0
            }
        }
    )*};
}

checked_text! {
    DnsLabel: format::dns_label;
    ObjectName: format::dns_subdomain;
    ServiceName: format::service_name;
    KeyReference: key_reference;
    RoleName: role_name;
    RoleReference: |text: &str| role_name(text.strip_prefix(CLUSTER_ROLE_PREFIX).unwrap_or(text));
    AppProtocol: format::qualified_name;
    Host: format::host;
    UrlPath: format::url_path;
    Image: format::image;
    ImageTag: image_tag;
    Gateway: gateway;
    Duration: |text: &str| milliseconds(text).map(drop);
}

/// A whole number from `LOWEST` to `HIGHEST`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Number<const LOWEST: i32, const HIGHEST: i32 = { i32::MAX }>(pub i32);

pub(super) type PortNumber = Number<1, 65535>;

impl<const LOWEST: i32, const HIGHEST: i32> Default for Number<LOWEST, HIGHEST> {
    fn default() -> Self {
        Self(LOWEST)
    }
}

impl<'de, const LOWEST: i32, const HIGHEST: i32> Deserialize<'de> for Number<LOWEST, HIGHEST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = i64::deserialize(deserializer)?;
        format::between(LOWEST.into(), HIGHEST.into(), number).map_err(D::Error::custom)?;
        i32::try_from(number).map(Self).map_err(D::Error::custom)
    }
}

impl<const LOWEST: i32, const HIGHEST: i32> JsonSchema for Number<LOWEST, HIGHEST> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        format!("Number{LOWEST}To{HIGHEST}").into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": "integer", "minimum": LOWEST, "maximum": HIGHEST})
    }
}

/// A port's number or name.
#[derive(Clone, Debug, PartialEq, Eq, Hash, JsonSchema)]
#[schemars(untagged, inline)]
pub(crate) enum PortRef {
    Number(i32),
    Name(SmolStr),
}

impl Default for PortRef {
    fn default() -> Self {
        Self::Number(0)
    }
}

impl std::fmt::Display for PortRef {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Name(name) => f.write_str(&quoted(name)),
        }
    }
}

impl<'de> Deserialize<'de> for PortRef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct NumberOrName;

        impl Visitor<'_> for NumberOrName {
            type Value = PortRef;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("a number or a name")
            }

            fn visit_i32<E: Error>(self, number: i32) -> Result<PortRef, E> {
                Ok(PortRef::Number(number))
            }

            fn visit_str<E: Error>(self, name: &str) -> Result<PortRef, E> {
                Ok(PortRef::Name(name.into()))
            }
        }

        deserializer.deserialize_any(NumberOrName)
    }
}

/// A number of pods, or a percentage of them such as `25%`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, JsonSchema)]
#[schemars(untagged, inline)]
pub(crate) enum PodCount {
    Pods(#[schemars(range(min = 0))] i32),
    Percent(#[schemars(with = "String", regex(pattern = "^[0-9]+%$"))] i32),
}

impl Default for PodCount {
    fn default() -> Self {
        Self::Pods(1)
    }
}

impl PodCount {
    pub(crate) fn is_zero(self) -> bool {
        matches!(self, Self::Pods(0) | Self::Percent(0))
    }
}

impl<'de> Deserialize<'de> for PodCount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = PortRef::deserialize(deserializer)?;
        let count = match &written {
            PortRef::Number(pods) => (*pods >= 0).then_some(Self::Pods(*pods)),
            PortRef::Name(text) => {
                let digits = text.strip_suffix('%').filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()));
                digits.and_then(|digits| digits.parse().ok()).map(Self::Percent)
            }
        };
        count.ok_or_else(|| {
            D::Error::custom(format!("{written} is no count of pods; write 0 or more, or a percentage such as `25%`"))
        })
    }
}

/// Any value. It is read once it is part of the object that gives it a type.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(crate) struct Untyped(#[schemars(with = "serde_json::Value")] serde::de::IgnoredAny);

pub(crate) fn role_name(text: &str) -> Outcome {
    if matches!(text, "" | "." | "..") || text.contains(['/', '%']) {
        return Err(format!("{} is no name of a role; leave out `/` and `%`", quoted(text)));
    }
    Ok(())
}

/// The text is not shown, since it may be the secret itself.
fn key_reference(text: &str) -> Outcome {
    match text.split_once('/').map(|(name, key)| (format::dns_subdomain(name), key)) {
        Some((Ok(()), key)) if !key.is_empty() && !key.contains('/') => Ok(()),
        _ => Err("this names an object and one of its keys; write `NAME/KEY`, such as `db/password`".to_owned()),
    }
}

fn image_tag(text: &str) -> Outcome {
    let cure = "write a tag such as `1.4.2`, or a digest such as `sha256:...`";
    match ImageRef::parse(&image::with_tag("image", text)) {
        Ok(_) => Ok(()),
        Err(_) => Err(format!("{} is neither a tag nor a digest; {cure}", quoted(text))),
    }
}

fn gateway(text: &str) -> Outcome {
    let parts = match text.split_once('/') {
        Some((namespace, name)) => format::dns_label(namespace).and_then(|()| format::dns_subdomain(name)),
        None => format::dns_subdomain(text),
    };
    parts.map_err(|cause| format!("a gateway is written `NAME` or `NAMESPACE/NAME`, and {cause}"))
}

/// The length of a Prometheus duration, whose units go from the largest to the smallest.
pub(crate) fn milliseconds(text: &str) -> Result<u64, String> {
    const UNITS: [(&str, u64); 7] = [
        ("y", 31_536_000_000),
        ("w", 604_800_000),
        ("d", 86_400_000),
        ("h", 3_600_000),
        ("m", 60_000),
        ("s", 1000),
        ("ms", 1),
    ];
    let mut units = UNITS.iter();
    let counts = text.split(|c: char| !c.is_ascii_digit()).filter(|count| !count.is_empty());
    let names = text.split(|c: char| c.is_ascii_digit()).filter(|name| !name.is_empty());
    let total = counts.zip(names).try_fold(0_u64, |total, (count, name)| {
        let (_, length) = units.find(|(unit, _)| *unit == name)?;
        total.checked_add(count.parse::<u64>().ok()?.checked_mul(*length)?)
    });
    let is_whole =
        text == "0" || (text.starts_with(|c: char| c.is_ascii_digit()) && text.ends_with(char::is_alphabetic));
    total.filter(|_| is_whole).ok_or_else(|| {
        format!("{} is no duration; write whole numbers with units, such as `30s` or `1m30s`", quoted(text))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn durations() {
        assert_eq!(super::milliseconds("1m30s5ms"), Ok(90_005));
        for text in ["30", "", "s", "1.5s", "30s1m", "1m1m", "-1s", "30 s", "1m30"] {
            assert!(super::milliseconds(text).is_err(), "{text}");
        }
    }
}
