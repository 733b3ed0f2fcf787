//! Where Porch does otherwise than a config's lists suggest.

use super::*;

const ENTRY: &str = "pipeline.mutators[0].image";
const OVERRIDES: &str = "podExecutor: {tags: [v1.0.0], templateOverrides: {serviceAccountName: a}}";

#[test]
fn an_image_without_a_tag_asks_for_latest() {
    let untagged = |tags| run(&[&config(&format!("podExecutor: {{tags: [{tags}]}}")), &kptfile("{image: starlark}")]);
    assert_eq!(verdicts(&untagged("latest")), "tag-covered pod");
    untagged("v1").gives(&[&format!("error tag-not-covered {ENTRY}")]).says("tag-not-covered", "`latest`");
    untagged("''").gives(&[&format!("warning tag-not-covered {ENTRY}")]).says("tag-not-covered", "list `latest`");
}

#[test]
fn a_binary_tries_the_images_tag_as_a_constraint_and_go_only_the_tag_field() {
    let (go, binary, pod) =
        ("goExecutor: {tags: [v0.2.2]}", "binaryExecutor: {path: f, tags: [v0.2.2]}", "podExecutor: {tags: [v0.2.2]}");
    assert_eq!(answer_for_image(binary, "v0.2"), "tag-covered binary");
    assert_eq!(answer_for_image(binary, "0.2.x"), "tag-covered binary");
    assert_eq!(answer_for_image(&format!("{go}, {binary}"), "v0.2"), "tag-covered binary");
    assert_eq!(answer(&format!("{go}, {binary}"), "v0.2"), "tag-covered go");
    for (executors, tag) in [(go, "v0.2"), (pod, "v0.2"), (binary, "v0.3"), (binary, "v0.2.1")] {
        ask_for_image(executors, tag).gives(&[&format!("error tag-not-covered {ENTRY}")]);
    }
    ask_for_image(go, "0.2.x")
        .gives(&[&format!("warning tag-not-covered {ENTRY}")])
        .says("tag-not-covered", "not a range");
}

#[test]
fn template_overrides_apply_whatever_the_tag_or_prefix() {
    ask_for_image(OVERRIDES, "v2").says("tag-not-covered", "still gets `templateOverrides`");
    ask_for_image("podExecutor: {tags: [v1.0.0]}", "v2").says("tag-not-covered", "a default pod");
    ask(OVERRIDES, "^1").says("range-partly-covered", "lifetime and queue limits apply only");
    run(&[&config(OVERRIDES), &kptfile("{image: 'example.com/starlark:v1.0.0'}")])
        .says("prefix-not-listed", "still gets `templateOverrides`");
}

#[test]
fn porch_has_go_code_for_three_functions() {
    let check = |name: &str, image: &str, executors: &str| {
        let config = named_config(name, &format!("image: {image}, prefixes: [''], {executors}"));
        run(&[&config, &kptfile(&format!("{{image: '{image}:v1'}}"))])
    };
    let go = "goExecutor: {tags: [v1]}";
    for name in ["apply-replacements", "set-namespace", "starlark"] {
        assert_eq!(verdicts(&check(name, name, go).gives(&[&format!("info tag-covered {ENTRY}")])), "tag-covered go");
    }
    let unused = ["warning no-go-code spec.goExecutor", &format!("warning tag-not-covered {ENTRY}")];
    check("set-labels", "set-labels", go).gives(&unused).says("tag-not-covered", "Go code only for");
    check("starlark", "starlark", "goExecutor: {id: other, tags: [v1]}").gives(&unused).says("no-go-code", "`other`");
    check("scripts", "starlark", go).says("no-go-code", "name the config `starlark`");
    assert_eq!(
        verdicts(&check("set-labels", "set-labels", &format!("{go}, podExecutor: {{tags: [v1]}}"))),
        "tag-covered pod"
    );
}

#[test]
fn a_wildcard_outside_the_pod_executor_loses_the_whole_config() {
    for executor in ["goExecutor: {tags: ['*']}", "binaryExecutor: {path: f, tags: [v2, '*']}"] {
        for tag in ["v1.0.0", "latest", "^1"] {
            let run = ask(&format!("{executor}, {OVERRIDES}"), tag);
            assert_eq!((verdicts(&run).as_str(), run.failed), ("tag-not-covered none", false), "{executor}");
            run.says("tag-not-covered", "refuses the whole config");
            run.says("tag-not-covered", "a default pod");
        }
    }
}

#[test]
fn a_pods_settings_are_found_by_the_configs_name() {
    let spec = format!("image: starlark, prefixes: [''], binaryExecutor: {{path: f, tags: [v2]}}, {OVERRIDES}");
    let check = |entry| run(&[&named_config("scripts", &spec), &kptfile(entry)]);
    let run = check("{image: 'starlark:v1.0.0'}")
        .gives(&["warning name-mismatch metadata.name", &format!("warning tag-not-covered {ENTRY}")]);
    assert_eq!(verdicts(&run), "tag-not-covered none");
    run.says("tag-not-covered", "a default pod");
    run.says("name-mismatch", "does not find the pod's settings");
    assert!(!check("{image: starlark, tag: '^1'}").failed);
    assert_eq!(verdicts(&check("{image: 'starlark:v2'}")), "tag-covered binary");
}

#[test]
fn a_lifetime_is_a_duration() {
    let check = |lifetime| run(&[&config(&format!("podExecutor: {{tags: [v1], timeToLive: {lifetime}}}"))]);
    for lifetime in ["30m", "1h30m", "1.5h", ".5h", "'0'", "0s", "-1s", "300ms", "null"] {
        check(lifetime).gives(&[]);
    }
    for lifetime in ["1d", "30 m", "2 Weeks", "30M", "1h30", "9999999h"] {
        check(lifetime).gives(&["warning unreadable-lifetime spec.podExecutor.timeToLive"]);
    }
    for lifetime in ["soon", "30", "'30'", "0", "''", "m", "1y", "true"] {
        check(lifetime).gives(&["error invalid-value spec.podExecutor.timeToLive"]);
    }
}

#[test]
fn each_image_is_a_reference_with_or_without_a_config() {
    for image in ["Starlark:v1", "starlark:", "starlark :v1", "https://example.com/f", "starlark:~1", "g@sha256:1"] {
        run(&[&config(OVERRIDES), &kptfile(&format!("{{image: '{image}'}}"))])
            .gives(&[&format!("warning invalid-function-image {ENTRY}")]);
    }
    run(&[&kptfile("{image: g}, {image: 'localhost:5000/a/b_c:V1.0_rc'}, {image: ''}, {exec: ./G}")]).gives(&[]);
}
