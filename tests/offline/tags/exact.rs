//! `tagMatching: exact`, and what the default matching says of it.

use super::*;

const MIXED: &str =
    "goExecutor: {tags: [v0.5]}, binaryExecutor: {path: f, tags: [v0.5.2]}, podExecutor: {tags: [latest]}";

fn exactly(executors: &str, entry: &str) -> Run {
    run_with(&settings("tagMatching: exact"), &[&config(executors), &kptfile(entry)])
}

#[test]
fn the_default_matching_names_the_exact_executor_where_it_differs() {
    for (entry, by_constraints, exact) in [
        ("{image: 'starlark:v0.5'}", "go", "go"),
        ("{image: 'starlark:v0.5.2'}", "go", "binary"),
        ("{image: 'starlark:0.5.2'}", "go", "none"),
        ("{image: 'starlark:v0'}", "binary", "none"),
        ("{image: 'starlark:v0.6.0'}", "none", "none"),
        ("{image: starlark}", "pod", "pod"),
        ("{image: starlark, tag: latest}", "pod", "pod"),
        ("{image: starlark, tag: 0.5.2}", "go", "binary"),
        ("{image: starlark, tag: '~0.5.1'}", "binary", "binary"),
    ] {
        let result = &run(&[&config(MIXED), &kptfile(entry)]).results[0];
        let differs = exact != by_constraints;
        assert_eq!(result["tags"]["executor"], by_constraints, "{entry}");
        assert_eq!(result["tags"]["exactExecutor"].as_str(), differs.then_some(exact), "{entry}");
        assert_eq!(text(&result["message"]).contains("a stable Porch"), differs, "{entry}");

        let run = exactly(MIXED, entry);
        let tags = &run.results[0]["tags"];
        assert_eq!((text(&tags["executor"]), tags.get("exactExecutor")), (exact, None), "{entry}");
        assert_eq!(run.failed, exact == "none", "{entry}");
    }
}

#[test]
fn a_range_in_a_list_matches_nothing() {
    let executors = "goExecutor: {tags: ['*']}, binaryExecutor: {path: f, tags: ['~0.4', v0.5, 1.x]}";
    for (entry, field) in [("{image: 'starlark:v0.4.1'}", "image"), ("{image: starlark, tag: '~0.4'}", "tag")] {
        exactly(executors, entry).gives(&[
            "warning unsatisfiable-tag spec.goExecutor.tags[0]",
            "warning unsatisfiable-tag spec.binaryExecutor.tags[0]",
            &format!("error tag-not-covered pipeline.mutators[0].{field}"),
        ]);
    }
    assert_eq!(verdicts(&exactly(executors, "{image: 'starlark:v0.5'}")), "tag-covered binary");
    assert_eq!(verdicts(&exactly("podExecutor: {tags: [v1, '*']}", "{image: 'starlark:v2'}")), "tag-covered pod");
}

#[test]
fn explain_takes_the_flag_before_the_setting() {
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join("porch.yaml"), config(MIXED)).unwrap();
    std::fs::write(directory.path().join("exact.yaml"), settings("tagMatching: exact")).unwrap();
    for (flags, executor) in [
        ("", "go"),
        ("--tag-matching exact", "binary"),
        ("--fn-config exact.yaml", "binary"),
        ("--fn-config exact.yaml --tag-matching constraints", "go"),
    ] {
        let line = format!("explain starlark:v0.5.2 --configs porch.yaml {flags}");
        let stdout = crate::support::run(binary().current_dir(&directory).args(line.split_whitespace())).stdout;
        assert_eq!(stdout.lines().next(), Some(executor), "{flags}");
        assert_eq!(stdout.contains("a stable Porch"), executor == "go", "{stdout}");
    }
}
