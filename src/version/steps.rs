//! A step function from versions to the prerelease labels that belong to a set there.
//!
//! Intervals alone cannot hold every constraint: `!=1.2.x-rc` leaves out `1.2.N-rc` for every N.
//! So each stretch of the order says which labels it holds: all but a few, or only a few.

use semver::Prerelease;

use super::number::{Part, Version};

/// A set of prerelease labels that is finite, or whose complement is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Labels {
    /// Whether a label that is no exception belongs.
    by_default: bool,
    /// Sorted, without repeats.
    exceptions: Vec<Prerelease>,
}

/// How membership of two sets gives membership of a third. It must map two `false` to `false`.
pub(super) type Operation = fn(bool, bool) -> bool;

static NO_LABELS: Labels = Labels::NONE;

impl Labels {
    pub(super) const ALL: Self = Self { by_default: true, exceptions: Vec::new() };
    pub(super) const NONE: Self = Self { by_default: false, exceptions: Vec::new() };

    pub(super) fn all_but(label: Prerelease) -> Self {
        Self { by_default: true, exceptions: vec![label] }
    }

    pub(super) fn contains(&self, label: &Prerelease) -> bool {
        self.by_default != self.exceptions.binary_search(label).is_ok()
    }

    /// Drops the exception for releases, whose label is empty.
    pub(super) fn for_prereleases(mut self) -> Self {
        self.exceptions.retain(|label| !label.is_empty());
        self
    }

    fn combine(&self, other: &Self, operation: Operation) -> Self {
        let by_default = operation(self.by_default, other.by_default);
        let mut exceptions: Vec<_> = (self.exceptions.iter().chain(&other.exceptions))
            .filter(|label| operation(self.contains(label), other.contains(label)) != by_default)
            .cloned()
            .collect();
        exceptions.sort_unstable();
        exceptions.dedup();
        Self { by_default, exceptions }
    }

    /// The least version from `start` on that has one of these labels.
    fn first_from(&self, start: &Version) -> Option<Version> {
        if self.by_default {
            // Ends soon: no label comes twice among the successors of a prerelease.
            return std::iter::successors(Some(start.clone()), Version::successor)
                .find(|version| self.contains(version.label()));
        }
        match self.exceptions.iter().find(|label| *label >= start.label()) {
            Some(label) => Some(start.with_label(label.clone())),
            None => {
                let label = self.exceptions.first()?.clone();
                Some(start.series_end(Part::Patch)?.with_label(label))
            }
        }
    }
}

/// The labels that hold from each version up to the next one listed. Before the first, none do.
/// Versions ascend strictly and neighbours differ in their labels, so there is no needless step.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Steps(Vec<Step>);

type Step = (Version, Labels);

impl Steps {
    /// Makes `labels` hold from `start` on. No earlier call may have had a greater start.
    pub(super) fn push(&mut self, start: Version, labels: Labels) {
        self.0.pop_if(|(last, _)| *last == start);
        if *last_labels(&self.0) != labels {
            self.0.push((start, labels));
        }
    }

    pub(super) fn contains(&self, version: &Version) -> bool {
        last_labels(self.split_after(version).0).contains(version.label())
    }

    pub(super) fn combine(&self, other: &Self, operation: Operation) -> Self {
        let mut combined = Self::default();
        let (mut left, mut right) = (self.0.iter().peekable(), other.0.iter().peekable());
        let (mut left_labels, mut right_labels) = (&NO_LABELS, &NO_LABELS);
        while let Some(start) =
            [left.peek().copied(), right.peek().copied()].into_iter().flatten().map(|(at, _)| at).min()
        {
            left_labels = left.next_if(|(at, _)| at == start).map_or(left_labels, |(_, labels)| labels);
            right_labels = right.next_if(|(at, _)| at == start).map_or(right_labels, |(_, labels)| labels);
            combined.push(start.clone(), left_labels.combine(right_labels, operation));
        }
        combined
    }

    /// The least version of this set that `operation` keeps. `other` is searched, not read through,
    /// so a short range costs little against a long list.
    pub(super) fn first(&self, other: &Self, operation: Operation) -> Option<Version> {
        let steps = self.0.iter().map(|(start, labels)| (start, labels));
        stretches(steps, None).filter(|(_, _, labels)| **labels != Labels::NONE).find_map(|(start, end, labels)| {
            let (before, after) = other.split_after(start);
            let within = after.iter().map(|(at, labels)| (at, labels)).take_while(|(at, _)| is_before(at, end));
            stretches(std::iter::once((start, last_labels(before))).chain(within), end).find_map(
                |(start, end, theirs)| {
                    labels.combine(theirs, operation).first_from(start).filter(|version| is_before(version, end))
                },
            )
        })
    }

    /// The steps that start at or before `version`, and the others.
    fn split_after(&self, version: &Version) -> (&[Step], &[Step]) {
        let count = self.0.partition_point(|(start, _)| start <= version);
        self.0.split_at_checked(count).unwrap_or_default()
    }
}

/// Each step as its start, its end and its labels. The last one ends at `end`.
fn stretches<'a>(
    steps: impl Iterator<Item = (&'a Version, &'a Labels)>,
    end: Option<&'a Version>,
) -> impl Iterator<Item = (&'a Version, Option<&'a Version>, &'a Labels)> {
    let mut steps = steps.peekable();
    std::iter::from_fn(move || {
        let (start, labels) = steps.next()?;
        Some((start, steps.peek().map(|&(next, _)| next).or(end), labels))
    })
}

fn last_labels(steps: &[Step]) -> &Labels {
    steps.last().map_or(&NO_LABELS, |(_, labels)| labels)
}

fn is_before(version: &Version, end: Option<&Version>) -> bool {
    end.is_none_or(|end| version < end)
}
