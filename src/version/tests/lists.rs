//! Worked examples of lists against tags and ranges.

use super::{list, range, version};
use crate::version::{Coverage, check_entry};

const MAX: u64 = u64::MAX;

#[test]
fn a_version_must_satisfy_an_entry_and_any_other_tag_must_equal_one() {
    let tags = list(&["v0.4", "latest", "", "2.x"]);
    for tag in ["v0.4", "0.4.7", "2.1", "latest", "", "2.x"] {
        assert!(tags.allows(tag), "{tag}");
    }
    for tag in ["0.5.0", "0.4.7-rc.1", "Latest", "2.1.x"] {
        assert!(!tags.allows(tag), "{tag}");
    }
    assert!(!list(&[]).allows(""));
}

#[test]
fn only_a_lone_asterisk_matches_anything() {
    for tag in ["1.0.0-rc.1", "latest", ""] {
        assert!(list(&["*"]).allows(tag), "{tag}");
        assert!(!list(&["x", "* || 1"]).allows(tag), "{tag}");
    }
}

#[test]
fn an_entry_is_a_constraint_a_tag_or_empty() {
    assert!(check_entry("~1.2").unwrap().is_some());
    for literal in ["latest", "", "1.0.0_rc1", "V0.4"] {
        assert!(check_entry(literal).unwrap().is_none(), "{literal}");
    }
    assert_eq!(
        check_entry("1 && 2").unwrap_err().to_string(),
        "`1 && 2` is neither an image tag nor a constraint: `&&` joins nothing; join terms with a space or a comma"
    );
}

#[test]
fn a_gap_without_a_version_is_empty() {
    for text in [
        ">1.2.3 <1.2.4",
        ">1.2.3 <1.2.4-0",
        ">1.0.0-a <1.0.0-a.0",
        ">=1.2.3-a <1.2.3-a.0 !=1.2.x-a",
        "<0.0.0",
        "<0.0.0-0",
        &format!(">{MAX}"),
        &format!(">{MAX}.{MAX}.{MAX} >=0-0"),
    ] {
        assert_eq!(range(text).coverage(&list(&["*"])).unwrap(), Coverage::Empty, "{text}");
    }
}

#[test]
fn the_example_is_the_least_release_else_the_least_prerelease() {
    for (text, example) in [
        (">1.2.3-rc", "1.2.3"),
        (">1.2.3 <1.2.4-rc", "1.2.4-0"),
        (">1.0.0-a <1.0.0-b", "1.0.0-a.0"),
        (">=1.2.3-a <1.2.3 !=1.2.x-a !=1.2.x-a.0", "1.2.3-a.0.0"),
        ("~1.2 !=1.2.0 !=1.2.1", "1.2.2"),
        (&format!(">1.2.{MAX}"), "1.3.0"),
        (&format!(">1.{MAX}"), "2.0.0"),
    ] {
        assert_eq!(range(text).example().unwrap(), Some(version(example)), "{text}");
    }
}

#[test]
fn entries_cover_a_range_together() {
    for (text, entries) in [
        ("~0.4", &[">=0.4.0 <0.5.0"][..]),
        ("^1", &["1.0 - 1.2.3", ">=1.2.4 <2"]),
        (">=1.0.0 <=1.0.2", &["1.0.2", "v1.0.0", "1.0.1"]),
        ("^1", &["!=1.2.3", "1.2.3"]),
        ("~1.2.0-0", &["!=1.2.x-a", "!=1.2.x-b"]),
        (">=0.0.0-0", &["*"]),
    ] {
        assert!(matches!(range(text).coverage(&list(entries)).unwrap(), Coverage::Full { .. }), "{text}");
    }
}

#[test]
fn a_hole_is_found_however_small() {
    for (text, entries, inside, outside) in [
        (">=0.4.3", &["~0.4"][..], "0.4.3", "0.5.0"),
        ("^1", &["!=1.7.3"], "1.0.0", "1.7.3"),
        ("^1.0.0-0", &["^1"], "1.0.0", "1.0.0-0"),
        ("^1.0.0-0", &["1.0.0-0 - 1.2.3", ">=1.2.4 >0-0"], "1.0.0", "1.2.4-0"),
        (">=1.2.5-b", &["!=1.2.x-a"], "1.2.5", "1.2.6-a"),
    ] {
        let expected = Coverage::Partial { inside: version(inside), outside: version(outside) };
        assert_eq!(range(text).coverage(&list(entries)).unwrap(), expected, "{text}");
    }
}

#[test]
fn a_short_entry_names_one_version_though_it_matches_a_series() {
    let tags = list(&["v0.4", "~0.5"]);
    assert_eq!(range("<1").example_named_by(&tags).unwrap(), Some(version("0.4.0")));
    assert_eq!(range(">0.4.0").example_named_by(&tags).unwrap(), None);
    assert_eq!(range(">0.4.0").example_inside(&tags).unwrap(), Some(version("0.4.1")));
}
