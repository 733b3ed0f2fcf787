//! Every edit is named, and nothing else is taken for one.

use super::package::{Package, SEAL, US, assert_says, messages};

const SPEC: &str = "image: app:1\nport: 80\nreplicas: 2\nenv: {A: a, TOKEN: hunter2}";

#[test]
fn on_request_an_edit_is_undone_with_a_warning_that_names_its_fields_and_no_value() {
    let mut package = Package::rendered(SPEC).with("edits: undo");
    let before = package.clone();
    package.set("Deployment", "spec replicas", "12");
    package.set("Deployment", "MAIN env 1 value", "swordfish");
    package.set("Deployment", "MAIN env 0", "null");
    let run = package.render();
    assert_eq!(run.findings(), ["warning edit-undone spec.replicas"]);
    let message = messages(&run, "edit-undone");
    assert_says(
        &message,
        &["`spec.replicas`", "containers[0].env[0].value`", "`edits: keep`", "Workload web", "mutator"],
    );
    assert!(!message.contains("swordfish") && !message.contains("hunter2"));
    assert_eq!(package.get("Deployment"), before.get("Deployment"));
}

#[test]
fn each_part_of_an_object_is_covered() {
    for (path, value, field) in [
        ("metadata name", "other", "metadata.name"),
        ("metadata namespace", "prod", "metadata.namespace"),
        ("metadata labels team", "a", "metadata.labels.team"),
        ("metadata annotations note", "a", "metadata.annotations.note"),
        ("spec template metadata annotations", "{note: a}", "spec.template.metadata.annotations.note"),
        ("MAIN image", "app:hotfix", "spec.template.spec.containers[0].image"),
        ("MAIN readinessProbe", "null", "spec.template.spec.containers[0].readinessProbe"),
        ("MAIN securityContext", "{}", "spec.template.spec.containers[0].securityContext"),
        ("MAIN env", "[{name: TOKEN, value: hunter2}, {name: A, value: a}]", "spec.template.spec.containers[0].env"),
        ("POD containers 1", "{name: side, image: 'side:1'}", "spec.template.spec.containers[1]"),
    ] {
        let mut package = Package::rendered(SPEC);
        package.set("Deployment", path, value);
        assert_eq!(package.render().findings(), [format!("error edit-refused {field}")]);
    }
}

#[test]
fn raised_to_an_error_it_leaves_the_edit() {
    let mut package = Package::rendered(SPEC).with("edits: undo, rules.edit-undone: error");
    package.set("Deployment", "spec replicas", "12");
    assert_eq!(package.render().findings(), ["error edit-undone spec.replicas"]);
}

#[test]
fn an_edit_beside_a_change_of_the_workload_is_named() {
    let mut package = Package::rendered(SPEC);
    package.set("Deployment", "spec replicas", "12");
    package.replace("Workload", "app:1", "app:2");
    let message = messages(&package.render(), "edit-refused");
    assert!(message.contains("`spec.replicas`") && !message.contains("image"), "{message}");
}

#[test]
fn an_edit_that_the_workload_has_too_is_none() {
    let mut package = Package::rendered(SPEC);
    package.replace("Deployment", "replicas: 2", "replicas: 12");
    package.replace("Workload", "replicas: 2", "replicas: 12");
    assert_eq!(package.render().findings(), [""; 0]);
}

#[test]
fn a_second_key_of_one_name_is_an_edit() {
    for (settings, finding) in
        [("", "error edit-refused"), ("edits: undo", "warning edit-undone"), ("edits: keep", "error edit-not-kept")]
    {
        let mut package = Package::rendered(SPEC).with(settings);
        package.replace("Deployment", "    replicas: 2\n", "    replicas: 2\n    replicas: 12\n");
        assert_eq!(package.render().findings(), [format!("{finding} metadata.name")]);
    }
}

/// Each function with a config, and what it does to the stored Deployment.
const FUNCTIONS: [(&str, &[(&str, &str)]); 4] = [
    ("{image: 'set-namespace:v0.4.5', configMap: {namespace: VALUE}}", &[("metadata namespace", "VALUE")]),
    (
        "{image: 'set-labels:v0.2.4', configMap: {team: VALUE}}",
        &[
            ("metadata labels team", "VALUE"),
            ("spec selector matchLabels team", "VALUE"),
            ("spec template metadata labels team", "VALUE"),
        ],
    ),
    (
        "{image: 'set-annotations:v0.1.7', configMap: {note: VALUE}}",
        &[("metadata annotations note", "VALUE"), ("spec template metadata annotations note", "VALUE")],
    ),
    ("{image: 'set-image:v0.2.2', configMap: {name: app, newTag: VALUE}}", &[("MAIN image", "app:VALUE")]),
];

