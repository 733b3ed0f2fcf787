//! Makes Workloads from the tables in `values/`.
//!
//! A table entry lists parts of a `spec` (with `metadata` as one more field) under `in`, each with
//! an `X` in it, and the values that take the place of that `X`:
//!
//! | Key | Meaning |
//! |---|---|
//! | `good` | must render |
//! | `recent` | must render for 1.34; for 1.18 as `borderline` |
//! | `borderline` | may render or not |
//! | `bad` | must be an error at or below `X`, or below `at` if that is given |
//! | `left` | a known limit: it renders, and the server objects |
//! | `alone` | other fields or a component would change the verdict, so none are added |
//!
//! In a string, `a^63` is 63 times `a`. Whatever else renders, the server must accept.
//! Whatever is refused, the server must refuse too, unless `strictness.yaml` has the error.

use fastrand::Rng;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::tools;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Verdict {
    Good,
    Recent,
    Borderline,
    Bad,
    Left,
}

pub(crate) struct Case {
    pub workload: Value,
    /// The Workload with no fields but those of its table.
    pub bare: Value,
    pub verdict: Verdict,
    /// The path of the value under test.
    pub field: String,
    /// The part of the Workload that holds that value, for messages.
    pub part: String,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct Entry {
    r#in: Vec<Value>,
    at: Option<String>,
    alone: bool,
    good: Vec<Value>,
    recent: Vec<Value>,
    borderline: Vec<Value>,
    bad: Vec<Value>,
    left: Vec<Value>,
}

/// Fields of `spec` with one value under test among them.
struct Part {
    fields: Map<String, Value>,
    field: String,
    verdict: Verdict,
    alone: bool,
}

/// Fields whose good values can contradict each other. A Workload draws on one part for each group.
const GROUPS: [&[&str]; 5] = [
    &["port", "expose", "enableIngress", "probes", "metrics"],
    &["replicas", "autoscaling", "resources"],
    &["podTemplate", "autoscaling"],
    &["metadata", "selector"],
    &["podTemplate", "volumes", "security", "containerName"],
];

/// What a component can't inherit.
const UNSHARED: [&str; 4] = ["selector", "enableIngress", "expose", "port"];

/// What a component can't have.
const TOP_LEVEL: [&str; 3] = ["metadata", "serviceAccount", "patches"];

/// Characters on either side of the line in some rule.
const TYPOS: &str = "aZ09-._/:*%@ =+,#?é";

/// One Workload for each value in each of its places, and one for a random typo in each good string.
/// Each also gets random good values in other fields, and some become a component.
pub(crate) fn cases(table: &str, seed: u64) -> Vec<Case> {
    let mut rng = Rng::with_seed(seed);
    let mut background = Vec::new();
    for path in tools::list("tests/cluster/values") {
        let parts = parts(&tools::read(&path), &mut rng).into_iter();
        let good: Vec<_> = parts
            .filter(|part| part.verdict == Verdict::Good && !part.alone)
            .filter(|part| !part.fields.contains_key("podTemplate"))
            .collect();
        background.push(good);
    }
    let table = tools::repository(&format!("tests/cluster/values/{table}.yaml"));
    parts(&tools::read(&table), &mut rng).into_iter().map(|part| complete(part, &background, &mut rng)).collect()
}

/// A Workload that may render or not.
pub(crate) fn borderline(fields: Value) -> Case {
    let (part, workload) = (fields.to_string(), workload(serde_json::from_value(fields).unwrap()));
    Case { bare: workload.clone(), workload, verdict: Verdict::Borderline, field: String::new(), part }
}

fn parts(table: &str, rng: &mut Rng) -> Vec<Part> {
    let mut parts = Vec::new();
    for entry in serde_yaml::from_str::<Vec<Entry>>(table).unwrap() {
        for template in &entry.r#in {
            let hole = hole(template).unwrap_or_else(|| panic!("no X in {template}"));
            let field = entry.at.as_deref().unwrap_or(hole.trim_start_matches('.'));
            let typos: Vec<_> = entry.good.iter().filter_map(|v| typo(v, rng)).collect();
            for (verdict, values) in [
                (Verdict::Good, &entry.good),
                (Verdict::Recent, &entry.recent),
                (Verdict::Borderline, &entry.borderline),
                (Verdict::Borderline, &typos),
                (Verdict::Bad, &entry.bad),
                (Verdict::Left, &entry.left),
            ] {
                parts.extend(values.iter().map(|value| Part {
                    fields: serde_json::from_value(fill(template, value)).unwrap(),
                    field: field.to_owned(),
                    verdict,
                    alone: entry.alone || verdict == Verdict::Left,
                }));
            }
        }
    }
    parts
}

