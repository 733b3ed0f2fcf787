//! How a finding names a field.

use std::fmt::Write;

use super::wording::shortened;
use crate::yaml::Step;

/// `spec.ports[1].name`; a key with a dot or a slash is written `labels["a/b"]`.
pub(crate) fn field_path(steps: impl IntoIterator<Item = Step>) -> String {
    let is_simple = |key: &str| !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || "_-$".contains(c));
    let mut path = String::new();
    for step in steps {
        let _ = match step {
            Step::Index(index) => write!(path, "[{index}]"),
            Step::Key(key) if is_simple(&key) => {
                write!(path, "{}{}", if path.is_empty() { "" } else { "." }, shortened(&key))
            }
            // In `env: {NAME=secret}` the value is part of the key, and must not be shown.
            Step::Key(key) => write!(path, "[{:?}]", shortened(key.split_inclusive('=').next().unwrap_or(&key))),
        };
    }
    path
}
