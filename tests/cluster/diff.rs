//! What `diff` predicts is what a server does under client-side and under server-side apply.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::cluster::{CURRENT, Cluster, is_cluster_wide};
use crate::random;
use crate::tools::{self, assert_none, entries, krm_workload, stream, text, yaml};

const CASES: usize = 330;
/// Shows whether an apply was taken, even if it changes nothing else.
const MARK: &str = "example.com/applied";

/// Changes that chance would seldom find: for each kind, a field with values to put there.
const TELLING: &str = "
Deployment: {/spec/strategy: [{type: Recreate}, {type: RollingUpdate}], /spec/replicas: [0, 1], /spec/revisionHistoryLimit: [10],
  /spec/template/spec/dnsPolicy: [ClusterFirst, Default], /spec/template/spec/serviceAccountName: [other], /spec/paused: [true]}
StatefulSet: {/spec/updateStrategy: [{type: OnDelete}, {type: RollingUpdate}], /spec/podManagementPolicy: [Parallel, OrderedReady]}
DaemonSet: {/spec/updateStrategy: [{type: OnDelete}, {type: RollingUpdate}], /spec/template/spec/securityContext: [{}]}
Job: {/spec/completions: [1, 2], /spec/parallelism: [2], /spec/backoffLimit: [1]}
Service: {/spec/clusterIP: [None], /spec/type: [ClusterIP, NodePort, LoadBalancer], /spec/sessionAffinity: [None]}
ConfigMap: {/immutable: [true, false]}
Secret: {/immutable: [true], /type: [Opaque, example.com/key]}
PersistentVolumeClaim: {/spec/volumeName: [a], /spec/volumeMode: [Filesystem, Block]}
";

fn add_telling(object: &mut Value, rng: &mut Rng) {
    let telling = yaml(TELLING);
    let Some((pointer, values)) = telling[text(&object["kind"])].as_object().and_then(|fields| rng.choice(fields))
    else {
        return;
    };
    *pointer.split('/').skip(1).fold(object, |node, key| &mut node[key]) = rng.choice(entries(values)).unwrap().clone();
}

/// The object in a place of its own, and without what only one object of a cluster can have.
fn set_apart(object: &Value, place: &str) -> Value {
    let mut object = object.clone();
    object["metadata"]["name"] = if is_cluster_wide(&object) { place } else { "a" }.into();
    object["metadata"]["namespace"] = json!((!is_cluster_wide(&object)).then_some(place));
    for port in object.pointer_mut("/spec/ports").and_then(Value::as_array_mut).into_iter().flatten() {
        port.as_object_mut().unwrap().remove("nodePort");
    }
    object
}

