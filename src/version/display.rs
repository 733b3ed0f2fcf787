//! Versions, faults and quirks as text. Each fault is one line that ends with its cure.

use std::fmt::{self, Display, Formatter};

use super::parse::{MAX_CONSTRAINT_BYTES, MAX_GROUPS, MAX_VERSION_BYTES};
use super::{Disagreement, InvalidEntry, ParseError, Quirk, Version};
use crate::finding::wording::quoted;

impl Display for Version {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Display for Disagreement {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "this function's two readings of the range differ on `{}`, so it is unchecked; report this as a bug",
            self.0
        )
    }
}

impl Display for ParseError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::VersionTooLong => write!(f, "a version is too long; keep it within {MAX_VERSION_BYTES} bytes"),
            Self::ConstraintTooLong => write!(f, "it is too long; keep it within {MAX_CONSTRAINT_BYTES} bytes"),
            Self::TooManyGroups => write!(f, "it has too many groups; join at most {MAX_GROUPS} with `||`"),
            Self::MissingVersion => f.write_str(
                "a version is missing; write one after each operator, and on both sides of each comma and `||`",
            ),
            Self::UnknownOperator(signs) => write!(f, "{} is no operator; write `=`, `!=`, `>`, `>=`, `<`, `<=`, `~` or `^`", quoted(signs)),
            Self::MissingSeparator => f.write_str("two terms touch; put a space or a comma between them"),
            Self::MisplacedHyphen => f.write_str(
                "a hyphen range is two versions without operators; write it as `1.2 - 1.4`, after a comma if a term precedes it",
            ),
            Self::RangeRunsOn => f.write_str("a hyphen range runs into the next group; put a space on each side of `||`"),
            Self::NotAVersion(word) => match word.as_str() {
                "&&" | "&" | "and" | "AND" => write!(f, "`{word}` joins nothing; join terms with a space or a comma"),
                "|" | "or" | "OR" => write!(f, "`{word}` joins nothing; join alternatives with `||`"),
                _ => write!(f, "{} is no version; write one such as `v1.2.3`, or a range such as `>=1.2 <2`", quoted(word)),
            },
            Self::NumberTooLarge => write!(f, "a number is too large; write at most {}", u64::MAX),
            Self::BadPrerelease => f.write_str(
                "a prerelease is malformed; write letters, digits and hyphens between dots, and no number with a leading zero",
            ),
            Self::BadBuild => f.write_str("a build is malformed; after the `+` write letters, digits and hyphens between dots"),
        }
    }
}

impl std::error::Error for ParseError {}

impl Display for InvalidEntry {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} is neither an image tag nor a constraint: {}", quoted(&self.entry), self.cause)
    }
}

impl std::error::Error for InvalidEntry {}

impl Display for Quirk {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TildeZero => "`~0.0.0` matches every release; write `0.0.x` for that series, or `>=0.0.0` for all",
            Self::CaretWildcard => "`^*` matches only 0.0.0; write `>=0.0.0` for every release",
            Self::CrampedHyphenRange => {
                "Porch misreads a hyphen range that touches `||`; put a space on each side of `||`"
            }
        })
    }
}
