//! The functions of a Kptfile against the configs.

use super::*;

const ALL_THREE: &str = "goExecutor: {tags: [v0.4.5]}, binaryExecutor: {path: f, tags: ['~0.4']},
    podExecutor: {tags: [latest, '', '>= v0.3.0 < v0.5.0']}";

#[test]
fn the_first_executor_whose_list_matches_a_tag_runs_it() {
    for (tag, expected) in [
        ("v0.4.5", "tag-covered go"),
        ("0.4.5+build", "tag-covered go"),
        ("v0.4.1", "tag-covered binary"),
        ("v0.4", "tag-covered go"),
        ("v0.3.1", "tag-covered pod"),
        ("latest", "tag-covered pod"),
        ("", "tag-covered pod"),
        ("main", "tag-not-covered none"),
        ("v0.5", "tag-not-covered none"),
    ] {
        assert_eq!(answer(ALL_THREE, tag), expected, "{tag}");
    }
}

#[test]
fn a_wildcard_matches_anything() {
    for tag in ["latest", "", "1.0.0-rc.1", ">=0.0.0-0"] {
        assert_eq!(answer("podExecutor: {tags: ['*']}", tag), "tag-covered pod", "{tag}");
    }
}

#[test]
fn the_request_is_the_tag_field_else_the_images_tag_else_latest() {
    let config = config("goExecutor: {tags: [v1, '1.10']}");
    let entries = "{image: 'starlark:v2', tag: v1}, {image: 'starlark:v1'}, {image: 'starlark:v1', tag: ''}, {image: starlark}, {image: starlark, tag: 1.10}";
    run(&[&config, &kptfile(entries)]).gives(&[
        "info tag-covered pipeline.mutators[0].tag",
        "info tag-covered pipeline.mutators[1].image",
        "info tag-covered pipeline.mutators[2].image",
        "error tag-not-covered pipeline.mutators[3].image",
        "info tag-covered pipeline.mutators[4].tag",
    ]);
}

#[test]
fn a_tag_field_that_is_no_constraint_and_no_tag_is_an_error() {
    ask("goExecutor: {tags: [v1]}", ">> 1").gives(&["error invalid-tag pipeline.mutators[0].tag"]);
}

#[test]
fn a_reference_may_have_a_port_a_nested_path_and_a_digest() {
    let config = named_config(
        "starlark",
        "image: starlark, prefixes: ['localhost:5000/a/b'], goExecutor: {tags: [v1]}, podExecutor: {tags: ['']}, binaryExecutor: {path: f, tags: [latest]}",
    );
    let digest = format!("sha256:{}", "0".repeat(64));
    for (rest, executor) in
        [(":v1", "go"), (&format!(":v1@{digest}"), "go"), (&format!("@{digest}"), "pod"), ("", "binary")]
    {
        let run = run(&[&config, &kptfile(&format!("{{image: 'localhost:5000/a/b/starlark{rest}'}}"))]);
        assert_eq!(run.result("tag-covered")["tags"]["executor"], executor, "{rest}");
    }
}

#[test]
fn a_bare_image_and_an_empty_prefix_both_mean_the_default() {
    let is_listed = |setting: &str, prefix: &str, image: &str| {
        let config =
            named_config("starlark", &format!("image: starlark, prefixes: ['{prefix}'], goExecutor: {{tags: [v1]}}"));
        let run = run_with(&settings(setting), &[&config, &kptfile(&format!("{{image: '{image}:v1'}}"))]);
        match run.summary().join(", ").as_str() {
            "info tag-covered pipeline.mutators[0].image" => true,
            "warning prefix-not-listed pipeline.mutators[0].image" => false,
            other => panic!("{other}"),
        }
    };
    assert!(is_listed("", "", &format!("{CATALOG}/starlark")));
    assert!(is_listed("", CATALOG, "starlark"));
    assert!(!is_listed("", "", "example.com/starlark"));
    assert!(!is_listed("", "example.com", "starlark"));
    assert!(!is_listed("", "example.com", "example.com/team/starlark"));

    let own = "defaultImagePrefix: example.com/";
    assert!(is_listed(own, "", "example.com/starlark"));
    assert!(is_listed(own, "example.com", "starlark"));
    assert!(!is_listed(own, "", &format!("{CATALOG}/starlark")));
}

#[test]
fn an_image_without_a_config_gets_no_result_unless_asked() {
    let (config, pipeline) = (config("goExecutor: {tags: [v1]}"), kptfile("{image: 'g:v1'}, {exec: f}"));
    let items = [config.as_str(), &pipeline];
    let quiet = run(&items);
    assert_eq!(quiet.stdout, quiet.stdin);
    run_with(&settings("rules: {no-function-config: warning}"), &items)
        .gives(&["warning no-function-config pipeline.mutators[0].image"]);
}

#[test]
fn every_kptfile_is_read_and_leniently() {
    let odd = "{apiVersion: kpt.dev/v1, kind: Kptfile, metadata: {name: q}, status: {renderStatus: {}},
        pipeline: {mutators: none, validators: [null, text, {image: [starlark]}, {image: 'starlark:v1', future: true}]}}";
    run(&[&kptfile("{image: 'starlark:v1'}"), odd, &config("goExecutor: {tags: [v1]}")])
        .gives(&["info tag-covered pipeline.mutators[0].image", "info tag-covered pipeline.validators[3].image"]);
}

