//! Seeded edits of seeded texts. serde_yaml, which shares no code with the editor, says what they mean.

use fastrand::Rng;
use serde_yaml::{Mapping, Value};

use super::harness::{edited, read};

const CASES: u64 = 3000;
const KEYS: [&str; 7] = ["a", "b", "c", "name", "d/e.f", "on", "x y"];
const TEXTS: [&str; 16] = [
    "x", "app:1", "", "80", "true", "null", "a, b", "# no", "- x", "k: v", "é'\"", "1\n2\n", "1\n\n", " 1\n2", "}",
    "*x",
];

fn value(rng: &mut Rng, depth: usize) -> Value {
    match rng.usize(..if depth == 0 { 5 } else { 10 }) {
        0 => Value::Null,
        1 => rng.u8(..).into(),
        2..5 => TEXTS[rng.usize(..TEXTS.len())].into(),
        5..7 => (0..rng.usize(..4)).map(|_| value(rng, depth - 1)).collect(),
        _ => map(rng, depth - 1).into(),
    }
}

fn map(rng: &mut Rng, depth: usize) -> Mapping {
    (0..rng.usize(..5)).map(|_| (KEYS[rng.usize(..KEYS.len())].into(), value(rng, depth))).collect()
}

fn change(rng: &mut Rng, node: &mut Value) {
    match node {
        Value::Mapping(entries) => {
            entries.values_mut().for_each(|child| change(rng, child));
            entries.retain(|_, _| rng.u8(..6) > 0);
            if rng.u8(..4) == 0 {
                *entries = if rng.bool() {
                    map(rng, 1).into_iter().chain(entries.clone()).collect()
                } else {
                    entries.clone().into_iter().chain(map(rng, 1)).collect()
                };
            }
        }
        Value::Sequence(items) => {
            items.iter_mut().for_each(|child| change(rng, child));
            items.retain(|_| rng.u8(..6) > 0);
            if rng.u8(..3) == 0 {
                items.insert(rng.usize(..=items.len()), value(rng, 1));
            }
        }
        _ => {}
    }
    if rng.u8(..8) == 0 {
        *node = value(rng, 2);
    }
}

/// Writes a value in a mixture of the styles that people use.
struct Writer<'a>(&'a mut Rng);

