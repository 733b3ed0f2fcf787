//! Text to versions and constraints.

use std::str::FromStr;

use semver::{BuildMetadata, Prerelease};

use super::constraint::{Constraint, Group, Operator, Quirk, Term};
use super::number::{Part, Version};

pub(super) const MAX_VERSION_BYTES: usize = 256;
pub(super) const MAX_CONSTRAINT_BYTES: usize = 512;
pub(super) const MAX_GROUPS: usize = 32;

const OPERATORS: [(&str, Operator); 11] = [
    ("!=", Operator::NotEqual),
    (">=", Operator::GreaterOrEqual),
    ("=>", Operator::GreaterOrEqual),
    ("<=", Operator::LessOrEqual),
    ("=<", Operator::LessOrEqual),
    ("~>", Operator::Tilde),
    ("=", Operator::Equal),
    (">", Operator::Greater),
    ("<", Operator::Less),
    ("~", Operator::Tilde),
    ("^", Operator::Caret),
];

/// Why a text is no version or no constraint.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ParseError {
    VersionTooLong,
    ConstraintTooLong,
    TooManyGroups,
    /// The text ends, or a separator comes, where a version is due.
    MissingVersion,
    UnknownOperator(String),
    /// Two terms touch, as in `>=1<2`.
    MissingSeparator,
    /// A hyphen range has an operator, or follows another term without a comma.
    MisplacedHyphen,
    /// A hyphen range touches the `||` after it, as in `1.0.0 - 2.0.0||3.0.0`.
    RangeRunsOn,
    NotAVersion(String),
    NumberTooLarge,
    BadPrerelease,
    BadBuild,
}

impl FromStr for Version {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        if text.len() > MAX_VERSION_BYTES {
            return Err(ParseError::VersionTooLong);
        }
        let pieces = Pieces::split(text);
        if !pieces.has_numbers_of(|byte| byte.is_ascii_digit()) {
            return Err(ParseError::NotAVersion(text.to_owned()));
        }
        pieces.version().map(|(version, _)| version)
    }
}

impl FromStr for Constraint {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        if text.len() > MAX_CONSTRAINT_BYTES {
            return Err(ParseError::ConstraintTooLong);
        }
        let group_count = text.split("||").count();
        if group_count > MAX_GROUPS {
            return Err(ParseError::TooManyGroups);
        }

        let mut groups = Vec::with_capacity(group_count);
        let mut quirk = None;
        let mut remaining = Some(text);
        while let Some(text) = remaining {
            let (own, following) = cut(text, "||");
            let group = group(own, following.unwrap_or_default())?;
            let cramped = !groups.is_empty() && after_hyphen(split_word(own).1).is_some() && !own.starts_with(is_space);
            quirk = quirk
                .or(cramped.then_some(Quirk::CrampedHyphenRange))
                .or_else(|| group.terms.iter().find_map(Term::quirk));
            groups.push(group);
            remaining = following;
        }
        Ok(Self { groups, quirk })
    }
}

/// Reads one group. `following` is the text after the `||` that ends it.
fn group(text: &str, following: &str) -> Result<Group, ParseError> {
    let mut terms = Vec::new();
    let mut rest = skip_spaces(text);
    // The library drops the space before a hyphen range, so only a comma or another range can precede one.
    let mut range_may_start = true;
    loop {
        let (operator, after_operator) = operator(rest)?;
        let (word, after_word) = split_word(after_operator);
        let first = term(operator.unwrap_or(Operator::Equal), word)?;
        let upper_end = after_hyphen(after_word);
        if let Some(upper_end) = upper_end {
            if operator.is_some() || !range_may_start {
                return Err(ParseError::MisplacedHyphen);
            }
            let (word, after_word) = split_word(upper_end);
            terms.push(Term { operator: Operator::GreaterOrEqual, ..first });
            terms.push(term(Operator::LessOrEqual, word)?);
            if after_word.is_empty() && runs_on(word, following) {
                return Err(ParseError::RangeRunsOn);
            }
            rest = after_word;
        } else {
            if after_word.starts_with(is_operator_sign) {
                return Err(ParseError::MissingSeparator);
            }
            terms.push(first);
            rest = after_word;
        }

        rest = skip_spaces(rest);
        if rest.is_empty() {
            return Ok(Group { terms });
        }
        let after_comma = rest.strip_prefix(',');
        range_may_start = after_comma.is_some() || upper_end.is_some();
        rest = after_comma.map_or(rest, skip_spaces);
    }
}

/// The library reads the end of a hyphen range on through `||`, and fails at a fourth part.
fn runs_on(upper_end: &str, following: &str) -> bool {
    let run = following.bytes().take_while(|&byte| byte == b'.' || is_part_byte(byte));
    !upper_end.contains(['-', '+']) && upper_end.bytes().chain(run).filter(|&byte| byte == b'.').count() > 2
}