/// Pairs of OLD and NEW, each of which the server would create.
fn cases(cluster: &Cluster) -> Vec<[Value; 2]> {
    let mut objects = random::real_objects(cluster, &["apps", "envs", "charts"]);
    // These have a name that must fit their content, or would have the server call out.
    objects.retain(|object| {
        !["Namespace", "APIService", "Definition", "Configuration"]
            .iter()
            .any(|end| text(&object["kind"]).ends_with(end))
    });
    let mut by_kind = BTreeMap::<_, Vec<_>>::new();
    objects.iter().for_each(|object| by_kind.entry(text(&object["kind"])).or_default().push(object));
    let rng = &mut Rng::with_seed(tools::seed());
    let random = std::iter::repeat_with(|| {
        let of_any_kind = *rng.choice(by_kind.values()).and_then(|of_kind| rng.choice(of_kind)).unwrap();
        let mut old = if rng.bool() { of_any_kind } else { rng.choice(&objects).unwrap() }.clone();
        if rng.u8(..4) == 0 {
            add_telling(&mut old, rng);
        }
        let mut pair = [old.clone(), old];
        let changed = &mut pair[rng.usize(..2)];
        if rng.bool() {
            add_telling(changed, rng)
        } else {
            drop(random::change(changed, true, rng))
        }
        pair
    });
    let is_sound = |pair: &[Value; 2]| {
        let pair = pair.each_ref().map(|object| set_apart(object, "trial"));
        pair[0] != pair[1] && pair.iter().all(|object| cluster.dry_run(object).is_ok())
    };
    let mut cases: Vec<_> = random.filter(is_sound).take(CASES).collect();
    for file in tools::real_files("charts").iter().filter_map(|file| file.to_str()?.strip_suffix("-on.yaml")) {
        let [old, new] =
            [".yaml", "-on.yaml"].map(|end| tools::documents(&tools::read(Path::new(&format!("{file}{end}")))));
        let counterpart =
            |old: Value| Some([new.iter().find(|new| tools::identify(new) == tools::identify(&old))?.clone(), old]);
        cases.extend(old.into_iter().filter_map(counterpart).map(|[new, old]| [old, new]).filter(is_sound));
    }
    cases
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Outcome {
    is_refused: bool,
    restarts: bool,
    has_changed: bool,
}

/// What the owner of an object has a say in.
fn content(mut stored: Value) -> Value {
    let mut metadata = stored["metadata"].take();
    let mut annotations = metadata["annotations"].as_object().cloned().unwrap_or_default();
    annotations.retain(|key, _| key != MARK && !key.starts_with("kubectl.") && !key.starts_with("deprecated."));
    stored["metadata"] = json!([metadata["labels"].take(), annotations, metadata["finalizers"].take()]);
    stored["status"].take();
    stored
}

fn apply_all(cluster: &Cluster, cases: &[[Value; 2]], prefix: &str, flags: &str) -> Vec<Outcome> {
    let [before, after] = [0, 1].map(|side| {
        let place = |(index, pair): (usize, &[Value; 2])| {
            let mut object = set_apart(&pair[side], &format!("{prefix}{index}"));
            object["metadata"]["annotations"][MARK] = side.to_string().into();
            cluster.provide_namespace(&object).unwrap();
            object
        };
        let objects: Vec<_> = cases.iter().enumerate().map(place).collect();
        cluster.kubectl(&format!("apply --validate=false {flags} -f -"), &stream(&objects));
        objects.iter().map(|object| cluster.stored(object)).collect::<Vec<_>>()
    });
    let outcome = |(before, after): (Value, Value)| {
        let spec = &after["spec"];
        let replaces_pods = ["Deployment", "StatefulSet", "DaemonSet"].contains(&text(&after["kind"]))
            && spec["updateStrategy"]["type"] != "OnDelete"
            && spec["paused"] != true
            && [&before, &after].iter().all(|side| side["spec"]["replicas"] != 0);
        Outcome {
            // Server-side apply does not even create an object with two entries of one key.
            is_refused: before["metadata"]["annotations"][MARK] == "0" && after["metadata"]["annotations"][MARK] != "1",
            restarts: replaces_pods && before["spec"]["template"] != spec["template"],
            has_changed: content(before) != content(after),
        }
    };
    before.into_iter().zip(after).map(outcome).collect()
}

/// The effects of each object that differs, by its place.
fn predictions(cases: &[[Value; 2]]) -> BTreeMap<String, Value> {
    let directory = tempfile::tempdir().unwrap();
    let files = [0, 1].map(|side| {
        let objects: Vec<_> =
            cases.iter().enumerate().map(|(index, pair)| set_apart(&pair[side], &format!("c{index}"))).collect();
        let file = directory.path().join(format!("{side}.yaml"));
        fs::write(&file, stream(&objects)).unwrap();
        file.display().to_string()
    });
    let report = krm_workload(&["diff", "--format", "json", "--fail-on", "none", &files[0], &files[1]], "").succeeded();
    let place = |object: &Value| text(&object[if object["name"] == "a" { "namespace" } else { "name" }]).to_owned();
    entries(&yaml(&report)["objects"]).iter().map(|object| (place(object), object["effects"].clone())).collect()
}

#[test]
fn diff_says_what_the_server_does_with_real_files() {
    let cluster = Cluster::start("1.34", Path::new("kube-apiserver"));
    let cases = cases(&cluster);
    let (client, server) = (apply_all(&cluster, &cases, "c", ""), apply_all(&cluster, &cases, "s", "--server-side"));
    let (predictions, mut failures, mut seen) = (predictions(&cases), Vec::new(), BTreeMap::<_, usize>::new());
    for (index, [old, new]) in cases.iter().enumerate() {
        let either = |field: fn(&Outcome) -> bool| field(&client[index]) || field(&server[index]);
        let real = match () {
            () if either(|it| it.is_refused) => "refused",
            () if either(|it| it.restarts) => "restart",
            () if either(|it| it.has_changed) => "change",
            () => "nothing",
        };
        let effects = predictions.get(&format!("c{index}")).map(entries);
        let has = |effect: &str| effects.is_some_and(|effects| effects.iter().any(|it| it == effect));
        let predicted = match () {
            () if has("refused") => "refused",
            () if has("restart") && old["kind"] != "Pod" => "restart",
            () if effects.is_none() || (has("not-applied") && real == "nothing") => "nothing",
            () => "change",
        };
        *seen.entry(real).or_default() += 1;
        if predicted != real {
            let (kind, change) = (&old["kind"], tools::differences(old, new).join(", "));
            failures.push(format!(
                "{kind} {change:.400}: {predicted}, but {:?} and server-side {:?}",
                client[index], server[index]
            ));
        }
    }
    println!("{} pairs: {seen:?}", cases.len());
    assert_none(&failures);
    assert!(seen.len() == 4 && seen.values().all(|count| *count >= 10), "{seen:?}");
}

fn controller(kind: &str, namespace: &str) -> Value {
    let pod = json!({"metadata": {"labels": {"app": kind}}, "spec": {"containers": [{"name": "a", "image": "app:1"}]}});
    let spec = json!({"selector": {"matchLabels": {"app": kind}}, "template": pod});
    json!({"apiVersion": "apps/v1", "kind": kind, "metadata": {"name": kind.to_lowercase(), "namespace": namespace}, "spec": spec})
}

#[test]
fn the_controllers_make_a_new_revision_exactly_where_diff_says_restart() {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("old.yaml");
    for kind in ["Deployment", "StatefulSet", "DaemonSet"] {
        let revisions = |object: &Value| {
            CURRENT.provide_namespace(object).unwrap();
            CURRENT.kubectl("apply -f -", &object.to_string()).succeeded();
            CURRENT.controllers().wait_until("the change is seen", || {
                let stored = CURRENT.stored(object);
                stored["status"]["observedGeneration"] == stored["metadata"]["generation"]
            });
            let list = format!("get replicasets,controllerrevisions -n revisions -l app={kind} -o name");
            CURRENT.kubectl(&list, "").succeeded().lines().count()
        };
        let mut object = controller(kind, "revisions");
        let mut count = revisions(&object);
        for (old, new, restarts) in [
            (r#""image""#, r#""imagePullPolicy":"IfNotPresent","image""#, false),
            (r#""selector""#, r#""minReadySeconds":5,"selector""#, false),
            ("app:1", "app:2", true),
        ] {
            fs::write(&file, object.to_string()).unwrap();
            object = yaml(&object.to_string().replace(old, new));
            let report = krm_workload(&["diff", file.to_str().unwrap(), "-"], &object.to_string()).succeeded();
            let before = std::mem::replace(&mut count, revisions(&object));
            assert_eq!([report.contains("restart"), count > before], [restarts; 2], "{kind} {new}");
        }
    }
}

#[test]
fn it_is_kubectls_external_diff() {
    let secret = |value| json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a", "namespace": "external"}, "stringData": {"k": value}});
    let old = stream(&[controller("Deployment", "external"), secret("hunter1")]);
    CURRENT.provide_namespace(&secret("")).unwrap();
    CURRENT.kubectl("apply -f -", &old).succeeded();
    let diff = |flags: &str, manifests: &str| {
        let mut command = Command::new("kubectl");
        command.args(["diff", "-f", "-", "--cache-dir"]).arg(CURRENT.kubeconfig().with_file_name("cache"));
        command.env("KUBECONFIG", CURRENT.kubeconfig());
        command.env("KUBECTL_EXTERNAL_DIFF", format!("{} diff {flags}", env!("CARGO_BIN_EXE_krm-workload")).trim_end());
        tools::run(command, manifests)
    };
    assert!(diff("", &old).succeeded().starts_with("No changes."));
    let new =
        old.replace("app:1", "app:2").replace("hunter1", "hunter2") + &stream(&[controller("DaemonSet", "external")]);
    let report = diff("", &new).succeeded();
    assert!(report.contains("image app:1 -> app:2") && report.contains("1 to create, 2 to change"), "{report}");
    assert!(!report.contains("generation") && !report.contains("hunter"), "{report}");
    assert_eq!(diff("--fail-on restart", &new).code, Some(1));
}
