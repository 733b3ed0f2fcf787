//! The pipelines inside Porch's own objects.

use super::*;

const PIPELINE: &str = "pipeline: {mutators: [{image: 'starlark:v1'}, {image: 'starlark:v2'}], \
    validators: [{image: starlark, tag: '>> 1'}, {image: 'Starlark:v1'}]}";

fn object(api_version: &str, kind: &str, spec: &str) -> String {
    format!("{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: v}}, spec: {{{spec}}}}}")
}

fn variant() -> String {
    object("config.porch.kpt.dev/v1alpha1", "PackageVariant", PIPELINE)
}

fn check(item: &str) -> Run {
    run(&[item, &config("podExecutor: {tags: [v1]}")])
}

#[track_caller]
fn assert_pipeline_at(item: &str, parent: &str) {
    let run = check(item).gives(&[
        &format!("info tag-covered {parent}.pipeline.mutators[0].image"),
        &format!("warning tag-not-covered {parent}.pipeline.mutators[1].image"),
        &format!("warning invalid-tag {parent}.pipeline.validators[0].tag"),
        &format!("warning invalid-function-image {parent}.pipeline.validators[1].image"),
    ]);
    assert_eq!(run.before_results(), run.stdin);
}

#[test]
fn a_variants_faults_are_warnings_unless_the_settings_raise_them() {
    assert_pipeline_at(&variant(), "spec");
    let strict = settings("rules: {tag-not-covered: error}");
    assert!(run_with(&strict, &[&variant(), &config("podExecutor: {tags: [v1]}")]).failed);
}

#[test]
fn a_variant_in_a_list_is_checked() {
    let run = check(&format!("{{apiVersion: v1, kind: List, items: [{}]}}", variant()));
    assert_eq!(run.result("tag-not-covered")["resourceRef"]["kind"], "PackageVariant");
}

#[test]
fn each_template_of_a_set_is_checked() {
    let targets = format!("targets: [{{repositories: [{{name: a}}]}}, {{template: {{{PIPELINE}}}}}]");
    assert_pipeline_at(
        &object("config.porch.kpt.dev/v1alpha2", "PackageVariantSet", &targets),
        "spec.targets[1].template",
    );
}

#[test]
fn each_kptfile_of_a_revision_is_checked() {
    let revision = "\
apiVersion: porch.kpt.dev/v1alpha1
kind: PackageRevisionResources
metadata: {name: v}
spec:
  resources:
    Kptfile: |
      # A comment.
      ---
      apiVersion: kpt.dev/v1
      kind: Kptfile
      pipeline:
        mutators:
        - image: starlark:v1
        - image: starlark:v2
    db/Kptfile: '{\"pipeline\": {\"validators\": [{\"image\": \"starlark:v3\"}]}}'
    broken/Kptfile: 'pipeline: ['
    empty/Kptfile: ''
    NoKptfile: 'pipeline: {mutators: [{image: starlark:v4}]}'";
    check(revision)
        .gives(&[
            "info tag-covered spec.resources.Kptfile",
            "warning tag-not-covered spec.resources.Kptfile",
            "warning tag-not-covered spec.resources[\"db/Kptfile\"]",
        ])
        .says("tag-not-covered", "at `pipeline.mutators[1].image`: ");
}

#[test]
fn other_groups_and_odd_shapes_are_passed_over() {
    for item in [
        object("example.com/v1", "PackageVariant", PIPELINE),
        object("config.porch.kpt.dev/v1alpha1", "PackageVariant", "pipeline: [a]"),
        object("config.porch.kpt.dev/v1alpha2", "PackageVariantSet", "targets: [null, {template: a}]"),
        object("porch.kpt.dev/v1alpha1", "PackageRevisionResources", "resources: {Kptfile: [a]}"),
    ] {
        let run = check(&item);
        assert_eq!(run.stdout, run.stdin);
    }
}
