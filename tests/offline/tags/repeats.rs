//! Removing repeats, and nothing else.

use super::*;

fn block_config(executors: &str) -> String {
    format!(
        "{PORCH}\nkind: FunctionConfig\nmetadata: {{name: starlark}}\nspec:\n  image: starlark\n  prefixes: ['']\n{executors}"
    )
}

/// The run must turn `before` into `after`, and leave every other byte.
#[track_caller]
fn rewrites(before: &str, after: &str) {
    let wanted = run(&[&block_config(after)]);
    assert_eq!(wanted.stdout, wanted.stdin, "the outcome is no fixed point");
    let stdin = run(&[&block_config(before)]).stdin;
    for newline in ["\n", "\r\n"] {
        let run = Run::of(stdin.replace('\n', newline));
        assert_eq!(run.before_results(), wanted.stdin.replace('\n', newline));
        assert!(run.summary().iter().all(|line| line.starts_with("info duplicate-tag ")));
    }
}

#[track_caller]
fn assert_unchanged(run: &Run) {
    assert_eq!(run.before_results(), run.stdin);
}

#[test]
fn the_first_entry_stays_with_its_quotes_and_comments() {
    rewrites(
        "  goExecutor:\n    tags:\n    - 'v2' # newest\n    - v2\n    # older\n    - v1\n    - \"v2\"\n    - v1\n    id: starlark",
        "  goExecutor:\n    tags:\n    - 'v2' # newest\n    # older\n    - v1\n    id: starlark",
    );
}

#[test]
fn blank_lines_and_comments_after_a_repeat_stay() {
    rewrites(
        "  goExecutor:\n    tags:\n      - v1\n      - v1\n\n      # old\n      - v0\n      - v0\n\n    id: starlark",
        "  goExecutor:\n    tags:\n      - v1\n\n      # old\n      - v0\n\n    id: starlark",
    );
}

#[test]
fn a_flow_list_loses_the_repeat_and_one_comma() {
    rewrites("  goExecutor: {tags: [v1, v1, v2, 'v1', v2]} # all", "  goExecutor: {tags: [v1, v2]} # all");
    rewrites("  goExecutor: {tags: [ v1,v1 ]}", "  goExecutor: {tags: [ v1 ]}");
}

#[test]
fn prefixes_lose_their_repeats_too() {
    let run = run(&[&named_config(
        "starlark",
        &format!("image: starlark, prefixes: ['', {CATALOG}, \"\"], goExecutor: {{tags: [v1]}}"),
    )])
    .gives(&["info duplicate-tag spec.prefixes[2]"]);
    assert_eq!(run.before_results(), run.stdin.replace(", \"\"]", "]"));
}

#[test]
fn a_config_in_a_list_or_in_json_is_edited_in_place() {
    let listed =
        run(&[&format!("{{apiVersion: v1, kind: List, items: [{}]}}", config("goExecutor: {tags: [v1, v1]}"))]);
    assert_eq!(listed.before_results(), listed.stdin.replace("v1, v1]", "v1]"));

    let json = Run::of(serde_json::to_string(&serde_yaml::from_str::<Value>(&listed.stdin).unwrap()).unwrap());
    let output: serde_json::Value = serde_json::from_str(&json.stdout).unwrap();
    assert_eq!(output["items"][0]["items"][0]["spec"]["goExecutor"]["tags"], serde_json::json!(["v1"]));
}

#[test]
fn equal_versions_and_entries_of_other_lists_are_no_repeats() {
    run(&[&config("goExecutor: {tags: [v1.0.0, 1.0.0]}, podExecutor: {tags: [v1.0.0]}")]).gives(&[]);
}

#[test]
fn check_mode_warns_and_changes_nothing() {
    let run = run_with(&settings("mode: check"), &[&config("goExecutor: {tags: [v1, v1]}")]);
    assert_unchanged(&run.gives(&["warning duplicate-tag spec.goExecutor.tags[1]"]));
}

#[test]
fn a_failing_run_changes_nothing() {
    let run = run(&[&config("goExecutor: {tags: [v1, v1]}"), &kptfile("{image: 'starlark:v2'}")]);
    assert!(run.failed);
    assert_unchanged(&run);
}

#[test]
fn the_function_config_is_never_edited() {
    let run = run_with(&config("goExecutor: {tags: [v1, v1]}"), &[]);
    assert_unchanged(&run.gives(&["info duplicate-tag spec.goExecutor.tags[1]"]));
}

#[test]
fn a_list_with_an_anchor_or_an_alias_is_left_alone() {
    for executors in [
        "goExecutor: {tags: [v1, &old v1]}, podExecutor: {tags: [*old]}",
        "podExecutor: {tags: [&old v1]}, goExecutor: {tags: [v1, *old]}",
        "goExecutor: {tags: &all [v1, v1]}",
        "goExecutor: &go {tags: [v1, v1]}",
    ] {
        assert_unchanged(&run(&[&config(executors)]).gives(&["warning duplicate-tag spec.goExecutor.tags[1]"]));
    }
}
