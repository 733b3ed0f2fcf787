//! Random edits of the examples' objects under `edits: keep`. `KRM_WORKLOAD_SEED` picks others.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use serde_yaml::Value;

use super::package::{Package, content, id, parse, set};

const ROUNDS: u64 = 40;

/// What people add, by the key of the map or list that gets it.
const ADDITIONS: [(&str, &str, &str); 14] = [
    ("metadata", "annotations", "{example.com/note: 'yes'}"),
    ("labels", "team", "a"),
    ("spec", "replicas", "7"),
    ("spec", "nodeSelector", "{disk: ssd}"),
    ("spec", "tolerations", "[{key: a, operator: Exists}]"),
    ("spec", "sessionAffinity", "ClientIP"),
    ("containers", "", "{name: extra, image: 'extra:1'}"),
    ("container", "env", "[{name: ONLY, value: '1'}]"),
    ("container", "resources", "{requests: {cpu: 100m}}"),
    ("container", "workingDir", "/srv"),
    ("env", "", "{name: DEBUG, value: 'true'}"),
    ("args", "", "--verbose"),
    ("requests", "ephemeral-storage", "1Gi"),
    ("verbs", "", "deletecollection"),
];

/// The examples spell these out, though a server would fill them in.
const DEFAULTS: [(&str, &str); 9] = [
    ("emptyDir", "{}"),
    ("value", "''"),
    ("apiGroup", "rbac.authorization.k8s.io"),
    ("minReplicas", "1"),
    ("matches", "[{path: {type: PathPrefix, value: /}}]"),
    ("type", "PathPrefix"),
    ("value", "/"),
    ("protocol", "TCP"),
    ("policyTypes", "[Ingress]"),
];

/// Each example with a comment after every line that can take one, rendered.
fn examples() -> Vec<Package> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fn-config/examples");
    let mut files: Vec<_> =
        fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).filter(|it| it.is_file()).collect();
    files.sort();
    let packages = files.iter().map(|file| {
        let text = fs::read_to_string(file).unwrap();
        let meaning = |text: &str| serde_yaml::from_str::<Value>(text).ok();
        let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
        for index in (0..lines.len()).step_by(2) {
            let plain = lines[index].clone();
            lines[index] += &format!(" # note {index}.");
            if meaning(&(lines.join("\n") + "\n")) != meaning(&text) {
                lines[index] = plain;
            }
        }
        let mut package = Package::of(&lines.join("\n")).with("edits: keep");
        assert_eq!(package.render().code, 0, "{}", file.display());
        package
    });
    packages.collect()
}

fn gather(node: &Value, path: &mut Vec<String>, found: &mut Vec<(Vec<String>, Value)>) {
    let entries = node.as_mapping().into_iter().flatten().map(|(key, value)| (key.as_str().unwrap().to_owned(), value));
    let items = node.as_sequence().into_iter().flatten().enumerate().map(|(index, item)| (index.to_string(), item));
    for (step, child) in entries.chain(items) {
        path.push(step);
        found.push((path.clone(), child.clone()));
        gather(child, path, found);
        path.pop();
    }
}

/// Changes, removes, adds or reorders one field. Its type, its name and the marks on it stay.
fn edit(object: &mut Value, rng: &mut Rng) {
    let mut fields = Vec::new();
    gather(&content(object.clone()), &mut Vec::new(), &mut fields);
    let fixed: [&[&str]; 5] =
        [&["apiVersion"], &["kind"], &["metadata"], &["metadata", "name"], &["metadata", "annotations"]];
    fields.retain(|(path, _)| !fixed.iter().any(|fixed| path == fixed));
    let (mut path, value) = rng.choice(fields).unwrap();
    let is_container = path.iter().nth_back(1).is_some_and(|key| key == "containers");
    let key = if is_container { "container" } else { path.last().unwrap() };
    let addition = rng.choice(ADDITIONS.iter().filter(|(under, ..)| *under == key).collect::<Vec<_>>());
    let new = match (value, addition) {
        _ if rng.u8(..5) == 0 => Value::Null,
        (Value::Sequence(mut items), _) if items.len() > 1 && rng.u8(..3) == 0 => {
            items.reverse();
            items.into()
        }
        (holder, Some((_, key, added))) => {
            path.push(holder.as_sequence().map_or((*key).to_owned(), |items| items.len().to_string()));
            serde_yaml::from_str(added).unwrap()
        }
        (Value::Number(number), _) => (number.as_i64().unwrap_or(1) + rng.i64(1..4)).into(),
        (Value::Bool(flag), _) => (!flag).into(),
        (Value::String(text), _) if text.starts_with(|c: char| c.is_ascii_digit()) => format!("1{text}").into(),
        (Value::String(text), _) => format!("{text}x").into(),
        _ => Value::Null,
    };
    set(object, &path, new);
}

