//! Applying an import to a cluster that runs the originals changes nothing. The server and kubectl are the judges.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::cluster::Cluster;
use crate::tools::{self, assert_none, documents, entries, krm_workload, text};

/// Other kinds are never part of a Workload. Some need a CRD, and a webhook would have the server call out.
const APPLIED: &str = "Deployment StatefulSet DaemonSet Job CronJob Service Ingress HTTPRoute ServiceMonitor \
    HorizontalPodAutoscaler PodDisruptionBudget NetworkPolicy ServiceAccount Role RoleBinding ClusterRole \
    ClusterRoleBinding ConfigMap Secret PersistentVolumeClaim";

struct Application {
    name: String,
    /// Its documents, as they are written.
    written: String,
    /// What two applications can't have at the same time: identities and node ports.
    claims: BTreeSet<String>,
}

/// The text of each document of an applied kind, with its content.
fn applied(stream: &str) -> Vec<(String, Value)> {
    let mut texts = vec![String::new()];
    for line in stream.lines() {
        if line.starts_with("---") {
            texts.push(String::new());
        } else {
            texts.last_mut().unwrap().extend([line, "\n"]);
        }
    }
    let read =
        texts.into_iter().filter_map(|text| documents(&text).pop().map(|object| (format!("---\n{text}"), object)));
    let is_applied = |object: &Value| {
        text(&object["kind"]).ends_with("List") || APPLIED.split_whitespace().any(|kind| object["kind"] == kind)
    };
    read.filter(|(_, object)| is_applied(object)).collect()
}

fn objects(stream: &str) -> Vec<Value> {
    let unpacked = |(_, object): (_, Value)| object["items"].as_array().cloned().unwrap_or(vec![object]);
    applied(stream).into_iter().flat_map(unpacked).collect()
}

fn identities(stream: &str) -> BTreeSet<String> {
    let identify = |object: &Value| {
        let namespace =
            object["metadata"]["namespace"].as_str().filter(|_| !text(&object["kind"]).starts_with("Cluster"));
        format!("{} in {}", tools::identify(object), namespace.unwrap_or("default"))
    };
    objects(stream).iter().map(identify).collect()
}

fn application(path: &Path) -> Application {
    let files = ignore::WalkBuilder::new(path).standard_filters(false).sort_by_file_name(Ord::cmp).build();
    let files = files.map(|entry| entry.unwrap().into_path()).filter(|file| file.is_file());
    let written: String = files.flat_map(|file| applied(&tools::read(&file))).map(|(text, _)| text).collect();
    let mut claims = identities(&written);
    for object in objects(&written) {
        claims.extend(
            entries(&object["spec"]["ports"]).iter().filter_map(|port| Some(port.get("nodePort")?.to_string())),
        );
    }
    Application { name: path.display().to_string(), written, claims }
}

fn rounds() -> Vec<Vec<Application>> {
    let real = tools::path_in("KRM_WORKLOAD_REAL");
    let folders =
        fs::read_dir(real.join("apps")).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    let own = tools::list("tests/offline/import/apps")
        .into_iter()
        .filter(|path| !path.to_string_lossy().contains(".imported."));
    into_rounds(folders.chain([real.join("online-boutique.yaml")]).chain(own).map(|path| application(&path)).collect())
}

/// Sets of applications that one cluster can hold together.
fn into_rounds(mut all: Vec<Application>) -> Vec<Vec<Application>> {
    // A fixed node port must be taken before the server hands any out.
    all.sort_by_key(|application| (!application.written.contains("nodePort"), application.name.clone()));
    let mut rounds: Vec<Vec<Application>> = Vec::new();
    for application in all {
        match rounds.iter_mut().find(|round| round.iter().all(|other| other.claims.is_disjoint(&application.claims))) {
            Some(round) => round.push(application),
            None => rounds.push(vec![application]),
        }
    }
    rounds
}

/// What `import` and then `render` make of the input.
fn through_import(application: &Application, input: &str) -> String {
    let imported = krm_workload(&["import", "-"], input).succeeded();
    assert!(imported.contains("kind: Workload"), "{} has no Workload", application.name);
    let rendered = krm_workload(&["render", "-"], &imported).succeeded();
    assert_eq!(identities(&rendered), identities(&application.written), "{}", application.name);
    rendered
}

fn diff(cluster: &Cluster, what: &str, stream: &str) -> Option<String> {
    let run = cluster.kubectl("diff --concurrency 4 -f -", stream);
    (run.code != Some(0)).then(|| format!("{what}:\n{}{}", run.stdout, run.stderr))
}

