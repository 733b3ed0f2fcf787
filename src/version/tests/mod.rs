mod conformance;
mod lists;
mod properties;

use super::{Constraint, Range, TagList, Version};

fn version(text: &str) -> Version {
    text.parse().unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

fn constraint(text: &str) -> Constraint {
    text.parse().unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

fn range(text: &str) -> Range {
    constraint(text).into()
}

fn list(entries: &[&str]) -> TagList {
    entries.iter().collect()
}