impl Writer<'_> {
    fn maybe(&mut self, text: &str) -> String {
        if self.0.u8(..4) == 0 { text.to_owned() } else { String::new() }
    }

    fn scalar(&mut self, value: &Value) -> String {
        match value.as_str() {
            Some(text @ ("a" | "b" | "c" | "x" | "name" | "x y")) if self.0.u8(..4) > 0 => text.to_owned(),
            Some(text) if !text.contains('\n') && self.0.bool() => format!("'{}'", text.replace('\'', "''")),
            _ => serde_json::to_string(value).unwrap(),
        }
    }

    fn flow(&mut self, value: &Value, margin: &str) -> String {
        let (brackets, entries): (_, Vec<_>) = match value {
            Value::Sequence(items) => (['[', ']'], items.iter().map(|item| self.flow(item, margin)).collect()),
            Value::Mapping(map) => {
                (['{', '}'], map.iter().map(|(key, item)| self.scalar(key) + ": " + &self.flow(item, margin)).collect())
            }
            _ => return self.scalar(value),
        };
        let mut text = brackets[0].to_string();
        let (has_lines, count) = (self.0.u8(..3) == 0, entries.len());
        for (index, entry) in entries.into_iter().enumerate() {
            text += &if has_lines { format!("{}\n{margin}", self.maybe(" # flow")) } else { self.maybe(" ") };
            text += &(entry + &if index + 1 < count { ",".to_owned() } else { self.maybe(",") });
        }
        if has_lines && self.0.bool() {
            text += &format!("{}\n{margin}", self.maybe(" # last"));
        }
        text + &brackets[1].to_string()
    }

    /// What follows a colon or a dash in `column`.
    fn block_value(&mut self, value: &Value, column: usize, is_keyed: bool) -> String {
        let (margin, comment) = (" ".repeat(column + 2), self.maybe(" # side"));
        let has_entries = value.as_mapping().is_some_and(|map| !map.is_empty())
            || value.as_sequence().is_some_and(|items| !items.is_empty());
        let text = match value.as_str() {
            Some("1\n2\n") if self.0.bool() => format!(" |{comment}\n{margin}1\n{margin}2\n"),
            Some("1\n\n") if self.0.bool() => return format!(" |+{comment}\n{margin}1\n\n"),
            _ if value.is_null() && self.0.bool() => format!("{comment}\n"),
            _ if has_entries && !is_keyed && self.0.bool() => {
                return format!(" {}", self.block(value, column + 2, true).trim_start());
            }
            _ if has_entries && self.0.u8(..4) > 0 => {
                let indent = if is_keyed && value.is_sequence() && self.0.bool() { 0 } else { self.0.usize(1..5) };
                return format!("{comment}\n{}", self.block(value, column + indent, false));
            }
            _ if self.0.u8(..10) == 0 => format!("{comment}\n{margin}{}\n", self.flow(value, &margin)),
            _ => format!(" {}{comment}\n{}", self.flow(value, &margin), self.maybe(&format!("{margin}# foot\n"))),
        };
        text + &self.maybe("\n")
    }

    fn block(&mut self, value: &Value, column: usize, is_compact: bool) -> String {
        let entries: Vec<_> = match value {
            Value::Mapping(map) => map.iter().map(|(key, item)| (self.scalar(key) + ":", item)).collect(),
            _ => value.as_sequence().unwrap().iter().map(|item| ("-".to_owned(), item)).collect(),
        };
        let (mut text, margin) = (String::new(), " ".repeat(column));
        for (lead, item) in entries {
            if !(is_compact && text.is_empty()) {
                text += &self.maybe(&format!("{margin}# head\n"));
            }
            text += &format!("{margin}{lead}{}", self.block_value(item, column, value.is_mapping()));
        }
        text
    }
}

#[test]
fn an_edit_gives_the_intended_value_and_leaves_the_neighbours_alone() {
    for seed in 0..CASES {
        let rng = &mut Rng::with_seed(seed);
        let old = Value::from(map(rng, 3));
        let mut new = old.clone();
        change(rng, &mut new);
        if [&old, &new].iter().any(|value| value.as_mapping().is_none_or(Mapping::is_empty)) {
            continue;
        }
        let (head, item, tail) = match rng.u8(..8) {
            0 => ("{\"items\": [", serde_json::to_string_pretty(&old).unwrap(), ", {\"next\": 1}]}"),
            1 => ("{\"items\":[", serde_json::to_string(&old).unwrap(), ",{\"next\":1}]}\n"),
            _ => ("items:\n-", Writer(rng).block_value(&old, 0, false), "# the next one\n- next: 1\n"),
        };
        let newline = if rng.bool() { "\n" } else { "\r\n" };
        let [head, item, tail] = [head, &item, tail].map(|text| text.replace('\n', newline));
        let before = [head.as_str(), &item, &tail].concat();
        let meaning = |text: &str| serde_yaml::from_str::<Value>(text).map(|list| list["items"][0].clone()).ok();
        assert_eq!(meaning(&before), Some(old.clone()), "seed {seed}:\n{before}");

        let intended = serde_json::to_string(&new).unwrap();
        let case = format!("seed {seed}, to {intended}, from\n{before}");
        let after = edited(&before, &read(&intended).root).unwrap_or_else(|error| panic!("{error}: {case}"));
        assert_eq!(meaning(&after), Some(new.clone()), "{case}\ngave\n{after}");
        assert!(after.starts_with(&head) && after.ends_with(&tail), "{case}\ngave\n{after}");
        assert!(old != new || after == before, "{case}\ngave\n{after}");
        assert_eq!(after.matches('\n').count(), after.matches(newline).count(), "{case}\ngave\n{after:?}");
        if head.starts_with('{') {
            serde_json::from_str::<serde_json::Value>(&after).unwrap_or_else(|_| panic!("{case}\ngave\n{after}"));
        }
    }
}
