//! Changes fields of applications at random. Each result is imported exactly or left alone, never changed.

use fastrand::Rng;
use serde_json::{Value, json};

use super::meaning::{differences, documents, stream};
use super::run::{command, objects_of};
use crate::support::{binary, run};

/// Fields to add to any map that has the first key: defaults, near misses of them, and what a Workload derives.
fn additions() -> Vec<(&'static str, &'static str, Value)> {
    vec![
        ("image", "securityContext", json!({})),
        ("image", "imagePullPolicy", json!("Always")),
        ("image", "imagePullPolicy", json!("IfNotPresent")),
        ("image", "env", json!([{"name": "A", "value": "$(B)"}, {"name": "B"}, {"name": "A", "value": "on"}])),
        ("image", "env", json!([{"name": "Z", "value": "1.10"}, {"name": "y", "value": "a: b #c\n\n d\n"}])),
        ("image", "ports", json!([{"containerPort": 53, "protocol": "UDP"}, {"containerPort": 53}])),
        ("image", "readinessProbe", json!({"tcpSocket": {"port": 1234}})),
        ("containers", "affinity", json!({})),
        ("containers", "automountServiceAccountToken", json!(false)),
        ("containers", "serviceAccountName", json!("default")),
        ("containers", "volumes", json!([{"name": "unused", "emptyDir": {}}])),
        ("mountPath", "mountPropagation", json!("HostToContainer")),
        ("mountPath", "readOnly", json!(true)),
        ("port", "targetPort", json!("http")),
        ("port", "protocol", json!("UDP")),
        ("ports", "clusterIP", json!("None")),
        ("ports", "sessionAffinity", json!("ClientIP")),
        ("template", "replicas", json!(0)),
        ("template", "paused", json!(true)),
        ("name", "labels", json!({"app.kubernetes.io/managed-by": "Helm"})),
        ("name", "annotations", json!({"example.com/note": "no"})),
        ("name", "finalizers", json!(["example.com/keep"])),
    ]
}

fn pointers(value: &Value, pointer: String, found: &mut Vec<String>) {
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        pointers(item, format!("{pointer}/{index}"), found);
    }
    for (key, field) in value.as_object().into_iter().flatten() {
        pointers(field, format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1")), found);
    }
    found.push(pointer);
}

fn mutate(object: &mut Value, rng: &mut Rng) {
    let mut all = Vec::new();
    pointers(object, String::new(), &mut all);
    all.retain(|pointer| !["", "/kind", "/apiVersion", "/metadata"].contains(&pointer.as_str()));
    if rng.u8(..3) == 0 {
        let (beside, key, value) = rng.choice(additions()).unwrap();
        all.push("/metadata".into());
        all.retain(|pointer| object.pointer(pointer).unwrap().get(beside).is_some());
        if let Some(pointer) = rng.choice(&all) {
            object.pointer_mut(pointer).unwrap()[key] = value;
        }
        return;
    }
    let Some(pointer) = rng.choice(&all) else { return };
    match object.pointer_mut(pointer).unwrap() {
        Value::Object(fields) if !fields.is_empty() => {
            let key = rng.choice(fields.keys().cloned().collect::<Vec<_>>()).unwrap();
            fields.remove(&key);
        }
        Value::Array(items) if !items.is_empty() => match rng.u8(..3) {
            0 => items.reverse(),
            1 => drop(items.remove(rng.usize(..items.len()))),
            _ => items.push(items[0].clone()),
        },
        Value::Bool(flag) => *flag = !*flag,
        Value::String(text) if rng.u8(..4) > 0 => text.push('x'),
        value if value.is_number() => {
            *value = rng.choice([json!(0), json!(1), json!(8081), json!(value.to_string())]).unwrap()
        }
        value => *value = rng.choice([json!(""), json!("no"), json!(7), json!({})]).unwrap(),
    }
}

/// `KRM_WORKLOAD_SEED` picks other changes.
pub(crate) fn check(applications: &[Vec<Value>], cases: usize) {
    let seed = std::env::var("KRM_WORKLOAD_SEED").map_or(13, |seed| seed.parse().unwrap());
    let mut rng = Rng::with_seed(seed);
    let (mut whole, mut partly) = (0, 0);
    for (case, application) in applications.iter().cycle().take(cases).enumerate() {
        let mut objects = application.clone();
        for _ in 0..objects.len().div_ceil(2) {
            let chosen = rng.usize(..objects.len());
            mutate(&mut objects[chosen], &mut rng);
        }
        let input = stream(&objects);
        let run = command("import", &input);
        let changed = differences(&documents(&input), &objects_of(&run.stdout));
        assert_eq!(changed, [""; 0], "seed {seed}, case {case}:\n{}", run.stdout);
        whole += usize::from(run.stdout.contains("kind: Workload"));
        partly += usize::from(run.stderr.contains("stays as it is"));
    }
    println!("{cases} cases: {whole} with a Workload, {partly} with an object that stays");
    assert!(whole > cases / 2 && partly > cases / 10, "the changes must lead to both outcomes");
}

/// Each application becomes three environments, two of them changed at random.
pub(crate) fn check_environments(applications: &[Vec<Value>], cases: usize) {
    let seed = std::env::var("KRM_WORKLOAD_SEED").map_or(23, |seed| seed.parse().unwrap());
    let (mut rng, mut with_overlays) = (Rng::with_seed(seed), 0);
    for (case, application) in applications.iter().cycle().take(cases).enumerate() {
        let directory = tempfile::tempdir().unwrap();
        let call = |line: &str| {
            let run = run(binary().current_dir(&directory).args(line.split(' ')));
            let changed = || std::fs::read_to_string(directory.path().join("c")).unwrap();
            assert_eq!(run.code, 0, "seed {seed}, case {case}: {}\n{}", run.stderr, changed());
            run.stdout
        };
        let environments = [("a", 0), ("b", 2), ("c", application.len())].map(|(name, changes)| {
            let mut objects = application.clone();
            for _ in 0..changes {
                let object = &mut objects[rng.usize(..application.len())];
                // kustomize takes no object without a name, and no annotations that are not a map.
                let name = object["metadata"]["name"].clone();
                mutate(object, &mut rng);
                object["metadata"]["name"] = name;
                object["metadata"]
                    .as_object_mut()
                    .unwrap()
                    .retain(|key, value| key != "annotations" || value.is_object());
            }
            // As JSON, since the library that writes YAML leaves `on` without quotes.
            let text: String = objects.iter().map(|object| format!("---\n{object}\n")).collect();
            std::fs::write(directory.path().join(name), text).unwrap();
            (name, objects)
        });
        call("import --env a=a --env b=b --env c=c --out out");
        for (name, objects) in environments {
            let rendered = documents(&call(&format!("render out/{name}")));
            assert_eq!(differences(&objects, &rendered), [""; 0], "seed {seed}, case {case}, environment {name}");
        }
        with_overlays += usize::from(directory.path().join("out/c/overlay.yaml").exists());
    }
    assert!(with_overlays > cases / 2, "{with_overlays} of {cases} cases have an overlay");
}
