//! Real objects, and random changes of them.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::cluster::{Cluster, is_cluster_wide};
use crate::tools::{self, documents};

/// The objects of the files that the server takes as they are. Large ones would only cost time.
pub(crate) fn real_objects(cluster: &Cluster, paths: &[&str]) -> Vec<Value> {
    let files = paths.iter().flat_map(|path| tools::real_files(path));
    let unpacked = |object: Value| object["items"].as_array().cloned().unwrap_or(vec![object]);
    let mut objects: Vec<_> = files.flat_map(|file| documents(&tools::read(&file))).flat_map(unpacked).collect();
    for object in objects.iter_mut().filter(|object| is_cluster_wide(object)) {
        object["metadata"].as_object_mut().unwrap().remove("namespace");
    }
    objects.retain(|object| object.to_string().len() < 20_000 && cluster.dry_run(object).is_ok());
    objects
}

fn pointers(value: &Value, pointer: String, found: &mut Vec<String>) {
    for (index, item) in tools::entries(value).iter().enumerate() {
        pointers(item, format!("{pointer}/{index}"), found);
    }
    for (key, field) in value.as_object().into_iter().flatten() {
        pointers(field, format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1")), found);
    }
    found.push(pointer);
}

/// Changes one place, and returns it. A mild change keeps the value's type, and mostly leaves the object valid.
pub(crate) fn change(object: &mut Value, is_mild: bool, rng: &mut Rng) -> String {
    let mut all = Vec::new();
    pointers(object, String::new(), &mut all);
    all.retain(|pointer| !["", "/kind", "/apiVersion", "/metadata"].contains(&pointer.as_str()));
    let pointer = rng.choice(all).unwrap();
    let value = object.pointer_mut(&pointer).unwrap();
    match (value, rng.u8(..if is_mild { 2 } else { 6 })) {
        (Value::Object(fields), way @ ..4) if !fields.is_empty() => {
            let key = rng.choice(fields.keys().cloned().collect::<Vec<_>>()).unwrap();
            let removed = fields.remove(&key).unwrap();
            fields.extend((way >= 2).then(|| (format!("{key}x"), removed)));
        }
        (Value::Array(items), 0) if !items.is_empty() => drop(items.remove(rng.usize(..items.len()))),
        (Value::Array(items), 1) => items.reverse(),
        (Value::Array(items), 2..5) if !items.is_empty() => items.push(items[0].clone()),
        (Value::Bool(flag), ..4) => *flag = !*flag,
        (Value::String(text), ..2) => text.push(if text.ends_with(|c: char| c.is_ascii_digit()) { '1' } else { 'x' }),
        (Value::String(text), 2..5) => {
            *text = rng
                .choice([String::new(), text.to_uppercase(), format!("{text} _"), format!("-{text}"), "a".repeat(300)])
                .unwrap();
        }
        (value @ Value::Number(_), ..2) => *value = (value.as_i64().unwrap_or_default() + 1).into(),
        (value @ Value::Number(_), 2..5) => {
            *value = rng.choice([json!(0), json!(-1), json!(70_000), json!(1.5)]).unwrap()
        }
        (_, ..2) => {}
        (value, _) => {
            *value = rng.choice([json!("text"), json!(7), json!(true), json!({}), json!([]), json!(["a"])]).unwrap()
        }
    }
    format!("{pointer} = {:.100}", object.pointer(&pointer).unwrap().to_string())
}
