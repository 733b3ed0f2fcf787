//! Writes new entries in the style of the list that receives them.

use std::fmt::Write;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::direct::Direct;
use super::meaning::Scalar;
use super::source::Error;
use super::tree::{Node, Value};

#[derive(Clone, Copy, Debug)]
pub(crate) enum EntryStyle {
    /// Whole lines, with a dash in this column.
    Block { column: usize, newline: &'static str },
    /// JSON, which is also valid inside YAML's brackets.
    Flow,
    /// A document of its own.
    Document,
}

impl EntryStyle {
    pub(crate) fn write(self, value: &impl Serialize) -> Result<String, Error> {
        let text = match self {
            Self::Flow => json(value),
            Self::Document => yaml(value),
            // As hosts write it, and so as the emitter does: there is nothing to shift.
            Self::Block { column: 0, newline: "\n" } => yaml(&[value].as_slice()),
            Self::Block { column, newline } => yaml(value).map(|text| block_entry(&text, column, newline)),
        };
        text.map_err(|cause| Error::new(0, format!("the output can't be written: {cause}")))
    }

    /// As [`Self::write`], but quicker. The string under the keys `quoted`, if there are any, gets single quotes.
    pub(crate) fn write_object(self, object: &Node, quoted: &[&str]) -> Result<String, Error> {
        let direct = |is_entry| Direct::write(object, is_entry, quoted, |text| yaml(&text).ok());
        let text = match self {
            Self::Flow => None,
            Self::Document => direct(false),
            Self::Block { column: 0, newline: "\n" } => direct(true),
            Self::Block { column, newline } => direct(false).map(|text| block_entry(&text, column, newline)),
        };
        text.map_or_else(|| self.write(&QuotedAt(object, quoted)), Ok)
    }
}

impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (&self.value, self.scalar()) {
            (Value::List(items), _) => serializer.collect_seq(items),
            (Value::Map(entries), _) => serializer.collect_map(entries.iter().map(|(key, value)| (key, value))),
            // In a `|` block, the hosts take a leading tab for indentation, and then can't read the file.
            (_, Some(Scalar::Text(text))) if text.starts_with('\t') => {
                serde_saphyr::DoubleQuoted(text).serialize(serializer)
            }
            (_, Some(Scalar::Text(text))) => serializer.serialize_str(text),
            (_, Some(Scalar::Int(number))) => serializer.serialize_i64(number),
            (_, Some(Scalar::Float(number))) => serializer.serialize_f64(number),
            (_, Some(Scalar::Bool(flag))) => serializer.serialize_bool(flag),
            (_, Some(Scalar::Null) | None) => serializer.serialize_unit(),
        }
    }
}

/// A node whose string under a chain of keys is written in single quotes.
struct QuotedAt<'a>(&'a Node, &'a [&'a str]);

impl Serialize for QuotedAt<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (&self.0.value, self.1) {
            (Value::Text(text), []) if text.bytes().all(|byte| byte.is_ascii_graphic()) => {
                serde_saphyr::SingleQuoted(text).serialize(serializer)
            }
            (Value::Map(entries), [next, rest @ ..]) => {
                let mut map = serializer.serialize_map(Some(entries.len()))?;
                for (key, value) in entries {
                    if key == next {
                        map.serialize_entry(key, &Self(value, rest))
                    } else {
                        map.serialize_entry(key, value)
                    }?;
                }
                map.end()
            }
            _ => self.0.serialize(serializer),
        }
    }
}

fn yaml(value: &impl Serialize) -> Result<String, String> {
    let options = serde_saphyr::ser_options! { folded_wrap_chars: usize::MAX };
    let mut text = String::with_capacity(512);
    serde_saphyr::to_fmt_writer_with_options(&mut text, value, options).map_err(|error| error.to_string())?;
    text.shrink_to_fit();
    Ok(text)
}