#[test]
fn a_miss_lists_what_is_served_and_explains_a_prerelease() {
    let run = ask(ALL_THREE, "v0.4.2-rc.1");
    for words in ["goExecutor: `v0.4.5`", "binaryExecutor: `~0.4`", "`latest`", "default pod", "is a prerelease"] {
        run.says("tag-not-covered", words);
    }
    ask(ALL_THREE, ">=0.4.2-a <0.4.2").says("tag-not-covered", "is a prerelease");
    assert!(!ask(ALL_THREE, "v0.9.0").stdout.contains("prerelease"));
    assert_eq!(answer("goExecutor: {tags: ['~0.4.0-0']}", "v0.4.2-rc.1"), "tag-covered go");
}

#[test]
fn porch_matches_a_range_by_its_text_or_by_a_version_inside_it() {
    for (tags, range, expected) in [
        ("'~0.4'", "~0.4", "tag-covered binary"),
        ("'~0.4'", "~ 0.4", "tag-covered none, range-match-missed 0.4.0"),
        ("'>=0.4.0 <0.5.0'", "~0.4", "tag-covered none, range-match-missed 0.4.0"),
        ("'>=0.4.0 <0.5.0', 0.4.0", "~0.4", "tag-covered binary"),
        ("v0.4", "~0.4", "tag-covered binary"),
        ("v0.4", "~0.4.1", "tag-covered none, range-match-missed 0.4.1"),
        ("v0.4.5", "~0.4", "range-partly-covered binary 0.4.5 0.4.0"),
        ("v0.5.0", "~0.4", "tag-not-covered none"),
    ] {
        assert_eq!(
            answer(&format!("binaryExecutor: {{path: f, tags: [{tags}]}}"), range),
            expected,
            "{range} against {tags}"
        );
    }
}

#[test]
fn a_range_is_held_against_all_executors_together() {
    let executors = "goExecutor: {tags: [1.0.0]}, binaryExecutor: {path: f, tags: ['>1.0.0 <1.5']}, podExecutor: {tags: ['1.5 - 1 , !=1.7.3']}";
    for (range, expected) in [
        ("1.0 - 1.6", "tag-covered go"),
        ("~1.6", "tag-covered pod"),
        ("1.4 - 1.6", "tag-covered pod, range-match-missed 1.4.0"),
        ("^1", "range-partly-covered go 1.0.0 1.7.3"),
        (">=1.8", "range-partly-covered pod 1.8.0 2.0.0"),
        ("~1.6.0-0", "range-partly-covered pod 1.6.0 1.6.0-0"),
        ("^2", "tag-not-covered none"),
        (">1.6.3 <1.6.4", "tag-not-covered none"),
    ] {
        assert_eq!(answer(executors, range), expected, "{range}");
    }
    ask(executors, "^1").says("range-partly-covered", "`1.7.3`");
    ask(executors, ">1.6.3 <1.6.4").says("tag-not-covered", "holds no version");
}

#[test]
fn only_an_executor_that_porch_passes_over_is_missed() {
    let executors =
        |go, binary| format!("goExecutor: {{tags: ['{go}']}}, binaryExecutor: {{path: f, tags: ['{binary}']}}");
    assert_eq!(answer(&executors("^1", "~1.2"), "~1.2"), "tag-covered binary, range-match-missed 1.2.0");
    assert_eq!(answer(&executors("~1.2", "^1"), "~1.2"), "tag-covered go");

    let both = ask(&executors("^1", "1.x"), "~1.2");
    both.says("tag-covered", "default pod");
    both.says("range-match-missed", "add the entry `1.2.0` to `goExecutor.tags`");
    assert_eq!(both.results.len(), 2);
}

#[test]
fn the_longest_constraints_are_compared() {
    let holes = |label| (0..36).map(|minor| format!("!=1.{minor}.x-{label}")).collect::<Vec<_>>().join(" ");
    let pins: Vec<_> = (0..32).map(|patch| format!("1.{patch}.7-b")).collect();
    let executors = format!("podExecutor: {{tags: ['{}']}}", holes("a"));
    assert_eq!(answer(&executors, &pins.join(" || ")), "tag-covered pod");
    assert_eq!(answer(&executors, &holes("b")), "range-partly-covered pod 0.0.0 1.0.0-a");
}

#[test]
fn explain_names_the_executor_and_then_the_reasons() {
    let explain = |arguments: &[&str]| {
        let directory = tempfile::tempdir().unwrap();
        std::fs::write(directory.path().join("porch.yaml"), config(ALL_THREE)).unwrap();
        binary().current_dir(&directory).args(["explain", "--configs", "porch.yaml"]).args(arguments).output().unwrap()
    };
    for (arguments, executor, words) in [
        (&["starlark:v0.4.5"][..], "go", "binary: it serves `~0.4`, but Porch tries `goExecutor` first"),
        (&["starlark:v0.4.1"], "binary", "go: it serves `v0.4.5`, and so not `v0.4.1`"),
        (&["starlark:v9", "--tag", "~0.4.6"], "pod", "cannot compare two ranges"),
        (&["starlark:v0.4.1-rc.1"], "none", "is a prerelease"),
        (&["g:v1"], "none", "no FunctionConfig has the image `g`"),
        (&["example.com/starlark:v1"], "none", "does not list the prefix `example.com`"),
    ] {
        let stdout = String::from_utf8(explain(arguments).stdout).unwrap();
        assert_eq!(stdout.lines().next(), Some(executor), "{arguments:?}");
        assert!(stdout.contains(words), "{stdout}");
    }
    let refused = explain(&["starlark", "--tag", ">> 1"]);
    assert!(!refused.status.success() && refused.stdout.is_empty());
}
