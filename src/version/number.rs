//! A version, and its neighbours in the order of all versions.

use semver::{BuildMetadata, Prerelease};

/// A version, ordered by SemVer precedence. Its `v` and its build are not kept, since neither
/// affects a match.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Version(pub(super) semver::Version);

/// One of the three numbers of a version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Major,
    Minor,
    Patch,
}

impl Version {
    pub(super) fn new([major, minor, patch]: [u64; 3], pre: Prerelease) -> Self {
        Self(semver::Version { major, minor, patch, pre, build: BuildMetadata::EMPTY })
    }

    /// `0.0.0-0`, which no version precedes.
    pub(super) fn least() -> Self {
        Self::least_of([0; 3])
    }

    fn least_of(numbers: [u64; 3]) -> Self {
        Self::new(numbers, Prerelease::new("0").unwrap_or_default())
    }

    pub(crate) fn is_prerelease(&self) -> bool {
        !self.0.pre.is_empty()
    }

    /// This version without its prerelease.
    pub(crate) fn release(&self) -> Self {
        self.with_label(Prerelease::EMPTY)
    }

    pub(super) fn numbers(&self) -> [u64; 3] {
        [self.0.major, self.0.minor, self.0.patch]
    }

    /// The prerelease, which is empty in a release.
    pub(super) fn label(&self) -> &Prerelease {
        &self.0.pre
    }

    pub(super) fn with_label(&self, label: Prerelease) -> Self {
        Self::new(self.numbers(), label)
    }

    /// The numbers as far as `part`, with zeros after it.
    pub(super) fn numbers_to(&self, part: Part) -> [u64; 3] {
        let [major, minor, patch] = self.numbers();
        match part {
            Part::Major => [major, 0, 0],
            Part::Minor => [major, minor, 0],
            Part::Patch => [major, minor, patch],
        }
    }

    /// The least version that agrees with this one as far as `part`.
    pub(super) fn series_start(&self, part: Part) -> Self {
        Self::least_of(self.numbers_to(part))
    }

    /// The least version above all that agree with this one as far as `part`, if there is any.
    pub(super) fn series_end(&self, part: Part) -> Option<Self> {
        let [major, minor, patch] = self.numbers();
        let next_major = || Some([major.checked_add(1)?, 0, 0]);
        let next_minor = || Some([major, minor.checked_add(1)?, 0]);
        let next_patch = || Some([major, minor, patch.checked_add(1)?]);
        let numbers = match part {
            Part::Major => next_major(),
            Part::Minor => next_minor().or_else(next_major),
            Part::Patch => next_patch().or_else(next_minor).or_else(next_major),
        };
        numbers.map(Self::least_of)
    }

    /// The least version above this one: `1.0.0-rc.0` for `1.0.0-rc`, and `1.0.1-0` for `1.0.0`.
    pub(super) fn successor(&self) -> Option<Self> {
        if self.is_prerelease() {
            let label = Prerelease::new(&format!("{}.0", self.label())).ok()?;
            Some(self.with_label(label))
        } else {
            self.series_end(Part::Patch)
        }
    }
}