fn operator(text: &str) -> Result<(Option<Operator>, &str), ParseError> {
    let (signs, rest) = split_where(text, |c| !is_operator_sign(c));
    if signs.is_empty() {
        return Ok((None, rest));
    }
    match OPERATORS.iter().find(|(spelling, _)| *spelling == signs) {
        Some(&(_, operator)) => Ok((Some(operator), skip_spaces(rest))),
        None => Err(ParseError::UnknownOperator(signs.to_owned())),
    }
}

fn term(operator: Operator, word: &str) -> Result<Term, ParseError> {
    match word {
        "" => return Err(ParseError::MissingVersion),
        "-" => return Err(ParseError::MisplacedHyphen),
        _ => {}
    }
    let pieces = Pieces::split(word);
    if !pieces.has_numbers_of(is_part_byte) {
        return Err(ParseError::NotAVersion(word.to_owned()));
    }
    let (base, fixed) = pieces.version()?;
    if pieces.filled_length(fixed) > MAX_VERSION_BYTES {
        return Err(ParseError::VersionTooLong);
    }
    Ok(Term { operator, base, fixed })
}

/// The text after ` - `, if that comes next.
fn after_hyphen(text: &str) -> Option<&str> {
    let after_spaces = skip_spaces(text.strip_prefix(is_space)?);
    Some(skip_spaces(after_spaces.strip_prefix('-')?.strip_prefix(is_space)?))
}

/// A version's text, cut at its `-` and `+`.
struct Pieces<'a> {
    whole: &'a str,
    numbers: &'a str,
    prerelease: Option<&'a str>,
    build: Option<&'a str>,
}

impl<'a> Pieces<'a> {
    fn split(whole: &'a str) -> Self {
        let (rest, build) = cut(whole.strip_prefix('v').unwrap_or(whole), "+");
        let (numbers, prerelease) = cut(rest, "-");
        Self { whole, numbers, prerelease, build }
    }

    /// Whether there are one to three parts, each made of such bytes.
    fn has_numbers_of(&self, is_allowed: impl Fn(u8) -> bool) -> bool {
        let mut parts = self.numbers.split('.').enumerate();
        parts.all(|(index, part)| index < 3 && !part.is_empty() && part.bytes().all(&is_allowed))
    }

    /// The version, and the last of its numbers that comes before any wildcard.
    fn version(&self) -> Result<(Version, Option<Part>), ParseError> {
        let mut numbers = [0; 3];
        let mut fixed = None;
        let slots = numbers.iter_mut().zip([Part::Major, Part::Minor, Part::Patch]);
        for (digits, (number, part)) in self.fixed_numbers().zip(slots) {
            if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
                return Err(ParseError::NotAVersion(self.whole.to_owned()));
            }
            *number = digits.parse().map_err(|_| ParseError::NumberTooLarge)?;
            fixed = Some(part);
        }
        let label = match self.prerelease {
            None => Prerelease::EMPTY,
            Some("") => return Err(ParseError::BadPrerelease),
            Some(text) => Prerelease::new(text).map_err(|_| ParseError::BadPrerelease)?,
        };
        if self.build.is_some_and(|text| text.is_empty() || BuildMetadata::new(text).is_err()) {
            return Err(ParseError::BadBuild);
        }
        Ok((Version::new(numbers, label), fixed))
    }

    fn fixed_numbers(&self) -> impl Iterator<Item = &'a str> {
        self.numbers.split('.').take_while(|part| !matches!(*part, "x" | "X" | "*"))
    }

    /// The length that counts against the limit. The library first fills open parts with 0, and
    /// drops the `v` and the build as it does.
    fn filled_length(&self, fixed: Option<Part>) -> usize {
        if fixed == Some(Part::Patch) {
            return self.whole.len();
        }
        let extra_digits: usize = self.fixed_numbers().map(|digits| digits.len().saturating_sub(1)).sum();
        "0.0.0".len() + extra_digits + self.prerelease.map_or(0, |label| label.len() + 1)
    }
}

fn cut<'a>(text: &'a str, separator: &str) -> (&'a str, Option<&'a str>) {
    text.split_once(separator).map_or((text, None), |(head, tail)| (head, Some(tail)))
}

fn split_word(text: &str) -> (&str, &str) {
    split_where(text, |c| is_space(c) || c == ',' || is_operator_sign(c))
}

fn split_where(text: &str, is_end: impl Fn(char) -> bool) -> (&str, &str) {
    text.find(is_end).and_then(|at| text.split_at_checked(at)).unwrap_or((text, ""))
}

fn skip_spaces(text: &str) -> &str {
    text.trim_start_matches(is_space)
}

/// What the library allows between the dots of a term. After a wildcard, any mix of these passes.
fn is_part_byte(byte: u8) -> bool {
    matches!(byte, b'0'..=b'9' | b'x' | b'X' | b'*' | b'|')
}

fn is_space(c: char) -> bool {
    c.is_ascii_whitespace()
}

fn is_operator_sign(c: char) -> bool {
    matches!(c, '=' | '!' | '<' | '>' | '~' | '^')
}
