//! Whether one version satisfies a constraint.

use super::constraint::{Constraint, Group, Term, Test};
use super::number::{Part, Version};

impl Constraint {
    pub(crate) fn matches(&self, version: &Version) -> bool {
        self.groups.iter().any(|group| group.matches(version))
    }
}

impl Group {
    fn matches(&self, version: &Version) -> bool {
        (!version.is_prerelease() || self.admits_prereleases()) && self.terms.iter().all(|term| term.matches(version))
    }
}

impl Term {
    fn matches(&self, version: &Version) -> bool {
        let base = &self.base;
        let series = |part| version.numbers_to(part).cmp(&base.numbers_to(part));
        match self.test() {
            Test::Is => version == base,
            Test::IsNot => version != base,
            Test::Above => version > base,
            Test::AtLeast => version >= base,
            Test::Below => version < base,
            Test::AtMost => version <= base,
            Test::AtLeastInSeries(part) => version >= base && series(part).is_eq(),
            Test::AboveSeries(part) => series(part).is_gt(),
            Test::AtMostSeries(part) => series(part).is_le(),
            Test::OtherMajor => series(Part::Major).is_ne(),
            Test::OtherMinorOrLabel => series(Part::Minor).is_ne() || version.label() != base.label(),
        }
    }
}
