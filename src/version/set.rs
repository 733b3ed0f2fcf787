//! Exact sets of versions.

use semver::Prerelease;

use super::number::{Part, Version};
use super::steps::{Labels, Operation, Steps};

const BOTH: Operation = |left, right| left && right;
const EITHER: Operation = |left, right| left || right;
const LEFT_ONLY: Operation = |left, right| left && !right;

/// A set of versions, with releases and prereleases kept apart.
///
/// Every step starts at a version of its own kind. So a gap that holds none, such as the releases
/// of `>1.2.3 <1.2.4`, has no width and disappears.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct VersionSet {
    releases: Steps,
    prereleases: Steps,
}

impl VersionSet {
    /// The set in which each step's labels hold from its version on. The versions must not descend.
    /// A step without one lies beyond the greatest version.
    pub(super) fn from_steps(
        steps: impl IntoIterator<Item = (Option<Version>, Labels)>,
        with_prereleases: bool,
    ) -> Self {
        let mut set = Self::default();
        for (start, labels) in steps {
            let Some(start) = start else { break };
            let has_releases = labels.contains(&Prerelease::EMPTY);
            set.releases.push(start.release(), if has_releases { Labels::ALL } else { Labels::NONE });
            if with_prereleases && let Some(start) = first_prerelease_from(start) {
                set.prereleases.push(start, labels.for_prereleases());
            }
        }
        set
    }

    pub(super) fn single(version: &Version) -> Self {
        let steps = [(Some(version.clone()), Labels::ALL), (version.successor(), Labels::NONE)];
        Self::from_steps(steps, version.is_prerelease())
    }

    pub(super) fn everything() -> Self {
        Self::from_steps([(Some(Version::least()), Labels::ALL)], true)
    }

    pub(super) fn union(sets: impl IntoIterator<Item = Self>) -> Self {
        Self::reduce(sets.into_iter().collect(), EITHER)
    }

    /// Empty if there is no set.
    pub(super) fn intersection(sets: impl IntoIterator<Item = Self>) -> Self {
        Self::reduce(sets.into_iter().collect(), BOTH)
    }

    /// Combines halves, since adding one set at a time would be quadratic.
    fn reduce(mut sets: Vec<Self>, operation: Operation) -> Self {
        if sets.len() < 2 {
            return sets.pop().unwrap_or_default();
        }
        let right = Self::reduce(sets.split_off(sets.len() / 2), operation);
        let left = Self::reduce(sets, operation);
        Self {
            releases: left.releases.combine(&right.releases, operation),
            prereleases: left.prereleases.combine(&right.prereleases, operation),
        }
    }

    pub(super) fn contains(&self, version: &Version) -> bool {
        if version.is_prerelease() { &self.prereleases } else { &self.releases }.contains(version)
    }

    /// A version of this set.
    pub(super) fn example(&self) -> Option<Version> {
        self.example_outside(&Self::default())
    }

    /// A version of this set that `other` has too.
    pub(super) fn example_inside(&self, other: &Self) -> Option<Version> {
        self.first(other, BOTH)
    }

    /// A version of this set that `other` lacks.
    pub(super) fn example_outside(&self, other: &Self) -> Option<Version> {
        self.first(other, LEFT_ONLY)
    }

    /// The least release, which reads best in a message, else the least prerelease.
    fn first(&self, other: &Self, operation: Operation) -> Option<Version> {
        (self.releases.first(&other.releases, operation))
            .or_else(|| self.prereleases.first(&other.prereleases, operation))
    }
}

fn first_prerelease_from(version: Version) -> Option<Version> {
    if version.is_prerelease() { Some(version) } else { version.series_end(Part::Patch) }
}