/// The path of `X`, or of the map in which it is a key.
fn hole(template: &Value) -> Option<String> {
    match template {
        Value::Object(fields) if fields.contains_key("X") => Some(String::new()),
        Value::Object(fields) => fields.iter().find_map(|(key, value)| Some(format!(".{key}{}", hole(value)?))),
        Value::Array(entries) => {
            (entries.iter().enumerate()).find_map(|(index, entry)| Some(format!("[{index}]{}", hole(entry)?)))
        }
        _ => (template == "X").then(String::new),
    }
}

fn fill(template: &Value, value: &Value) -> Value {
    if template == "X" {
        return map_strings(value, &mut |string| repeat(string).into());
    }
    match template {
        Value::Object(fields) => (fields.iter())
            .map(|(key, inner)| match key.as_str() {
                "X" => (repeat(tools::text(value)), inner.clone()),
                _ => (key.clone(), fill(inner, value)),
            })
            .collect(),
        Value::Array(entries) => entries.iter().map(|entry| fill(entry, value)).collect(),
        other => other.clone(),
    }
}

fn map_strings(value: &Value, change: &mut impl FnMut(&str) -> Value) -> Value {
    match value {
        Value::String(string) => change(string),
        Value::Array(entries) => entries.iter().map(|e| map_strings(e, change)).collect(),
        Value::Object(fields) => {
            (fields.iter()).map(|(key, inner)| (repeat(key), map_strings(inner, change))).collect()
        }
        other => other.clone(),
    }
}

/// Expands each `a^63`.
pub(crate) fn repeat(pattern: &str) -> String {
    let mut pieces = pattern.split('^');
    let mut result = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit());
        let count = piece[..piece.len() - rest.len()].parse().unwrap();
        let repeated = result.pop().unwrap();
        result.extend(std::iter::repeat_n(repeated, count));
        result.push_str(rest);
    }
    result
}

/// The value with one character added, dropped or changed in one of its strings.
fn typo(value: &Value, rng: &mut Rng) -> Option<Value> {
    let mut count = 0;
    map_strings(value, &mut |_| {
        count += 1;
        Value::Null
    });
    let mut before_chosen = rng.choice(0..count)? + 1;
    Some(map_strings(value, &mut |string| {
        before_chosen -= 1;
        if before_chosen != 0 {
            return string.into();
        }
        let mut characters: Vec<_> = repeat(string).chars().collect();
        let end = characters.len();
        let inside = rng.usize(0..=end);
        let start = rng.choice([0, inside, end]).unwrap();
        let added = rng.choice(TYPOS.chars().collect::<Vec<_>>());
        let added = added.filter(|_| rng.u8(0..4) > 0);
        characters.splice(start..end.min(start + rng.usize(0..2)), added);
        String::from_iter(characters).into()
    }))
}

fn clash(a: &str, b: &str) -> bool {
    a == b || (GROUPS.iter()).any(|group| group.contains(&a) && group.contains(&b))
}

fn complete(part: Part, background: &[Vec<Part>], rng: &mut Rng) -> Case {
    let description = Value::from(part.fields.clone()).to_string();
    let bare = workload(part.fields.clone());
    let mut spec = part.fields;
    for table in background.iter().filter(|_| !part.alone) {
        let Some(other) = rng.choice(table) else {
            continue;
        };
        if !(other.fields.keys()).any(|new| spec.keys().any(|old| clash(old, new))) {
            spec.extend(other.fields.clone());
        }
    }
    provide_image(&mut spec);

    let mut field = part.field;
    if !part.alone && rng.u8(0..3) == 0 {
        let (own, shared): (Map<_, _>, _) = spec
            .into_iter()
            .partition(|(key, _)| UNSHARED.contains(&key.as_str()) || !TOP_LEVEL.contains(&key.as_str()) && rng.bool());
        if own.contains_key(field.split(['.', '[']).next().unwrap()) {
            field = format!("components.part.{field}");
        }
        spec = shared;
        spec.insert("components".into(), json!({"part": own}));
    }
    if !field.starts_with("metadata") {
        field = format!("spec.{field}").trim_end_matches('.').to_owned();
    }

    Case { workload: workload(spec), bare, verdict: part.verdict, field, part: description }
}

fn provide_image(spec: &mut Map<String, Value>) {
    if !spec.contains_key("components") {
        spec.entry("image").or_insert("app:1.0.0".into());
    }
}

fn workload(mut spec: Map<String, Value>) -> Value {
    provide_image(&mut spec);
    let metadata = spec.remove("metadata");
    let mut workload = tools::workload(spec.into());
    for (key, value) in metadata.iter().flat_map(|m| m.as_object().unwrap()) {
        workload["metadata"][key] = value.clone();
    }
    workload
}
