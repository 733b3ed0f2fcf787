//! The set of all versions that satisfy a constraint.

use super::constraint::{Constraint, Group, Term, Test};
use super::number::{Part, Version};
use super::set::VersionSet;
use super::steps::Labels;

impl Constraint {
    pub(super) fn versions(&self) -> VersionSet {
        VersionSet::union(self.groups.iter().map(Group::versions))
    }
}

impl Group {
    fn versions(&self) -> VersionSet {
        let with_prereleases = self.admits_prereleases();
        VersionSet::intersection(self.terms.iter().map(|term| term.versions(with_prereleases)))
    }
}

impl Term {
    fn versions(&self, with_prereleases: bool) -> VersionSet {
        let base = &self.base;
        let at_base = || Some(base.clone());
        let least = || Some(Version::least());
        // The start is included and the end is not. `None` lies beyond the greatest version.
        let between =
            |start, end| VersionSet::from_steps([(start, Labels::ALL), (end, Labels::NONE)], with_prereleases);
        let with_hole = |start, end, kept| {
            VersionSet::from_steps([(least(), Labels::ALL), (Some(start), kept), (end, Labels::ALL)], with_prereleases)
        };
        let with_series_hole = |part, kept| with_hole(base.series_start(part), base.series_end(part), kept);

        match self.test() {
            Test::Is => between(at_base(), base.successor()),
            Test::IsNot => with_hole(base.clone(), base.successor(), Labels::NONE),
            Test::Above => between(base.successor(), None),
            Test::AtLeast => between(at_base(), None),
            Test::Below => between(least(), at_base()),
            Test::AtMost => between(least(), base.successor()),
            Test::AtLeastInSeries(part) => between(at_base(), base.series_end(part)),
            Test::AboveSeries(part) => between(base.series_end(part), None),
            Test::AtMostSeries(part) => between(least(), base.series_end(part)),
            Test::OtherMajor => with_series_hole(Part::Major, Labels::NONE),
            Test::OtherMinorOrLabel => with_series_hole(Part::Minor, Labels::all_but(base.label().clone())),
        }
    }
}
