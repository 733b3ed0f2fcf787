//! Splits random Workloads into defaults, a Workload and overlays. `KRM_WORKLOAD_SEED` picks other ones.

use fastrand::Rng;
use serde_json::{Value, json};

use super::{call, objects};
use crate::import::meaning::stream;

/// Each field with two values: the one that is wanted, and one that a higher layer has to hide.
const FIELDS: &str = "
image: ['app:2', 'app:1']
imageTag: [v3, v4]
args: [[a, b], [c]]
replicas: [3, 2]
env: [{A: a, B: {secret: s/k}, C: $(A)}, {A: {secret: s/k}, B: b, C: c}]
labels: [{team: a, tier: b}, {team: c, tier: d}]
podAnnotations: [{a: 'on', b: '1.10'}, {a: b, b: c}]
nodeSelector: [{disk: ssd}, {disk: hdd}]
resources: [{requests: {cpu: 1, memory: 1Gi}, limits: {memory: 2Gi}}, {requests: {cpu: 2, memory: 9Gi}, limits: {memory: 1Gi}}]
security: [{profile: restricted, runAsUser: 1000}, {profile: restricted, runAsUser: 5}]
rollout: [{maxSurge: 2, minReadySeconds: 5}, {maxSurge: 1, minReadySeconds: 1}]
spread: [[zone, node], [node]]
sidecars: [[{name: s, image: 's:2', args: [a]}], [{name: s, image: 's:1', args: [b]}]]
volumes: [[{name: v, mountPath: /v, emptyDir: {}}], [{name: v, mountPath: /w, secret: {secretName: s}}]]
expose: [{ingress: {host: a.test, className: a}}, {ingress: {host: b.test, className: b}}]
metrics: [{path: /m, interval: 10s}, {path: /n, interval: 20s}]
disruptionBudget: [{maxUnavailable: 1}, {maxUnavailable: 2}]
";
const WORKLOAD: usize = 2;

/// Two defaults, the Workload, `all`, and two overlays' entries.
type Specs = [Value; 6];

/// Puts each part of the wanted value into some layer, and sometimes the other value below it.
fn scatter(keys: &[&str], wanted: &Value, other: &Value, specs: &mut Specs, rng: &mut Rng) {
    let is_switch = matches!(keys, ["expose", "ingress"] | ["metrics" | "disruptionBudget"]);
    if is_switch {
        *keys.iter().fold(&mut specs[WORKLOAD], |node, key| &mut node[key]) = json!({});
    }
    match wanted.as_object().filter(|_| !matches!(keys, ["env", _])) {
        Some(map) => {
            map.iter().for_each(|(key, part)| scatter(&[keys, &[key]].concat(), part, &other[key], specs, rng))
        }
        None => {
            // A higher `image` drops a lower tag, and the order of variables follows that of the layers.
            let level = match keys {
                ["image"] => rng.usize(..=WORKLOAD),
                ["imageTag"] => rng.usize(WORKLOAD..6),
                _ => rng.usize(..6),
            };
            let mut set = |level: usize, value: &Value| {
                *keys.iter().fold(&mut specs[level], |node, key| &mut node[key]) = value.clone();
            };
            set(level, wanted);
            if keys[0] == "env" && level > 0 {
                set(0, other);
            } else if level > 0 && rng.bool() {
                set(rng.usize(..level), other);
            }
        }
    }
}

fn item(kind: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": "fn.kpt.dev/v1alpha1", "kind": kind, "metadata": {"name": name}, "spec": spec})
}

#[test]
fn a_split_workload_gives_the_objects_of_the_whole_one_in_any_order() {
    let seed = std::env::var("KRM_WORKLOAD_SEED").map_or(21, |seed| seed.parse().unwrap());
    let (rng, fields) = (&mut Rng::with_seed(seed), serde_yaml::from_str::<Value>(FIELDS).unwrap());
    for case in 0..150 {
        let mut whole = json!({"port": 80, "kind": "Deployment"});
        if rng.bool() {
            whole["components"] = json!({"a": {}, "b": {"command": ["b"]}});
        }
        let mut specs: Specs = std::array::from_fn(|level| if level == WORKLOAD { whole.clone() } else { json!({}) });
        for (field, values) in fields.as_object().unwrap() {
            let is_unshared = field == "expose" && whole.get("components").is_some();
            if field == "image" || (rng.bool() && !is_unshared) {
                whole[field] = values[0].clone();
                scatter(&[field], &values[0], &values[1], &mut specs, rng);
            }
        }
        let [low, high, own, all, entry, last] = specs;
        let mut items = [
            item("WorkloadDefaults", "z", json!({"defaults": low})),
            item("WorkloadDefaults", "y", json!({"order": 1, "match": {"names": ["web"]}, "defaults": high})),
            item("Workload", "web", own),
            item("WorkloadOverlay", "x", json!({"all": all, "workloads": {"web": entry}})),
            item("WorkloadOverlay", "w", json!({"order": 1, "workloads": {"web": last}})),
        ];
        rng.shuffle(&mut items);
        let (input, expected) = (stream(&items), objects(&stream(&[item("Workload", "web", whole)])));
        assert_eq!(objects(&input), expected, "seed {seed}, case {case}:\n{input}");
        let merged = call("render --workloads -", &input).stdout;
        assert_eq!(objects(&merged), expected, "seed {seed}, case {case}:\n{merged}");
    }
}
