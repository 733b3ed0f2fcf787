//! Which objects carry a seal, and what it covers.

use std::fs;
use std::path::Path;

use super::package::{PATH, Package, SEAL, US, assert_says, entry, messages};
use crate::support::{binary, resource_list, run, workload};

const SPEC: &str = "image: app:1\nport: 80\nreplicas: 2\nenv: {A: b}\nresources: {requests: {cpu: 500m}}";

fn seal(package: &Package, id: &str) -> String {
    package.get(id)["metadata"]["annotations"][SEAL].as_str().unwrap_or_default().to_owned()
}

/// A seal may have several lines.
fn without_seals(text: &str) -> String {
    let mut in_seal = false;
    let lines = text.split_inclusive('\n').filter(|line| {
        in_seal = line.contains(SEAL) || (in_seal && (line.trim().is_empty() || line.starts_with("        ")));
        !in_seal
    });
    lines.collect()
}

fn with_seal(text: &str, seal: &str) -> String {
    let name = "      fn.kpt.dev/generated-name: web\n";
    without_seals(text).replace(name, &format!("{name}      {SEAL}: {seal}\n"))
}

/// If this fails, the seals in users' repositories no longer fit their objects. Give the seal a new version.
#[test]
fn stored_seals_stay_valid() {
    let components = "components:\n  db: {kind: StatefulSet, storage: {data: {mountPath: /data, size: 1Gi}}}\n  \
                      job: {kind: Job}\n  cron: {schedule: '0 3 * * *'}\n  agent: {kind: DaemonSet}";
    let one = Package::rendered(&format!("{SPEC}\nexpose: {{ingress: {{host: a.example.com}}}}"));
    let many = Package::rendered(&format!("image: app:1\nannotations: {{a: b}}\n{components}"));
    let seals = ["Deployment", "Service", "Ingress", "ServiceAccount"].map(|id| seal(&one, id)).join(" ");
    assert_eq!(
        seals,
        "main jns7ey\n\ns22mk8zh2mk3tw3r0 s12mk3mf2mk2mkp7x276 s12mk7s72mk2mk2ms3ty s12mk7s72mk2mkj4b9sv"
    );
    assert_eq!(
        ["StatefulSet", "Job", "CronJob", "DaemonSet"].map(|id| seal(&many, id).replace("\n\n", ", ")),
        [
            "main jns7ey, s22mkgjbsd0vkw0ra",
            "metadata.name n54h2q, main jns7ey, s22mkbnqsd0h03r7s",
            "main jns7ey, s22mk1tnsd08btk5j",
            "main jns7ey, s22mkr7wsd02pnvqd"
        ]
    );
}

#[test]
fn only_the_object_itself_carries_it() {
    let package = Package::rendered(SPEC);
    assert_eq!(package.text("Deployment").matches(SEAL).count(), 1);
    assert_ne!(seal(&package, "Deployment"), "");
    assert!(!package.text("Workload").contains(SEAL));
}

#[test]
fn printed_objects_have_none() {
    let web = workload("{image: 'app:1'}");
    let printed = run(binary().args(["render", "-"]).write_stdin(web.clone()));
    let marked = web.replace(PATH, "kustomize.config.k8s.io/id");
    let kustomized = run(binary().write_stdin(resource_list(&[marked])));
    for output in [printed.stdout, kustomized.stdout] {
        assert!(output.contains("Deployment") && !output.contains(SEAL), "{output}");
    }
}

#[test]
fn a_workload_can_not_write_one() {
    let run = Package::new(&format!("image: app:1\nannotations: {{{SEAL}: x}}")).render();
    assert_eq!(run.code, 1);
    assert!(run.findings()[0].contains(SEAL), "{:?}", run.findings());
}

#[test]
fn an_object_gains_it_and_keeps_its_other_bytes() {
    let mut sealed = Package::rendered(SPEC);
    sealed.replace("Deployment", "image: app:1", "image:   'app:1' # reviewed");
    for stale in ["", "s1000000000000000000", "s2000000000000000000", "x"] {
        let mut package = sealed.clone();
        let position = package.position("Deployment");
        let text = sealed.text("Deployment");
        package.items[position] = if stale.is_empty() { without_seals(text) } else { with_seal(text, stale) };
        assert_eq!(package.render().findings(), [""; 0]);
        assert_eq!(package, sealed);
    }
}

#[test]
fn a_damaged_seal_hides_no_edit() {
    for other in ["s2000000000000000000", "s1", "'1'", "{}"] {
        let mut package = Package::rendered(SPEC);
        let position = package.position("Deployment");
        package.items[position] = with_seal(package.text("Deployment"), other).replace("replicas: 2", "replicas: 12");
        assert_eq!(package.render().findings(), ["error edit-refused spec.replicas"], "{other}");
    }
}

#[test]
fn what_an_unknown_mutator_may_have_changed_stays_until_the_build_changes() {
    let mut package = Package::rendered(SPEC);
    package.replace("Kptfile", US, &format!("{US}, {{image: 'starlark:v0.5', selectors: [{{kind: Deployment}}]}}"));
    package.set("Deployment", "spec minReadySeconds", "5");
    let mutated = package.clone();
    package.render_quietly();
    assert_eq!(package, mutated);

    package.replace("Workload", "app:1", "app:2");
    assert_says(&messages(&package.render(), "edit-refused"), &["`mode: seal`", "`edits: undo`"]);
    let mut package = package.with("edits: undo");
    assert_eq!(package.render().code, 0);
    assert!(package.text("Deployment").contains("app:2"));
}

#[test]
fn layout_spelling_defaults_and_the_hosts_annotations_do_not_count() {
    let mut package = Package::rendered(SPEC);
    package.set("Deployment", "MAIN resources requests cpu", "0.5");
    package.set("Deployment", "MAIN ports 0 protocol", "TCP");
    package.set("Deployment", "metadata annotations internal.kpt.dev/upstream-identifier", "a|b");
    let position = package.position("Deployment");
    package.items[position] = entry(&format!("{} # sorted", serde_json::to_value(package.get("Deployment")).unwrap()));
    package.replace("Workload", "app:1", "app:2");
    assert_eq!(package.render().findings(), [""; 0]);
}

#[test]
fn the_released_packages_gain_a_seal_and_nothing_else() {
    for name in ["examples", "takeover", "old-cluster"] {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/released/0.1.0/packages").join(name);
        let files = ignore::WalkBuilder::new(root).standard_filters(false).build();
        let files = files.map(|file| file.unwrap().into_path()).filter(|path| path.is_file());
        let items = files.map(|path| entry(&fs::read_to_string(path).unwrap())).collect();
        let mut released = Package { items, settings: String::new() };
        if let Some(version) = released.get("Kptfile")["pipeline"]["mutators"][0]["configMap"]["kubeVersion"].as_str() {
            released.settings = format!("kubeVersion: '{version}'");
        }
        let mut package = released.clone();
        let run = package.render();
        assert_eq!(messages(&run, "edit-undone") + &messages(&run, "immutable-change"), "");
        assert_eq!(package.items.len(), released.items.len());
        // The fix of the rule for DNS changes a network policy.
        for (new, old) in package.items.iter().zip(&released.items).filter(|(_, old)| !old.contains("port: 53\n")) {
            // A subject in its binding's own namespace is written without one, so that it follows a `set-namespace`.
            let subject = "  subjects:\n  - name: runner\n";
            assert_eq!(without_seals(new), old.replace(&format!("{subject}    namespace: shop\n"), subject));
            assert_eq!(new.matches(SEAL).count(), old.matches("fn.kpt.dev/workload:").count(), "{new}");
        }
    }
}
