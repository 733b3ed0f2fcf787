//! `check` and the API server agree on plain manifests.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use fastrand::Rng;
use serde_json::Value;

use crate::cluster::CURRENT;
use crate::tools::{self, assert_none, krm_workload, text};
use crate::{offspring, random};

const CASES: usize = 4000;

fn findings(path: &std::path::Path) -> Vec<Value> {
    let definitions = tools::path_in("KRM_WORKLOAD_REAL").join("crds");
    let arguments = ["check", "--format", "json", "--crds", definitions.to_str().unwrap(), path.to_str().unwrap()];
    let run = krm_workload(&arguments, "");
    serde_json::from_str(&run.stdout).expect(&run.stderr)
}

/// An object that is in the way says nothing about this one.
fn refusal(object: &Value) -> Option<String> {
    CURRENT.dry_run(object).err().filter(|refusal| !refusal.ends_with("already exists"))
}

#[test]
fn check_refuses_what_the_server_refuses_and_nothing_else_with_real_files() {
    let mut objects = random::real_objects(&CURRENT, &["apps", "envs", "charts", "online-boutique.yaml"]);

    let examples = tools::documents(&krm_workload(&["render", "fn-config/examples"], "").succeeded());
    objects.extend(examples.into_iter().filter(|object| object["kind"] == "HTTPRoute").cycle().take(20));
    // In one run, a changed definition would be the schema of other cases.
    objects.retain(|object| object["spec"]["group"] != "monitoring.coreos.com");

    let (rng, directory) = (&mut Rng::with_seed(tools::seed()), tempfile::tempdir().unwrap());
    let cases: Vec<_> = (0..CASES)
        .map(|index| {
            let mut object = rng.choice(&objects).unwrap().clone();
            let change = random::change(&mut object, false, rng);
            fs::write(directory.path().join(format!("{index}.json")), object.to_string()).unwrap();
            (object, change)
        })
        .collect();
    let errors: BTreeMap<usize, _> = findings(directory.path())
        .into_iter()
        .filter(|finding| finding["severity"] == "error" && finding["tags"]["rule"] != "name-collision")
        .map(|finding| {
            let file = std::path::Path::new(text(&finding["file"]["path"])).file_stem().unwrap();
            (file.to_str().unwrap().parse().unwrap(), text(&finding["message"]).to_owned())
        })
        .collect();

    let (mut refused, mut missed, mut false_alarms) = (0, Vec::new(), Vec::new());
    for (index, (object, change)) in cases.iter().enumerate() {
        let (case, refusal) = (format!("{} {change}", tools::identify(object)), refusal(object));
        refused += usize::from(refusal.is_some());
        match (refusal, errors.get(&index)) {
            (Some(refusal), None) => missed.push(format!("{case:.200}: {refusal:.200}")),
            // Only a real `create` hands out a node port, or refuses one.
            (None, Some(_)) if change.contains("/nodePort =") => {}
            (None, Some(error)) if offspring::of(object).iter().all(|child| self::refusal(child).is_none()) => {
                false_alarms.push(format!("{case:.200}: {error:.200}"));
            }
            _ => {}
        }
    }
    println!(
        "{CASES} objects, {refused} refused by the server, {} of those missed:\n{}",
        missed.len(),
        missed.join("\n")
    );
    assert_none(&false_alarms);
    assert!(refused > CASES / 4 && missed.len() * 50 <= refused);
}

/// Each of these was read, and is true of the files.
#[test]
fn real_manifests_get_no_error_and_only_known_warnings_with_real_files() {
    let real = tools::path_in("KRM_WORKLOAD_REAL");
    let applications = fs::read_dir(real.join("apps")).unwrap().map(|entry| entry.unwrap().path());
    let files = ["envs", "charts", "crds", "online-boutique.yaml"].into_iter().flat_map(tools::real_files);
    let mut found = BTreeSet::new();
    for path in applications.filter(|path| path.is_dir()).chain(files) {
        for finding in findings(&path).iter().filter(|finding| finding["severity"] != "info") {
            println!("{} {}: {}", finding["tags"]["rule"], finding["file"]["path"], finding["message"]);
            found.insert(format!("{} {}", text(&finding["severity"]), text(&finding["tags"]["rule"])));
        }
    }
    let known = ["competing-autoscaler", "grants-nothing", "idle-autoscaler", "ignored-field", "ineffective-spread"];
    assert_eq!(Vec::from_iter(found), known.map(|rule| format!("warning {rule}")));
}

/// Kinds and fields that the real files lack. Each object is sound, and each row makes a fault or a near miss of it.
#[test]
fn check_and_the_server_agree_on_rarer_kinds() {
    let policy = "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: a}, spec: {
        matchConstraints: {resourceRules: [{operations: [CREATE], apiGroups: [''], apiVersions: [v1], resources: [pods]}]},
        validations: [{expression: 'true'}]}}";
    let binding =
        "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: a},
        spec: {policyName: a, validationActions: [Deny]}}";
    let definition =
        "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: as.x.example.com},
        spec: {group: x.example.com, scope: Cluster, names: {kind: A, plural: as},
          versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}";
    let pod = "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: 'a:1'}]}}";
    for (sound, old, new, is_refused) in [
        (policy, "CREATE", "UPDATE", false),
        (policy, "CREATE", "create", true),
        (policy, "operations: [CREATE],", "", true),
        (policy, "resourceRules", "excludeResourceRules", true),
        (policy, "expression", "message", true),
        (binding, "[Deny]", "[Warn, Audit]", false),
        (binding, "[Deny]", "[]", true),
        (binding, "policyName: a,", "", true),
        (binding, "policyName", "paramRef: {name: a}, policyName", true),
        (definition, "example.com", "x-k8s.io", false),
        (definition, "example.com", "k8s.io", true),
        (pod, "containers", "ephemeralContainers: [], containers", false),
        (pod, "containers", "ephemeralContainers: [{name: b, image: 'b:1'}], containers", true),
    ] {
        let object = tools::yaml(&sound.replace(old, new));
        let run = krm_workload(&["check", "-"], &object.to_string());
        assert_eq!([refusal(&object).is_some(), run.code == Some(1)], [is_refused; 2], "{new}: {}", run.stdout);
    }
}
