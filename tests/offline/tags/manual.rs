//! The examples of `docs/tags.md`, and further ones in the same form.

use super::*;

const MANUAL: &str = include_str!("../../../docs/tags.md");

/// Each fenced block as its language and its text.
fn blocks(page: &str) -> Vec<(&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()).collect()
}

#[test]
fn each_example_gives_the_findings_that_follow_it() {
    let blocks = [MANUAL, include_str!("every_rule.md")].map(blocks).concat();
    let mut shown = String::new();
    for (index, (_, yaml)) in blocks.iter().enumerate().filter(|(_, (language, _))| *language == "yaml") {
        let (settings, items): (Vec<_>, Vec<_>) =
            yaml.split("---\n").partition(|text| text.contains("kind: WorkloadSettings"));
        let line = |result: &Value| {
            let [severity, rule, field, message] =
                [&result["severity"], &result["tags"]["rule"], &result["field"]["path"], &result["message"]].map(text);
            format!("{severity}[{rule}] {field}\n  {message}\n")
        };
        let findings: String = run_with(&settings.concat(), &items).results.iter().map(line).collect();
        let expected = blocks.get(index + 1).filter(|(language, _)| *language == "text").map_or("", |(_, text)| text);
        // The manual wraps long messages.
        assert!(findings.split_whitespace().eq(expected.split_whitespace()), "the manual should show:\n{findings}");
        shown += expected;
    }

    let (_, section) = include_str!("../../../docs/rules.md").split_once("## FunctionConfigs").unwrap();
    let rules = section.lines().filter_map(|row| row.split('`').nth(1));
    // No input is known to cause that one.
    assert_eq!(Vec::from_iter(rules.filter(|rule| !shown.contains(&format!("[{rule}]")))), ["range-not-compared"]);
}

#[test]
fn the_table_of_constraints_holds() {
    let (_, table) = MANUAL.split_once("| Constraint |").unwrap();
    let rows: Vec<_> = table.lines().skip(2).take_while(|row| !row.is_empty()).collect();
    assert!(rows.len() > 10);
    for row in rows {
        let cells: Vec<Vec<_>> = row.split(" | ").map(|cell| cell.split('`').skip(1).step_by(2).collect()).collect();
        let executors = format!("goExecutor: {{tags: ['{}']}}", cells[0][0].replace('\\', ""));
        for (tags, expected) in [(&cells[1], "tag-covered go"), (&cells[2], "tag-not-covered none")] {
            for tag in tags {
                assert_eq!(answer_for_image(&executors, tag), expected, "{tag} in {row}");
            }
        }
    }
}

#[test]
fn explain_prints_what_the_manual_shows() {
    let blocks = blocks(MANUAL);
    let (_, configs) = blocks.iter().find(|(_, text)| text.contains("kind: Kptfile")).unwrap();
    let (_, session) = blocks.iter().find(|(language, _)| *language == "console").unwrap();
    let (command, expected) = session.split_once('\n').unwrap();

    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join("porch.yaml"), configs.split("---\n").next().unwrap()).unwrap();
    let arguments = command.split(' ').skip(2).map(|word| word.trim_matches('\''));
    binary().current_dir(&directory).args(arguments).assert().success().stdout(expected.to_owned());
}
