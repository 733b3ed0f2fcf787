//! `stale-output`, and files that a render would overwrite.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use super::fixtures::{KPTFILE, WEB, call, config_map, directory, findings, kptfile, write};
use crate::support::{function, resource_list, workload};

const SPEC: &str = "{image: 'app:1', port: 80, serviceAccount: shared, env: {TOKEN: hunter2}}";
const DEPLOYMENT: &str = "generated/deployment_web.yaml";

/// A package with the files that the function gives it.
fn rendered(mutators: &str) -> TempDir {
    let files = directory(&[("Kptfile", &kptfile(mutators)), ("web.yaml", &workload(SPEC))]);
    for item in function(&resource_list(&[workload(SPEC)])).items().iter().skip(1) {
        let path = item["metadata"]["annotations"]["config.kubernetes.io/path"].as_str().unwrap();
        write(files.path(), path, serde_yaml::to_string(item).unwrap());
    }
    assert_eq!(findings(&files, "."), [""; 0]);
    files
}

#[track_caller]
fn edit(files: &TempDir, name: &str, old: &str, new: &str) {
    let text = fs::read_to_string(files.path().join(name)).unwrap();
    assert!(text.contains(old), "{text}");
    write(files.path(), name, text.replace(old, new));
}

#[test]
fn a_difference_names_the_fields_and_both_places_but_no_value() {
    let files = rendered("{exec: krm-workload}");
    edit(&files, DEPLOYMENT, "app:1", "app:2");
    edit(&files, DEPLOYMENT, "hunter2", "hunter3");
    let log: Value = serde_json::from_str(&call(&files, "check --format sarif .").stdout).unwrap();
    let results = log["runs"][0]["results"].as_array().unwrap();
    let result = results.iter().find(|result| result["ruleId"] == "stale-output").unwrap();
    let message = result["message"]["text"].as_str().unwrap();
    let container = "spec.template.spec.containers[0]";
    assert!(message.contains(&format!("in `{container}.env[0].value` and `{container}.image`;")), "{message}");
    assert!(!log.to_string().contains("hunter"));
    for (places, file) in [("locations", "web.yaml"), ("relatedLocations", DEPLOYMENT)] {
        assert_eq!(result[places][0]["physicalLocation"]["artifactLocation"]["uri"], file);
    }
    let text = call(&files, "check .").stdout;
    assert!(text.contains(&format!("./{DEPLOYMENT}:")) && text.contains("as it is stored"), "{text}");
    assert_eq!(call(&files, "check .").code, 1);
    assert_eq!(call(&files, "render .").stderr, "");
}

#[test]
fn spelling_comments_defaults_and_a_seal_are_no_difference() {
    let files = rendered("{exec: krm-workload}");
    edit(&files, DEPLOYMENT, "image: app:1", "image: \"app:1\" # pinned");
    edit(&files, DEPLOYMENT, "\nspec:\n", "\nspec:\n  revisionHistoryLimit: 10\n");
    edit(&files, DEPLOYMENT, "fn.kpt.dev/seal: ", "fn.kpt.dev/seal: other");
    edit(&files, DEPLOYMENT, "    fn.kpt.dev/generated-name: web\n", "");
    assert_eq!(findings(&files, "."), [""; 0]);
}

#[test]
fn missing_and_left_over_objects_are_found_only_where_all_files_were_read() {
    let files = rendered("{exec: krm-workload}");
    assert_eq!(findings(&files, "Kptfile web.yaml"), [""; 0]);
    assert_eq!(findings(&files, "Kptfile generated"), [""; 0]);

    fs::remove_file(files.path().join(DEPLOYMENT)).unwrap();
    assert!(call(&files, "check .").stdout.contains("the package lacks this Workload's Deployment web;"));
    write(files.path(), "web.yaml", "[");
    assert_eq!(findings(&files, "."), ["unreadable-file web.yaml:1"]);
    fs::remove_file(files.path().join("web.yaml")).unwrap();
    assert_eq!(findings(&files, "."), ["stale-output generated/service_web.yaml:4"]);
    write(files.path(), "Kptfile", kptfile("{exec: krm-workload, configMap: {prune: 'false'}}"));
    assert_eq!(findings(&files, "."), [""; 0]);
}