/// Leaves out the hashes, which follow an edit, and what means nothing to a server.
fn comparable(object: Value) -> Value {
    fn tidy(node: &mut Value) {
        node.as_sequence_mut().into_iter().flatten().for_each(tidy);
        let Some(entries) = node.as_mapping_mut() else { return };
        entries.values_mut().for_each(tidy);
        let port = entries.get("port").cloned();
        entries.retain(|key, value| {
            let is_default = (key == "targetPort" && Some(&*value) == port.as_ref())
                || DEFAULTS
                    .iter()
                    .any(|(name, default)| key == name && serde_yaml::from_str::<Value>(default).unwrap() == *value);
            let is_optional = [
                "annotations",
                "labels",
                "metadata",
                "resources",
                "requests",
                "limits",
                "matchLabels",
                "strategy",
                "updateStrategy",
                "rollingUpdate",
            ]
            .contains(&key.as_str().unwrap());
            let is_empty = value.as_sequence().is_some_and(Vec::is_empty)
                || (is_optional && value.as_mapping().is_some_and(|it| it.is_empty()));
            key != "fn.kpt.dev/config-hash" && !is_empty && !is_default
        });
    }
    let mut object = content(object);
    if object["kind"] == "Job" {
        object["metadata"]["name"] = Value::Null;
    }
    tidy(&mut object);
    object
}

#[test]
fn the_workload_gives_the_edited_objects_or_nothing_changes() {
    let seed: u64 = std::env::var("KRM_WORKLOAD_SEED").map_or(1, |seed| seed.parse().unwrap());
    let (mut kept, mut refused) = (0, 0);
    for (example, number) in examples().iter().zip(0..) {
        let objects = example.ids().split_off(2);
        for round in 0..ROUNDS {
            let rng = &mut Rng::with_seed(seed << 32 | number << 16 | round);
            let mut package = example.clone();
            for _ in 0..rng.usize(1..3) {
                // Controllers have most of the fields, and get most of the edits.
                let size = |id: &&String| package.text(id).len();
                let object =
                    [rng.choice(&objects), rng.choice(&objects)].into_iter().flatten().max_by_key(size).unwrap();
                package.change(object, |object| edit(object, rng));
            }
            let edited = package.clone();
            let run = package.render();
            if run.code != 0 {
                refused += 1;
                continue;
            }
            kept += 1;
            let workload = package.text("Workload");
            for comment in
                example.text("Workload").lines().filter_map(|line| line.find("# ").map(|start| &line[start..]))
            {
                assert!(workload.contains(comment), "{comment:?} is gone from\n{workload}");
            }
            let mut fresh = Package { items: package.items[..2].to_vec(), settings: String::new() };
            assert_eq!((fresh.render().code, fresh.ids()), (0, edited.ids()), "{workload}");
            for (given, wanted) in fresh.items.iter().zip(&edited.items).skip(2) {
                let name = id(&parse(given));
                let [given, wanted] =
                    [given, wanted].map(|item| serde_json::to_value(comparable(parse(item))).unwrap());
                assert!(given == wanted, "{name} is\n{given}\nand should be\n{wanted}\nfrom\n{workload}");
            }
        }
    }
    println!("{kept} edits were kept, and {refused} refused");
    assert!(kept > refused && refused > 0, "{kept} kept, {refused} refused");
}
