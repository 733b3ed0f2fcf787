//! The shapes that the spec's types come in.

use smol_str::SmolStr;

use crate::read::{At, Entries};

/// A value that may be left out, with its place.
pub(crate) type Field<T> = Option<At<T>>;
/// `enabled`, which is applied to the nodes before they are read.
pub(super) type Switch = Option<bool>;
pub(crate) type TextMap = Entries<At<SmolStr>>;

/// Declares structs that are read from a map with camel-case keys.
macro_rules! maps {
    ($($item:item)*) => {$(
        #[derive(Debug, Default, serde::Deserialize, schemars::JsonSchema)]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        $item
    )*};
}

/// Declares an enum whose variant is chosen by the form of the node.
macro_rules! forms {
    ($($(#[$doc:meta])* $name:ident { $($form:literal => $variant:ident($content:ty),)* })*) => {$(
        $(#[$doc])*
        #[derive(Debug, Default, serde::Deserialize, schemars::JsonSchema)]
        #[schemars(untagged)]
        pub(crate) enum $name {
            $(#[serde(rename = $form)] $variant($content),)*
            #[default]
            #[serde(skip)]
            Unreadable,
        }
    )*};
}

/// Declares enums that are written as one word. The first variant is the default.
macro_rules! words {
    ($($name:ident { $first:ident = $first_word:literal $(, $other:ident = $word:literal)* })*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Deserialize, schemars::JsonSchema)]
        pub enum $name {
            #[default]
            #[serde(rename = $first_word)]
            $first,
            $(#[serde(rename = $word)] $other,)*
        }

        impl From<$name> for &'static str {
            fn from(word: $name) -> Self {
                match word {
                    $name::$first => $first_word,
                    $($name::$other => $word,)*
                }
            }
        }
    )*};
}

pub(super) use {forms, maps, words};