#[test]
fn kubectl_diff_is_empty_for_imported_files_and_imported_live_objects_with_real_files() {
    let cluster = Cluster::start("1.34", Path::new("kube-apiserver"));
    let mut failures = Vec::new();
    for round in rounds() {
        let written: String = round.iter().map(|application| application.written.as_str()).collect();
        apply(&cluster, &written);

        let from_files: String =
            round.iter().map(|application| through_import(application, &application.written)).collect();
        failures.extend(diff(&cluster, "imported from files", &from_files));
        let from_cluster = round.iter().map(|application| {
            let live = cluster.kubectl("get -o yaml --show-managed-fields -f -", &application.written).succeeded();
            through_import(application, &live)
        });
        let from_cluster: String = from_cluster.collect();
        failures.extend(diff(&cluster, "imported from the cluster", &from_cluster));
        for added in [
            "resourceVersion:",
            "\n  uid:",
            "managedFields:",
            "last-applied-configuration",
            "clusterIPs:",
            "controller-uid",
        ] {
            assert!(!from_cluster.contains(added), "{added} is still there");
        }

        let (deployment, _) =
            applied(&from_files).into_iter().find(|(_, object)| object["kind"] == "Deployment").unwrap();
        let wrong = deployment.replacen("\nspec:\n", "\nspec:\n  paused: true\n", 1);
        assert!(
            diff(&cluster, "", &wrong).is_some_and(|shown| shown.contains("+  paused: true")),
            "the check can fail"
        );

        remove(&cluster, &written);
    }
    assert_none(&failures);
}

fn apply(cluster: &Cluster, written: &str) {
    for object in &objects(written) {
        cluster.provide_namespace(object).unwrap();
    }
    cluster.kubectl("apply --validate=false -f -", written).succeeded();
}

fn remove(cluster: &Cluster, written: &str) {
    cluster.kubectl("delete --wait=false --ignore-not-found -f -", written).succeeded();
    // No controller runs here that would take the finalizer off a claim.
    for claim in objects(written).iter().filter(|object| object["kind"] == "PersistentVolumeClaim") {
        let (namespace, name) = (cluster.provide_namespace(claim).unwrap(), text(&claim["metadata"]["name"]));
        let patch = r#"--type merge -p {"metadata":{"finalizers":null}}"#;
        cluster.kubectl(&format!("patch pvc {name} -n {namespace} {patch}"), "").succeeded();
    }
}

/// The objects that the server is not asked about.
fn others(stream: &str) -> BTreeSet<String> {
    let is_other = |object: &Value| APPLIED.split_whitespace().all(|kind| object["kind"] != kind);
    documents(stream).into_iter().filter(is_other).map(|object| object.to_string()).collect()
}

#[test]
fn kubectl_diff_is_empty_for_each_imported_environment_with_real_files() {
    let mut by_application = BTreeMap::<_, Vec<_>>::new();
    for file in tools::real_files("envs") {
        by_application.entry(file.parent().unwrap().display().to_string()).or_default().push(file);
    }
    for file in tools::real_files("charts") {
        let name = file.to_str().unwrap().trim_end_matches(".yaml").trim_end_matches("-on").to_owned();
        by_application.entry(name).or_default().push(file);
    }
    let (out, mut built) = (tempfile::tempdir().unwrap(), BTreeMap::new());
    for (index, files) in by_application.values().enumerate() {
        let tree = out.path().join(index.to_string());
        let flags = files.iter().enumerate().map(|(index, file)| format!("--env=env{index}={}", file.display()));
        let flags: Vec<_> = flags.chain([format!("--out={}", tree.display())]).collect();
        krm_workload(&Vec::from_iter(["import"].into_iter().chain(flags.iter().map(String::as_str))), "").succeeded();
        for (index, file) in files.iter().enumerate() {
            let (directory, original) = (tree.join(format!("env{index}")), tools::read(file));
            let outputs =
                [krm_workload(&["render", directory.to_str().unwrap()], "").succeeded(), tools::kustomize(&directory)];
            for output in &outputs {
                assert_eq!(
                    (identities(output), others(output)),
                    (identities(&original), others(&original)),
                    "{}",
                    file.display()
                );
            }
            built.insert(
                file.display().to_string(),
                outputs.map(|output| applied(&output).into_iter().map(|(text, _)| text).collect::<String>()),
            );
        }
    }

    let (cluster, mut failures) = (Cluster::start("1.34", Path::new("kube-apiserver")), Vec::new());
    assert!(built.len() >= 35);
    for round in into_rounds(built.keys().map(|file| application(Path::new(file))).collect()) {
        let written: String = round.iter().map(|application| application.written.as_str()).collect();
        apply(&cluster, &written);
        for (index, by) in ["render", "kustomize"].into_iter().enumerate() {
            let output: String = round.iter().map(|application| built[&application.name][index].as_str()).collect();
            failures.extend(diff(&cluster, by, &output));
        }
        remove(&cluster, &written);
    }
    assert_none(&failures);
}
