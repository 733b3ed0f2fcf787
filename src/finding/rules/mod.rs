//! Every rule, with when it applies and its cure. `docs/rules.md` is written from these declarations.

mod changes;
mod checks;
mod files;
mod guards;
mod import;
mod ownership;
mod pipeline;
mod scalars;
mod server;
mod tags;
mod update;
mod workload;

use super::rule::Rule;

/// The rules under each heading of the manual's page.
const SECTIONS: &[(&str, &[Rule])] = &[
    ("Guards", guards::RULES),
    ("Workloads", workload::RULES),
    ("Values that the server takes", server::RULES),
    ("Scalars under kustomize", scalars::RULES),
    ("What fails in the cluster", checks::RULES),
    ("Generated objects", ownership::RULES),
    ("Changes over time", changes::RULES),
    ("Pipelines", pipeline::RULES),
    ("Package updates", update::RULES),
    ("Files and repositories", files::RULES),
    ("Import", import::RULES),
    ("FunctionConfigs", tags::RULES),
];

impl Rule {
    pub(crate) fn all() -> impl Iterator<Item = Self> + Clone {
        SECTIONS.iter().flat_map(|(_, rules)| rules.iter().copied())
    }

    pub(crate) fn from_id(id: &str) -> Option<Self> {
        Self::all().find(|rule| rule.id() == id)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    const INTRODUCTION: &str = "\
<!-- Written from src/finding/rules/ by `UPDATE_GOLDEN=1 cargo test --lib rules`. -->

# Rules

Every finding carries a rule id: in `tags.rule` of a result, and in brackets on the command line. An error fails the run
and leaves every item as it was. The [`rules` setting](settings.md) sets a rule to `error`, `warning`, `info` or `off`.
Guards keep the output valid, so they can't be lowered.
";

    fn page() -> String {
        let mut page = INTRODUCTION.to_owned();
        for (heading, rules) in SECTIONS {
            page += &format!("\n## {heading}\n\n| Rule | Severity | When | Cure |\n|---|---|---|---|\n");
            for rule in *rules {
                let [when, cure] = [rule.0.when, rule.0.cure].map(|cell| cell.replace('|', "\\|"));
                page += &format!("| `{}` | {} | {when} | {cure} |\n", rule.id(), rule.default_severity().name());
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
}