fn block_entry(document: &str, column: usize, newline: &str) -> String {
    let indent = " ".repeat(column);
    let mut entry = String::with_capacity(document.len() * 5 / 4);
    for (index, line) in document.split_terminator('\n').enumerate() {
        if !line.is_empty() {
            entry.extend([indent.as_str(), if index == 0 { "- " } else { "  " }, line]);
        }
        entry.push_str(newline);
    }
    entry
}

fn json(value: &impl Serialize) -> Result<String, String> {
    // JSON may hold these raw, but YAML readers refuse them or take them for line breaks.
    let needs_escape =
        |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}');
    let text = serde_json::to_string(value).map_err(|error| error.to_string())?;
    if !text.contains(needs_escape) {
        return Ok(text);
    }
    Ok(text.chars().fold(String::new(), |mut escaped, c| {
        let _ = if needs_escape(c) { write!(escaped, "\\u{:04x}", u32::from(c)) } else { escaped.write_char(c) };
        escaped
    }))
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::yaml::tree::Place;

    const WORDS: &[&str] = &["a", "name", "app.io/b-c_d", "/", "reg:5000/app:1.0", "a b\n\nc", "a:\n  b \n"];
    const QUOTED: &[&[&str]] = &[&[], &["a"], &["a", "name"]];
    const PIECES: &[&str] = &[
        "a",
        "e",
        "/",
        "-",
        ".",
        ":",
        "_",
        "0",
        "1",
        " ",
        "#",
        "'",
        "\"",
        "\n",
        "\t",
        "é",
        "\u{85}",
        "~",
        "<<",
        "---",
        "[",
        "y",
        "N",
        "On",
        "no",
        "YES",
        "oFF",
        "nan",
        "Inf",
        "true",
        "false",
        "Null",
        "0x",
        "2024-01-01",
    ];

    fn text() -> impl Strategy<Value = String> {
        prop_oneof![select(WORDS).prop_map(String::from), vec(select(PIECES), 0..4).prop_map(|pieces| pieces.concat())]
    }

    fn map(values: impl Strategy<Value = Node>) -> impl Strategy<Value = Node> {
        let key = prop_oneof![9 => select(&WORDS[..4]).prop_map(String::from), 1 => text()];
        vec((key.prop_map_into(), values), 0..4).prop_map(|entries| Node::new(Place::ROOT, Value::Map(entries)))
    }

    fn object() -> impl Strategy<Value = Node> {
        let scalar = prop_oneof![
            8 => text().prop_map(|text| Value::Text(text.into())),
            2 => text().prop_map(|text| Value::Plain(text.into())),
            1 => any::<i64>().prop_map(Value::Int),
            1 => any::<bool>().prop_map(Value::Bool),
        ];
        map(scalar.prop_map(|value| Node::new(Place::ROOT, value)).prop_recursive(4, 12, 3, |inner| {
            prop_oneof![
                map(inner.clone()),
                vec(inner, 0..3).prop_map(|items| Node::new(Place::ROOT, Value::List(items)))
            ]
        }))
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn an_object_is_written_as_the_emitter_writes_it(object in object(), quoted in select(QUOTED)) {
            let block = |column, newline| EntryStyle::Block { column, newline };
            for style in [EntryStyle::Document, block(0, "\n"), block(2, "\r\n")] {
                prop_assert_eq!(style.write_object(&object, quoted).unwrap(), style.write(&QuotedAt(&object, quoted)).unwrap());
            }
        }
    }

    #[test]
    fn an_everyday_object_needs_no_emitter() {
        let text = "kind: Service\nspec:\n  ports:\n  - port: 80\n    name: api\n  - {}\n  index: \"0\"\n  seal: |-\n    a b\n\n    c\n";
        let mut aliases = crate::yaml::limits::ALIASES;
        let tree = crate::yaml::reread(text, crate::yaml::Span::new(0, text.len()), &mut aliases).unwrap();
        assert_eq!(Direct::write(&tree.root, false, &[], |_| None).as_deref(), Some(text));
    }
}
