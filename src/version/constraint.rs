//! What a constraint is made of, and what each operator asks of a version.

use super::number::{Part, Version};

/// Groups joined by `||`. A version satisfies the constraint if it satisfies any group.
#[derive(Clone, Debug)]
pub(crate) struct Constraint {
    pub(super) groups: Vec<Group>,
    pub(super) quirk: Option<Quirk>,
}

/// A spelling that the dialect accepts, but reads differently from what its author probably meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quirk {
    /// `~0.0.0` matches every release.
    TildeZero,
    /// `^*` matches only 0.0.0.
    CaretWildcard,
    /// A hyphen range that touches `||` is misread. Here it is read as it was meant.
    CrampedHyphenRange,
}

/// Terms that must all hold.
#[derive(Clone, Debug)]
pub(super) struct Group {
    pub terms: Vec<Term>,
}

#[derive(Clone, Debug)]
pub(super) struct Term {
    pub operator: Operator,
    /// The version as written, with 0 for each open part.
    pub base: Version,
    /// The last number that is written before any wildcard. `*` has none.
    pub fixed: Option<Part>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Equal,
    NotEqual,
    Greater,
    GreaterOrEqual,
    Less,
    LessOrEqual,
    Tilde,
    Caret,
}

/// What a term requires, with the dialect's special cases resolved. Each is relative to the term's base.
#[derive(Clone, Copy, Debug)]
pub(super) enum Test {
    Is,
    IsNot,
    Above,
    AtLeast,
    Below,
    AtMost,
    /// At least the base, and equal to it as far as this part.
    AtLeastInSeries(Part),
    AboveSeries(Part),
    AtMostSeries(Part),
    OtherMajor,
    /// `!=1.2.x` excludes only those versions of 1.2 whose prerelease, or lack of one, is the base's.
    OtherMinorOrLabel,
}

impl Constraint {
    /// The first surprising spelling in the constraint.
    pub(crate) fn quirk(&self) -> Option<Quirk> {
        self.quirk
    }
}

impl Group {
    pub(super) fn admits_prereleases(&self) -> bool {
        self.terms.iter().any(|term| term.base.is_prerelease())
    }
}

impl Term {
    pub(super) fn test(&self) -> Test {
        use Operator::*;
        use Part::*;

        match (self.operator, self.fixed, self.base.numbers()) {
            (Equal, Some(Patch), _) => Test::Is,
            (Equal | Tilde, None, _) | (Tilde, Some(Patch), [0, 0, 0]) => Test::AtLeast,
            (Equal | Tilde | Caret, Some(Major), _) => Test::AtLeastInSeries(Major),
            (Equal | Tilde, Some(_), _) => Test::AtLeastInSeries(Minor),

            (Caret, None | Some(Patch), [0, 0, _]) => Test::AtLeastInSeries(Patch),
            (Caret, _, [0, _, _]) => Test::AtLeastInSeries(Minor),
            (Caret, _, _) => Test::AtLeastInSeries(Major),

            (NotEqual, None | Some(Patch), _) => Test::IsNot,
            (NotEqual, Some(Minor), _) => Test::OtherMinorOrLabel,
            (NotEqual, Some(Major), _) => Test::OtherMajor,

            (Greater, None | Some(Patch), _) => Test::Above,
            (Greater, Some(part), _) => Test::AboveSeries(part),
            (GreaterOrEqual, _, _) => Test::AtLeast,

            (Less, _, _) => Test::Below,
            (LessOrEqual, Some(Patch), _) => Test::AtMost,
            (LessOrEqual, part, _) => Test::AtMostSeries(part.unwrap_or(Minor)),
        }
    }

    pub(super) fn quirk(&self) -> Option<Quirk> {
        match (self.operator, self.fixed, self.base.numbers()) {
            (Operator::Tilde, Some(Part::Patch), [0, 0, 0]) => Some(Quirk::TildeZero),
            (Operator::Caret, None, _) => Some(Quirk::CaretWildcard),
            _ => None,
        }
    }
}
