//! Under `edits: keep`: where each edit goes, and when the run refuses.

use super::package::{Package, US, assert_says, content, id, messages, parse};

/// Edits one object, and returns the Workload's `spec` after the render. No other object may change.
#[track_caller]
fn kept(spec: &str, object: &str, edits: &[(&str, &str)]) -> String {
    let mut package = Package::rendered(spec).with("edits: keep");
    edits.iter().for_each(|(path, value)| package.set(object, path, value));
    let edited = package.clone();
    let run = package.render();
    assert!(run.code == 0 && !messages(&run, "edit-kept").is_empty(), "{}", run.stdout);
    for item in edited.items.iter().map(|item| parse(item)).filter(|item| item["kind"] != "Workload") {
        assert_eq!(content(package.get(&id(&item))), content(item));
    }
    package.spec()
}

/// A path in the object, and its new value.
type Edit<'a> = (&'a str, &'a str);

#[track_caller]
fn check(table: &[(&str, &str, &[Edit<'_>], &str)]) {
    for (spec, object, edits, expected) in table {
        assert_eq!(kept(spec, object, edits), *expected);
    }
}

#[track_caller]
fn refused(mut package: Package, parts: &[&str]) {
    package.settings = "edits: keep".to_owned();
    let run = package.render();
    assert_eq!(run.code, 1, "{}", run.stdout);
    assert_says(&messages(&run, "edit-not-kept"), parts);
}

#[test]
fn an_edit_goes_into_its_first_class_field() {
    check(&[
        (
            "# Why.\nimage:   'app:1' # pinned\nreplicas: 2 # for now",
            "Deployment",
            &[("spec replicas", "12"), ("MAIN image", "app:hotfix")],
            "# Why.\nimage:   'app:hotfix' # pinned\nreplicas: 12 # for now",
        ),
        ("image: app:1", "Deployment", &[("spec replicas", "0")], "image: app:1\nreplicas: 0"),
        ("image: app:1\nreplicas: 2", "Deployment", &[("spec replicas", "1")], "image: app:1\nreplicas: 1"),
        ("image: app:1\nreplicas: 2", "Deployment", &[("spec replicas", "null")], "image: app:1"),
        (
            "image: app:1\nenv:\n  A: 1 # one\n  B: b\n  C: c",
            "Deployment",
            &[(
                "MAIN env",
                "[{name: A, value: '1'}, {name: NEW, value: '1.10'}, {name: C, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]",
            )],
            "image: app:1\nenv:\n  A: 1 # one\n  NEW: \"1.10\"\n  C:\n    fieldRef:\n      fieldPath: spec.nodeName",
        ),
        (
            "image: app:1\nenv:\n- {name: A, value: a} # one",
            "Deployment",
            &[("MAIN env 0 value", "x"), ("MAIN env 1", "{name: B, value: b}")],
            "image: app:1\nenv:\n- {name: A, value: x} # one\n- name: B\n  value: b",
        ),
        (
            "image: app:1\nresources:\n  requests: {cpu: 1, memory: 1Gi}",
            "Deployment",
            &[("MAIN resources requests memory", "2Gi"), ("MAIN resources limits", "{memory: 2Gi}")],
            "image: app:1\nresources:\n  requests: {cpu: 1, memory: 2Gi}\n  limits:\n    memory: 2Gi",
        ),
    ]);
}

#[test]
fn an_edit_of_args_or_of_a_probe_needs_no_pod_template() {
    for (spec, path, value) in [
        ("image: app:1", "MAIN args", "[a, b]"),
        ("image: app:1\nargs: [a]", "MAIN args", "[a, b]"),
        ("image: app:1\nport: 80\nprobes: {readiness: /up}", "MAIN readinessProbe periodSeconds", "5"),
    ] {
        let after = kept(spec, "Deployment", &[(path, value)]);
        assert!(after != spec && !after.contains("podTemplate") && !after.contains("patches"), "{after}");
    }
}

#[test]
fn an_edit_of_a_cluster_roles_label_is_kept() {
    let rules = "clusterRules: [{apiGroups: [''], resources: [nodes], verbs: [get]}]";
    let mut package = Package::new(&format!("image: app:1\nserviceAccount: {{{rules}, clusterRoleName: reader}}"));
    package.items[1] = package.items[1].replace("name: web\n", "name: web\n    namespace: ops\n");
    assert_eq!(package.render().code, 0);
    let mut package = package.with("edits: keep");
    package.set("ClusterRole/reader", "metadata labels team", "ops");
    let run = package.render();
    assert!(run.code == 0 && package.spec().contains("team: ops"), "{}", run.stdout);
}

#[test]
fn a_value_goes_back_to_the_field_that_it_came_from() {
    check(&[
        ("image: app:1\nargs: [a]", "Deployment", &[("MAIN args 1", "b")], "image: app:1\nargs: [a, b]"),
        (
            "image: app:1\nresources: {requests: {cpu: 1}}\nautoscaling: {minReplicas: 2, maxReplicas: 4}",
            "HorizontalPodAutoscaler",
            &[("spec maxReplicas", "9"), ("spec minReplicas", "1")],
            "image: app:1\nresources: {requests: {cpu: 1}}\nautoscaling: {minReplicas: 1, maxReplicas: 9}",
        ),
        (
            "image: app:1\npodTemplate: {spec: {containers: [{name: main, workingDir: /a}]}}",
            "Deployment",
            &[("MAIN workingDir", "/b")],
            "image: app:1\npodTemplate: {spec: {containers: [{name: main, workingDir: /b}]}}",
        ),
        ("image: app:1", "Deployment", &[("MAIN args", "[a]")], "image: app:1\nargs:\n- a"),
        (
            "image: app:1",
            "Deployment",
            &[("POD nodeSelector", "{disk: ssd}")],
            "image: app:1\nnodeSelector:\n  disk: ssd",
        ),
    ]);
}

#[test]
fn the_rest_of_the_pod_goes_into_pod_template_and_all_else_into_patches() {
    check(&[
        (
            "image: app:1",
            "Deployment",
            &[("POD hostname", "a"), ("spec paused", "true")],
            "image: app:1\npodTemplate:\n  spec:\n    hostname: a\npatches:\n  Deployment/web:\n    spec:\n      paused: true",
        ),
        (
            "image: app:1\npodTemplate:\n  spec:\n    hostname: a # why\n    containers:\n    - {name: side, image: 'side:1'}",
            "Deployment",
            &[("POD containers 1", "null"), ("POD serviceAccountName", "null")],
            "image: app:1\npodTemplate:\n  spec:\n    hostname: a # why\n    serviceAccountName:\n      $patch: delete",
        ),
        (
            "image: app:1\nport: 80",
            "Service",
            &[("spec sessionAffinity", "ClientIP")],
            "image: app:1\nport: 80\npatches:\n  Service/web:\n    spec:\n      sessionAffinity: ClientIP",
        ),
        (
            "image: app:1\nport: 80\npatches: {Service/web: {spec: {sessionAffinity: ClientIP}}}",
            "Service",
            &[("spec sessionAffinity", "null")],
            "image: app:1\nport: 80",
        ),
    ]);
}

#[test]
fn a_variable_with_a_comment_is_removed_beside_it() {
    let spec = "image: app:1\nenv:\n  A: a # why\n  B: b";
    assert_says(&kept(spec, "Deployment", &[("MAIN env 0", "null")]), &[spec, "podTemplate:", "$patch: delete"]);
}

#[test]
fn replicas_leave_an_autoscaler_alone() {
    let spec = "image: app:1\nresources: {requests: {cpu: 1}}\nautoscaling: {maxReplicas: 4}";
    assert_says(&kept(spec, "Deployment", &[("spec replicas", "3")]), &[spec, "patches:"]);
}

#[test]
fn an_edit_to_one_component_leaves_the_others_alone() {
    let top = "image: app:1\nreplicas: 2\nenv: {A: a, B: b}\nresources: {requests: {cpu: 1}}\nargs: [x]\ncomponents:\n  a: {}\n  b:\n    name: bee";
    let own = |edits| kept(top, "Deployment/bee", edits).strip_prefix(top).unwrap().replace("\n    ", "\n");
    assert_eq!(own(&[("spec replicas", "5"), ("MAIN image", "app:2")]), "\nreplicas: 5\nimage: app:2");
    assert_eq!(own(&[("MAIN env 1 value", "x"), ("MAIN env 0", "null")]), "\nenv:\n  B: x\n  A:\n    $patch: delete");
    assert_eq!(own(&[("MAIN resources requests memory", "1Gi")]), "\nresources:\n  requests:\n    memory: 1Gi");
    assert_eq!(own(&[("MAIN args 0", "z")]), "\nargs:\n- z");
}

#[test]
fn an_edit_of_a_shared_file_becomes_that_components_own() {
    let shared = "image: app:1\nfiles: {/etc/a.conf: old, /etc/b.conf: b}\ncomponents:\n  a: {}\n  b:\n    name: bee";
    let mut package = Package::rendered(shared).with("edits: keep");
    package.replace("ConfigMap/bee-files", "a.conf: old", "a.conf: new");
    package.render_quietly();
    assert_eq!(package.items, Package::rendered(&format!("{shared}\n    files:\n      /etc/a.conf: new")).items);
}

#[test]
fn a_jobs_name_and_the_config_hash_follow_the_edit() {
    let spec = |image, text| format!("kind: Job\nimage: {image}\nfiles:\n  /etc/a.conf: |\n    {text}");
    let mut package = Package::rendered(&spec("app:1", "# old")).with("edits: keep");
    package.replace("Job", "app:1", "app:2");
    package.replace("ConfigMap", "# old", "new");
    package.render_quietly();
    assert_eq!(package.items, Package::rendered(&spec("app:2", "new")).items);

    package.set("Job", "metadata name", "mine");
    refused(package, &["`metadata.name` is a hash"]);
}

#[test]
fn the_result_says_where_the_edit_went_and_the_objects_comment_stays() {
    let mut package = Package::rendered("image: app:1\nreplicas: 2").with("edits: keep");
    package.replace("Deployment", "replicas: 2", "replicas: 12 # the sale");
    let run = package.render();
    assert_eq!(run.findings(), ["info edit-kept spec.replicas"]);
    assert_says(&messages(&run, "edit-kept"), &["into Workload web, at `spec.replicas`"]);
    assert_says(package.text("Deployment"), &["replicas: 12 # the sale"]);
}

#[test]
fn a_kept_edit_that_the_cluster_refuses_gets_that_warning() {
    let mut package = Package::rendered("image: app:1\nport: 80").with("edits: keep");
    package.set("Service", "spec clusterIP", "None");
    assert_says(&messages(&package.render(), "immutable-change"), &["headless"]);
}

#[test]
fn it_does_not_guess_when_the_workload_changed_too() {
    for object in ["Deployment", "Service"] {
        let mut package = Package::rendered("image: app:1\nport: 80");
        package.set(object, "metadata labels team", "a");
        package.replace("Workload", "app:1", "app:2");
        refused(package, &["`metadata.labels.team`", "in the same render"]);
    }
}

#[test]
fn it_does_not_fight_a_setter() {
    let spec = "image: app:1 # kpt-set: app:${tag}\nport: 80 # kpt-set: ${port}\nargs: # kpt-set: ${args}\n- a";
    for (spec, object) in
        [(spec.to_owned(), "Deployment"), (format!("{spec}\ncomponents: {{a: {{}}, b: {{}}}}"), "Deployment/web-a")]
    {
        for (path, value, field) in
            [("MAIN image", "app:2", "image`"), ("MAIN args 0", "b", "args[0]`"), ("MAIN args 1", "b", "args`")]
        {
            let mut package = Package::rendered(&spec);
            package.set(object, path, value);
            refused(package, &[field, "kpt-set"]);
        }
        assert_says(
            &kept(&spec, object, &[("spec replicas", "3"), ("MAIN readinessProbe periodSeconds", "3")]),
            &["replicas: 3"],
        );
    }
}

#[test]
fn what_no_workload_can_say_is_an_error() {
    for (path, value) in
        [("spec replicas", "-1"), ("metadata name", "other"), ("spec selector matchLabels a", "b"), ("MAIN imag", "a")]
    {
        let mut package = Package::rendered("image: app:1");
        package.set("Deployment", path, value);
        refused(package, &[path.rsplit(' ').next().unwrap(), "invalid"]);
    }
    let mut package = Package::new("image: app:1");
    package.replace(
        "Kptfile",
        US,
        &format!("{US}, {{image: 'set-image:v0.2.2', configMap: {{name: app, newTag: v2}}}}"),
    );
    package.render_quietly();
    package.set("Deployment", "MAIN image", "app:hotfix");
    refused(package, &["image`", "its pipeline"]);
}

#[test]
fn an_edited_merge_key_goes_back_to_its_field() {
    let spec = kept("image: app:1", "Deployment", &[("MAIN name", "server")]);
    assert_eq!(spec, "image: app:1\ncontainerName: server");
    let spec = kept("image: app:1\nport: 80", "Service", &[("spec ports 0 port", "81")]);
    assert_eq!(spec, "image: app:1\nport:\n  name: api\n  port: 81\n  targetPort: 80");
}

#[test]
fn in_a_clone_a_removed_map_is_kept_in_a_spelling_that_outlasts_an_update() {
    let mut package = Package::rendered("image: app:1\nsecurity: {runAsUser: 5}").with("edits: keep");
    package.set("Workload", "metadata annotations internal.kpt.dev/upstream-identifier", "a|b");
    package.set("Deployment", "POD securityContext", "null");
    assert_eq!(package.render().code, 0);
    assert_eq!(package.get("Workload")["spec"]["podTemplate"]["spec"]["securityContext"]["$patch"], "delete");
}

#[test]
fn it_does_not_copy_a_value_that_has_a_setter() {
    let spec = "image: app:1\nenv:\n  W: x # kpt-set: ${w}\ncomponents:\n  a: {args: [a]}";
    let mut package = Package::rendered(spec).with("edits: keep");
    package.set("Deployment", "MAIN env", "[{name: B, value: b}, {name: W, value: x}]");
    refused(package, &["would copy a value"]);
}
