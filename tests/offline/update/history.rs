//! The Kptfile's note, and what happens with and without it.

use serde_yaml::Value;

use super::clone::{Package, assert_spec, leftovers, spec};
use crate::support::{function, resource_list, workload};

const HOSTED: &str = "expose: {ingress: {host: web.example.com}}";

fn notes(kptfile: &Value) -> Vec<(&str, &str)> {
    let annotations = kptfile["metadata"]["annotations"].as_mapping().unwrap().iter();
    let pairs = annotations.map(|(key, value)| (key.as_str().unwrap(), value.as_str().unwrap()));
    pairs.filter(|(key, _)| key.starts_with("fn.kpt.dev/")).collect()
}

#[test]
fn the_note_follows_the_commit_under_a_key_that_never_changes() {
    let key = "fn.kpt.dev/rendered-fe5d0a95";
    assert_eq!(notes(&Package::rendered("").kptfile), [(key, "aaa")]);
    assert_eq!(notes(&Package::updated("").render("").item("Kptfile")), [(key, "bbb")]);
}

#[test]
fn a_package_without_workloads_or_without_a_lock_gets_no_note() {
    let mut package = Package::fetched("");
    let alone = resource_list(&[serde_json::to_string(&package.kptfile).unwrap()]);
    assert_eq!(function(&alone).item("Kptfile"), package.kptfile);

    package.kptfile.as_mapping_mut().unwrap().remove("upstreamLock");
    assert_eq!(package.render("metrics: {}").item("Kptfile"), package.kptfile);
    assert_eq!(package.render("disruptionBudget: {}").code, 1);
}

#[test]
fn other_strategies_have_no_note_and_no_leftovers() {
    for strategy in ["fast-forward", "force-delete-replace"] {
        let mut package = Package::updated("");
        package.kptfile["upstream"]["updateStrategy"] = strategy.into();
        let run = package.render("metrics: {}");
        assert_spec(&run, "metrics: {}");
        assert_eq!(notes(&run.item("Kptfile")), []);
    }
}

#[test]
fn between_updates_an_empty_map_means_what_it_says() {
    let package = Package::rendered(HOSTED);
    let typed = "expose: {ingress: {}}, metrics: {}, resources: {}";
    let run = package.render(typed);
    assert_spec(&run, typed);
    assert_eq!(leftovers(&run), [""; 0]);
    assert_eq!(package.render("disruptionBudget: {}").code, 1);
}

#[test]
fn without_a_note_an_invalid_map_goes_and_a_doubtful_one_is_refused() {
    let left = "env: {TOKEN: {secretKeyRef: {}}}, resources: {}, probes: {}";
    let run = Package::fetched("probes: {}").render(left);
    assert_spec(&run, "resources: {}, probes: {}");
    assert_eq!(leftovers(&run), ["info spec.env.TOKEN.secretKeyRef"]);
    assert_eq!(leftovers(&Package::fetched("").render("metrics: {}")), ["error spec.metrics"]);
    assert_spec(&Package::fetched("").render("metrics: {enabled: true}"), "metrics: {enabled: true}");
}

#[test]
fn a_workload_that_came_without_objects_keeps_its_empty_maps() {
    let run = Package { objects: Vec::new(), ..Package::updated("") }.render("metrics: {}");
    assert_spec(&run, "metrics: {}");
    assert_eq!(leftovers(&run), ["warning spec.metrics"]);
}

#[test]
fn an_ingress_with_a_host_is_never_widened() {
    let run = Package::fetched(HOSTED).render("expose: {ingress: {}}");
    assert_eq!(leftovers(&run), ["error spec.expose"]);

    let hostless = "expose: {ingress: {className: mine}}";
    for package in [Package::fetched(HOSTED), Package::updated(HOSTED)] {
        assert_eq!(leftovers(&package.render(hostless)), ["error spec.expose.ingress"]);
    }
    let components = |b: &str| format!("components: {{a: {{{hostless}}}, b: {{{b}}}}}");
    let run = Package::updated(&components(HOSTED)).render(&components(hostless));
    assert_eq!(leftovers(&run), ["error spec.components.b.expose.ingress"]);
}

#[test]
fn porchs_root_package_without_a_lock_is_no_clone() {
    let mut package = Package::fetched("");
    package.objects.clear();
    package.kptfile.as_mapping_mut().unwrap().remove("upstreamLock");
    for (path, code) in [("/", 1), ("/sub", 0)] {
        package.kptfile["metadata"]["annotations"]["internal.config.kubernetes.io/package-path"] = path.into();
        let marks = format!(
            "annotations: {{internal.kpt.dev/upstream-identifier: x, internal.config.kubernetes.io/package-path: {path}, "
        );
        let workload = workload(&spec("disruptionBudget: {}")).replace("annotations: {", &marks);
        assert_eq!(function(&package.input(&workload)).code, code, "{path}");
    }
}
