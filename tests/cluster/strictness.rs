//! What the function refuses though the server takes it: the list in `docs/validation.md`, and nothing else.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::cluster::CURRENT;
use crate::tools::{self, Fault, assert_none};
use crate::{generator, unchecked};

/// For each entry of the manual's list, the errors that it stands for.
static LISTED: LazyLock<BTreeMap<String, Vec<String>>> =
    LazyLock::new(|| serde_yaml::from_str(include_str!("strictness.yaml")).unwrap());

/// A pattern is `RULE FIELD ~ WORDS`. In FIELD, `*` stands for any text.
fn matches(pattern: &str, fault: &Fault) -> bool {
    let (place, words) = pattern.split_once(" ~ ").unwrap_or((pattern, ""));
    let (rule, field) = place.split_once(' ').unwrap();
    rule == fault.rule && fits(field, &fault.field) && fault.message.contains(words)
}

fn fits(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    let Some(text) = text.strip_prefix(start) else { return false };
    (0..=text.len()).filter_map(|skipped| text.get(skipped..)).any(|tail| fits(rest, tail))
}

/// The entry of the list that covers the error. What is in Kubernetes' own words has no grammar of ours to break.
pub(crate) fn entry_for(fault: &Fault) -> Option<&'static str> {
    let is_of_shape = matches!(&*fault.rule, "unknown-field" | "wrong-type");
    let is_overlay = fault.field.contains(".podTemplate.") || fault.field.contains(".patches");
    let mut entries = LISTED.iter().filter(|(title, _)| !(is_of_shape && is_overlay && *title == GRAMMAR));
    // An entry for one case stands after the general one.
    entries.rfind(|(_, patterns)| patterns.iter().any(|pattern| matches(pattern, fault))).map(|(title, _)| &**title)
}

const GRAMMAR: &str = "A Workload that can't be read";

/// The title and the example of each row of the list.
fn manual() -> Vec<(String, String)> {
    let page = tools::read(&tools::repository("docs/validation.md"));
    let section = page.split("\n## ").find(|section| section.starts_with("Where it is stricter")).unwrap();
    let rows = section.lines().filter(|line| line.starts_with('|')).skip(2);
    let cells = rows.map(|row| row.split('|').map(str::trim).collect::<Vec<_>>());
    cells.map(|cells| (cells[1].to_owned(), cells[2].trim_matches('`').to_owned())).collect()
}

#[test]
fn each_entry_of_the_list_is_in_the_manual_with_an_example_that_holds() {
    let manual: BTreeMap<_, _> = manual().into_iter().collect();
    assert_eq!(Vec::from_iter(manual.keys()), Vec::from_iter(LISTED.keys()));
    let mut failures = Vec::new();
    for (title, example) in &manual {
        let mut spec = tools::yaml(&generator::repeat(&format!("{{{example}}}")));
        spec.as_object_mut().unwrap().entry("image").or_insert("app:1.0.0".into());
        let workload = tools::workload(spec);
        let faults = tools::expand(&workload, CURRENT.version).err().unwrap_or_default();
        if !faults.iter().any(|fault| entry_for(fault) == Some(title)) {
            failures.push(format!("{title}: the example gets [{}]", tools::describe(&faults)));
        }
        let objects = unchecked::objects(&workload, CURRENT.version);
        failures.extend(objects.iter().filter_map(|object| Some(format!("{title}: {}", CURRENT.objection(object)?))));
    }
    assert_none(&failures);
}