#[test]
fn nothing_is_missing_where_nothing_was_generated_and_no_pipeline_would() {
    let files = directory(&[("app/web.yaml", WEB)]);
    assert_eq!(findings(&files, "."), [""; 0]);
    write(files.path(), "app/Kptfile", KPTFILE);
    assert_eq!(findings(&files, "."), [""; 0]);
    write(files.path(), "Kptfile", kptfile("{exec: krm-workload}"));
    assert_eq!(findings(&files, "."), ["stale-output app/web.yaml:4"]);
}

#[test]
fn what_an_unfollowed_function_may_have_changed_is_not_stale() {
    let unknown = "{image: 'example.com/inject:v1', selectors: [{kind: Deployment}]}";
    let files = rendered(&format!("{{exec: krm-workload}}, {unknown}"));
    edit(&files, DEPLOYMENT, "app:1", "mirror/app:1");
    assert_eq!(findings(&files, "."), [""; 0]);
    edit(&files, "generated/service_web.yaml", " port: 80", " port: 81");
    assert_eq!(findings(&files, "."), ["edit-refused generated/service_web.yaml:21", "stale-output web.yaml:1"]);
}

#[test]
fn a_parents_known_mutator_excuses_only_the_fields_that_it_writes() {
    let files = rendered("{exec: krm-workload}");
    edit(&files, DEPLOYMENT, "\nmetadata:\n", "\nmetadata:\n  namespace: prod\n");
    fs::create_dir(files.path().join("app")).unwrap();
    for name in ["Kptfile", "web.yaml", "generated"] {
        fs::rename(files.path().join(name), files.path().join("app").join(name)).unwrap();
    }
    assert_eq!(
        findings(&files, "."),
        ["edit-refused app/generated/deployment_web.yaml:4", "stale-output app/web.yaml:1"]
    );
    write(files.path(), "Kptfile", kptfile("{image: 'set-namespace:v0.4', configMap: {namespace: prod}}"));
    assert_eq!(findings(&files, "."), [""; 0]);
    // The parent's pipeline is out of view, but it is known to be there.
    assert_eq!(findings(&files, "app"), [""; 0]);
    edit(&files, "app/web.yaml", "app:1", "app:2");
    assert_eq!(findings(&files, "."), ["stale-output app/web.yaml:1"]);
    write(files.path(), "Kptfile", kptfile("{exec: krm-workload}"));
    assert_eq!(
        findings(&files, "app"),
        ["edit-refused app/generated/deployment_web.yaml:4", "stale-output app/web.yaml:1"]
    );
}

#[test]
fn mode_check_finds_the_same_and_changes_nothing() {
    let mut items = function(&resource_list(&[workload(SPEC)])).items();
    let check = |items: &[serde_yaml::Value]| {
        let list = resource_list(&items.iter().map(|item| serde_json::to_string(item).unwrap()).collect::<Vec<_>>());
        let run =
            function(&format!("{list}functionConfig: {{apiVersion: v1, kind: ConfigMap, data: {{mode: check}}}}\n"));
        assert_eq!(run.items(), items);
        run.findings()
    };
    assert_eq!(check(&items), [""; 0]);
    assert_eq!(check(&items[..1]), [""; 0]);
    assert_eq!(check(&items[..2]), ["error stale-output metadata.name"]);
    items[0]["spec"]["image"] = "app:2".into();
    assert_eq!(check(&items), ["error stale-output spec.image"]);
}

#[test]
fn a_file_that_krmignore_hides_is_warned_of_if_a_render_would_overwrite_it() {
    let files = directory(&[
        ("app/Kptfile", KPTFILE),
        ("app/.krmignore", "generated/\n"),
        ("app/web.yaml", WEB),
        ("app/generated/notes.yaml", &config_map("notes")),
    ]);
    assert_eq!(findings(&files, "."), [""; 0]);
    write(files.path(), &format!("app/{DEPLOYMENT}"), config_map("mine"));
    assert_eq!(findings(&files, "."), ["ignored-file-overwritten app/web.yaml:4"]);
    assert_eq!(findings(&files, &files.path().display().to_string()).len(), 1);
}

#[test]
fn a_selector_on_the_entry_that_expands_is_reported() {
    let files = rendered("{exec: krm-workload}");
    write(files.path(), "Kptfile", kptfile("{exec: krm-workload, selectors: [{kind: Workload}]}"));
    assert!(matches!(findings(&files, ".").as_slice(), [only] if only.starts_with("selector-active Kptfile:")));
}
