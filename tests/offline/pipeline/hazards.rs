//! Entries that would be undone, or that leave the objects stale or broken, and their near misses.

use super::fixtures::*;

const ROUTED: &str = "{image: 'app:1', port: 80, expose: {route: {gateway: infra/public}}}";
const QUIET: [&str; 0] = [];

#[track_caller]
fn findings(mutators: &[&str], spec: &str, others: &[String]) -> Vec<String> {
    about_pipelines(&run(mutators, spec, others))
}

#[test]
fn an_entry_that_cannot_be_followed_is_an_error_only_before_this_function() {
    let others = [
        config("specs.yaml", "SetLabels", "labels: {a: b}, additionalLabelFields: [{path: spec/x}]"),
        config("suffix.yaml", "SetImage", "image: {name: acme.io/app, tagSuffix: -fips}"),
        config("name.yaml", "ConfigMap", "data: {name: staging}"),
    ];
    let untouched = generated(&run(&[US], SERVED, &others));
    for (entry, cause) in [
        ("set-namespace", "has no config"),
        ("set-namespace, configPath: gone.yaml", "`gone.yaml`"),
        ("set-namespace, configPath: name.yaml", "no `namespace`"),
        ("set-namespace, configPath: specs.yaml", "`SetNamespace`"),
        ("set-namespace, configPath: name.yaml, configMap: {namespace: a}", "both"),
        ("set-namespace, configMap: {namespace: Big}", "`Big`"),
        ("set-namespace, configMap: {namespace: a}, condition: 'true'", "`condition`"),
        ("set-labels, configPath: specs.yaml", "`additionalLabelFields`"),
        ("set-labels, configMap: {a: 'b c'}", "label `a`"),
        ("set-labels, configMap: {a: [b]}", "no text"),
        ("set-labels, configMap: {a: b}, selectors: [{annotations: {config.kubernetes.io/path: x}}]", "selects by"),
        ("set-annotations, configMap: {fn.kpt.dev/workload: x}", "belongs to"),
        ("set-image, configPath: suffix.yaml", "`tagSuffix`"),
        ("set-image, configMap: {name: 'acme.io/.*', newTag: '2'}", "regular expression"),
        ("set-image, configMap: {name: acme.io/app, newTag: 'a b'}", "no valid image"),
        ("'set-image:v0.1.1', configMap: {name: acme.io/app, newTag: a, digest: b}", "fails on both"),
    ] {
        let entry = format!("{{image: {entry}}}");
        let before = run(&[&entry, US], SERVED, &others);
        assert_eq!(about_pipelines(&before), ["error mutator-order pipeline.mutators[0].image"], "{entry}");
        assert!(before.stderr.contains(cause), "{}", before.stderr);

        let after = run(&[US, &entry], SERVED, &others);
        assert_eq!(about_pipelines(&after), QUIET, "{entry}");
        let labels = |objects: &[serde_yaml::Value]| -> Vec<_> {
            objects
                .iter()
                .map(|it| [&it["metadata"]["namespace"], &it["metadata"]["labels"], &it["spec"]].map(Clone::clone))
                .collect()
        };
        assert_eq!(labels(&generated(&after)), labels(&untouched), "{entry}");
    }
}

#[test]
fn selectors_that_keep_it_off_the_objects_make_it_no_error() {
    let entry = |selection| format!("{{image: set-labels, {selection}}}");
    assert_eq!(findings(&[&entry("selectors: [{kind: Secret}]"), US], SERVED, &[]), QUIET);
    assert_eq!(findings(&[&entry("exclude: [{name: web}]"), US], SERVED, &[]), QUIET);
    assert_eq!(findings(&[&entry("selectors: [{kind: Service}]"), US], SERVED, &[]).len(), 1);
}

#[test]
fn a_checking_run_undoes_nothing() {
    let check = "{image: krm-workload, configMap: {mode: check}}";
    assert_eq!(findings(&[US, "{image: set-labels}", check], SERVED, &[]), QUIET);
}

#[test]
fn where_this_function_is_only_inferred_the_order_is_a_warning() {
    let undone = "{image: set-labels}";
    assert_eq!(
        findings(&[undone, "{exec: cargo run}"], SERVED, &[]),
        ["warning mutator-order pipeline.mutators[0].image"]
    );
    assert_eq!(findings(&[undone, "{exec: cargo run}", "{exec: ./other}"], SERVED, &[]), QUIET);
}

#[test]
fn setters_after_the_last_run_are_reported_if_the_workload_uses_one() {
    let findings = |mutators: &[&str]| {
        let workload = format!(
            "apiVersion: fn.kpt.dev/v1alpha1\n  kind: Workload\n  metadata: {{name: web, annotations: {{{}}}}}\n  \
             spec:\n    image: app:1 # kpt-set: app:${{tag}}",
            local("web.yaml")
        );
        about_pipelines(&run_on(&[workload, kptfile("Kptfile", mutators)]))
    };
    let setters = "{image: 'apply-setters:v0.2.2', configMap: {tag: '2'}}";
    assert_eq!(findings(&[US, setters]), ["error edited-after-expansion pipeline.mutators[1].image"]);
    assert_eq!(findings(&["{exec: cargo run}", setters]), ["error edited-after-expansion pipeline.mutators[1].image"]);
    assert_eq!(findings(&[setters, US]), QUIET);
    assert_eq!(findings(&[US, setters, US]), QUIET);
    assert_eq!(findings(&[US, &setters.replace("tag:", "other:")]), QUIET);
    assert_eq!(findings(&[US, &setters.replace("}}", "}, exclude: [{kind: Workload}]}")]), QUIET);
}