/// Lists the function with a value on each side of this one, and does the earlier one's work.
fn list(package: &mut Package, (entry, work): (&str, &[(&str, &str)]), before: Option<&str>, after: Option<&str>) {
    let with = |value: Option<&str>| value.map(|value| entry.replace("VALUE", value));
    let mutators: Vec<_> = [with(before), Some(US.to_owned()), with(after)].into_iter().flatten().collect();
    package.set("Kptfile", "pipeline mutators", &format!("[{}]", mutators.join(", ")));
    for (value, (path, written)) in before.iter().flat_map(|value| work.iter().map(move |work| (value, work))) {
        package.set("Deployment", path, &written.replace("VALUE", value));
    }
}

const PIPELINES: [(Option<&str>, Option<&str>); 6] =
    [(None, None), (Some("a"), None), (Some("b"), None), (None, Some("a")), (None, Some("b")), (Some("a"), Some("b"))];

#[test]
fn no_change_of_a_followed_function_is_an_edit() {
    // Each function meets a change of the Workload in the very fields that it writes.
    let changes = [
        ("metadata namespace", "own"),
        ("spec labels", "{tier: web}"),
        ("spec annotations", "{a: b}"),
        ("spec image", "app:2"),
    ];
    for (function, (field, value)) in FUNCTIONS.into_iter().zip(changes) {
        for (before, after) in PIPELINES {
            let mut old = Package::rendered("image: app:1\nreplicas: 2\nserviceAccount: shared");
            list(&mut old, function, before, after);
            old.render();
            for (before, after) in PIPELINES {
                let mut package = old.clone();
                list(&mut package, function, before, after);
                let mut changed = package.clone();
                changed.set("Workload", "spec replicas", "3");
                changed.set("Workload", field, value);
                for mut package in [package, changed] {
                    let input = package.input();
                    assert_eq!(messages(&package.render(), "edit-refused"), "", "{input}");
                }
            }
        }
    }
}

#[test]
fn an_edit_shows_beside_a_function_and_while_one_is_added() {
    for (function, is_new) in FUNCTIONS.into_iter().flat_map(|function| [(function, true), (function, false)]) {
        let mut package = Package::rendered("image: app:1\nreplicas: 2\nserviceAccount: shared");
        list(&mut package, function, Some("a"), None);
        if !is_new {
            package.render_quietly();
            package.set("Deployment", "metadata labels mine", "x");
        }
        package.set("Deployment", "spec replicas", "12");
        let named = if is_new { " `spec.replicas`;" } else { "overwrite `metadata.labels.mine` and `spec.replicas`;" };
        assert_says(&messages(&package.render(), "edit-refused"), &[named]);
    }
}

#[test]
fn a_merge_may_take_either_sides_seal_hashes_and_order() {
    let spec = |files: &str, env: &str| format!("kind: Job\nimage: app:1\nfiles: {{{files}}}\nenv: {{{env}}}");
    let ours = Package::rendered(&spec("/etc/a: x", "A: a"));
    let mut merged = Package::rendered(&spec("/etc/a: x, /etc/b: y", "A: a, B: b"));
    let right = merged.get("Job");
    merged.change("Job", |job| {
        let ours = ours.get("Job");
        job["metadata"]["annotations"][SEAL] = ours["metadata"]["annotations"][SEAL].clone();
        job["metadata"]["name"] = ours["metadata"]["name"].clone();
        job["spec"]["template"]["metadata"] = ours["spec"]["template"]["metadata"].clone();
        job["spec"]["template"]["spec"]["containers"][0]["env"].as_sequence_mut().unwrap().reverse();
    });
    assert_eq!(merged.render().findings(), [""; 0]);
    assert_eq!(merged.get("Job"), right);
}

#[test]
fn a_check_names_the_edit_that_a_render_would_undo() {
    let mut package = Package::rendered(SPEC).with("mode: check");
    package.set("Deployment", "spec replicas", "12");
    assert!(package.render().findings().contains(&"error edit-refused spec.replicas".to_owned()));

    let findings = package.with("mode: check, edits: keep").render().findings();
    assert!(matches!(findings.as_slice(), [only] if only.contains("stale-output")), "{findings:?}");
}

#[test]
fn a_function_after_this_one_excuses_no_edit() {
    let mut package = Package::rendered(SPEC);
    list(&mut package, FUNCTIONS[2], None, Some("a"));
    package.render_quietly();
    package.set("Workload", "spec annotations", "{new: b}");
    package.set("Deployment", "metadata annotations mine", "x");
    assert_says(&messages(&package.render(), "edit-refused"), &["`metadata.annotations.mine`"]);
}
