//! A `tags` list, and how it matches one tag or a whole range.

use std::collections::HashSet;

use super::set::VersionSet;
use super::{Constraint, ParseError, Version};
use crate::image;

/// The entry that matches any tag, whether it is a version or not.
pub(crate) const WILDCARD: &str = "*";

/// An entry of a `tags` list that is neither a constraint, an OCI tag nor empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct InvalidEntry {
    pub(super) entry: String,
    pub(super) cause: ParseError,
}

/// Checks one entry of a `tags` list, and gives its constraint if it is one.
pub(crate) fn check_entry(entry: &str) -> Result<Option<Constraint>, InvalidEntry> {
    match entry.parse() {
        Ok(constraint) => Ok(Some(constraint)),
        Err(_) if entry.is_empty() || image::is_tag(entry) => Ok(None),
        Err(cause) => Err(InvalidEntry { entry: entry.to_owned(), cause }),
    }
}

/// The entries of a `tags` list, indexed so that a match costs the logarithm of their number.
/// An invalid entry matches only its own text.
#[derive(Clone, Debug, Default)]
pub(crate) struct TagList {
    entries: HashSet<String>,
    /// The versions that the list matches.
    served: VersionSet,
    /// The entries that are themselves versions.
    named: VersionSet,
}

impl<S: AsRef<str>> FromIterator<S> for TagList {
    fn from_iter<I: IntoIterator<Item = S>>(entries: I) -> Self {
        let entries: HashSet<String> = entries.into_iter().map(|entry| entry.as_ref().to_owned()).collect();
        let served = if entries.contains(WILDCARD) {
            VersionSet::everything()
        } else {
            let constraints = entries.iter().filter_map(|entry| entry.parse::<Constraint>().ok());
            VersionSet::union(constraints.map(|constraint| constraint.versions()))
        };
        let versions = entries.iter().filter_map(|entry| entry.parse().ok());
        let named = VersionSet::union(versions.map(|version| VersionSet::single(&version)));
        Self { entries, served, named }
    }
}

impl TagList {
    /// Makes each entry but `*` stand for one version at most: its own.
    pub(crate) fn into_exact(mut self) -> Self {
        if !self.has_wildcard() {
            self.served = self.named.clone();
        }
        self
    }

    /// Whether the list matches a concrete tag: `*` matches any, a version must satisfy an entry,
    /// and any other tag must equal one. An image without a tag has the tag `""`.
    pub(crate) fn allows(&self, tag: &str) -> bool {
        match tag.parse() {
            Ok(version) => self.allows_version(&version),
            Err(_) => self.has_entry(tag) || self.has_wildcard(),
        }
    }

    pub(crate) fn allows_version(&self, version: &Version) -> bool {
        self.served.contains(version)
    }

    pub(crate) fn has_entry(&self, text: &str) -> bool {
        self.entries.contains(text)
    }

    pub(crate) fn has_wildcard(&self) -> bool {
        self.has_entry(WILDCARD)
    }
}

/// A constraint, made ready to be compared with lists.
///
/// Each answer is a version that proves it: the least such release, else the least such prerelease.
/// It is given only after the code that matches a concrete tag has confirmed it.
#[derive(Clone, Debug)]
pub(crate) struct Range {
    constraint: Constraint,
    versions: VersionSet,
}

/// A version on which `eval` and `span` disagree. That is a bug in this code, not in the input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Disagreement(pub(super) Version);

/// How much of a range a list matches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Coverage {
    /// The range holds no version.
    Empty,
    Full {
        inside: Version,
    },
    Partial {
        inside: Version,
        outside: Version,
    },
    Disjoint {
        outside: Version,
    },
}

impl From<Constraint> for Range {
    fn from(constraint: Constraint) -> Self {
        Self { versions: constraint.versions(), constraint }
    }
}

impl Range {
    /// A version in the range.
    pub(crate) fn example(&self) -> Result<Option<Version>, Disagreement> {
        self.confirm(self.versions.example(), |_| true)
    }

    /// A version in the range that the list matches.
    pub(crate) fn example_inside(&self, list: &TagList) -> Result<Option<Version>, Disagreement> {
        self.confirm(self.versions.example_inside(&list.served), |version| list.allows_version(version))
    }

    /// A version in the range that is itself an entry of the list.
    pub(crate) fn example_named_by(&self, list: &TagList) -> Result<Option<Version>, Disagreement> {
        self.confirm(self.versions.example_inside(&list.named), |version| list.allows_version(version))
    }

    pub(crate) fn coverage(&self, list: &TagList) -> Result<Coverage, Disagreement> {
        let outside =
            self.confirm(self.versions.example_outside(&list.served), |version| !list.allows_version(version))?;
        Ok(match (self.example_inside(list)?, outside) {
            (None, None) => Coverage::Empty,
            (Some(inside), None) => Coverage::Full { inside },
            (Some(inside), Some(outside)) => Coverage::Partial { inside, outside },
            (None, Some(outside)) => Coverage::Disjoint { outside },
        })
    }

    fn confirm(
        &self,
        witness: Option<Version>,
        is_right: impl Fn(&Version) -> bool,
    ) -> Result<Option<Version>, Disagreement> {
        match witness {
            Some(version) if !(self.constraint.matches(&version) && is_right(&version)) => Err(Disagreement(version)),
            confirmed => Ok(confirmed),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_witness_that_the_terms_refuse_gives_no_verdict() {
        let constraint = |text: &str| text.parse::<Constraint>().unwrap();
        let broken = Range { constraint: constraint("^1"), versions: constraint("1 - 2").versions() };
        let disagreement = broken.coverage(&["^1"].into_iter().collect()).unwrap_err();
        assert!(disagreement.to_string().contains("`2.0.0`"));
    }
}