#[test]
fn late_setters_are_an_error_only_if_they_change_an_input() {
    let severity = |fields: &str, setters: &str| {
        let workload = format!(
            "apiVersion: fn.kpt.dev/v1alpha1\n  kind: Workload\n  metadata:\n    name: web\n    annotations:\n      \
             note: old # kpt-set: ${{note}}\n      internal.config.kubernetes.io/path: web.yaml\n      \
             internal.config.kubernetes.io/package-path: /repo\n  spec:\n    image: app:1\n    {}",
            fields.replace('\n', "\n    ")
        );
        let setters = format!("{{image: apply-setters, configMap: {{{setters}}}}}");
        let findings = about_pipelines(&run_on(&[workload, kptfile("Kptfile", &[US, &setters])]));
        findings.first().and_then(|finding| finding.split(' ').next()).unwrap_or_default().to_owned()
    };
    let (url, args) = ("env:\n  URL: 'a.b:80' # kpt-set: ${host}:${port}", "args: # kpt-set: ${args}\n- a\n- -v");
    for (fields, setters, expected) in [
        (url, "host: a.b, port: '80'", "warning"),
        (url, "port: '80'", "warning"),
        (url, "host: a.b", "warning"),
        (url, "host: a", "error"),
        (url, "host: a.b, port: '8'", "error"),
        (args, "args: '[a, -v]'", "warning"),
        (args, r#"args: "- a\n- '-v'\n""#, "warning"),
        (args, "args: '[a]'", "error"),
        (args, "note: new", ""),
        ("env: {A: a} # kpt-set: ${a}", "a: b", ""),
        ("files:\n  /etc/a.yaml: |\n    a: a # kpt-set: ${a}", "a: b", ""),
    ] {
        assert_eq!(severity(fields, setters), expected, "{fields} {setters}");
    }
}

#[test]
fn replacements_after_the_last_run_are_reported_if_they_are_aimed_at_the_workload() {
    let entry = "{image: apply-replacements, configPath: r.yaml}";
    for (target, is_aimed) in [
        ("select: {kind: Workload}, fieldPaths: [spec.image]", true),
        ("select: {group: fn.kpt.dev, name: web}", true),
        ("select: {annotationSelector: config.kubernetes.io/local-config=true}, fieldPaths: [spec.image]", true),
        ("select: {kind: Deployment}, fieldPaths: [spec.replicas]", false),
        ("select: {kind: Workload, name: api}, fieldPaths: [spec.image]", false),
        ("select: {name: web}, reject: [{kind: Workload}]", false),
        ("select: {labelSelector: app.kubernetes.io/name=web}", false),
        ("select: {kind: Workload}, fieldPaths: [metadata.annotations.note]", false),
    ] {
        let config = [config("r.yaml", "ApplyReplacements", &format!("replacements: [{{targets: [{{{target}}}]}}]"))];
        let expected = is_aimed.then_some("error edited-after-expansion pipeline.mutators[1].image");
        assert_eq!(findings(&[US, entry], SERVED, &config), expected.as_slice(), "{target}");
        assert_eq!(findings(&[entry, US], SERVED, &config), QUIET, "{target}");
    }
}

#[test]
fn a_renamer_is_reported_where_it_breaks_something() {
    let all = "{image: 'ensure-name-substring:v0.2.0', configMap: {prepend: dev-}}";
    let [objects, secrets] = ["exclude: [{kind: Workload}]", "selectors: [{kind: Secret}]"]
        .map(|only| all.replace("}}", &format!("}}, {only}}}")));
    let idle = all.replace("dev-", "we");
    for (mutators, spec, says) in [
        ([US, all], SERVED, Some("exclude: [{kind: Workload}]")),
        ([US, &objects], ROUTED, Some("HTTPRoute")),
        ([&objects, US], SERVED, Some("undoes")),
        ([US, &objects], SERVED, None),
        ([US, &secrets], ROUTED, None),
        ([US, &idle], ROUTED, None),
        ([all, US], ROUTED, None),
    ] {
        let run = run(&mutators, spec, &[]);
        assert_eq!(run.code == 1, says.is_some_and(|says| says != "HTTPRoute"), "{mutators:?}");
        let results = run.results();
        let mut renames = results.iter().filter(|result| result["tags"]["rule"] == "incomplete-rename");
        let message = renames.next().map(|result| result["message"].as_str().unwrap());
        assert_eq!(message.is_some(), says.is_some(), "{mutators:?}: {message:?}");
        assert!(message.unwrap_or_default().contains(says.unwrap_or_default()), "{message:?}");
    }
}

#[test]
fn a_dependency_on_a_generated_object_must_name_its_new_namespace() {
    for (mutators, target, code) in [
        (&[US, STAGING][..], "default/Deployment/web", 1),
        (&[US, STAGING], "staging/Deployment/web", 0),
        (&[US, STAGING], "default/Deployment/other", 0),
        (&[US], "default/Deployment/web", 0),
    ] {
        let annotations = format!("{{config.kubernetes.io/depends-on: apps/namespaces/{target}}}");
        let own = format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: a, annotations: {annotations}}}}}");
        let run = run(mutators, SERVED, &[own]);
        assert_eq!((run.code, run.stdout.contains("stale-dependency")), (code, code == 1), "{}", run.stdout);
    }
}
