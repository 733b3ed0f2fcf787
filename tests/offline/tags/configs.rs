//! The rules about a FunctionConfig itself.

use super::*;

const GO: &str = "goExecutor: {tags: [v1]}";

#[test]
fn a_sound_config_comes_back_as_it_was() {
    let run = run(&[&config(
        "goExecutor: {id: starlark, tags: [v1, '1.2', '', latest, 1.0.0_rc1, '>= v0.4.0 < v0.5.0']},
         binaryExecutor: {path: f, tags: [1.2.3]},
         podExecutor: {tags: [v1, '*'], timeToLive: 30m, maxParallelExecutions: 2, preferredMaxQueueLength: 4,
           templateOverrides: {serviceAccountName: a, securityContext: {runAsUser: 1}, initContainer: {env: [{name: A, value: b}]},
             container: {resources: {limits: {memory: 1Gi}}, envFrom: [{secretRef: {name: s}}]}}}",
    )]);
    assert_eq!(run.stdout, run.stdin);
}

#[test]
fn an_entry_that_is_no_constraint_and_no_tag_is_an_error() {
    let run = run(&[&config("goExecutor: {tags: [v1, '>> 1.0', '0.4 && 0.5', ' ', -rc]}")]);
    let faults = [1, 2, 3, 4].map(|index| format!("error invalid-tag spec.goExecutor.tags[{index}]"));
    assert_eq!(run.summary(), faults);
    run.says("invalid-tag", "`>>` is no operator");
}

#[test]
fn an_entry_that_kubectl_takes_for_no_string_is_an_error() {
    for entry in ["1.10", "1", "1234e56", "0x1F", "on"] {
        let run = run(&[&config(&format!("goExecutor: {{tags: [{entry}]}}"))])
            .gives(&["error invalid-tag spec.goExecutor.tags[0]"]);
        assert_eq!(run.result("invalid-tag")["field"]["proposedValue"], format!("\"{entry}\""));
    }
    run(&[&config("goExecutor: {tags: ['1.10', !!str 1.11, 1.10.0]}")]).gives(&[]);
}

#[test]
fn an_executor_is_required() {
    run(&[&config("")]).gives(&["error no-executor spec"]);
    run(&[&config("podExecutor: null")]).gives(&["error no-executor spec"]);
}

#[test]
fn empty_tags_are_an_error_except_for_pods() {
    run(&[&config("goExecutor: {tags: []}, binaryExecutor: {path: f}, podExecutor: {}")]).gives(&[
        "error empty-tags spec.goExecutor.tags",
        "error empty-tags spec.binaryExecutor.tags",
        "warning empty-tags spec.podExecutor.tags",
    ]);
    assert_eq!(answer("podExecutor: {tags: []}", "v1"), "tag-not-covered none");
}

#[test]
fn two_configs_for_one_image_are_an_error_and_neither_takes_part() {
    let other = named_config("starlark, namespace: other", &format!("image: starlark, prefixes: [''], {GO}"));
    let run =
        run(&[&config(GO), &other, &kptfile("{image: 'starlark:v9'}")]).gives(&["error duplicate-image spec.image"]);
    assert_eq!(run.result("duplicate-image")["resourceRef"]["namespace"], "other");
    run.says("duplicate-image", "FunctionConfig starlark also claims");
}

#[test]
fn the_name_and_the_image_must_be_the_base_name() {
    let check = |name, image| {
        run(&[&named_config(name, &format!("image: '{image}', prefixes: [''], podExecutor: {{tags: [v1]}}"))])
    };
    check("g", "starlark").gives(&["warning name-mismatch metadata.name"]);
    for image in ["ghcr.io/acme/starlark", "starlark:v1"] {
        let run = check("starlark", image).gives(&["warning name-mismatch spec.image"]);
        assert_eq!(run.result("name-mismatch")["field"]["proposedValue"], "starlark");
    }
}

#[test]
fn without_prefixes_no_image_matches() {
    for prefixes in ["", "prefixes: [],"] {
        run(&[
            &named_config("starlark", &format!("image: starlark, {prefixes} {GO}")),
            &kptfile("{image: 'starlark:v1'}"),
        ])
        .gives(&["warning empty-prefixes spec.prefixes", "warning prefix-not-listed pipeline.mutators[0].image"]);
    }
}

#[test]
fn a_wildcard_is_for_pods_only() {
    run(&[&config(
        "goExecutor: {tags: ['*']}, binaryExecutor: {path: f, tags: [x, '*']}, podExecutor: {tags: [v1, '*']}",
    )])
    .gives(&["warning wildcard-tag spec.goExecutor.tags[0]", "warning wildcard-tag spec.binaryExecutor.tags[1]"]);
}

#[test]
fn entries_that_match_nothing_or_surprise_get_warnings() {
    run(&[&config(
        "goExecutor: {tags: ['>2 <1', '>1.2.3 <1.2.4', '>1.2.3 <1.2.4-rc', '~0.0.0', '^*', '1||2 - 3', '1 || 2 - 3']}",
    )])
    .gives(&[
        "warning unsatisfiable-tag spec.goExecutor.tags[0]",
        "warning unsatisfiable-tag spec.goExecutor.tags[1]",
        "warning surprising-tag spec.goExecutor.tags[3]",
        "warning surprising-tag spec.goExecutor.tags[4]",
        "warning surprising-tag spec.goExecutor.tags[5]",
    ]);
}

