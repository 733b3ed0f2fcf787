//! Range verdicts against brute force, on constraints drawn with a fixed seed.

use std::sync::LazyLock;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{constraint, range, version};
use crate::version::{Constraint, Coverage, TagList, Version};

/// Groups of terms.
type Groups = Vec<Vec<String>>;

/// Holds the least member of every set that the terms below can make: the numbers go one past
/// theirs, and each label has as many successors as there are labels to skip. So brute force over
/// it is exact, and is compared for equality. Releases come first, as among witnesses.
static GRID: LazyLock<Vec<Version>> = LazyLock::new(|| {
    let labels = ["", "-0", "-0.0", "-a", "-a.0", "-a.0.0", "-b", "-b.0"];
    let numbers = (0..64).map(|n| format!("{}.{}.{}", n / 16, n / 4 % 4, n % 4));
    let mut grid: Vec<_> =
        numbers.flat_map(|numbers| labels.map(|label| version(&format!("{numbers}{label}")))).collect();
    grid.sort_by_key(|version| (version.is_prerelease(), version.clone()));
    grid
});

fn term() -> impl Strategy<Value = String> {
    let operator = select(&["", "!=", "!=", "!=", ">", ">=", ">=", "<", "<=", "<=", "~", "^"][..]);
    let parts = vec(select(&["0", "0", "1", "1", "1", "2", "2", "x"][..]), 1..=3);
    let label = select(&["", "", "", "", "-0", "-a", "-a.0", "-b"][..]);
    (operator, parts, label).prop_map(|(operator, parts, label)| format!("{operator}{}{label}", parts.join(".")))
}

fn groups() -> impl Strategy<Value = Groups> {
    vec(vec(term(), 1..=3), 1..=3)
}

fn shuffled<T: Clone + std::fmt::Debug>(outer: Vec<Vec<T>>) -> impl Strategy<Value = Vec<Vec<T>>> {
    outer.into_iter().map(|inner| Just(inner).prop_shuffle()).collect::<Vec<_>>().prop_shuffle()
}

fn text(groups: &Groups) -> String {
    groups.iter().map(|terms| terms.join(" ")).collect::<Vec<_>>().join(" || ")
}

fn coverage(request: &Groups, entries: &[Groups]) -> Coverage {
    range(&text(request)).coverage(&entries.iter().map(text).collect()).unwrap()
}

fn brute_force(request: &Constraint, entries: &[Constraint]) -> Coverage {
    let first = |served| {
        let is_served = |version| entries.iter().any(|entry| entry.matches(version));
        GRID.iter().find(|version| request.matches(version) && is_served(version) == served).cloned()
    };
    match (first(true), first(false)) {
        (None, None) => Coverage::Empty,
        (Some(inside), None) => Coverage::Full { inside },
        (Some(inside), Some(outside)) => Coverage::Partial { inside, outside },
        (None, Some(outside)) => Coverage::Disjoint { outside },
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1186),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn verdicts_and_witnesses_equal_brute_force(request in groups(), entries in vec(groups(), 0..=3)) {
        let parsed: Vec<_> = entries.iter().map(|entry| constraint(&text(entry))).collect();
        prop_assert_eq!(coverage(&request, &entries), brute_force(&constraint(&text(&request)), &parsed));
    }

    /// With every release served, the verdict rests on prereleases alone.
    #[test]
    fn verdicts_on_prereleases_equal_brute_force(mut request in vec(term(), 1..=3), mut entries in vec(groups(), 1..=3)) {
        request.push(">=0-0".into());
        entries.push(vec![vec!["x".into()]]);
        let request = vec![request];
        let parsed: Vec<_> = entries.iter().map(|entry| constraint(&text(entry))).collect();
        prop_assert_eq!(coverage(&request, &entries), brute_force(&constraint(&text(&request)), &parsed));
    }

    #[test]
    fn a_list_matches_what_any_entry_matches(entries in vec(groups(), 0..=3)) {
        let list: TagList = entries.iter().map(text).collect();
        let parsed: Vec<_> = entries.iter().map(|entry| constraint(&text(entry))).collect();
        for version in GRID.iter() {
            prop_assert_eq!(list.allows_version(version), parsed.iter().any(|entry| entry.matches(version)), "{}", version);
        }
    }

    #[test]
    fn the_order_of_entries_groups_and_terms_does_not_matter(
        (request, other_request) in groups().prop_flat_map(|groups| (Just(groups.clone()), shuffled(groups))),
        (entries, other_entries) in vec(groups(), 0..=4).prop_flat_map(|entries| (Just(entries.clone()), shuffled(entries))),
    ) {
        prop_assert_eq!(coverage(&request, &entries), coverage(&other_request, &other_entries));
    }

    #[test]
    fn any_text_is_read_or_refused_in_one_line(pieces in vec(select(&[
        "1", "0", "18446744073709551615", "x", "*", ".", ".", "-", " - ", "+", " ", ",", "|", "||", ">", "=", "~", "^", "!", "v", "\n", "\u{e9}",
    ][..]), 0..10)) {
        match pieces.concat().parse::<Constraint>() {
            Ok(constraint) => prop_assert!(constraint.versions().example().is_none_or(|version| constraint.matches(&version))),
            Err(error) => prop_assert!(!error.to_string().contains('\n')),
        }
    }
}
