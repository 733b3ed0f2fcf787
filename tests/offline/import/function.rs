//! `mode: import` on a ResourceList. The tests in `tests/hosts` do the same under real kpt.

use serde_json::json;

use super::meaning::documents;
use super::run::{DEPLOYMENT, SERVICE};
use crate::support::{HEADER, Run, binary, function, run};

const IMPORT: &str = "functionConfig: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {mode: import}}\n";

/// The documents as items of one file, with a further annotation.
fn items(annotation: &str) -> String {
    let entries = [DEPLOYMENT, SERVICE].into_iter().enumerate().map(|(index, document)| {
        let annotations = format!(
            "  annotations: {{internal.config.kubernetes.io/path: app/web.yaml, internal.config.kubernetes.io/index: '{index}', {annotation}}}\nspec:\n"
        );
        let document = document.trim_start_matches("---\n").replace("\nspec:\n", &format!("\n{annotations}"));
        format!("- {}\n", document.trim_end().replace('\n', "\n  "))
    });
    format!("{HEADER}items:\n{}", entries.collect::<String>())
}

/// The run after an import changes no item.
#[track_caller]
fn settle(imported: &Run) {
    let items = serde_json::to_value(imported.items()).unwrap();
    let list = json!({"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList", "items": items});
    let rendered = function(&list.to_string());
    assert_eq!((rendered.code, rendered.items()), (0, imported.items()), "{}", rendered.stderr);
}

#[test]
fn the_originals_become_generated_objects_where_they_lie() {
    let imported = function(&(items("").replace("web:1", "web:1 # pinned") + IMPORT));
    assert_eq!(imported.names(), ["Deployment/web", "Service/web", "Workload/web"]);
    let annotation = |kind, key: &str| imported.item(kind)["metadata"]["annotations"][key].clone();
    assert_eq!(annotation("Service", "fn.kpt.dev/workload"), "web");
    assert_eq!(annotation("Service", "internal.config.kubernetes.io/path"), "app/web.yaml");
    assert_eq!(annotation("Workload", "internal.config.kubernetes.io/path"), "app/web-workload.yaml");
    assert_eq!(imported.stdout.matches("image: web:1 # pinned").count(), 1);
    assert!(
        imported.findings().contains(&"warning pipeline-entry-needed metadata.name".to_owned()),
        "{:?}",
        imported.findings()
    );
    settle(&imported);
}

#[test]
fn json_in_gives_json_out() {
    let list: serde_json::Value = serde_yaml::from_str(&(items("") + IMPORT)).unwrap();
    let imported = function(&list.to_string());
    serde_json::from_str::<serde_json::Value>(&imported.stdout).unwrap();
    assert_eq!(documents(&imported.stdout).len(), 3);
    settle(&imported);
}

#[test]
fn a_selector_is_refused() {
    let refused = function(&(items("internal.config.k8s.io/kpt-resource-id: '0'") + IMPORT));
    assert_eq!(refused.code, 1);
    assert!(refused.stderr.contains("selector-active"), "{}", refused.stderr);
}

#[test]
fn a_rule_can_make_it_an_error_that_a_controller_stays() {
    let config = "functionConfig: {apiVersion: fn.kpt.dev/v1alpha1, kind: WorkloadSettings, metadata: {name: a}, \
                  spec: {mode: import, rules: {not-imported: error}}}\n";
    let strict = run(binary().write_stdin(items("").replace("web:1", "$IMAGE") + config));
    assert!(strict.code == 1 && strict.stderr.contains("error[not-imported]"), "{}", strict.stderr);
}
