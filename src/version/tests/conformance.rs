//! Both readings of a constraint against the answers of Masterminds/semver v3.5.0.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{constraint, version};
use crate::version::{Constraint, ParseError, Quirk, Version};

/// `testdata/conformance/README.md` describes the fields.
#[derive(Deserialize)]
struct Table {
    versions: Vec<String>,
    matches: BTreeMap<String, String>,
    invalid: Vec<String>,
    #[serde(default)]
    invalid_versions: Vec<String>,
}

/// Returns how many answers and refusals were checked.
fn check_table(json: &str) -> (usize, usize) {
    let table: Table = serde_json::from_str(json).unwrap();
    let versions: Vec<Version> = table.versions.iter().map(|text| version(text)).collect();
    let digits = |matches: &dyn Fn(&Version) -> bool| -> String {
        versions.iter().map(|version| if matches(version) { '1' } else { '0' }).collect()
    };
    for (text, expected) in &table.matches {
        let constraint = constraint(text);
        let set = constraint.versions();
        assert_eq!(digits(&|version| constraint.matches(version)), *expected, "terms of {text:?}");
        assert_eq!(digits(&|version| set.contains(version)), *expected, "set of {text:?}");
    }
    for text in &table.invalid {
        assert!(text.parse::<Constraint>().is_err(), "{text:?} is no constraint");
    }
    for text in &table.invalid_versions {
        assert!(text.parse::<Version>().is_err(), "{text:?} is no version");
    }
    (table.matches.len() * versions.len(), table.invalid.len() + table.invalid_versions.len())
}

#[test]
fn every_answer_and_refusal_of_the_library_holds() {
    assert_eq!(check_table(include_str!("../../../testdata/conformance/constraints.json")), (88_800, 36));
}

#[test]
fn the_odd_cases_that_helm_answered_hold() {
    assert_eq!(check_table(include_str!("../../../testdata/conformance/odd-cases.json")), (1275, 36));
}

#[test]
fn quirks_are_noticed() {
    for (text, quirk) in [
        ("~0.0.0", Some(Quirk::TildeZero)),
        ("2 || ~> v0.0.0-rc", Some(Quirk::TildeZero)),
        ("^*", Some(Quirk::CaretWildcard)),
        ("^x.2", Some(Quirk::CaretWildcard)),
        ("0.1||1 - 2", Some(Quirk::CrampedHyphenRange)),
        ("0.1 ||1.0.0 - 2.0.0", Some(Quirk::CrampedHyphenRange)),
        ("0.1|| 1 - 2", None),
        ("1 - 2||3", None),
        ("~0.0", None),
        ("~*", None),
        ("^0.0.0", None),
    ] {
        assert_eq!(constraint(text).quirk(), quirk, "{text}");
    }
}

#[test]
fn a_refusal_names_its_cause() {
    for (text, error) in [
        (">> 1.0", ParseError::UnknownOperator(">>".into())),
        ("0.4,", ParseError::MissingVersion),
        (">=0.4.0<0.5.0", ParseError::MissingSeparator),
        (">=1 - 2", ParseError::MisplacedHyphen),
        ("1.2.3 -", ParseError::MisplacedHyphen),
        ("1.0.0 - 2.0.0||3.0.0", ParseError::RangeRunsOn),
        ("0.4 && 0.5", ParseError::NotAVersion("&&".into())),
        (">18446744073709551616", ParseError::NumberTooLarge),
        (">1.0.0-01", ParseError::BadPrerelease),
        ("1.0.0+", ParseError::BadBuild),
        (&["1"; 33].join("||"), ParseError::TooManyGroups),
        (&"1 ".repeat(257), ParseError::ConstraintTooLong),
        (&format!("1.0.0-{}", "a".repeat(251)), ParseError::VersionTooLong),
    ] {
        assert_eq!(text.parse::<Constraint>().unwrap_err(), error, "{text}");
    }
}
