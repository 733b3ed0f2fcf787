//! Turns the changes of an object into what may be shown of them.

use serde_json::Value as Json;
use similar::algorithms::{Capture, Replace, myers};
use similar::{ChangeTag, group_diff_ops};

use super::report::FieldChange;
use crate::finding::wording::{printable, shortened};
use crate::kube::compare::{Change, Shape, default_at, pod_path};
use crate::yaml::{Node, Scalar, Value};

const HIDDEN: &str = "(hidden)";
const MOST_LINES: usize = 60;
/// The time that a diff of lines takes grows with the square of this.
const MOST_LINES_COMPARED: usize = 5000;

pub(super) struct Shown<'a> {
    /// As they are written.
    pub old: &'a Node,
    pub new: &'a Node,
    pub shows_env: bool,
}

impl Shown<'_> {
    pub(super) fn of(&self, change: &Change<'_>) -> FieldChange {
        let keys = change.keys();
        let sides =
            [(change.written_before(self.old), change.old, self.old), (change.written(self.new), change.new, self.new)];
        let [old, new] = sides.map(|(written, normal, root)| match written.filter(|node| !node.is_null()).or(normal) {
            Some(node) if change.shape == Shape::Order => {
                node.items().iter().map(|entry| entry.text("name").unwrap_or("?")).collect()
            }
            Some(node) => self.json(node, &mut keys.clone()),
            None => default_at(root, &keys).filter(|_| !change.removes_an_entry()).map_or(Json::Null, scalar),
        });
        let is_hidden = self.is_hidden(&keys) && change.shape != Shape::Order;
        let texts = [&old, &new].map(|value| value.as_str().unwrap_or_default());
        let is_a_file = !is_hidden && texts.iter().any(|text| text.trim_end().contains('\n'));
        let summary = match (old.is_null(), new.is_null()) {
            _ if change.shape == Shape::Order => Some("reordered"),
            _ if !is_hidden && !is_a_file => None,
            (true, _) => Some("added"),
            (_, true) => Some("removed"),
            _ => Some("changed"),
        };
        let lines = if is_a_file { line_diff(texts) } else { Vec::new() };
        FieldChange {
            path: change.named_field(),
            label: self.label(change, &keys),
            old,
            new,
            summary,
            lines,
            site: None,
            is_shared: false,
        }
    }

    fn label(&self, change: &Change<'_>, keys: &[&str]) -> String {
        let template = pod_path(self.new).filter(|path| keys.starts_with(path) && !path.is_empty());
        let has_one_container = |path| {
            [self.old, self.new].iter().all(|root| {
                root.at(path).and_then(|it| it.get("spec")).is_some_and(|pod| pod.list("containers").len() == 1)
            })
        };
        match template.and_then(|path| Some((path, keys.get(path.len()..)?))) {
            Some((path, ["spec", "containers", _, ..])) if has_one_container(path) => {
                change.named_field_from(path.len() + 3)
            }
            Some((path, ["spec", _, ..])) => change.named_field_from(path.len() + 1),
            Some((path, ["metadata", _, ..])) => format!("pod {}", change.named_field_from(path.len() + 1)),
            _ => change
                .named_field_from(usize::from(matches!(keys, ["spec" | "metadata", _, ..])))
                .replace(".spec.resources.requests.storage", " size"),
        }
    }

    fn is_hidden(&self, keys: &[&str]) -> bool {
        let is_a_hash = |key: &str| {
            ["checksum", "hash", "sha256", "digest"].iter().any(|word| key.to_ascii_lowercase().contains(word))
        };
        match keys {
            // Other tools copy a Secret into its own annotations.
            ["data" | "stringData", _, ..] | ["metadata", "annotations", _]
                if self.new.text("kind") == Some("Secret") =>
            {
                true
            }
            [.., "annotations" | "labels", key] => is_a_hash(key),
            [.., "env", "value"] => !self.shows_env,
            // A custom resource may hold a whole Secret.
            _ => keys.contains(&"stringData") && keys.last() != Some(&"stringData"),
        }
    }

    /// `keys` lead to the node.
    fn json<'n>(&self, node: &'n Node, keys: &mut Vec<&'n str>) -> Json {
        let is_secret_data =
            self.new.text("kind") == Some("Secret") && matches!(keys.as_slice(), ["data" | "stringData"]);
        match &node.value {
            _ if self.is_hidden(keys) || (is_secret_data && !matches!(node.value, Value::Map(_))) => HIDDEN.into(),
            Value::List(items) => items.iter().map(|item| self.json(item, keys)).collect(),
            Value::Map(entries) => {
                let mut map = serde_json::Map::new();
                for (key, value) in entries {
                    keys.push(key);
                    map.insert(key.to_string(), self.json(value, keys));
                    keys.pop();
                }
                map.into()
            }
            _ => node.scalar().map_or(Json::Null, scalar),
        }
    }
}

fn scalar(value: Scalar<'_>) -> Json {
    match value {
        Scalar::Null => Json::Null,
        Scalar::Bool(flag) => flag.into(),
        Scalar::Int(number) => number.into(),
        Scalar::Float(number) => number.into(),
        Scalar::Text(text) => text.into(),
    }
}

fn line_diff(texts: [&str; 2]) -> Vec<String> {
    let [old, new] = texts.map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    if old.len().max(new.len()) > MOST_LINES_COMPARED {
        return Vec::new();
    }
    // `TextDiff` would bring all of the crate's algorithms into the binary.
    let mut found = Replace::new(Capture::new());
    let Ok(()) = myers::diff_deadline_raw(&mut found, &old, 0..old.len(), &new, 0..new.len(), None);
    let mut lines = Vec::new();
    for group in group_diff_ops(found.into_inner().into_ops(), 1) {
        lines.extend((!lines.is_empty()).then(|| "  ...".to_owned()));
        for line in group.iter().flat_map(|operation| operation.iter_changes(&old, &new)) {
            let sign = match line.tag() {
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
                ChangeTag::Equal => ' ',
            };
            lines.push(format!("{sign} {}", printable(&shortened(line.value().trim_end_matches('\n')))));
        }
    }
    if let more @ 1.. = lines.len().saturating_sub(MOST_LINES) {
        lines.truncate(MOST_LINES);
        lines.push(format!("  and {more} more lines"));
    }
    lines
}
