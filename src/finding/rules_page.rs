//! Writes `docs/rules.md` from the rules' declarations.

use std::collections::HashSet;

use super::rule::{Declaration, Rule};

const INTRODUCTION: &str = "\
<!-- Written from the `rules!` declarations by `UPDATE_GOLDEN=1 cargo test --lib rules`. -->

# Rules

Every finding has a rule id: in `tags.rule` of a result, and in brackets on the command line. An error fails the run
and changes nothing. The [`rules` setting](settings.md) sets a rule to `error`, `warning`, `info` or `off`. A rule marked
*always* can't be lowered, since the output would be invalid. Each id links to the reason for the rule.
";

/// A rule stands under the first heading that lists its module.
const SECTIONS: &[(&str, &[&str])] = &[
    ("Fields and values", &["finding", "read", "kube"]),
    ("Workloads", &["expand", "settings"]),
    ("Defaults and overlays", &["layers"]),
    ("What fails in the cluster", &["lint"]),
    ("Generated objects", &["plan", "apply", "diff"]),
    ("Pipelines and updates", &["pipeline", "revise"]),
    ("Files and repositories", &["package", "run", "cli", "kustomize"]),
    ("Import", &["import"]),
    ("FunctionConfigs", &["porch"]),
];

fn heading(rule: Rule) -> &'static str {
    let folder = rule.0.module.split("::").nth(1).unwrap();
    SECTIONS.iter().find(|(_, folders)| folders.contains(&folder)).expect("add the module to SECTIONS").0
}

fn row(rule: Rule) -> String {
    let Declaration { id, when, cure, example, source, .. } = rule.0;
    let code = |line: &str| if line.contains('`') { format!("`` {line} ``") } else { format!("`{line}`") };
    let example = example.lines().map(code).collect::<Vec<_>>().join("<br>");
    let [when, example, cure] = [when, example.as_str(), cure].map(|cell| cell.replace('|', "\\|"));
    let severity = if rule.is_always_an_error() { "always" } else { rule.default_severity().name() };
    format!("| [`{id}`]({source}) | {severity} | {when} | {example} | {cure} |\n")
}

fn page() -> String {
    let mut page = INTRODUCTION.to_owned();
    for (section, _) in SECTIONS {
        let rows: String = Rule::all().filter(|rule| heading(*rule) == *section).map(row).collect();
        if !rows.is_empty() {
            page += &format!(
                "\n## {section}\n\n| Rule | Severity | When | Example | Cure |\n|---|---|---|---|---|\n{rows}"
            );
        }
    }
    page
}

#[test]
fn the_manual_is_written_from_the_declarations() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/rules.md");
    if std::env::var_os("UPDATE_GOLDEN").is_some() {
        std::fs::write(file, page()).unwrap();
    }
    assert_eq!(std::fs::read_to_string(file).unwrap(), page());
}

#[test]
fn no_id_is_declared_twice() {
    let mut seen = HashSet::new();
    assert_eq!(Rule::all().find(|rule| !seen.insert(rule.id())), None);
}