#[test]
fn a_range_in_first_place_leaves_nothing_to_warm_up() {
    for (tags, proposed) in
        [("'~1', 2.x, '', v0.4, latest", Some("v0.4")), ("'*', latest", Some("latest")), ("'~1'", None)]
    {
        let run = run(&[&config(&format!("podExecutor: {{tags: [{tags}]}}"))])
            .gives(&["info warmup-range spec.podExecutor.tags[0]"]);
        assert_eq!(run.result("warmup-range")["field"]["proposedValue"].as_str(), proposed);
    }
    run(&[&config("podExecutor: {tags: [v0.4, '~1']}, goExecutor: {tags: ['~1']}")]).gives(&[]);
}

#[test]
fn a_wrong_type_is_one_error() {
    for (executors, field) in [
        ("goExecutor: {tags: v1}", "spec.goExecutor.tags"),
        ("goExecutor: {tags: [[v1]]}", "spec.goExecutor.tags[0]"),
        ("goExecutor: {tags: [v1, null]}", "spec.goExecutor.tags[1]"),
        ("binaryExecutor: [v1]", "spec.binaryExecutor"),
        ("podExecutor: {tags: [v1], maxParallelExecutions: many}", "spec.podExecutor.maxParallelExecutions"),
        (
            "podExecutor: {tags: [v1], templateOverrides: {container: {env: {A: b}}}}",
            "spec.podExecutor.templateOverrides.container.env",
        ),
    ] {
        run(&[&config(executors)]).gives(&[&format!("error wrong-type {field}")]);
    }
    run(&[&format!("{{{PORCH}, kind: FunctionConfig, metadata: {{name: starlark}}, spec: f}}")])
        .gives(&["error wrong-type spec"]);
}

#[test]
fn missing_fields_are_named() {
    run(&[&format!("{{{PORCH}, kind: FunctionConfig, metadata: {{name: starlark}}}}")])
        .gives(&["error missing-field spec"]);
    run(&[&named_config("starlark", &format!("prefixes: [''], {GO}"))]).gives(&["error missing-field spec.image"]);
    run(&[&config("binaryExecutor: {tags: [v1]}")]).gives(&["warning missing-field spec.binaryExecutor.path"]);
}

#[test]
fn an_unknown_field_is_a_warning_and_the_config_takes_part() {
    run(&[&config("podExecutor: {tags: [v1], timeToLife: 1h}"), &kptfile("{image: 'starlark:v1'}")])
        .gives(&[
            "warning unknown-config-field spec.podExecutor.timeToLife",
            "info tag-covered pipeline.mutators[0].image",
        ])
        .says("unknown-config-field", "`timeToLive`");
}

#[test]
fn a_config_with_an_error_takes_no_part() {
    let (faulty, pipeline) = (config("goExecutor: {tags: [v1, '>>1']}"), kptfile("{image: 'starlark:v1'}"));
    run_with(&settings("rules: {no-function-config: info}"), &[&faulty, &pipeline])
        .gives(&["error invalid-tag spec.goExecutor.tags[1]"]);
    run(&[&config("goExecutor: {tags: [v1], tags: [v2]}"), &pipeline])
        .gives(&["error duplicate-key spec.goExecutor.tags"]);
    run_with(&settings("rules: {invalid-tag: warning}"), &[&faulty, &pipeline])
        .gives(&["warning invalid-tag spec.goExecutor.tags[1]", "info tag-covered pipeline.mutators[0].image"]);
}

#[test]
fn configs_come_from_lists_and_from_the_function_config() {
    let (config, pipeline) = (config(GO), kptfile("{image: 'starlark:v1'}"));
    let covered = ["info tag-covered pipeline.mutators[0].image"];
    let untyped = format!(
        "{{metadata: {{name: starlark, uid: u}}, spec: {{image: starlark, prefixes: [''], {GO}}}, status: {{error: ''}}}}"
    );
    run(&[&format!("{{apiVersion: v1, kind: List, items: [{{apiVersion: v1, kind: Secret}}, {config}]}}"), &pipeline])
        .gives(&covered);
    run(&[&format!("{{{PORCH}, kind: FunctionConfigList, items: [{untyped}]}}"), &pipeline]).gives(&covered);
    run_with(&config, &[&pipeline]).gives(&covered);
}

#[test]
fn a_function_config_that_is_also_an_item_counts_once() {
    let config = config("goExecutor: {tags: ['^*', v1]}");
    run_with(&config, &[&config, &kptfile("{image: 'starlark:v1'}")])
        .gives(&["warning surprising-tag spec.goExecutor.tags[0]", "info tag-covered pipeline.mutators[0].image"]);
}

#[test]
fn another_groups_function_config_is_left_alone() {
    let run = run(&["{apiVersion: example.com/v1, kind: FunctionConfig, metadata: {name: starlark}, spec: {}}"]);
    assert_eq!(run.stdout, run.stdin);
}
