//! What a seal decides when an object is no longer asked for.

use super::package::{PATH, Package, SEAL, US};

const SPEC: &str = "image: app:1\nserviceAccount: shared\nport: 80";

fn move_out(package: &mut Package, id: &str) {
    for key in [PATH, "config.kubernetes.io/path"] {
        package.set(id, &format!("metadata annotations {key}"), "mine.yaml");
    }
}

/// Drops the Service from the Workload. Returns the findings, and how many Services are left.
fn drop_service(package: &mut Package) -> (Vec<String>, usize) {
    package.set("Workload", "spec port", "null");
    let findings = package.render().findings().iter().map(|it| it.replace(" metadata.name", "")).collect();
    (findings, package.ids().iter().filter(|id| id.starts_with("Service/")).count())
}

fn outcome(finding: &str, left: usize) -> (Vec<String>, usize) {
    (vec![finding.to_owned()], left)
}

#[test]
fn an_object_with_a_good_seal_goes_wherever_it_lies() {
    let mut package = Package::rendered(SPEC);
    move_out(&mut package, "Service");
    assert_eq!(drop_service(&mut package), outcome("info pruned", 0));
}

#[test]
fn a_claim_stays_even_so() {
    let mut package = Package::rendered("image: app:1\nstorage: {data: {mountPath: /data, size: 1Gi}}");
    package.set("Workload", "spec storage", "null");
    assert_eq!(package.render().findings(), ["warning claim-removed metadata.name"]);
}

#[test]
fn an_edited_one_goes_only_on_request() {
    let mut edited = Package::rendered(SPEC);
    edited.set("Service", "spec type", "NodePort");
    assert_eq!(drop_service(&mut edited.clone()), outcome("error edit-refused", 1));
    assert_eq!(drop_service(&mut edited.clone().with("edits: undo")), outcome("warning edit-undone", 0));
    assert_eq!(drop_service(&mut edited.clone().with("edits: keep")), outcome("error edit-not-kept", 1));

    let mut orphaned = edited.clone().with("edits: undo");
    orphaned.items.remove(orphaned.position("Workload"));
    assert_eq!(orphaned.render().findings(), ["info pruned metadata.name", "warning edit-undone metadata.name"]);

    move_out(&mut edited, "Service");
    assert_eq!(drop_service(&mut edited), outcome("warning not-pruned", 1));
}

#[test]
fn a_renamed_one_is_a_users_copy() {
    let mut package = Package::rendered(SPEC);
    package.set("Service", "metadata name", "mine");
    assert_eq!(drop_service(&mut package), outcome("warning not-pruned", 1));
}

#[test]
fn an_exact_copy_outlives_its_original() {
    let mut package = Package::rendered(SPEC);
    let original = package.text("Service").to_owned();
    move_out(&mut package, "Service");
    package.items.push(original);
    assert_eq!(drop_service(&mut package), (vec!["warning not-pruned".to_owned(), "info pruned".to_owned()], 1));
    assert!(package.text("Service").contains("mine.yaml") && !package.text("Service").contains(SEAL));
}

#[test]
fn what_an_earlier_function_did_is_no_edit() {
    for (function, path, outside) in [
        ("{image: 'set-namespace:v0.4.5', configMap: {namespace: a}}", "metadata namespace", outcome("info pruned", 0)),
        (
            "{image: 'set-annotations:v0.1.7', configMap: {note: a}}",
            "metadata annotations note",
            outcome("warning not-pruned", 1),
        ),
    ] {
        let mut package = Package::rendered(SPEC);
        package.replace("Kptfile", US, &format!("{function}, {US}"));
        package.set("Service", path, "a");
        assert_eq!(drop_service(&mut package.clone()), outcome("info pruned", 0));
        move_out(&mut package, "Service");
        assert_eq!(drop_service(&mut package), outside);
    }
}

#[test]
fn an_edited_second_copy_in_one_file_is_not_removed() {
    let mut package = Package::rendered(SPEC);
    package.items.push(package.text("Service").replace("port: 80", "port: 81"));
    assert_eq!(package.render().findings(), ["error edit-refused metadata.name"]);
}
