//! Versions and constraints. The input is a version, a range and the entries of a `tags` list, one to a line.
//!
//! A constraint is read both term by term and as a set of versions, so each reading checks the other.

#![no_main]

#[allow(dead_code)]
#[path = "../../src/image/mod.rs"]
mod image;
#[allow(dead_code)]
#[path = "../../src/finding"]
mod finding {
    pub mod wording;
}
#[allow(dead_code, unused_imports)]
#[path = "../../src/version/mod.rs"]
mod version;

use version::{Constraint, Coverage, Range, TagList, Version, WILDCARD, check_entry};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let lines: Vec<_> = input.split('\n').collect();
    let [version, range, entries @ ..] = lines.as_slice() else { return };
    let mut constraints = Vec::new();
    for entry in entries {
        match check_entry(entry) {
            Ok(constraint) => constraints.extend(constraint),
            Err(invalid) => assert!(!invalid.to_string().contains('\n')),
        }
    }
    let list: TagList = entries.iter().collect();
    let is_served = |version: &Version| {
        entries.contains(&WILDCARD) || constraints.iter().any(|constraint| constraint.matches(version))
    };

    let version = version.parse::<Version>().ok();
    if let Some(version) = &version {
        assert_eq!(list.allows_version(version), is_served(version));
    }

    let Ok(range) = range.parse::<Constraint>() else { return };
    let (inside, outside) = match Range::from(range.clone()).coverage(&list).unwrap() {
        Coverage::Empty => (None, None),
        Coverage::Full { inside } => (Some(inside), None),
        Coverage::Partial { inside, outside } => (Some(inside), Some(outside)),
        Coverage::Disjoint { outside } => (None, Some(outside)),
    };
    assert!(inside.iter().all(|inside| range.matches(inside) && is_served(inside)));
    assert!(outside.iter().all(|outside| range.matches(outside) && !is_served(outside)));
    if let Some(version) = version.filter(|version| range.matches(version)) {
        let witness = if is_served(&version) { inside } else { outside };
        assert!(witness.is_some(), "the verdict overlooks {version}");
    }
});
